// One pass for each byte in which the keys differ.
#include "storage/radix_sort.h"

static void sort_by_byte(const keyed_array *from, keyed_array *to, int shift) {
    uint32_t starts[256] = {0};
    for (uint32_t i = 0; i < from->count; i++) {
        starts[from->items[i].key >> shift & 255]++;
    }
    for (uint32_t digit = 0, total = 0; digit < 256; digit++) {
        total += starts[digit];
        starts[digit] = total - starts[digit];
    }
    for (uint32_t i = 0; i < from->count; i++) {
        to->items[starts[from->items[i].key >> shift & 255]++] = from->items[i];
    }
    to->count = from->count;
}

void radix_sort(const cadre_host *host, keyed_array *array, keyed_array *scratch) {
    if (!CADRE_RESERVE(host, *scratch, array->count)) {
        return;
    }
    uint64_t differing = 0;
    for (uint32_t i = 1; i < array->count; i++) {
        differing |= array->items[i].key ^ array->items[0].key;
    }
    for (int shift = 0; shift < 64; shift += 8) {
        if (differing >> shift & 255) {
            keyed_array unsorted = *array;
            sort_by_byte(&unsorted, scratch, shift);
            *array = *scratch;
            *scratch = unsorted;
        }
    }
}
