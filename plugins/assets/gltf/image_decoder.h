// stb_image's PNG and JPEG decoders, with the host's allocator and a bound on their memory.
#pragma once

#include "allowance.h"

#include <cadre/host.h>

typedef struct image_job {
    const cadre_host *host;
    const uint8_t *file;
    uint32_t file_size;
    allowance memory;

    // Out
    uint32_t width, height;
    bool out_of_memory;
    const char *fault;
} image_job;

/// Finds the width and height.
bool image_measure(image_job *job);

/// RGBA, for cadre_free; null on failure.
uint8_t *image_decode(image_job *job);
