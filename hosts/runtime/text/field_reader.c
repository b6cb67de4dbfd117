// From JSON to fields, refusing whatever a field cannot hold.
#include "fields.h"
#include "json_text.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

/// Jansson's integers are signed, so the upper half of 64 bits comes as text.
static bool get_huge_integer(const char *text, long double *number) {
    errno = 0;
    uint64_t value = strtoull(text, NULL, 10);
    *number = (long double)value;
    return text[strspn(text, "0123456789")] == '\0' && errno == 0 && value > INT64_MAX;
}

static bool get_number(const json_t *value, long double *number, cadre_error *error) {
    const char *text = json_string_value(value);
    *number = json_is_integer(value) ? (long double)json_integer_value(value)
                                     : (long double)json_real_value(value);
    if (json_is_number(value) || (text && get_huge_integer(text, number))) {
        return true;
    }
    cadre_json_refuse(value, "a number", error);
    if (text && *text && text[strspn(text, "0123456789+-.,eE")] == '\0') {
        cadre_fail(error, "%s; leave the quotes out%s", error->message,
                   strchr(text, ',') ? ", and write decimals with a point" : "");
    }
    return false;
}

static bool is_within_bounds(const cadre_field *field, uint32_t kind, long double number) {
    if (kind == CADRE_KIND_F32) {
        // 0.1 is within a bound of 0.1f, although the two differ.
        return (float)number >= (float)field->min && (float)number <= (float)field->max;
    }
    return number >= field->min && number <= field->max;
}

static bool refuse_range(uint32_t kind, uint32_t size, const json_t *value, cadre_error *error) {
    bool is_signed = kind == CADRE_KIND_I8 || kind == CADRE_KIND_I16 || kind == CADRE_KIND_I32 ||
                     kind == CADRE_KIND_I64;
    if (kind == CADRE_KIND_F32) {
        return cadre_json_refuse(value, "a number that a float can hold, up to 3.4e38", error);
    }
    uint64_t max = UINT64_MAX >> (64 - 8 * size + is_signed);
    char wanted[96];
    snprintf(wanted, sizeof wanted, "a whole number from %" PRId64 " to %" PRIu64,
             is_signed ? -(int64_t)max - 1 : 0, max);
    return cadre_json_refuse(value, wanted, error);
}

/// `kind` is the field's own, or that of a vector's components.
static bool read_number(const cadre_field *field, uint32_t kind, const json_t *value, void *element,
                        cadre_error *error) {
    long double number;
    if (!get_number(value, &number, error)) {
        return false;
    }
    bool bounded = field->min != field->max;
    bool fits = cadre_number_set(kind, element, number);
    if (fits && (!bounded || is_within_bounds(field, kind, number))) {
        return true;
    }
    if (!bounded || (!fits && kind == CADRE_KIND_F32)) {
        return refuse_range(kind, field->element_size, value, error);
    }
    char wanted[96];
    bool whole = kind != CADRE_KIND_F32 && kind != CADRE_KIND_F64;
    snprintf(wanted, sizeof wanted,
             whole ? "a whole number from %.0f to %.0f" : "a number from %g to %g", field->min,
             field->max);
    return cadre_json_refuse(value, wanted, error);
}

static bool read_bool(const cadre_field_reader *reader, const json_t *value, void *element,
                      cadre_error *error) {
    double number = json_number_value(value);
    bool is_bit = reader->integer_booleans && json_is_number(value) && (number == 0 || number == 1);
    if (!json_is_boolean(value) && !is_bit) {
        return cadre_json_refuse(value, "true or false", error);
    }
    return cadre_number_set(CADRE_KIND_BOOL, element, json_is_true(value) || number == 1);
}

static bool read_enum(const cadre_field *field, const json_t *value, void *element,
                      cadre_error *error) {
    const char *text = json_string_value(value);
    cadre_spelling spelling = {.given = text ? text : ""};
    cadre_error wanted = {"one of"};
    for (const cadre_enumerator *option = field->enumerators; option->name; option++) {
        if (text ? strcmp(text, option->name) == 0
                 : json_is_number(value) && json_number_value(value) == (double)option->value) {
            return cadre_number_set(field->kind, element, (long double)option->value) ||
                   cadre_fail(error, "the value of \"%s\" does not fit the field", option->name);
        }
        cadre_spelling_consider(&spelling, option->name);
        cadre_fail(&wanted, "%.400s%s \"%s\"", wanted.message,
                   option == field->enumerators ? "" : ",", option->name);
    }
    cadre_json_refuse(value, wanted.message, error);
    return cadre_fail(error, "%s%s", error->message, cadre_spelling_hint(&spelling));
}

