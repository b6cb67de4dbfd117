// Finds the first differences between two images.
#include "image_parts.h"

#include "text/fields.h"
#include "text/json_values.h"
#include <game/comparison.h>

#include <stdlib.h>

#define NO_ROW UINT32_MAX

/// The way to a field, innermost first. It is only spelled out for a difference.
typedef struct field_path {
    const struct field_path *outer;
    const char *name;
    uint32_t index; ///< NO_ROW for the field as a whole.
} field_path;

typedef struct comparer {
    const cadre_image *images[2];
    cadre_comparing which;
    cadre_comparison *result;
    bool out_of_memory;

    const cadre_table *tables[2]; ///< Either may be null.
    uint32_t rows[2];             ///< Either may be NO_ROW.
} comparer;

static bool is_done(const comparer *self) {
    return self->result->more || self->out_of_memory;
}

static cadre_label spell_path(const field_path *path) {
    cadre_label label = {""};
    if (path) {
        label = spell_path(path->outer);
        size_t used = strlen(label.text);
        snprintf(label.text + used, sizeof label.text - used,
                 path->index == NO_ROW ? "%s%s" : "%s%s[%u]", used ? "." : "", path->name,
                 path->index);
    }
    return label;
}

/// Null when there is no room for more.
static cadre_difference *add_difference(comparer *self, const field_path *path) {
    cadre_comparison *result = self->result;
    if (result->count == CADRE_MAX_DIFFERENCES) {
        result->more = true;
        return NULL;
    }
    uint32_t side = self->rows[0] == NO_ROW;
    const cadre_table *table = self->tables[side];
    cadre_difference *difference = &result->items[result->count++];
    *difference = (cadre_difference){
        .entity = cadre_table_row_id(table, self->rows[side]).entity,
        .owner = cadre_table_label(table, self->rows[side], &self->images[side]->host),
        .field = spell_path(path),
    };
    return difference;
}

static void add_absence(comparer *self, const field_path *path, uint32_t lacking) {
    cadre_difference *difference = add_difference(self, path);
    if (difference) {
        difference->values[lacking] = (cadre_label){"absent"};
        difference->values[!lacking] = (cadre_label){"present"};
    }
}

static void add_numbers(comparer *self, const field_path *path, const char *format,
                        const uint32_t numbers[2]) {
    cadre_difference *difference = add_difference(self, path);
    for (uint32_t side = 0; difference && side < 2; side++) {
        snprintf(difference->values[side].text, sizeof(cadre_label), format, numbers[side]);
    }
}

static void add_values(comparer *self, const field_path *path, const cadre_field fields[2],
                       const uint8_t *const records[2]) {
    cadre_difference *difference = add_difference(self, path);
    for (uint32_t side = 0; difference && side < 2; side++) {
        json_t *value = cadre_field_write(&self->images[side]->host, &fields[side], records[side]);
        char *text = cadre_json_exact_text(value);
        snprintf(difference->values[side].text, sizeof(cadre_label), "%s", text ? text : "");
        self->out_of_memory |= !text;
        free(text);
        json_decref(value);
    }
}

static bool numbers_are_equal(const cadre_field fields[2], const uint8_t *const elements[2]) {
    long double a = cadre_number_get(fields[0].kind, elements[0]);
    long double b = cadre_number_get(fields[1].kind, elements[1]);
    bool named;
    const cadre_enumerator *same = cadre_enumerator_follow(&fields[0], a, &fields[1], &named);
    if (named && fields[1].enumerators && !same) {
        same = cadre_enumerator_follow(&fields[1], b, &fields[0], &named);
        return same && (long double)same->value == a;
    }
    a = same ? (long double)same->value : a;
    return (a == b && !signbit(a) == !signbit(b)) || (isnan(a) && isnan(b));
}

static bool elements_are_equal(const cadre_field fields[2], const uint8_t *const elements[2]) {
    if (cadre_kind_is_number(fields[0].kind) && cadre_kind_is_number(fields[1].kind)) {
        return numbers_are_equal(fields, elements);
    }
    if (fields[0].kind != fields[1].kind) {
        return false;
    }
    size_t sizes[2];
    for (uint32_t side = 0; side < 2; side++) {
        size_t size = fields[side].element_size;
        bool is_text = fields[side].kind == CADRE_KIND_TEXT;
        sizes[side] = is_text ? strnlen((const char *)elements[side], size) : size;
    }
    return sizes[0] == sizes[1] && memcmp(elements[0], elements[1], sizes[0]) == 0;
}

static void compare_records(comparer *self, const field_path *outer,
                            const cadre_layout *const layouts[2], const uint8_t *const records[2]);

static void compare_element(comparer *self, const field_path *path, const cadre_field fields[2],
                            const uint8_t *const records[2], uint32_t index) {
    cadre_field alone[2] = {fields[0], fields[1]};
    const uint8_t *elements[2];
    for (uint32_t side = 0; side < 2; side++) {
        elements[side] = records[side] + cadre_field_offset(&fields[side], index);
        alone[side].offset = alone[side].capacity = alone[side].items_offset = 0;
    }
    if (alone[0].layout && alone[1].layout) {
        compare_records(self, path, (const cadre_layout *[]){alone[0].layout, alone[1].layout},
                        elements);
    } else if (!elements_are_equal(alone, elements)) {
        add_values(self, path, alone, elements);
    }
}

