// Reading and writing any struct through its field table.
//
// The layouts that the kernel hands out are its own checked copies: `fields` is a plain array, and
// a Controller, shape or track is a CADRE_KIND_STRUCT with a layout like any other.
#pragma once

#include <cadre/host.h>

// Saves are read within the same limits, so that whatever can be declared can be loaded again.
#define CADRE_MAX_RECORD_SIZE (1u << 20)
#define CADRE_MAX_NESTING 16
#define CADRE_MAX_FIELDS 4096
#define CADRE_MAX_ENUMERATORS 4096
#define CADRE_MAX_COMMAND_TYPES 4096

/// "float", "vec3" and so on.
const char *cadre_kind_name(uint32_t kind);

/// The bytes in one element; 0 for a text or a struct, whose field says.
uint32_t cadre_kind_size(uint32_t kind);

/// Bool, the integers and the two floats.
bool cadre_kind_is_number(uint32_t kind);

/// How many floats a vector or quaternion has; 0 for any other kind.
uint32_t cadre_kind_components(uint32_t kind);

/// An integer of up to 64 bits or a double, exactly.
long double cadre_number_get(uint32_t kind, const void *element);

/// Stores the nearest value that the kind can hold. False if the value is out of its range, or is
/// a fraction and the kind is not a float.
bool cadre_number_set(uint32_t kind, void *element, long double value);

/// A field of a table that may have been built against another version of cadre_field.
static inline cadre_field cadre_layout_field_at(const cadre_layout *layout, uint32_t index) {
    cadre_field field = {0};
    uint32_t stride = layout->fields->size;
    memcpy(&field, (const char *)layout->fields + (size_t)index * stride,
           stride < sizeof field ? stride : sizeof field);
    return field;
}

/// Null if there is none.
const cadre_field *cadre_layout_field(const cadre_layout *layout, const char *name);

/// The elements that count: 1, an array's capacity, or a list's count, never more than it can hold.
uint32_t cadre_field_length(const cadre_field *field, const void *record);

/// Does nothing unless the field is a list.
void cadre_field_set_length(const cadre_field *field, void *record, uint32_t length);

/// Where an element is in its record.
static inline size_t cadre_field_offset(const cadre_field *field, uint32_t index) {
    return field->offset + field->items_offset + (size_t)index * field->element_size;
}

/// Zeroes a record and gives every field its initial value.
bool cadre_layout_initialise(const cadre_host *host, const cadre_layout *layout, void *record,
                             cadre_error *error);

/// Copies the fields that two layouts share by name, and returns how many.
uint32_t cadre_layout_convert(const cadre_layout *from, const void *source, const cadre_layout *to,
                              void *target);

/// Copies records as they are hashed and saved: with zeros for padding, for the unused part of
/// lists and texts, and with one spelling of NaN.
void cadre_layout_canonicalise(const cadre_layout *layout, const void *records, void *canonical,
                               uint32_t count);

/// True only if cadre_layout_canonicalise would change nothing, which is quicker to find out.
bool cadre_layout_is_canonical(const cadre_layout *layout, const void *records, uint32_t count,
                               cadre_simd simd);

/// False if cadre_layout_is_canonical can never tell.
bool cadre_layout_may_be_canonical(const cadre_layout *layout);
