// From fields to JSON, in the forms that field_reader.c reads.
#include "fields.h"
#include "json_values.h"

#include <inttypes.h>
#include <stdlib.h>

static json_t *write_integer(const cadre_field *field, long double number) {
    for (const cadre_enumerator *option = field->enumerators; option && option->name; option++) {
        if ((long double)option->value == number) {
            return cadre_json_text(option->name);
        }
    }
    return number > INT64_MAX ? json_sprintf("%" PRIu64, (uint64_t)number)
                              : json_integer((json_int_t)number);
}

static json_t *write_vector(uint32_t kind, const void *element) {
    float components[4];
    memcpy(components, element, cadre_kind_components(kind) * sizeof(float));
    return cadre_json_floats(components, cadre_kind_components(kind));
}

static json_t *write_entity(const void *element) {
    cadre_entity entity;
    memcpy(&entity, element, sizeof entity);
    return cadre_entity_is_null(entity)
               ? json_null()
               : json_pack("[II]", (json_int_t)entity.index, (json_int_t)entity.generation);
}

static json_t *write_name(const cadre_host *host, const void *element) {
    cadre_name name;
    memcpy(&name, element, sizeof name);
    const char *text = name.hash ? host->spell(host, name) : NULL;
    return text || !name.hash ? cadre_json_text(text) : json_sprintf("#%016" PRIx64, name.hash);
}

/// A plugin may have filled the array to its end.
static json_t *write_text(const cadre_field *field, const char *element) {
    char *text = strndup(element, field->element_size);
    json_t *value = text ? cadre_json_text(text) : NULL;
    free(text);
    return value;
}

static json_t *write_element(const cadre_host *host, const cadre_field *field,
                             const void *element) {
    switch (field->kind) {
    case CADRE_KIND_BOOL:
        return json_boolean(cadre_number_get(field->kind, element) != 0);
    case CADRE_KIND_F32:
        return cadre_json_float((float)cadre_number_get(field->kind, element));
    case CADRE_KIND_F64:
        return cadre_json_number((double)cadre_number_get(field->kind, element));
    case CADRE_KIND_ENTITY:
        return write_entity(element);
    case CADRE_KIND_NAME:
    case CADRE_KIND_ASSET:
        return write_name(host, element);
    case CADRE_KIND_TEXT:
        return write_text(field, element);
    case CADRE_KIND_STRUCT:
        return cadre_record_write(host, field->layout, element);
    default:
        return cadre_kind_is_number(field->kind)
                   ? write_integer(field, cadre_number_get(field->kind, element))
                   : write_vector(field->kind, element);
    }
}

json_t *cadre_field_write(const cadre_host *host, const cadre_field *field, const void *record) {
    const uint8_t *bytes = record;
    if (!field->capacity) {
        return write_element(host, field, bytes + field->offset);
    }
    json_t *array = json_array();
    for (uint32_t i = 0; i < cadre_field_length(field, record); i++) {
        const void *element = bytes + cadre_field_offset(field, i);
        array = cadre_json_append(array, write_element(host, field, element));
    }
    return array;
}

json_t *cadre_record_write(const cadre_host *host, const cadre_layout *layout, const void *record) {
    json_t *object = json_object();
    for (uint32_t i = 0; i < layout->field_count; i++) {
        const cadre_field *field = &layout->fields[i];
        object = cadre_json_set(object, field->name, cadre_field_write(host, field, record));
    }
    return object;
}
