// Values for fields, with a taste for the extremes.
#include "random_values.h"

#include "declarations.h"
#include "trial.h"

#include "text/fields.h"

/// Integers often count entities or steps, so that a larger one could take a sound plugin too long.
#define LARGEST_INTEGER 10000.0
#define LARGEST_UNBOUNDED_FLOAT 1000.0

cadre_vec3 random_point(cadre_random *random, float low, float high) {
    float x = cadre_random_between(random, low, high);
    float y = cadre_random_between(random, low, high);
    return cadre_vec3_of(x, y, cadre_random_between(random, low, high));
}

cadre_quat random_rotation(cadre_random *random) {
    cadre_vec3 axis = random_point(random, -1, 1);
    return cadre_quat_normalize(
        (cadre_quat){axis.x, axis.y, axis.z, cadre_random_between(random, -1, 1)});
}

static double clamp(double value, double low, double high) {
    return fmin(fmax(value, low), high);
}

static double random_number(cadre_random *random, const cadre_field *field, value_kind kind) {
    bool whole = field->kind < CADRE_KIND_F32;
    bool bounded = field->min < field->max;
    double largest = whole ? LARGEST_INTEGER : LARGEST_UNBOUNDED_FLOAT;
    double low = bounded ? field->min : -largest;
    double high = bounded ? field->max : largest;
    if (whole) {
        high = floor(clamp(largest, low, high));
        low = ceil(clamp(-largest, low, high));
    }
    if (kind != VALUE_ANY) {
        return kind == VALUE_LEAST ? low : kind == VALUE_MOST ? high : clamp(0, low, high);
    }
    // Most are small, as in a game.
    double reach = cadre_random_below(random, 4) ? 4 : largest;
    double from = clamp(-reach, low, high);
    double to = clamp(from + 2 * reach, low, high);
    double value = from + (to - from) * (double)cadre_random_between(random, 0, 1);
    return clamp(whole ? round(value) : value, low, high);
}

static uint32_t random_index(cadre_random *random, uint32_t count, value_kind kind) {
    return kind == VALUE_ANY    ? cadre_random_below(random, count)
           : kind == VALUE_MOST ? count - 1
                                : 0;
}

static void set_number(cadre_random *random, const cadre_field *field, value_kind kind,
                       void *element) {
    uint32_t named = 0;
    while (field->enumerators && field->enumerators[named].name) {
        named++;
    }
    long double value = named ? field->enumerators[random_index(random, named, kind)].value
                        : field->kind == CADRE_KIND_BOOL ? random_index(random, 2, kind)
                                                         : random_number(random, field, kind);
    cadre_number_set(field->kind, element, value);
}

static cadre_entity random_entity(value_source *source, value_kind kind) {
    if (kind == VALUE_ZERO || !source->entity_count) {
        return (cadre_entity){0, 0};
    }
    return source->entities[cadre_random_below(&source->random, source->entity_count)];
}

static void set_element(value_source *source, const cadre_field *field, value_kind kind,
                        uint8_t *element) {
    cadre_random *random = &source->random;
    if (cadre_kind_is_number(field->kind)) {
        set_number(random, field, kind, element);
    } else if (field->kind == CADRE_KIND_QUAT) {
        *(cadre_quat *)element =
            kind == VALUE_ZERO ? cadre_quat_identity() : random_rotation(random);
    } else if (field->kind == CADRE_KIND_ENTITY) {
        *(cadre_entity *)element = random_entity(source, kind);
    } else if (field->kind == CADRE_KIND_NAME && field->refers_to == CADRE_REFERS_TO_PREFAB) {
        cadre_name *prefab = (cadre_name *)element;
        *prefab = prefab->hash ? *prefab : cadre_name_of(field->initial); // As in a new list item.
    } else if (field->kind == CADRE_KIND_NAME) {
        *(cadre_name *)element = cadre_name_of(kind == VALUE_ZERO ? NULL : UNHEARD_OF);
    } else if (field->kind == CADRE_KIND_TEXT) {
        uint32_t length = random_index(random, field->element_size, kind);
        for (uint32_t i = 0; i < length; i++) {
            element[i] = (uint8_t)(' ' + cadre_random_below(random, '~' - ' ' + 1));
        }
        element[length] = '\0';
    } else if (field->kind == CADRE_KIND_STRUCT) {
        random_record(source, field->layout, element);
    } else {
        for (uint32_t i = 0; i < cadre_kind_components(field->kind); i++) {
            ((float *)element)[i] = (float)random_number(random, field, kind);
        }
    }
}

static bool is_controller(const cadre_field *field) {
    return field->kind == CADRE_KIND_STRUCT && strcmp(field->layout->name, "cadre.controller") == 0;
}

void random_field(value_source *source, const cadre_field *field, value_kind kind, void *record) {
    if (is_controller(field)) {
        return;
    }
    if (field->items_offset) {
        // Items past the old count hold nothing yet, and some kinds are left as they are found.
        uint32_t old_length = cadre_field_length(field, record);
        memset((char *)record + cadre_field_offset(field, old_length), 0,
               (size_t)(field->capacity - old_length) * field->element_size);
        uint32_t length = random_index(&source->random, field->capacity + 1, kind);
        cadre_field_set_length(field, record, kind == VALUE_LEAST ? 1 : length);
    }
    for (uint32_t i = 0; i < cadre_field_length(field, record); i++) {
        set_element(source, field, kind, (uint8_t *)record + cadre_field_offset(field, i));
    }
}

void random_record(value_source *source, const cadre_layout *layout, void *record) {
    cadre_field field;
    for (uint32_t i = 0; declared_field(layout, i, &field); i++) {
        uint32_t draw = cadre_random_below(&source->random, 2 * VALUE_KIND_COUNT);
        random_field(source, &field, draw < VALUE_ANY ? draw : VALUE_ANY, record);
    }
}

typedef struct pointing {
    value_source *source;
    uint8_t *record;
} pointing;

static bool point_somewhere(void *user, const cadre_field *field, size_t offset,
                            cadre_error *error) {
    (void)error;
    const pointing *with = user;
    if (field->kind == CADRE_KIND_ENTITY) {
        set_element(with->source, field, VALUE_ANY, with->record + offset);
    }
    return true;
}

void random_references(value_source *source, const cadre_layout *layout, void *record) {
    cadre_error unused;
    cadre_record_visit(layout, record, point_somewhere, &(pointing){source, record}, &unused);
}

static leaf_field find_leaf(const cadre_layout *layout, size_t offset, uint32_t *left) {
    for (uint32_t i = 0; i < layout->field_count; i++) {
        const cadre_field *field = &layout->fields[i];
        leaf_field found = {0};
        if (is_controller(field)) {
            continue;
        }
        if (field->layout && !field->capacity) {
            found = find_leaf(field->layout, offset + field->offset, left);
        } else if ((*left)-- == 0) {
            found = (leaf_field){field, offset};
        }
        if (found.field) {
            return found;
        }
    }
    return (leaf_field){0};
}

leaf_field leaf_field_at(const cadre_layout *layout, uint32_t index) {
    return find_leaf(layout, 0, &index);
}
