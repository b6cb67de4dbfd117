// Takes a plugin's field table in: checks that it describes the whole struct, and copies it.
#include "declared.h"

static const cadre_field shape_fields[] = {
    CADRE_FIELD(cadre_shape, form,
                .enumerators = CADRE_ENUM({"none", CADRE_FORM_NONE}, {"box", CADRE_FORM_BOX},
                                          {"capsule", CADRE_FORM_CAPSULE})),
    CADRE_FIELD(cadre_shape, solid),
    CADRE_FIELD(cadre_shape, blocks_paths),
    CADRE_FIELD(cadre_shape, layers),
    CADRE_FIELD(cadre_shape, centre),
    CADRE_FIELD(cadre_shape, half),
    CADRE_FIELD(cadre_shape, path_cost),
};
static const cadre_layout shape_layout = CADRE_LAYOUT("cadre.shape", cadre_shape, shape_fields);

static const cadre_field track_fields[] = {
    CADRE_FIELD(cadre_track, clip, .refers_to = CADRE_REFERS_TO_CLIP),
    CADRE_FIELD(cadre_track, old_clip),
    CADRE_FIELD(cadre_track, time),
    CADRE_FIELD(cadre_track, old_time),
    CADRE_FIELD(cadre_track, fade_left),
    CADRE_FIELD(cadre_track, fade_length),
    CADRE_FIELD(cadre_track, once),
    CADRE_FIELD(cadre_track, old_once),
};
static const cadre_layout track_layout = CADRE_LAYOUT("cadre.track", cadre_track, track_fields);

typedef struct declaring {
    arena *memory;
    const cadre_layout *controller;
    bool sparse;
    uint32_t depth;
    cadre_error *error;
} declaring;

static const cadre_layout *declare(declaring how, const cadre_layout *layout);

static uint32_t alignment_of(const cadre_field *field) {
    uint32_t alignment = 4;
    if (field->layout) {
        alignment = ((const declared_layout *)field->layout)->alignment;
    } else if (field->kind == CADRE_KIND_TEXT) {
        alignment = 1;
    } else if (!cadre_kind_components(field->kind) && field->kind != CADRE_KIND_ENTITY) {
        alignment = field->element_size;
    }
    return field->items_offset && alignment < 4 ? 4 : alignment;
}

static uint64_t round_up(uint64_t value, uint32_t multiple) {
    return (value + multiple - 1) / multiple * multiple;
}

static uint64_t end_of(const cadre_field *field) {
    uint64_t elements = field->capacity ? field->capacity : 1;
    uint64_t size = field->items_offset + elements * field->element_size;
    return field->offset + round_up(size, alignment_of(field));
}

static bool declare_nested(declaring how, cadre_field *field) {
    if (field->kind == CADRE_KIND_CONTROLLER) {
        field->layout = how.controller;
        if (!how.controller || field->capacity || how.depth > 1) {
            return cadre_fail(how.error, "a Controller belongs directly in an entity's struct");
        }
    } else {
        const cadre_layout *nested = field->kind == CADRE_KIND_SHAPE   ? &shape_layout
                                     : field->kind == CADRE_KIND_TRACK ? &track_layout
                                                                       : field->layout;
        if (!nested) {
            return cadre_fail(how.error, "no field can hold its type. A struct needs a .layout, an "
                                         "array CADRE_ARRAY_FIELD, and state holds no pointers");
        }
        field->layout = declare(how, nested);
    }
    field->kind = CADRE_KIND_STRUCT;
    return field->layout != NULL;
}

static bool copy_enumerators(declaring how, cadre_field *field) {
    if (field->kind < CADRE_KIND_I8 || field->kind > CADRE_KIND_U64) {
        return cadre_fail(how.error, "only an integer can have enumerators");
    }
    size_t count = 0;
    while (field->enumerators[count].name) {
        count++;
    }
    if (count > CADRE_MAX_ENUMERATORS) {
        return cadre_fail(how.error, "it has more than %d enumerators", CADRE_MAX_ENUMERATORS);
    }
    cadre_enumerator *copies = arena_allocate(how.memory, (count + 1) * sizeof *copies);
    for (size_t i = 0; copies && i < count; i++) {
        cadre_enumerator declared = field->enumerators[i];
        uint64_t stored;
        if (!cadre_number_set(field->kind, &stored, (long double)declared.value)) {
            return cadre_fail(how.error, "it cannot hold the value of %s", declared.name);
        }
        copies[i] = (cadre_enumerator){arena_copy_text(how.memory, declared.name), declared.value};
    }
    field->enumerators = copies;
    return true;
}

