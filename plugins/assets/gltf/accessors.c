// Typed arrays in buffers: interleaved, normalised, sparse or without any data.
#include "accessors.h"

#include "buffers.h"

#include <inttypes.h>

static const char *const type_names[] = {"SCALAR", "VEC2", "VEC3", "VEC4", "MAT4", NULL};
static const uint32_t type_widths[] = {1, 2, 3, 4, 16};

/// Writes `source->width` numbers of four bytes each.
typedef void element_converter(const accessor *source, const uint8_t *from, void *to);

static uint32_t component_size(uint32_t component) {
    switch (component) {
    case COMPONENT_INT8:
    case COMPONENT_UINT8:
        return 1;
    case COMPONENT_INT16:
    case COMPONENT_UINT16:
        return 2;
    case COMPONENT_UINT32:
    case COMPONENT_FLOAT:
        return 4;
    default:
        return 0;
    }
}

static bool is_unsigned(uint32_t component) {
    return component == COMPONENT_UINT8 || component == COMPONENT_UINT16 ||
           component == COMPONENT_UINT32;
}

static uint32_t whole_at(const uint8_t *from, uint32_t size) {
    uint32_t whole = 0;
    for (uint32_t i = 0; i < size; i++) {
        whole |= (uint32_t)from[i] << (8 * i);
    }
    return whole;
}

/// Finds the data of `array`, all of whose other members are set.
static bool locate(const item *place, accessor *array) {
    bytes view;
    uint64_t offset = get_whole(place, "byteOffset", 0);
    if (!load_view(place, &view)) {
        return false;
    }
    uint64_t element_size = array->width * component_size(array->component);
    if (offset + (uint64_t)(array->count - 1) * array->stride + element_size > view.size) {
        return refuse(place, "count", "%" PRIu32 " elements run past the end of the buffer view",
                      array->count);
    }
    array->data = view.data + offset;
    return true;
}

static bool open_either(const item *user, const char *key, uint32_t width, uint32_t other_width,
                        accessor *opened) {
    reader *r = user->reader;
    *opened = (accessor){.place = entry(r, "accessors", need_index(user, key, "accessors"))};
    const item *place = &opened->place;
    opened->count = need_whole(place, "count");
    opened->component = need_whole(place, "componentType");
    opened->normalized = get_flag(place, "normalized");
    const char *type = get_text(place, "type", "no type");
    for (uint32_t i = 0; type_names[i]; i++) {
        opened->width = strcmp(type, type_names[i]) == 0 ? type_widths[i] : opened->width;
    }
    if (opened->width != width && opened->width != other_width) {
        return refuse(place, "type", "%.20s does not suit %s", type, key);
    }
    if (opened->count == 0) {
        return refuse(place, "count", "must be at least 1");
    }
    uint32_t element_size = opened->width * component_size(opened->component);
    if (element_size == 0) {
        return refuse(place, "componentType", "%" PRIu32 " is not one of glTF's values",
                      opened->component);
    }
    if (!has(place, "bufferView")) {
        return !r->failed;
    }
    item view = entry(r, "bufferViews", need_index(place, "bufferView", "bufferViews"));
    opened->stride = get_whole(&view, "byteStride", 0);
    opened->stride = opened->stride ? opened->stride : element_size;
    if (opened->stride < element_size || opened->stride > 256) {
        return refuse(&view, "byteStride", "must be from %" PRIu32 " to 256", element_size);
    }
    return locate(place, opened);
}

bool open_accessor(const item *user, const char *key, uint32_t width, accessor *opened) {
    return open_either(user, key, width, width, opened);
}

bool open_colours(const item *user, const char *key, accessor *opened) {
    return open_either(user, key, 3, 4, opened);
}

bool expect_count(const accessor *source, uint64_t count, const char *reason) {
    return source->count == count ||
           refuse(&source->place, "count", "is %" PRIu32 ", but must be %" PRIu64 " to match %s",
                  source->count, count, reason);
}

