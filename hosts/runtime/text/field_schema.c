// From a field table to the JSON Schema of what a game file may write for it.
#include "fields.h"
#include "json_values.h"

static json_t *with_bounds(json_t *schema, double min, double max) {
    if (min != max && isfinite(min)) {
        schema = cadre_json_set(schema, "minimum", json_real(min));
    }
    if (min != max && isfinite(max)) {
        schema = cadre_json_set(schema, "maximum", json_real(max));
    }
    return schema;
}

static json_t *array_schema(json_t *items, uint32_t least, uint32_t most) {
    return json_pack("{ss so sI sI}", "type", "array", "items", items, "minItems",
                     (json_int_t)least, "maxItems", (json_int_t)most);
}

static json_t *enum_schema(const cadre_enumerator *options) {
    json_t *names = json_array();
    for (; options->name; options++) {
        names = cadre_json_append(names, cadre_json_text(options->name));
    }
    return json_pack("{so}", "enum", names);
}

static json_t *integer_schema(const cadre_field *field) {
    json_t *schema = json_pack("{ss}", "type", "integer");
    if (field->min != field->max) {
        return with_bounds(schema, field->min, field->max);
    }
    uint64_t scratch;
    double span = ldexp(1, 8 * (int)field->element_size);
    double min = cadre_number_set(field->kind, &scratch, -1) ? -span / 2 : 0;
    return with_bounds(schema, min, min + span - 1);
}

static json_t *element_schema(const cadre_host *host, const cadre_field *field) {
    uint32_t components = cadre_kind_components(field->kind);
    switch (field->kind) {
    case CADRE_KIND_BOOL:
        return json_pack("{ss}", "type", "boolean");
    case CADRE_KIND_NAME:
    case CADRE_KIND_ENTITY:
    case CADRE_KIND_ASSET:
        return json_pack("{s[sss*]}", "type", "string", "null",
                         field->refers_to == CADRE_REFERS_TO_CLIP ? "integer" : NULL);
    case CADRE_KIND_TEXT:
        return json_pack("{ss sI}", "type", "string", "maxLength",
                         (json_int_t)field->element_size - 1);
    case CADRE_KIND_STRUCT:
        return cadre_record_schema(host, field->layout, NULL);
    default:
        break;
    }
    if (components || field->kind == CADRE_KIND_F32 || field->kind == CADRE_KIND_F64) {
        json_t *number = with_bounds(json_pack("{ss}", "type", "number"), field->min, field->max);
        return components ? array_schema(number, components, components) : number;
    }
    return field->enumerators ? enum_schema(field->enumerators) : integer_schema(field);
}

static json_t *field_schema(const cadre_host *host, const cadre_field *field, const void *initial) {
    json_t *schema = element_schema(host, field);
    if (field->capacity) {
        schema = array_schema(schema, field->items_offset ? 0 : field->capacity, field->capacity);
    }
    if (field->doc) {
        schema = cadre_json_set(schema, "description", cadre_json_text(field->doc));
    }
    if (initial && field->initial) {
        schema = cadre_json_set(schema, "default", cadre_field_write(host, field, initial));
    }
    return schema;
}

json_t *cadre_record_schema(const cadre_host *host, const cadre_layout *layout,
                            const void *initial) {
    json_t *properties = json_object();
    for (uint32_t i = 0; i < layout->field_count; i++) {
        const cadre_field *field = &layout->fields[i];
        properties = cadre_json_set(properties, field->name, field_schema(host, field, initial));
    }
    return json_pack("{ss so sb}", "type", "object", "properties", properties,
                     "additionalProperties", false);
}
