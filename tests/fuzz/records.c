// Saves and replays without their checksums and compression, so that the fuzzer reaches what lies
// inside. Each record is then its kind, its size and its content.
#include "../../hosts/runtime/state/records.h"
#include "fuzz.h"

#include <zstd.h>

#define MAGIC_SIZE 8
#define HEAD_SIZE (MAGIC_SIZE + 1)

typedef void state_converter(cadre_bytes *bytes, cadre_reader state);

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

/// A state that refers to another stays compressed.
static cadre_bytes convert(uint32_t kind, cadre_reader content, state_converter *put_state) {
    cadre_bytes converted = {0};
    if (kind == RECORD_JUMP) {
        cadre_put_number(&converted, cadre_take_number(&content, UINT64_MAX));
    }
    if (kind == RECORD_JUMP || kind == RECORD_SAVED) {
        put_state(&converted, content);
    } else {
        cadre_put(&converted, content.data, content.size);
    }
    return converted;
}

void fuzz_add_seed_records(const char *path) {
    cadre_bytes file = fuzz_read(path), seed = {0};
    cadre_reader records = {file.data + HEAD_SIZE, file.size - HEAD_SIZE, false}, content;
    for (uint32_t kind; record_take(&records, &kind, &content);) {
        cadre_bytes expanded = convert(kind, content, fuzz_put_expanded);
        cadre_put_number(&seed, kind);
        cadre_put_number(&seed, expanded.size);
        cadre_put(&seed, expanded.data, expanded.size);
        cadre_bytes_free(&expanded);
    }
    fuzz_add_seed(cadre_reader_of(&seed));
    cadre_bytes_free(&file);
    cadre_bytes_free(&seed);
}

fuzz_path fuzz_write_records(const char *relative, const char *magic, cadre_reader input) {
    if (input.size >= MAGIC_SIZE && memcmp(input.data, magic, MAGIC_SIZE) == 0) {
        return fuzz_write(relative, input);
    }
    cadre_bytes file = {0};
    cadre_put(&file, magic, MAGIC_SIZE);
    cadre_put_number(&file, 1);
    while (input.size) {
        uint32_t kind = (uint32_t)cadre_take_number(&input, UINT8_MAX);
        uint64_t size = cadre_take_number(&input, UINT64_MAX);
        cadre_reader content = cadre_take_part(&input, size < input.size ? size : input.size);
        cadre_bytes packed = convert(kind, content, fuzz_put_compressed);
        record_put(&file, kind, cadre_reader_of(&packed));
        cadre_bytes_free(&packed);
    }
    fuzz_path path = fuzz_write(relative, cadre_reader_of(&file));
    cadre_bytes_free(&file);
    return path;
}