/// One that is already a unit keeps its bits, so that what was written reads back the same.
static bool normalise(float *components, cadre_error *error) {
    double square = 0;
    for (int i = 0; i < 4; i++) {
        square += (double)components[i] * components[i];
    }
    if (square == 0) {
        return cadre_fail(error, "a rotation cannot be all zero; no rotation is [0, 0, 0, 1]");
    }
    for (int i = 0; i < 4 && fabs(square - 1) > 1e-6; i++) {
        components[i] = (float)(components[i] / sqrt(square));
    }
    return true;
}

static bool read_vector(const cadre_field *field, const json_t *value, void *element,
                        cadre_error *error) {
    static const char *const shapes[] = {"[x, y]", "[x, y, z]", "[x, y, z, w]"};
    uint32_t count = cadre_kind_components(field->kind);
    bool is_rotation = field->kind == CADRE_KIND_QUAT;
    if (json_array_size(value) != count) {
        cadre_json_refuse(value, is_rotation ? "a quaternion, [x, y, z, w]" : shapes[count - 2],
                          error);
        return json_array_size(value) > count &&
               cadre_fail(error, "%s; decimals take a point, not a comma", error->message);
    }
    float components[4] = {0};
    for (uint32_t i = 0; i < count; i++) {
        if (!read_number(field, CADRE_KIND_F32, json_array_get(value, i), &components[i], error)) {
            return false;
        }
    }
    if (is_rotation && !normalise(components, error)) {
        return false;
    }
    memcpy(element, components, count * sizeof(float));
    return true;
}

static bool read_entity(const cadre_field_reader *reader, const json_t *value, void *element,
                        cadre_error *error) {
    static const cadre_field half = {.element_size = sizeof(uint32_t)};
    const char *name = json_string_value(value);
    cadre_entity entity = {0};
    bool read = true;
    if (reader->entity && name) {
        read = !*name || reader->entity(reader->user, name, &entity, error);
    } else if (!reader->entity && json_array_size(value) == 2) {
        read =
            read_number(&half, CADRE_KIND_U32, json_array_get(value, 0), &entity.index, error) &&
            read_number(&half, CADRE_KIND_U32, json_array_get(value, 1), &entity.generation, error);
    } else if (!json_is_null(value)) {
        read = cadre_json_refuse(value, reader->entity ? "an entity's name" : "[index, generation]",
                                 error);
    }
    memcpy(element, &entity, sizeof entity);
    return read;
}

static cadre_name name_of(const cadre_host *host, const char *text) {
    if (text[0] == '#' && strspn(text + 1, "0123456789abcdef") == 16 && text[17] == '\0') {
        return (cadre_name){strtoull(text + 1, NULL, 16)};
    }
    return *text ? host->intern(host, text) : (cadre_name){0};
}

static bool read_name(const cadre_field_reader *reader, const cadre_field *field,
                      const json_t *value, void *element, cadre_error *error) {
    const char *text = json_is_null(value) ? "" : json_string_value(value);
    bool is_clip = field->refers_to == CADRE_REFERS_TO_CLIP;
    uint32_t index;
    char digits[16];
    if (is_clip && json_is_number(value) &&
        cadre_number_set(CADRE_KIND_U32, &index, json_number_value(value))) {
        snprintf(digits, sizeof digits, "%u", index);
        text = digits;
    }
    if (!text) {
        return cadre_json_refuse(value, is_clip ? "a clip's name or index" : "a name", error);
    }
    cadre_name name = name_of(reader->host, text);
    memcpy(element, &name, sizeof name);
    return true;
}

static bool read_asset(const cadre_field_reader *reader, const json_t *value, void *element,
                       cadre_error *error) {
    const char *path = json_is_null(value) ? "" : json_string_value(value);
    cadre_asset asset = {0};
    if (!path) {
        return cadre_json_refuse(value, "a file's path", error);
    }
    if (!reader->asset) {
        asset.hash = name_of(reader->host, path).hash;
    } else if (*path && !reader->asset(reader->user, path, &asset, error)) {
        return false;
    }
    memcpy(element, &asset, sizeof asset);
    return true;
}

