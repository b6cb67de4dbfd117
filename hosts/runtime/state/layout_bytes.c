// Writes field tables, reads them from untrusted bytes, and matches one against another.
#include "layout_bytes.h"

#include <kernel/layout.h>

#include <stdlib.h>

_Static_assert(CADRE_KIND_STRUCT == 20, "files hold these numbers, so a new kind goes at the end");

enum {
    MAX_STORE_SIZE = 64 << 20,
};

typedef struct store_block {
    struct store_block *previous;
    max_align_t memory[];
} store_block;

static uint32_t count_enumerators(const cadre_field *field) {
    uint32_t count = 0;
    while (field->enumerators && field->enumerators[count].name) {
        count++;
    }
    return count;
}

void cadre_put_layout(cadre_bytes *bytes, const cadre_layout *layout) {
    cadre_put_text(bytes, layout->name);
    cadre_put_number(bytes, layout->size);
    cadre_put_number(bytes, layout->field_count);
    for (uint32_t i = 0; i < layout->field_count; i++) {
        const cadre_field *field = &layout->fields[i];
        cadre_put_text(bytes, field->name);
        cadre_put_text(bytes, field->renamed_from);
        const uint32_t numbers[] = {field->kind,     field->offset,       field->element_size,
                                    field->capacity, field->items_offset, count_enumerators(field)};
        for (uint32_t k = 0; k < CADRE_COUNT(numbers); k++) {
            cadre_put_number(bytes, numbers[k]);
        }
        for (const cadre_enumerator *named = field->enumerators; named && named->name; named++) {
            cadre_put_text(bytes, named->name);
            cadre_put_u64(bytes, (uint64_t)named->value);
        }
        if (field->layout) {
            cadre_put_layout(bytes, field->layout);
        }
    }
}

void *cadre_layout_store_allocate(cadre_layout_store *store, size_t count, size_t size,
                                  cadre_reader *reader) {
    size_t total = sizeof(store_block) + count * size;
    store->size += total;
    store_block *block = !reader->failed && store->size <= MAX_STORE_SIZE ? calloc(1, total) : NULL;
    if (!block) {
        reader->failed = true;
        return NULL;
    }
    block->previous = store->last;
    store->last = block;
    return block->memory;
}

void cadre_layout_store_free(cadre_layout_store *store) {
    while (store->last) {
        store_block *previous = store->last->previous;
        free(store->last);
        store->last = previous;
    }
}

static const cadre_layout *take_layout(cadre_reader *reader, cadre_layout_store *store,
                                       uint32_t depth);

static const cadre_enumerator *take_enumerators(cadre_reader *reader, cadre_layout_store *store) {
    uint64_t count = cadre_take_number(reader, CADRE_MAX_ENUMERATORS);
    cadre_enumerator *all =
        count ? cadre_layout_store_allocate(store, count + 1, sizeof *all, reader) : NULL;
    for (uint64_t i = 0; all && i < count; i++) {
        all[i].name = cadre_take_text(reader);
        all[i].value = (int64_t)cadre_take_u64(reader);
    }
    return all;
}

static cadre_field take_field(cadre_reader *reader, cadre_layout_store *store, uint32_t depth) {
    cadre_field field = {.size = sizeof field, .name = cadre_take_text(reader)};
    const char *renamed_from = cadre_take_text(reader);
    field.renamed_from = *renamed_from ? renamed_from : NULL;
    field.kind = (uint32_t)cadre_take_number(reader, CADRE_KIND_STRUCT);
    field.offset = (uint32_t)cadre_take_number(reader, CADRE_MAX_RECORD_SIZE);
    field.element_size = (uint32_t)cadre_take_number(reader, CADRE_MAX_RECORD_SIZE);
    field.capacity = (uint32_t)cadre_take_number(reader, CADRE_MAX_RECORD_SIZE);
    field.items_offset = (uint32_t)cadre_take_number(reader, sizeof(uint64_t));
    field.enumerators = take_enumerators(reader, store);
    if (field.kind == CADRE_KIND_STRUCT) {
        field.layout = take_layout(reader, store, depth + 1);
    }
    return field;
}

static uint64_t extent_of(const cadre_field *field) {
    uint64_t elements = field->capacity ? field->capacity : 1;
    return field->items_offset + elements * field->element_size;
}

