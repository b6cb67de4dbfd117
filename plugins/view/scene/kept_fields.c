// Walks a field table down to its plain values.
#include "scene/kept_fields.h"

#include <cadre/random.h>

typedef void value_visitor(kept_fields *kept, uint64_t path, char *value, uint32_t size);

static uint64_t below(uint64_t path, uint64_t step) {
    return cadre_random_next(&(cadre_random){path}) ^ step;
}

static void take_value(kept_fields *kept, uint64_t path, char *value, uint32_t size) {
    uint32_t start = kept->bytes.count;
    if (key_map_find(&kept->by_path, path) == NOT_FOUND &&
        CADRE_RESERVE(kept->host, kept->bytes, (uint64_t)start + size + 1) &&
        key_map_add(kept->host, &kept->by_path, path, start)) {
        memcpy(kept->bytes.items + start, value, size);
        kept->bytes.count += size;
    }
}

static void restore_value(kept_fields *kept, uint64_t path, char *value, uint32_t size) {
    uint32_t start = key_map_find(&kept->by_path, path);
    if (start != NOT_FOUND) {
        memcpy(value, kept->bytes.items + start, size);
    }
}

/// A list may have become shorter.
static void visit_count(kept_fields *kept, uint64_t path, char *list, uint32_t capacity,
                        value_visitor *visit) {
    uint32_t count;
    visit(kept, path, list, sizeof count);
    memcpy(&count, list, sizeof count);
    memcpy(list, count < capacity ? &count : &capacity, sizeof count);
}

static void walk(kept_fields *kept, uint64_t path, const cadre_layout *layout, char *state,
                 value_visitor *visit) {
    for (size_t i = 0; i < layout->field_count; i++) {
        const cadre_field *field =
            (const cadre_field *)((const char *)layout->fields + i * layout->fields->size);
        uint64_t named = below(path, cadre_name_of(field->name).hash);
        if (field->items_offset) {
            visit_count(kept, named, state + field->offset, field->capacity, visit);
        }
        for (size_t k = 0; k == 0 || k < field->capacity; k++) {
            char *value = state + field->offset + field->items_offset + k * field->element_size;
            if (field->layout) {
                walk(kept, below(named, k), field->layout, value, visit);
                continue;
            }
            uint64_t form = (uint64_t)field->kind << 32 | field->element_size;
            visit(kept, below(below(named, k), form), value, field->element_size);
        }
    }
}

void kept_fields_take(kept_fields *kept, uint64_t owner, const cadre_layout *layout, void *state) {
    walk(kept, below(owner, cadre_name_of(layout->name).hash), layout, state, take_value);
}

void kept_fields_restore(kept_fields *kept, uint64_t owner, const cadre_layout *layout,
                         void *state) {
    walk(kept, below(owner, cadre_name_of(layout->name).hash), layout, state, restore_value);
}

void kept_fields_free(kept_fields *kept) {
    key_map_free(kept->host, &kept->by_path);
    cadre_free(kept->host, kept->bytes.items);
    *kept = (kept_fields){.host = kept->host};
}
