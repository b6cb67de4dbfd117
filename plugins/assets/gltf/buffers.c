// Buffers and their views, including those compressed by EXT_meshopt_compression.
#include "buffers.h"

#include "files.h"
#include "steps.h"

#include <inttypes.h>
#include <meshoptimizer.h>

enum {
    MODE_ATTRIBUTES,
    MODE_TRIANGLES,
    MODE_INDICES,
};

enum {
    FILTER_NONE,
    FILTER_OCTAHEDRAL,
    FILTER_QUATERNION,
    FILTER_EXPONENTIAL,
};

bool prepare_buffers(reader *r) {
    uint64_t declared = 0;
    for (uint32_t i = 0; i < entry_count(r, "buffers"); i++) {
        item buffer = entry(r, "buffers", i);
        declared += get_whole(&buffer, "byteLength", 0);
        can_afford(&buffer, declared);
    }
    r->buffers = allocate(&r->root, FOR_READING, entry_count(r, "buffers"), sizeof(bytes));
    r->views = allocate(&r->root, FOR_READING, entry_count(r, "bufferViews"), sizeof(bytes));
    return !r->failed;
}

static bool load_buffer(reader *r, uint32_t index) {
    item buffer = entry(r, "buffers", index);
    uint32_t length = need_whole(&buffer, "byteLength");
    const char *uri = get_text(&buffer, "uri", NULL);
    bytes content = r->binary_chunk;
    cadre_error cause;
    if (!uri && (index != 0 || !content.data)) {
        return refuse(&buffer, "uri", "is missing, and no binary chunk stands for it");
    }
    if (uri && !load_uri(&buffer, uri, FOR_READING, &content, &cause)) {
        return refuse(&buffer, "uri", "%s", cause.message);
    }
    if (content.size < length) {
        return refuse(&buffer, "byteLength", "is %" PRIu32 ", but there are only %" PRIu64 " bytes",
                      length, content.size);
    }
    r->buffers[index] = (bytes){content.data, length};
    return !r->failed;
}

static bool load_range(const item *range, bytes *content) {
    reader *r = range->reader;
    uint32_t index = need_index(range, "buffer", "buffers");
    uint64_t offset = get_whole(range, "byteOffset", 0);
    uint64_t length = need_whole(range, "byteLength");
    if (r->failed || (!r->buffers[index].data && !load_buffer(r, index))) {
        return false;
    }
    if (offset + length > r->buffers[index].size) {
        return refuse(range, "byteLength", "runs past the end of buffers[%" PRIu32 "]", index);
    }
    *content = (bytes){r->buffers[index].data + offset, length};
    return true;
}

/// meshoptimizer asserts these instead of returning an error.
static bool stride_suits(uint32_t stride, uint32_t mode, uint32_t filter) {
    if (mode != MODE_ATTRIBUTES) {
        return (stride == 2 || stride == 4) && filter == FILTER_NONE;
    }
    if (filter == FILTER_OCTAHEDRAL || filter == FILTER_QUATERNION) {
        return stride == 8 || (stride == 4 && filter == FILTER_OCTAHEDRAL);
    }
    return stride > 0 && stride <= 256 && stride % 4 == 0;
}

static bool decompress(const item *packed, bytes *content) {
    uint32_t count = need_whole(packed, "count");
    uint32_t stride = need_whole(packed, "byteStride");
    uint32_t mode = get_choice(packed, "mode", CADRE_NAMES("ATTRIBUTES", "TRIANGLES", "INDICES"));
    uint32_t filter = get_choice(packed, "filter",
                                 CADRE_NAMES("NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL"));
    bytes source;
    if (!load_range(packed, &source)) {
        return false;
    }
    if (!stride_suits(stride, mode, filter)) {
        return refuse(packed, "byteStride", "%" PRIu32 " does not suit the mode and filter",
                      stride);
    }
    // At best, 2 bits of the stream stand for 16 bytes.
    uint64_t size = (uint64_t)count * stride;
    if (size > source.size * 64 || (mode == MODE_TRIANGLES && count % 3)) {
        return refuse(packed, "count", "the data cannot hold %" PRIu32 " elements", count);
    }
    uint8_t *data = allocate(packed, FOR_READING, count, stride);
    if (!data) {
        return false;
    }
    int (*const decoders[])(void *, size_t, size_t, const unsigned char *, size_t) = {
        meshopt_decodeVertexBuffer, meshopt_decodeIndexBuffer, meshopt_decodeIndexSequence};
    if (decoders[mode](data, count, stride, source.data, source.size) != 0) {
        return refuse(packed, NULL, "the compressed data is damaged");
    }
    void (*const filters[])(void *, size_t, size_t) = {
        NULL, meshopt_decodeFilterOct, meshopt_decodeFilterQuat, meshopt_decodeFilterExp};
    if (filters[filter]) {
        filters[filter](data, count, stride);
    }
    *content = (bytes){data, size};
    return true;
}

bool load_view(const item *user, bytes *content) {
    reader *r = user->reader;
    uint32_t index = need_index(user, "bufferView", "bufferViews");
    if (r->failed) {
        return false;
    }
    bytes *loaded = &r->views[index];
    if (!loaded->data) {
        item view = entry(r, "bufferViews", index);
        item extensions = member(&view, "extensions");
        item packed = member(&extensions, "EXT_meshopt_compression");
        if (!(packed.json ? decompress(&packed, loaded) : load_range(&view, loaded))) {
            return false;
        }
    }
    *content = *loaded;
    return true;
}
