#include <inttypes.h>
#include <stdio.h>

#include "hash.h"

int main(void) {
  uint32_t hash = 5381;
  for (uint32_t i = 0; i < 1000; i++)
    hash = mix(hash, i * i);
  printf("%08" PRIx32 "\n", hash);
  return 0;
}
