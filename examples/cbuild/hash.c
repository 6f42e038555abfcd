#include "hash.h"

uint32_t mix(uint32_t hash, uint32_t value) {
  hash ^= value;
  return hash * 33 + (hash >> 27);
}
