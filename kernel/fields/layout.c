// Kinds, numbers, and copying between structs by field name.
#include "declared.h"

#include <float.h>

// X(kind, type, lowest, highest)
#define INTEGER_KINDS(X)                                                                           \
    X(CADRE_KIND_BOOL, uint8_t, 0, 1)                                                              \
    X(CADRE_KIND_I8, int8_t, INT8_MIN, INT8_MAX)                                                   \
    X(CADRE_KIND_U8, uint8_t, 0, UINT8_MAX)                                                        \
    X(CADRE_KIND_I16, int16_t, INT16_MIN, INT16_MAX)                                               \
    X(CADRE_KIND_U16, uint16_t, 0, UINT16_MAX)                                                     \
    X(CADRE_KIND_I32, int32_t, INT32_MIN, INT32_MAX)                                               \
    X(CADRE_KIND_U32, uint32_t, 0, UINT32_MAX)                                                     \
    X(CADRE_KIND_I64, int64_t, INT64_MIN, INT64_MAX)                                               \
    X(CADRE_KIND_U64, uint64_t, 0, UINT64_MAX)

static const struct {
    const char *name;
    uint32_t size; // 0 where the field says.
} kinds[] = {
    {"unknown", 0}, {"bool", 1},   {"int8", 1},   {"uint8", 1},      {"int16", 2},  {"uint16", 2},
    {"int32", 4},   {"uint32", 4}, {"int64", 8},  {"uint64", 8},     {"float", 4},  {"double", 8},
    {"vec2", 8},    {"vec3", 12},  {"vec4", 16},  {"quat", 16},      {"entity", 8}, {"name", 8},
    {"asset", 8},   {"text", 0},   {"struct", 0}, {"controller", 0}, {"shape", 0},  {"track", 0},
};
_Static_assert(CADRE_COUNT(kinds) == CADRE_KIND_TRACK + 1, "one row for each kind");

const char *cadre_kind_name(uint32_t kind) {
    return kinds[kind < CADRE_COUNT(kinds) ? kind : 0].name;
}

uint32_t cadre_kind_size(uint32_t kind) {
    return kinds[kind < CADRE_COUNT(kinds) ? kind : 0].size;
}

bool cadre_kind_is_number(uint32_t kind) {
    return kind >= CADRE_KIND_BOOL && kind <= CADRE_KIND_F64;
}

uint32_t cadre_kind_components(uint32_t kind) {
    return kind >= CADRE_KIND_VEC2 && kind <= CADRE_KIND_QUAT ? cadre_kind_size(kind) / 4 : 0;
}

long double cadre_number_get(uint32_t kind, const void *element) {
#define GET(number_kind, type, ...)                                                                \
    case number_kind: {                                                                            \
        type number;                                                                               \
        memcpy(&number, element, sizeof number);                                                   \
        return number;                                                                             \
    }
    switch (kind) {
        INTEGER_KINDS(GET)
        GET(CADRE_KIND_F32, float, )
        GET(CADRE_KIND_F64, double, )
    default:
        return 0;
    }
}

bool cadre_number_set(uint32_t kind, void *element, long double value) {
#define STORE(type, lowest, highest)                                                               \
    type number = value < (lowest) ? (lowest) : value > (highest) ? (highest) : (type)value;       \
    memcpy(element, &number, sizeof number)
#define SET_INTEGER(number_kind, type, lowest, highest)                                            \
    case number_kind: {                                                                            \
        long double wanted = value;                                                                \
        value = isnan(value) ? 0 : roundl(value);                                                  \
        STORE(type, lowest, highest);                                                              \
        return number == wanted;                                                                   \
    }
    switch (kind) {
        INTEGER_KINDS(SET_INTEGER)
    case CADRE_KIND_F32: {
        STORE(float, -FLT_MAX, FLT_MAX);
        return fabsl(value) <= FLT_MAX;
    }
    case CADRE_KIND_F64: {
        STORE(double, -DBL_MAX, DBL_MAX);
        return fabsl(value) <= DBL_MAX;
    }
    default:
        return false;
    }
}

