// Compression, so that the fuzzer can work on what lies inside it.
#include "fuzz.h"

#include <zstd.h>

void fuzz_put_compressed(cadre_bytes *bytes, cadre_reader image) {
    static ZSTD_CCtx *context;
    context = context ? context : ZSTD_createCCtx();
    cadre_put_u64(bytes, 0);
    size_t bound = ZSTD_compressBound(image.size);
    uint8_t *room = cadre_bytes_extend(bytes, bound);
    size_t size = ZSTD_compressCCtx(context, room, bound, image.data, image.size, -100);
    fuzz_expect(!ZSTD_isError(size));
    bytes->size -= bound - size;
}

void fuzz_put_expanded(cadre_bytes *bytes, cadre_reader compressed) {
    fuzz_expect(cadre_take_u64(&compressed) == 0);
    size_t size = ZSTD_getFrameContentSize(compressed.data, compressed.size);
    uint8_t *room = cadre_bytes_extend(bytes, size);
    fuzz_expect(ZSTD_decompress(room, size, compressed.data, compressed.size) == size);
}
