// Whether the lists and texts in a record keep within their room.
#include "record_bounds.h"

#include "declarations.h"

static void expect_field_bounded(const cadre_layout *layout, const cadre_field *field,
                                 const uint8_t *record) {
    uint32_t length = field->capacity ? field->capacity : 1;
    if (field->items_offset) {
        memcpy(&length, record + field->offset, sizeof length);
    }
    if (field->items_offset && length > field->capacity) {
        conform_fail_with("Add to a list only while its count is below CADRE_COUNT of its items, "
                          "and take from it only while the count is above 0. What must grow "
                          "without limit belongs in a table.",
                          "the list %s.%s has a count of %u, and room for %u", layout->name,
                          field->name, length, field->capacity);
    }
    const uint8_t *elements = record + field->offset + field->items_offset;
    if (field->kind == CADRE_KIND_STRUCT) {
        record_expect_bounded(field->layout, elements, length);
    }
    if (field->kind == CADRE_KIND_TEXT && length && !memchr(elements, 0, field->element_size)) {
        conform_fail_with("Write it with snprintf, which always leaves room for the terminator.",
                          "the text %s.%s has no terminator in its %u bytes", layout->name,
                          field->name, field->element_size);
    }
}

void record_expect_bounded(const cadre_layout *layout, const void *records, uint32_t count) {
    cadre_field field;
    for (uint32_t i = 0; declared_field(layout, i, &field); i++) {
        if (!field.items_offset && field.kind != CADRE_KIND_STRUCT &&
            field.kind != CADRE_KIND_TEXT) {
            continue;
        }
        for (size_t row = 0; row < count; row++) {
            expect_field_bounded(layout, &field, (const uint8_t *)records + row * layout->size);
        }
    }
}