static bool read_text(const cadre_field *field, const json_t *value, void *element,
                      cadre_error *error) {
    if (!json_is_string(value)) {
        return cadre_json_refuse(value, "a text", error);
    }
    size_t length = json_string_length(value);
    if (length >= field->element_size) {
        return cadre_fail(error, "the text has %zu bytes, and the limit is %u", length,
                          field->element_size - 1);
    }
    memset(element, 0, field->element_size);
    memcpy(element, json_string_value(value), length);
    return true;
}

static bool read_element(const cadre_field_reader *reader, const cadre_field *field,
                         const json_t *value, void *element, cadre_error *error) {
    switch (field->kind) {
    case CADRE_KIND_BOOL:
        return read_bool(reader, value, element, error);
    case CADRE_KIND_ENTITY:
        return read_entity(reader, value, element, error);
    case CADRE_KIND_NAME:
        return read_name(reader, field, value, element, error);
    case CADRE_KIND_ASSET:
        return read_asset(reader, value, element, error);
    case CADRE_KIND_TEXT:
        return read_text(field, value, element, error);
    case CADRE_KIND_STRUCT:
        return cadre_record_read(reader, field->layout, value, element, error);
    default:
        if (!cadre_kind_is_number(field->kind)) {
            return read_vector(field, value, element, error);
        }
        return field->enumerators ? read_enum(field, value, element, error)
                                  : read_number(field, field->kind, value, element, error);
    }
}

/// A list is replaced whole, so its structs start again from their initial values.
static bool prepare_elements(const cadre_host *host, const cadre_field *field, const json_t *value,
                             uint8_t *record, cadre_error *error) {
    bool is_list = field->items_offset != 0;
    size_t count = json_array_size(value);
    if (!json_is_array(value)) {
        return cadre_json_refuse(value, "a list in [ ]", error);
    }
    if (is_list ? count > field->capacity : count != field->capacity) {
        return cadre_fail(error, "expected %s%u items, not %zu", is_list ? "at most " : "",
                          field->capacity, count);
    }
    cadre_field_set_length(field, record, (uint32_t)count);
    for (uint32_t i = 0; is_list && i < field->capacity; i++) {
        void *element = memset(record + cadre_field_offset(field, i), 0, field->element_size);
        if (i < count && field->kind == CADRE_KIND_STRUCT &&
            !cadre_layout_initialise(host, field->layout, element, error)) {
            return false;
        }
    }
    return true;
}

bool cadre_field_read(const cadre_field_reader *reader, const cadre_field *field,
                      const json_t *value, void *record, cadre_error *error) {
    if (field->capacity && !prepare_elements(reader->host, field, value, record, error)) {
        return cadre_fail(error, "%s: %s", field->name, error->message);
    }
    for (uint32_t i = 0; i < cadre_field_length(field, record); i++) {
        const json_t *item = field->capacity ? json_array_get(value, i) : value;
        void *element = (uint8_t *)record + cadre_field_offset(field, i);
        if (!read_element(reader, field, item, element, error)) {
            bool inner = field->kind == CADRE_KIND_STRUCT && json_is_object(item);
            return cadre_fail_at(field, i, inner, error);
        }
    }
    return true;
}

bool cadre_layout_refuse_key(const cadre_layout *layout, cadre_spelling *spelling,
                             cadre_error *error) {
    const char *key = spelling->given;
    for (uint32_t i = 0; i < layout->field_count; i++) {
        const cadre_field *field = &layout->fields[i];
        if (field->renamed_from && strcmp(field->renamed_from, key) == 0) {
            return cadre_fail(error, "%s: this field is now called \"%s\"", key, field->name);
        }
        cadre_spelling_consider(spelling, field->name);
    }
    return cadre_fail(error, "%s: %s has no such field%s", key, layout->name,
                      cadre_spelling_hint(spelling));
}

bool cadre_record_read(const cadre_field_reader *reader, const cadre_layout *layout,
                       const json_t *object, void *record, cadre_error *error) {
    if (!json_is_object(object)) {
        return cadre_json_refuse(object, "an object in { }", error);
    }
    const char *key;
    json_t *value;
    json_object_foreach ((json_t *)object, key, value) {
        const cadre_field *field = cadre_layout_field(layout, key);
        if (!field) {
            return cadre_layout_refuse_key(layout, &(cadre_spelling){.given = key}, error);
        }
        if (!cadre_field_read(reader, field, value, record, error)) {
            return false;
        }
    }
    return true;
}
