// cadre dump: a save as text. It prints a row at a time, so a large save needs no more memory.
#include "dump_values.h"
#include "output.h"

#include <game/save_file.h>

#include <inttypes.h>
#include <stdlib.h>

/// A longer struct or list is spread over a line for each member.
#define LONGEST_VALUE 100

typedef struct dumper {
    const cadre_image *image;
    const cadre_host *host;
    bool as_json;
    cadre_bytes text; ///< What is to be printed next.
    bool out_of_memory;
} dumper;

/// The result lasts until more is written.
static const char *take_text(dumper *self) {
    cadre_put(&self->text, "", 1);
    self->out_of_memory |= self->text.failed;
    cadre_bytes_clear(&self->text);
    return self->out_of_memory ? "" : (const char *)self->text.data;
}

/// An entity's id and name are printed apart from its fields.
static bool is_listed(const cadre_table *table, uint32_t column, const cadre_field *field) {
    if (!cadre_table_has_entities(table)) {
        return true;
    }
    return column != CADRE_COLUMN_ID &&
           (column != CADRE_COLUMN_IDENTITY || strcmp(field->name, "name") != 0);
}

// Lines

/// Prints the value that is in `text`, unless it is too long and can be spread.
static bool print_if_short(dumper *self, const char *path, bool can_be_spread) {
    const char *value = take_text(self);
    if (can_be_spread && strlen(value) > LONGEST_VALUE) {
        return false;
    }
    cli_print("  %s: %s", path, value);
    return true;
}

static void print_field(dumper *self, const char *path, const cadre_field *field,
                        const uint8_t *record);

static void print_members(dumper *self, const char *path, const cadre_layout *layout,
                          const uint8_t *record) {
    for (uint32_t i = 0; i < layout->field_count; i++) {
        cadre_label inner;
        snprintf(inner.text, sizeof inner.text, "%s.%s", path, layout->fields[i].name);
        print_field(self, inner.text, &layout->fields[i], record);
    }
}

static void print_field(dumper *self, const char *path, const cadre_field *field,
                        const uint8_t *record) {
    dump_put_field(&self->text, self->host, field, record);
    if (print_if_short(self, path, field->capacity || field->layout)) {
        return;
    }
    if (!field->capacity) {
        print_members(self, path, field->layout, record + field->offset);
        return;
    }
    for (uint32_t i = 0; i < cadre_field_length(field, record); i++) {
        const uint8_t *element = record + cadre_field_offset(field, i);
        cadre_label inner;
        snprintf(inner.text, sizeof inner.text, "%s[%u]", path, i);
        dump_put_element(&self->text, self->host, field, element);
        if (!print_if_short(self, inner.text, field->layout != NULL)) {
            print_members(self, inner.text, field->layout, element);
        }
    }
}

static void print_row_as_lines(dumper *self, const cadre_table *table, uint32_t row) {
    cli_print("%s", cadre_table_label(table, row, self->host).text);
    // A keyed row's label has its owner and key.
    for (uint32_t k = cadre_table_is_keyed(table) ? 1 : 0; k < table->column_count; k++) {
        const cadre_layout *layout = table->columns[k].layout;
        for (uint32_t i = 0; i < layout->field_count; i++) {
            const cadre_field *field = &layout->fields[i];
            if (is_listed(table, k, field)) {
                print_field(self, field->name, field, cadre_table_cell(table, k, row));
            }
        }
    }
}

// JSON

static void put_fields(dumper *self, const cadre_table *table, uint32_t row) {
    const char *separator = "";
    dump_put(&self->text, "{");
    for (uint32_t k = 0; k < table->column_count; k++) {
        const cadre_layout *layout = table->columns[k].layout;
        for (uint32_t i = 0; i < layout->field_count; i++) {
            if (is_listed(table, k, &layout->fields[i])) {
                dump_put(&self->text, separator);
                dump_put_member(&self->text, self->host, &layout->fields[i],
                                cadre_table_cell(table, k, row));
                separator = ", ";
            }
        }
    }
    dump_put(&self->text, "}");
}

