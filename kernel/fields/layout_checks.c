// Finds the first value in a record that its field should not hold.
#include "declared.h"

static bool is_declared_value(const cadre_field *field, long double value) {
    const cadre_enumerator *named = field->enumerators;
    while (named && named->name && (long double)named->value != value) {
        named++;
    }
    // A bound such as 0.1 has to admit the float that is nearest to it.
    bool single = field->kind != CADRE_KIND_F64 && field->kind >= CADRE_KIND_F32;
    double min = single ? (double)(float)field->min : field->min;
    double max = single ? (double)(float)field->max : field->max;
    return (!named || named->name) && (min == max || (value >= min && value <= max));
}

static const char *fault_of(const cadre_field *field, const char *element, uint32_t checks) {
    if (field->kind == CADRE_KIND_TEXT) {
        bool endless = checks & CHECK_SAFE && !memchr(element, 0, field->element_size);
        return endless ? "the text has no end" : NULL;
    }
    if (checks & CHECK_SAFE && field->kind == CADRE_KIND_BOOL && (uint8_t)*element > 1) {
        return "neither true nor false";
    }
    uint32_t components = cadre_kind_components(field->kind);
    uint32_t numbers = cadre_kind_is_number(field->kind) ? 1 : components;
    for (size_t i = 0; checks != CHECK_SAFE && i < numbers; i++) {
        long double value =
            cadre_number_get(components ? CADRE_KIND_F32 : field->kind, element + 4 * i);
        if (checks & CHECK_FINITE && !isfinite(value)) {
            return isnan(value) ? "not a number (NaN)" : "infinite";
        }
        if (checks & CHECK_DECLARED && !is_declared_value(field, value)) {
            return "outside its declared range";
        }
    }
    return NULL;
}

bool layout_check(const cadre_layout *layout, const void *record, uint32_t checks,
                  cadre_error *error) {
    for (uint32_t j = 0; j < layout->field_count; j++) {
        const cadre_field *field = &layout->fields[j];
        uint32_t length = cadre_field_length(field, record);
        if (checks & CHECK_SAFE && field->items_offset &&
            cadre_number_get(CADRE_KIND_U32, (const char *)record + field->offset) != length) {
            return cadre_fail(error, "%s: more than %u items", field->name, field->capacity);
        }
        for (uint32_t i = 0; i < length; i++) {
            const char *element = (const char *)record + cadre_field_offset(field, i);
            const char *fault = field->layout ? NULL : fault_of(field, element, checks);
            if (!fault && (!field->layout || layout_check(field->layout, element, checks, error))) {
                continue;
            }
            char index[16] = "";
            if (field->capacity) {
                snprintf(index, sizeof index, "[%u]", i);
            }
            return cadre_fail(error, "%s%s%s%s", field->name, index, fault ? ": " : ".",
                              fault ? fault : error->message);
        }
    }
    return true;
}
