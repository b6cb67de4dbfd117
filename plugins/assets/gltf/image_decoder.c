// stb_image is compiled here, because its allocator can only be chosen at compile time.
#include "image_decoder.h"

/// stb_image has no argument to carry it in.
static _Thread_local image_job *current;

/// Unused only for the analyser, which is spared stb_image's code.
__attribute__((unused)) static void *grow(void *block, size_t old_size, size_t size) {
    if (!allowance_take(&current->memory, size > old_size ? size - old_size : 0)) {
        return NULL;
    }
    void *moved = current->host->reallocate(current->host, block, size ? size : 1);
    current->out_of_memory |= !moved;
    return moved;
}

#define STBI_MALLOC(size) grow(NULL, 0, size)
#define STBI_REALLOC_SIZED(block, old_size, size) grow(block, old_size, size)
#define STBI_FREE(block) cadre_free(current->host, block)
#define STBI_ONLY_JPEG
#define STBI_ONLY_PNG
#define STBI_NO_LINEAR
#define STBI_NO_STDIO
#ifndef __clang_analyzer__
#define STB_IMAGE_IMPLEMENTATION
#endif

// Its arithmetic on a damaged JPEG overflows, which spoils only that picture, and it copies an
// empty first chunk of a PNG to a null pointer. AddressSanitizer still watches it.
#ifdef __clang__
#define HARMLESS "shift", "signed-integer-overflow", "pointer-overflow", "nonnull-attribute"
#pragma clang attribute push(__attribute__((no_sanitize(HARMLESS))), apply_to = function)
#endif
#include <stb_image.h>
#ifdef __clang__
#pragma clang attribute pop
#endif

bool image_measure(image_job *job) {
    int width = 0, height = 0;
    current = job;
    bool known = stbi_info_from_memory(job->file, (int)job->file_size, &width, &height, NULL);
    current = NULL;
    job->width = (uint32_t)width;
    job->height = (uint32_t)height;
    return known && !job->out_of_memory;
}

uint8_t *image_decode(image_job *job) {
    int width = 0, height = 0;
    current = job;
    uint8_t *pixels =
        stbi_load_from_memory(job->file, (int)job->file_size, &width, &height, NULL, 4);
    // stb_image tries each format in turn, and takes a lack of memory for the wrong format.
    if (job->out_of_memory) {
        cadre_free(job->host, pixels);
        pixels = NULL;
    }
    current = NULL;
    job->width = (uint32_t)width;
    job->height = (uint32_t)height;
    job->fault = pixels || !stbi_failure_reason() ? "damaged" : stbi_failure_reason();
    return pixels;
}
