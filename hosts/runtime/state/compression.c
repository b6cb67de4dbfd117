// Images as zstd frames. A delta is a frame that may refer back into its base.
#include "image_parts.h"

#include <xxhash.h>
#include <zstd.h>

enum {
    SMALL_IMAGE = 1 << 18,
    THOROUGH_LEVEL = 6,
    QUICK_LEVEL = 1,
    SMALLEST_WINDOW_LOG = 10,
    LARGEST_WINDOW_LOG = 31,
};

static uint64_t identify(const cadre_image *base) {
    return base ? XXH3_64bits(base->bytes.data, base->state_size) : 0;
}

/// Lets every byte of the image reach its twin in the base, however large the two are.
static void refer_to(ZSTD_CCtx *context, const cadre_image *base, size_t size) {
    int window_log = SMALLEST_WINDOW_LOG;
    while (window_log < LARGEST_WINDOW_LOG && (size_t)1 << window_log < base->state_size + size) {
        window_log++;
    }
    ZSTD_CCtx_setParameter(context, ZSTD_c_windowLog, window_log);
    if (size > SMALL_IMAGE) {
        ZSTD_CCtx_setParameter(context, ZSTD_c_enableLongDistanceMatching, 1);
    }
    ZSTD_CCtx_refPrefix(context, base->bytes.data, base->state_size);
}

bool cadre_image_compress(const cadre_image *image, const cadre_image *base, cadre_bytes *bytes,
                          cadre_error *error) {
    size_t size = image->bytes.size;
    size_t bound = ZSTD_compressBound(size);
    cadre_put_u64(bytes, identify(base));
    uint8_t *room = cadre_bytes_extend(bytes, bound);
    ZSTD_CCtx *context = room ? ZSTD_createCCtx() : NULL;
    if (!context) {
        return cadre_fail(error, "out of memory");
    }
    ZSTD_CCtx_setParameter(context, ZSTD_c_compressionLevel,
                           size > SMALL_IMAGE ? QUICK_LEVEL : THOROUGH_LEVEL);
    ZSTD_CCtx_setParameter(context, ZSTD_c_checksumFlag, 1);
    if (base) {
        refer_to(context, base, size);
    }
    size_t written = ZSTD_compress2(context, room, bound, image->bytes.data, size);
    ZSTD_freeCCtx(context);
    bytes->size -= ZSTD_isError(written) ? bound : bound - written;
    return !ZSTD_isError(written) ||
           cadre_fail(error, "cannot compress the state: %s", ZSTD_getErrorName(written));
}

static bool expand(cadre_reader frame, const cadre_image *base, size_t limit, cadre_bytes *bytes,
                   cadre_error *error) {
    unsigned long long size = ZSTD_getFrameContentSize(frame.data, frame.size);
    if (size == ZSTD_CONTENTSIZE_ERROR || size == ZSTD_CONTENTSIZE_UNKNOWN) {
        return cadre_fail(error, "its state is damaged: it is not a zstd frame of a known size");
    }
    if (size > limit) {
        return cadre_fail(error, "its state would take %llu bytes, past the limit of %zu", size,
                          limit);
    }
    uint8_t *room = cadre_bytes_extend(bytes, size);
    ZSTD_DCtx *context = room ? ZSTD_createDCtx() : NULL;
    if (!context) {
        return cadre_fail(error, "out of memory for a state of %llu bytes", size);
    }
    if (base) {
        ZSTD_DCtx_refPrefix(context, base->bytes.data, base->state_size);
    }
    size_t length = ZSTD_findFrameCompressedSize(frame.data, frame.size);
    size_t written = ZSTD_isError(length)
                         ? length
                         : ZSTD_decompressDCtx(context, room, size, frame.data, length);
    ZSTD_freeDCtx(context);
    return written == size ||
           cadre_fail(error, "its state is damaged: %s", ZSTD_getErrorName(written));
}

cadre_image *cadre_image_decompress(cadre_reader bytes, const cadre_image *base, size_t limit,
                                    cadre_error *error) {
    uint64_t wanted = cadre_take_u64(&bytes);
    if (wanted && wanted != identify(base)) {
        cadre_fail(error, "it holds the changes from a state that is not at hand");
        return NULL;
    }
    cadre_bytes expanded = {0};
    limit = limit < CADRE_MAX_IMAGE_SIZE ? limit : CADRE_MAX_IMAGE_SIZE;
    if (!expand(bytes, wanted ? base : NULL, limit, &expanded, error)) {
        cadre_bytes_free(&expanded);
        return NULL;
    }
    return cadre_image_of_bytes(expanded, error);
}