static bool is_sound(const cadre_field *field, uint32_t record_size) {
    uint32_t size = field->layout                    ? field->layout->size
                    : field->kind == CADRE_KIND_TEXT ? field->element_size
                                                     : cadre_kind_size(field->kind);
    bool is_integer = field->kind >= CADRE_KIND_I8 && field->kind <= CADRE_KIND_U64;
    bool has_count = field->items_offset >= sizeof(uint32_t) && field->capacity;
    return size > 0 && field->element_size == size && (is_integer || !field->enumerators) &&
           (has_count || !field->items_offset) && field->offset + extent_of(field) <= record_size;
}

static const cadre_layout *take_layout(cadre_reader *reader, cadre_layout_store *store,
                                       uint32_t depth) {
    reader->failed |= depth > CADRE_MAX_NESTING;
    cadre_layout read = {.name = cadre_take_text(reader)};
    read.size = (uint32_t)cadre_take_number(reader, CADRE_MAX_RECORD_SIZE);
    read.field_count = (uint32_t)cadre_take_number(reader, CADRE_MAX_FIELDS);
    cadre_layout *layout = cadre_layout_store_allocate(store, 1, sizeof *layout, reader);
    cadre_field *fields =
        cadre_layout_store_allocate(store, read.field_count, sizeof *fields, reader);
    // Fields that overlapped could make a small record take any time to walk.
    uint64_t covered = 0;
    for (uint32_t i = 0; fields && !reader->failed && i < read.field_count; i++) {
        fields[i] = take_field(reader, store, depth);
        covered += extent_of(&fields[i]);
        reader->failed |= !is_sound(&fields[i], read.size) || covered > read.size;
    }
    if (reader->failed || !layout) {
        return NULL;
    }
    read.fields = fields;
    *layout = read;
    return layout;
}

const cadre_layout *cadre_take_layout(cadre_reader *reader, cadre_layout_store *store) {
    return take_layout(reader, store, 1);
}

static bool enumerators_match(const cadre_field *a, const cadre_field *b) {
    uint32_t count = count_enumerators(a);
    bool match = count <= count_enumerators(b);
    for (uint32_t i = 0; match && i < count; i++) {
        match = a->enumerators[i].value == b->enumerators[i].value &&
                strcmp(a->enumerators[i].name, b->enumerators[i].name) == 0;
    }
    return match;
}

static bool fields_match(const cadre_field *a, const cadre_field *b) {
    return a->kind == b->kind && a->offset == b->offset && a->element_size == b->element_size &&
           a->capacity == b->capacity && a->items_offset == b->items_offset &&
           strcmp(a->name, b->name) == 0 && enumerators_match(a, b) &&
           (!a->layout || cadre_layouts_match(a->layout, b->layout));
}

bool cadre_layouts_match(const cadre_layout *a, const cadre_layout *b) {
    bool match = a->size == b->size && a->field_count == b->field_count;
    for (uint32_t i = 0; match && i < a->field_count; i++) {
        match = fields_match(&a->fields[i], &b->fields[i]);
    }
    return match;
}

/// The field of `layout` that has taken over a name which `other` still uses; or null.
static const cadre_field *find_renamed(const cadre_layout *layout, const cadre_layout *other,
                                       const char *old_name) {
    for (uint32_t i = 0; i < layout->field_count; i++) {
        const cadre_field *field = &layout->fields[i];
        if (field->renamed_from && strcmp(field->renamed_from, old_name) == 0 &&
            !cadre_layout_field(other, field->name)) {
            return field;
        }
    }
    return NULL;
}

const cadre_field *cadre_layout_counterpart(const cadre_layout *own, const cadre_field *field,
                                            const cadre_layout *other) {
    const cadre_field *renamed = find_renamed(other, own, field->name);
    if (renamed) {
        return renamed;
    }
    const cadre_field *namesake = cadre_layout_field(other, field->name);
    if (namesake) {
        // A new field may reuse the name that another has given up.
        return find_renamed(own, other, field->name) ? NULL : namesake;
    }
    return field->renamed_from ? cadre_layout_field(other, field->renamed_from) : NULL;
}

const cadre_enumerator *cadre_enumerator_follow(const cadre_field *from, long double value,
                                                const cadre_field *to, bool *named) {
    *named = false;
    for (const cadre_enumerator *old = from->enumerators; old && old->name; old++) {
        if ((long double)old->value != value) {
            continue;
        }
        *named = true;
        for (const cadre_enumerator *now = to->enumerators; now && now->name; now++) {
            if (strcmp(old->name, now->name) == 0) {
                return now;
            }
        }
    }
    return NULL;
}
