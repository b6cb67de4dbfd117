// Mutates an input whose parts have stated lengths. One byte more or less spoils all that follows,
// so most mutations keep the size, and many write a number that is likely to be mishandled.
#include "fuzz.h"

#include <cadre/random.h>

enum {
    WINDOW = 8
};

/// Small integers, the ends of their ranges, and floats: tiny, 1, -3, 1e6, 1e20, the largest,
/// infinity and NaN.
static const uint32_t awkward_words[] = {
    0,          1,          2,          7,          33,         255,
    0x7fffffff, 0x80000000, UINT32_MAX, 0x00800000, 0x3f800000, 0xc0400000,
    0x49742400, 0x60ad78ec, 0xff7fffff, 0x7f800000, 0x7fc00000,
};

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed) {
    cadre_random random = {seed};
    uint32_t way = cadre_random_below(&random, 8);
    if (way == 0 || size <= WINDOW) {
        return LLVMFuzzerMutate(data, size, capacity);
    }
    uint32_t place = cadre_random_below(&random, (uint32_t)size - WINDOW);
    if (way < 4) {
        LLVMFuzzerMutate(data + place, WINDOW, WINDOW);
    } else {
        memcpy(data + place,
               &awkward_words[cadre_random_below(&random, CADRE_COUNT(awkward_words))],
               sizeof *awkward_words);
    }
    return size;
}
