// Writes plain numbers, vectors, ids and names itself, and leaves all else to the JSON library.
#include "dump_values.h"

#include "text/fields.h"
#include "text/json_values.h"

#include <float.h>
#include <stdlib.h>

void dump_put(cadre_bytes *text, const char *piece) {
    cadre_put(text, piece, strlen(piece));
}

/// Releases the value.
static void put_json(cadre_bytes *text, json_t *value) {
    char *written = cadre_json_exact_text(value);
    text->failed |= !written;
    dump_put(text, written ? written : "");
    free(written);
    json_decref(value);
}

void dump_put_string(cadre_bytes *text, const char *string) {
    const char *end = string;
    while (*end >= ' ' && *end <= '~' && *end != '"' && *end != '\\') {
        end++;
    }
    if (*end) {
        put_json(text, cadre_json_text(string));
        return;
    }
    dump_put(text, "\"");
    cadre_put(text, string, (size_t)(end - string));
    dump_put(text, "\"");
}

/// `digits` is the number times 10 to the power of `decimals`.
static void put_decimal(cadre_bytes *text, bool is_negative, uint64_t digits, int decimals) {
    char room[32];
    char *start = room + sizeof room;
    for (int place = 0; digits > 0 || place <= decimals; place++) {
        if (place == decimals && decimals > 0) {
            *--start = '.';
        }
        *--start = (char)('0' + digits % 10);
        digits /= 10;
    }
    if (is_negative) {
        *--start = '-';
    }
    cadre_put(text, start, (size_t)(room + sizeof room - start));
}

/// Finds the fewest digits that read back as the same float. A float times a power of ten up to
/// 1e12 is exact in a double, so from 0.0001 to 100,000 this rounds just as printf does.
static void put_float(cadre_bytes *text, float value) {
    static const double powers[] = {1e0, 1e1, 1e2, 1e3,  1e4,  1e5, 1e6,
                                    1e7, 1e8, 1e9, 1e10, 1e11, 1e12};
    double size = fabs((double)value);
    if (size != 0 && !(size >= 1e-4 && size < 1e5)) {
        put_json(text, cadre_json_float(value));
        return;
    }
    int decimals = 1;
    while (size != 0 && size * powers[decimals] < powers[FLT_DIG - 1]) {
        decimals++;
    }
    while ((float)(rint(size * powers[decimals]) / powers[decimals]) != (float)size) {
        decimals++;
    }
    uint64_t digits = (uint64_t)rint(size * powers[decimals]);
    for (; decimals > 1 && digits % 10 == 0; decimals--) {
        digits /= 10;
    }
    put_decimal(text, signbit(value), digits, decimals);
}

static void put_vector(cadre_bytes *text, uint32_t components, const uint8_t *element) {
    for (uint32_t i = 0; i < components; i++) {
        float component;
        memcpy(&component, element + i * sizeof component, sizeof component);
        dump_put(text, i == 0 ? "[" : ", ");
        put_float(text, component);
    }
    dump_put(text, "]");
}

static void put_entity(cadre_bytes *text, const uint8_t *element) {
    cadre_entity entity;
    memcpy(&entity, element, sizeof entity);
    if (cadre_entity_is_null(entity)) {
        dump_put(text, "null");
        return;
    }
    dump_put(text, "[");
    put_decimal(text, false, entity.index, 0);
    dump_put(text, ", ");
    put_decimal(text, false, entity.generation, 0);
    dump_put(text, "]");
}

/// Each of these two is false for a value that it leaves to the library.
static bool put_name(cadre_bytes *text, const cadre_host *host, const uint8_t *element) {
    cadre_name name;
    memcpy(&name, element, sizeof name);
    const char *spelled = name.hash ? host->spell(host, name) : NULL;
    if (spelled) {
        dump_put_string(text, spelled);
    } else if (!name.hash) {
        dump_put(text, "null");
    }
    return spelled || !name.hash;
}

static bool put_number(cadre_bytes *text, const cadre_field *field, const uint8_t *element) {
    long double number = cadre_number_get(field->kind, element);
    if (field->kind == CADRE_KIND_BOOL) {
        dump_put(text, number != 0 ? "true" : "false");
        return true;
    }
    if (field->kind == CADRE_KIND_F32) {
        put_float(text, (float)number);
        return true;
    }
    if (field->kind == CADRE_KIND_F64 || number > INT64_MAX) {
        return false;
    }
    for (const cadre_enumerator *named = field->enumerators; named && named->name; named++) {
        if ((long double)named->value == number) {
            dump_put_string(text, named->name);
            return true;
        }
    }
    put_decimal(text, number < 0, (uint64_t)fabsl(number), 0);
    return true;
}

static void put_struct(cadre_bytes *text, const cadre_host *host, const cadre_layout *layout,
                       const uint8_t *record) {
    dump_put(text, "{");
    for (uint32_t i = 0; i < layout->field_count; i++) {
        dump_put(text, i == 0 ? "" : ", ");
        dump_put_member(text, host, &layout->fields[i], record);
    }
    dump_put(text, "}");
}

void dump_put_element(cadre_bytes *text, const cadre_host *host, const cadre_field *field,
                      const uint8_t *element) {
    bool written = true;
    if (field->layout) {
        put_struct(text, host, field->layout, element);
    } else if (cadre_kind_components(field->kind) > 0) {
        put_vector(text, cadre_kind_components(field->kind), element);
    } else if (field->kind == CADRE_KIND_ENTITY) {
        put_entity(text, element);
    } else if (field->kind == CADRE_KIND_NAME || field->kind == CADRE_KIND_ASSET) {
        written = put_name(text, host, element);
    } else {
        written = cadre_kind_is_number(field->kind) && put_number(text, field, element);
    }
    if (!written) {
        cadre_field alone = *field;
        alone.offset = alone.capacity = alone.items_offset = 0;
        put_json(text, cadre_field_write(host, &alone, element));
    }
}

void dump_put_field(cadre_bytes *text, const cadre_host *host, const cadre_field *field,
                    const uint8_t *record) {
    uint32_t length = cadre_field_length(field, record);
    dump_put(text, field->capacity ? "[" : "");
    for (uint32_t i = 0; i < length; i++) {
        dump_put(text, i == 0 ? "" : ", ");
        dump_put_element(text, host, field, record + cadre_field_offset(field, i));
    }
    dump_put(text, field->capacity ? "]" : "");
}

void dump_put_member(cadre_bytes *text, const cadre_host *host, const cadre_field *field,
                     const uint8_t *record) {
    dump_put_string(text, field->name);
    dump_put(text, ": ");
    dump_put_field(text, host, field, record);
}
