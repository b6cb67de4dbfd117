// Values for fields: any that a game file or a message may give, with a taste for the extremes.
#pragma once

#include <cadre/field.h>
#include <cadre/random.h>

typedef enum value_kind {
    VALUE_ZERO, ///< Or the nearest to it that is allowed. An empty list, or no entity.
    VALUE_LEAST,
    VALUE_MOST, ///< A full list.
    VALUE_ANY,
    VALUE_KIND_COUNT,
} value_kind;

typedef struct value_source {
    cadre_random random;
    const cadre_entity *entities; ///< What entity fields are drawn from.
    uint32_t entity_count;
} value_source;

/// Leaves alone what must name something that exists, which is assets and prefabs, and Controllers.
void random_field(value_source *source, const cadre_field *field, value_kind kind, void *record);

/// The layout may be the kernel's or a plugin's own.
void random_record(value_source *source, const cadre_layout *layout, void *record);

/// The same for the entity fields alone, at any depth, in a layout of the kernel's.
void random_references(value_source *source, const cadre_layout *layout, void *record);

/// A field that is not a single struct, and where the struct that holds it is in its record.
typedef struct leaf_field {
    const cadre_field *field; ///< Null past the last.
    size_t offset;
} leaf_field;

/// In a layout of the kernel's.
leaf_field leaf_field_at(const cadre_layout *layout, uint32_t index);

cadre_vec3 random_point(cadre_random *random, float low, float high);
cadre_quat random_rotation(cadre_random *random);