static void compare_field(comparer *self, field_path path, const cadre_field fields[2],
                          const uint8_t *const records[2]) {
    const uint32_t lengths[2] = {cadre_field_length(&fields[0], records[0]),
                                 cadre_field_length(&fields[1], records[1])};
    bool has_count = fields[0].items_offset || fields[1].items_offset;
    if (!fields[0].capacity != !fields[1].capacity) {
        add_values(self, &path, fields, records);
        return;
    }
    if (lengths[0] != lengths[1] && (has_count || self->which == CADRE_COMPARE_ALL_FIELDS)) {
        add_numbers(self, &(field_path){&path, "count", NO_ROW}, "%u", lengths);
    }
    for (uint32_t i = 0; i < lengths[0] && i < lengths[1] && !is_done(self); i++) {
        path.index = fields[0].capacity ? i : NO_ROW;
        compare_element(self, &path, fields, records, i);
    }
}

static void compare_records(comparer *self, const field_path *outer,
                            const cadre_layout *const layouts[2], const uint8_t *const records[2]) {
    for (uint32_t side = 0; side < 2; side++) {
        for (uint32_t i = 0; i < layouts[side]->field_count && !is_done(self); i++) {
            const cadre_field *field = &layouts[side]->fields[i];
            const cadre_field *other =
                cadre_layout_counterpart(layouts[side], field, layouts[!side]);
            field_path path = {outer, field->name, NO_ROW};
            if (other && side == 0) {
                compare_field(self, path, (const cadre_field[]){*field, *other}, records);
            } else if (!other && self->which == CADRE_COMPARE_ALL_FIELDS) {
                add_absence(self, &path, !side);
            }
        }
    }
}

static void compare_rows(comparer *self, const bool *alike) {
    for (uint32_t k = 0; k < self->tables[0]->column_count; k++) {
        const cadre_layout *layouts[2] = {self->tables[0]->columns[k].layout,
                                          self->tables[1]->columns[k].layout};
        const uint8_t *records[2] = {cadre_table_cell(self->tables[0], k, self->rows[0]),
                                     cadre_table_cell(self->tables[1], k, self->rows[1])};
        if (!alike[k] || memcmp(records[0], records[1], layouts[0]->size) != 0) {
            compare_records(self, NULL, layouts, records);
        }
    }
}

/// The row on the other side that has the same key. `sorted` is made the first time that a key is
/// not in the same row.
static uint32_t find_partner(comparer *self, uint32_t side, uint32_t row, cadre_row_id **sorted) {
    const cadre_table *other = self->tables[!side];
    if (!other) {
        return NO_ROW;
    }
    cadre_row_id wanted = cadre_table_row_id(self->tables[side], row);
    if (row < other->count) {
        cadre_row_id beside = cadre_table_row_id(other, row);
        if (cadre_row_ids_compare(&wanted, &beside) == 0) {
            return row;
        }
    }
    *sorted = *sorted ? *sorted : cadre_table_sorted_ids(other);
    if (!*sorted) {
        self->out_of_memory = true;
        return NO_ROW;
    }
    const cadre_row_id *found =
        bsearch(&wanted, *sorted, other->count, sizeof wanted, cadre_row_ids_compare);
    return found ? found->row : NO_ROW;
}

/// Goes through one side's rows. Pairs are compared from side 0; `moved` gets one whose rows
/// differ.
static void compare_side(comparer *self, uint32_t side, const bool *alike, uint32_t moved[2]) {
    const cadre_table *table = self->tables[side];
    cadre_row_id *sorted = NULL;
    for (uint32_t row = 0; table && row < table->count && !is_done(self); row++) {
        self->rows[side] = row;
        self->rows[!side] = find_partner(self, side, row, &sorted);
        if (self->rows[!side] == NO_ROW) {
            add_absence(self, NULL, !side);
        } else if (side == 0) {
            compare_rows(self, alike);
            if (moved[0] == moved[1]) {
                memcpy(moved, self->rows, sizeof self->rows);
            }
        }
    }
    free(sorted);
}

static void compare_tables(comparer *self, const cadre_table *a, const cadre_table *b) {
    bool is_shared = a && b;
    if (!is_shared && self->which == CADRE_COMPARE_SHARED_FIELDS &&
        cadre_table_is_keyed(a ? a : b)) {
        return;
    }
    self->tables[0] = a;
    self->tables[1] = b;
    bool alike[CADRE_COLUMN_COUNT] = {0};
    for (uint32_t k = 0; is_shared && k < a->column_count; k++) {
        alike[k] = cadre_layouts_match(a->columns[k].layout, b->columns[k].layout);
    }
    uint32_t found_before = self->result->count;
    uint32_t moved[2] = {0};
    compare_side(self, 0, alike, moved);
    compare_side(self, 1, alike, moved);
    // The hash and the update follow the order of the rows, so it matters if nothing else differs.
    if (moved[0] != moved[1] && self->result->count == found_before) {
        memcpy(self->rows, moved, sizeof moved);
        add_numbers(self, NULL, "row %u", moved);
    }
}

bool cadre_image_compare(const cadre_image *a, const cadre_image *b, cadre_comparing which,
                         cadre_comparison *comparison, cadre_error *error) {
    comparison->count = 0;
    comparison->more = false;
    comparer self = {.images = {a, b}, .which = which, .result = comparison};
    for (uint32_t i = 0; i < a->table_count; i++) {
        compare_tables(&self, &a->tables[i], cadre_image_twin(b, &a->tables[i]));
    }
    for (uint32_t i = 0; i < b->table_count; i++) {
        if (!cadre_image_twin(a, &b->tables[i])) {
            compare_tables(&self, NULL, &b->tables[i]);
        }
    }
    return !self.out_of_memory || cadre_fail(error, "out of memory");
}

cadre_difference_line cadre_difference_describe(const cadre_difference *difference) {
    cadre_difference_line line;
    snprintf(line.text, sizeof line.text, "%s: %s%s%s against %s", difference->owner.text,
             difference->field.text, *difference->field.text ? ": " : "",
             difference->values[0].text, difference->values[1].text);
    return line;
}
