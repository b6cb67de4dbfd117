// Orders indices by 64-bit keys. qsort would allocate in every frame.
#pragma once

#include "storage/key_map.h"

typedef CADRE_ARRAY(keyed) keyed_array;

/// Ascending and stable. It may exchange the two arrays' memory.
void radix_sort(const cadre_host *host, keyed_array *array, keyed_array *scratch);