static void put_own_field(dumper *self, const cadre_table *table, uint32_t column, uint32_t row,
                          const char *name) {
    dump_put_member(&self->text, self->host,
                    cadre_layout_field(table->columns[column].layout, name),
                    cadre_table_cell(table, column, row));
    dump_put(&self->text, ", ");
}

static void print_row_as_json(dumper *self, const cadre_table *table, uint32_t row) {
    bool is_entity = cadre_table_has_entities(table);
    if (is_entity) {
        dump_put(&self->text, "{");
        put_own_field(self, table, CADRE_COLUMN_ID, row, "id");
        put_own_field(self, table, CADRE_COLUMN_IDENTITY, row, "name");
        dump_put(&self->text, "\"type\": ");
        dump_put_string(&self->text, table->name);
        dump_put(&self->text, ", \"fields\": ");
    }
    put_fields(self, table, row);
    dump_put(&self->text, is_entity ? "}" : "");
    cli_put_json(take_text(self));
}

// Tables

/// `printed` counts the rows of the JSON array that these go in.
static void print_rows(dumper *self, const cadre_table *table, uint64_t *printed) {
    cadre_row_id *order = cadre_table_is_keyed(table) ? cadre_table_sorted_ids(table) : NULL;
    self->out_of_memory |= cadre_table_is_keyed(table) && !order;
    for (uint32_t i = 0; i < table->count && !self->out_of_memory && !ferror(stdout); i++) {
        uint32_t row = order ? order[i].row : i;
        if (self->as_json) {
            fputs((*printed)++ ? ",\n    " : "\n    ", stdout);
            print_row_as_json(self, table, row);
        } else {
            print_row_as_lines(self, table, row);
        }
    }
    free(order);
}

static void print_entities(dumper *self) {
    uint64_t printed = 0;
    const cadre_table *table;
    for (uint32_t i = 0; (table = cadre_image_table(self->image, i)); i++) {
        if (cadre_table_has_entities(table)) {
            print_rows(self, table, &printed);
        }
    }
}

static void print_other_tables(dumper *self) {
    const char *separator = "\n  ";
    const cadre_table *table;
    for (uint32_t i = 0; (table = cadre_image_table(self->image, i)); i++) {
        if (cadre_table_has_entities(table)) {
            continue;
        }
        if (self->as_json) {
            fputs(separator, stdout);
            dump_put_string(&self->text, table->name);
            cli_put_json(take_text(self));
            fputs(": [", stdout);
        }
        print_rows(self, table, &(uint64_t){0});
        fputs(self->as_json ? "]" : "", stdout);
        separator = ",\n  ";
    }
}

static cli_status dump(const cli_arguments *arguments, cadre_error *error) {
    cadre_image *image = cadre_save_read(cli_operand(arguments, 0), error);
    if (!image) {
        return CLI_REFUSED;
    }
    dumper self = {image, cadre_image_host(image), .as_json = cli_has(arguments, "--json")};
    printf(self.as_json ? "{\"tick\": %" PRIu64 ", \"hash\": \"%016" PRIx64 "\",\n \"entities\": ["
                        : "tick %" PRIu64 ", hash %016" PRIx64 "\n",
           cadre_image_tick(image), cadre_image_hash(image));
    print_entities(&self);
    fputs(self.as_json ? "],\n \"tables\": {" : "", stdout);
    print_other_tables(&self);
    fputs(self.as_json ? "}}\n" : "", stdout);
    cadre_image_free(image);
    cadre_bytes_free(&self.text);
    if (self.out_of_memory) {
        cadre_fail(error, "%s: out of memory", cli_operand(arguments, 0));
        return CLI_REFUSED;
    }
    return CLI_DONE;
}

const cli_command cli_dump_command = {
    .name = "dump",
    .operands = "SAVE",
    .min_operands = 1,
    .max_operands = 1,
    .summary =
        "Prints every entity, row and field in a save. It needs neither the game nor its plugins.",
    .example = "cadre dump match.save --json",
    .flags = CLI_FLAG_TABLES(CLI_FLAGS({"--json", CLI_SWITCH, .help = "print it as JSON"})),
    .run = dump,
};