static void convert_to_floats(const accessor *source, const uint8_t *from, void *to) {
    if (source->component == COMPONENT_FLOAT) {
        memcpy(to, from, source->width * sizeof(float));
        return;
    }
    uint32_t size = component_size(source->component);
    int64_t range = (int64_t)1 << (8 * size);
    int64_t largest = (is_unsigned(source->component) ? range : range / 2) - 1;
    for (uint32_t i = 0; i < source->width; i++) {
        int64_t whole = whole_at(from + i * size, size);
        float number = (float)(whole > largest ? whole - range : whole);
        ((float *)to)[i] = source->normalized ? cadre_max(number / (float)largest, -1) : number;
    }
}

static void convert_to_wholes(const accessor *source, const uint8_t *from, void *to) {
    uint32_t size = component_size(source->component);
    for (uint32_t i = 0; i < source->width; i++) {
        ((uint32_t *)to)[i] = whole_at(from + i * size, size);
    }
}

static bool apply_sparse(const accessor *source, const item *sparse, element_converter *convert,
                         uint8_t *target) {
    item index_place = member(sparse, "indices");
    item value_place = member(sparse, "values");
    accessor indices = {.count = need_whole(sparse, "count"),
                        .width = 1,
                        .component = need_whole(&index_place, "componentType")};
    indices.stride = component_size(indices.component);
    accessor values = *source;
    values.count = indices.count;
    values.stride = source->width * component_size(source->component);
    if (!is_unsigned(indices.component)) {
        return refuse(&index_place, "componentType", "must be an unsigned integer type");
    }
    if (indices.count == 0 || indices.count > source->count) {
        return refuse(sparse, "count", "must be from 1 to %" PRIu32, source->count);
    }
    if (!locate(&index_place, &indices) || !locate(&value_place, &values)) {
        return false;
    }
    for (uint64_t i = 0; i < indices.count; i++) {
        uint64_t index = whole_at(indices.data + i * indices.stride, indices.stride);
        if (index >= source->count) {
            return refuse(sparse, "indices", "there is no element %" PRIu64, index);
        }
        convert(source, values.data + i * values.stride, target + index * source->width * 4);
    }
    return true;
}

static bool read_elements(const accessor *source, element_converter *convert, uint8_t *target) {
    if (source->place.reader->failed) {
        return false;
    }
    uint64_t target_stride = source->width * 4;
    if (source->data) {
        for (uint64_t i = 0; i < source->count; i++) {
            convert(source, source->data + i * source->stride, target + i * target_stride);
        }
    } else {
        memset(target, 0, source->count * target_stride);
    }
    item sparse = member(&source->place, "sparse");
    return !sparse.json || apply_sparse(source, &sparse, convert, target);
}

/// Returns the first element that had an extreme number, or CADRE_NO_INDEX.
static uint32_t zero_extremes(const accessor *source, float *numbers) {
    uint32_t first = CADRE_NO_INDEX;
    for (uint64_t i = (uint64_t)source->count * source->width; i-- > 0;) {
        if (!is_moderate(numbers[i])) {
            numbers[i] = 0;
            first = (uint32_t)(i / source->width);
        }
    }
    return first;
}

#define EXTREME_ELEMENT "element %" PRIu32 " is not a number within the limit of 1e15"

bool read_floats(const accessor *source, void *floats) {
    if (!read_elements(source, convert_to_floats, floats)) {
        return false;
    }
    uint32_t extreme = zero_extremes(source, floats);
    return extreme == CADRE_NO_INDEX || refuse(&source->place, NULL, EXTREME_ELEMENT, extreme);
}

bool read_shading_floats(const accessor *source, void *floats) {
    if (!read_elements(source, convert_to_floats, floats)) {
        return false;
    }
    uint32_t extreme = zero_extremes(source, floats);
    if (extreme != CADRE_NO_INDEX) {
        warn(&source->place, NULL, EXTREME_ELEMENT "; using 0", extreme);
    }
    return true;
}

bool read_wholes(const accessor *source, uint32_t *wholes) {
    if (!is_unsigned(source->component)) {
        return refuse(&source->place, "componentType", "must be an unsigned integer type");
    }
    return read_elements(source, convert_to_wholes, (uint8_t *)wholes);
}