// The start of a field, which every version of cadre_field has.
static const cadre_field *field_head(const cadre_layout *layout, uint32_t index) {
    return (const void *)((const char *)layout->fields + (size_t)index * layout->fields->size);
}

// The same few names are asked for in every tick, so it first tries the place where it last
// found a name of this address. A stale hint costs only time.
const cadre_field *cadre_layout_field(const cadre_layout *layout, const char *name) {
    static _Thread_local uint8_t hints[4096];
    uint8_t *hint = &hints[((uintptr_t)layout ^ (uintptr_t)name) * 0x9e3779b97f4a7c15u >> 52];
    if (*hint < layout->field_count && strcmp(field_head(layout, *hint)->name, name) == 0) {
        return field_head(layout, *hint);
    }
    for (uint32_t i = 0; i < layout->field_count; i++) {
        const cadre_field *field = field_head(layout, i);
        if (field->name[0] == name[0] && strcmp(field->name, name) == 0) {
            *hint = (uint8_t)i;
            return field;
        }
    }
    return NULL;
}

uint32_t cadre_field_length(const cadre_field *field, const void *record) {
    uint32_t length = field->capacity ? field->capacity : 1;
    if (field->items_offset) {
        memcpy(&length, (const char *)record + field->offset, sizeof length);
        length = length < field->capacity ? length : field->capacity;
    }
    return length;
}

void cadre_field_set_length(const cadre_field *field, void *record, uint32_t length) {
    if (field->items_offset) {
        memcpy((char *)record + field->offset, &length, sizeof length);
    }
}

static bool convert_element(const cadre_field *from, const char *source, const cadre_field *to,
                            char *target) {
    if (from->layout && to->layout) {
        return cadre_layout_convert(from->layout, source, to->layout, target) > 0;
    }
    if (from->kind == CADRE_KIND_TEXT && to->kind == CADRE_KIND_TEXT) {
        snprintf(target, to->element_size, "%.*s", (int)from->element_size, source);
        return true;
    }
    // The kernel's copy calls a shape, a track or a Controller a struct.
    bool both_structs = from->kind >= CADRE_KIND_STRUCT && to->kind >= CADRE_KIND_STRUCT;
    if ((from->kind == to->kind || both_structs) && from->element_size == to->element_size) {
        memcpy(target, source, to->element_size);
        return true;
    }
    bool numbers = cadre_kind_is_number(from->kind) && cadre_kind_is_number(to->kind);
    if (numbers) {
        cadre_number_set(to->kind, target, cadre_number_get(from->kind, source));
    }
    return numbers;
}

uint32_t cadre_layout_convert(const cadre_layout *from, const void *source, const cadre_layout *to,
                              void *target) {
    uint32_t shared = 0;
    for (uint32_t i = 0; i < to->field_count; i++) {
        const cadre_field *into = field_head(to, i);
        const cadre_field *out_of = cadre_layout_field(from, into->name);
        if (!out_of || !out_of->capacity != !into->capacity) {
            continue;
        }
        // Most fields are one float, which is worth a shorter way.
        if (!into->capacity && into->kind == CADRE_KIND_F32 && out_of->kind == CADRE_KIND_F32) {
            memcpy((char *)target + into->offset, (const char *)source + out_of->offset,
                   sizeof(float));
            shared++;
            continue;
        }
        uint32_t length = cadre_field_length(out_of, source);
        length = into->capacity && length > into->capacity ? into->capacity : length;
        bool converted = true;
        for (uint32_t k = 0; converted && k < length; k++) {
            converted =
                convert_element(out_of, (const char *)source + cadre_field_offset(out_of, k), into,
                                (char *)target + cadre_field_offset(into, k));
        }
        if (converted) {
            cadre_field_set_length(into, target, length);
            shared++;
        }
    }
    return shared;
}
