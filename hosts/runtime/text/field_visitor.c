// Walks the elements of a record, into its structs, arrays and lists.
#include "fields.h"

static bool visit_struct(const cadre_layout *layout, const uint8_t *record, size_t start,
                         cadre_element_visitor *visitor, void *user, cadre_error *error) {
    for (uint32_t f = 0; f < layout->field_count; f++) {
        const cadre_field *field = &layout->fields[f];
        bool nested = field->kind == CADRE_KIND_STRUCT;
        uint32_t length = cadre_field_length(field, record + start);
        for (uint32_t i = 0; i < length; i++) {
            size_t offset = start + cadre_field_offset(field, i);
            if (nested ? !visit_struct(field->layout, record, offset, visitor, user, error)
                       : !visitor(user, field, offset, error)) {
                return cadre_fail_at(field, i, nested, error);
            }
        }
    }
    return true;
}

bool cadre_record_visit(const cadre_layout *layout, const void *record,
                        cadre_element_visitor *visitor, void *user, cadre_error *error) {
    return visit_struct(layout, record, 0, visitor, user, error);
}