static bool declare_field(declaring how, cadre_field *field, uint32_t record_size) {
    if (field->kind < CADRE_KIND_BOOL || field->kind > CADRE_KIND_TRACK) {
        return cadre_fail(how.error, "this host does not know its kind, %u", field->kind);
    }
    if (field->kind < CADRE_KIND_STRUCT) {
        field->layout = NULL;
    } else if (!declare_nested(how, field)) {
        return false;
    }
    uint32_t size = field->layout ? field->layout->size : cadre_kind_size(field->kind);
    if (!field->element_size || (field->kind != CADRE_KIND_TEXT && field->element_size != size)) {
        return cadre_fail(how.error, "it has %u bytes, but its kind, %s, has %u",
                          field->element_size, cadre_kind_name(field->kind), size);
    }
    uint32_t alignment = alignment_of(field);
    if (field->items_offset && (field->items_offset != alignment || !field->capacity)) {
        return cadre_fail(how.error, "a list must be declared with CADRE_LIST_OF");
    }
    if (end_of(field) > record_size || field->offset % alignment || field->alignment > 64) {
        return cadre_fail(how.error, "it is misaligned, aligned to over 64, or outside the struct");
    }
    field->size = sizeof *field;
    field->alignment = field->alignment > alignment ? field->alignment : alignment;
    field->initial = arena_copy_text(how.memory, field->initial);
    field->doc = arena_copy_text(how.memory, field->doc);
    field->shared = arena_copy_text(how.memory, field->shared);
    if (field->shared && how.depth > 1) {
        return cadre_fail(how.error, "a shared field belongs directly in an entity's struct");
    }
    field->renamed_from = arena_copy_text(how.memory, field->renamed_from);
    return !field->enumerators || copy_enumerators(how, field);
}

// A gap that alignment does not explain is a member that was left out of the table.
static bool check_coverage(declaring how, const declared_layout *declared) {
    const cadre_layout *layout = &declared->layout;
    const cadre_field *last = NULL;
    for (uint32_t placed = 0; placed <= layout->field_count; placed++) {
        const cadre_field *next = NULL;
        for (uint32_t i = 0; i < layout->field_count; i++) {
            const cadre_field *field = &layout->fields[i];
            if (last && field != last && field->offset >= last->offset &&
                field->offset < end_of(last)) {
                return cadre_fail(how.error, "%s and %s overlap", last->name, field->name);
            }
            if ((!last || field->offset > last->offset) &&
                (!next || field->offset < next->offset)) {
                next = field;
            }
        }
        uint64_t end = last ? end_of(last) : 0, start = next ? next->offset : layout->size;
        if (!how.sparse && start > round_up(end, next ? next->alignment : declared->alignment)) {
            return cadre_fail(
                how.error, "%u bytes %s%s are not declared: every member needs a field",
                (uint32_t)(start - end), last ? "after " : "at its start", last ? last->name : "");
        }
        last = next;
    }
    return true;
}

static bool declare_fields(declaring how, const cadre_layout *layout, declared_layout *declared,
                           cadre_field *fields) {
    for (uint32_t i = 0; i < layout->field_count; i++) {
        fields[i] = cadre_layout_field_at(layout, i);
        const char *name = fields[i].name;
        if (!name || !*name) {
            return cadre_fail(how.error, "field %u has no name", i);
        }
        if (cadre_layout_field(&declared->layout, name)) {
            return cadre_fail(how.error, "field %s is declared twice", name);
        }
        if (!declare_field(how, &fields[i], layout->size)) {
            return cadre_fail(how.error, "field %s: %s", name, how.error->message);
        }
        fields[i].name = arena_copy_text(how.memory, name);
        if (how.memory->exhausted) {
            return cadre_fail(how.error, "out of memory");
        }
        uint32_t alignment = fields[i].alignment;
        declared->alignment = alignment > declared->alignment ? alignment : declared->alignment;
        declared->layout.field_count++;
    }
    if (layout->size % declared->alignment) {
        return cadre_fail(how.error, "its size is not a multiple of its alignment");
    }
    return check_coverage(how, declared);
}

static const cadre_layout *declare(declaring how, const cadre_layout *layout) {
    bool has_table = layout->fields && layout->fields->size >= offsetof(cadre_field, enumerators);
    if (!layout->name || !*layout->name || (layout->field_count && !has_table)) {
        cadre_fail(how.error, "a layout has no name, or no table of fields");
        return NULL;
    }
    if (layout->field_count > CADRE_MAX_FIELDS) {
        cadre_fail(how.error, "%s has more than %d fields", layout->name, CADRE_MAX_FIELDS);
        return NULL;
    }
    if (++how.depth > CADRE_MAX_NESTING || layout->size > CADRE_MAX_RECORD_SIZE ||
        layout->field_count > layout->size) {
        cadre_fail(how.error, "%s is past the limit of %u bytes, a field to a byte, or %d levels",
                   layout->name, CADRE_MAX_RECORD_SIZE, CADRE_MAX_NESTING);
        return NULL;
    }
    declared_layout *declared = arena_allocate(how.memory, sizeof *declared);
    cadre_field *fields = arena_allocate(how.memory, layout->field_count * sizeof *fields);
    const char *name = arena_copy_text(how.memory, layout->name);
    if (declared && fields && name) {
        *declared = (declared_layout){{name, fields, 0, layout->size}, .alignment = 1};
        if (!declare_fields(how, layout, declared, fields)) {
            return NULL;
        }
        if (layout_build_masks(how.memory, declared)) {
            return &declared->layout;
        }
    }
    cadre_fail(how.error, "out of memory");
    return NULL;
}

const cadre_layout *layout_declare(arena *memory, const cadre_layout *layout,
                                   const cadre_layout *controller, cadre_error *error) {
    return declare((declaring){memory, controller, .error = error}, layout);
}

const cadre_layout *layout_declare_sparse(arena *memory, const cadre_layout *layout,
                                          cadre_error *error) {
    return declare((declaring){memory, .sparse = true, .error = error}, layout);
}
