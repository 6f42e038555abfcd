#include <stdint.h>

// Mixes a value into a running hash.
uint32_t mix(uint32_t hash, uint32_t value);
