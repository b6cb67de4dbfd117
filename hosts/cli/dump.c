// cadre dump: a save as text. It prints a row at a time, so a large save needs no more memory.
#include "output.h"

#include <game/fields.h>
#include <game/json_values.h>
#include <game/save.h>

#include <inttypes.h>
#include <stdlib.h>

/// A longer struct or list is spread over a line for each member.
#define LONGEST_VALUE 100

typedef struct dumper {
    const cadre_image *image;
    bool as_json;
    bool out_of_memory;
} dumper;

/// Releases the value.
static void print_json(dumper *self, const char *before, json_t *value) {
    char *text = cadre_json_exact_text(value);
    self->out_of_memory |= !text;
    fputs(before, stdout);
    cli_put_json(text ? text : "");
    free(text);
    json_decref(value);
}

/// `path` is empty for an entity's fields as a whole.
static void print_lines(dumper *self, const char *path, json_t *value) {
    char *text = cadre_json_exact_text(value);
    self->out_of_memory |= !text;
    bool has_members = json_is_object(value) || json_is_array(value);
    bool fits = text && *path && (!has_members || strlen(text) <= LONGEST_VALUE);
    if (fits) {
        cli_print("  %s: %s", path, text);
    }
    free(text);
    cadre_label inner;
    const char *name;
    size_t index;
    json_t *member;
    json_t *spread = fits ? NULL : value;
    json_object_foreach (spread, name, member) {
        snprintf(inner.text, sizeof inner.text, "%s%s%s", path, *path ? "." : "", name);
        print_lines(self, inner.text, member);
    }
    json_array_foreach (spread, index, member) {
        snprintf(inner.text, sizeof inner.text, "%s[%zu]", path, index);
        print_lines(self, inner.text, member);
    }
}

/// An entity's id and name are not among them.
static json_t *fields_of(const dumper *self, const cadre_table *table, uint32_t row) {
    bool is_entity = cadre_table_has_entities(table);
    json_t *fields = json_object();
    for (uint32_t k = is_entity ? CADRE_COLUMN_ID + 1 : 0; k < table->column_count; k++) {
        const cadre_layout *layout = table->columns[k].layout;
        for (uint32_t i = 0; i < layout->field_count; i++) {
            const cadre_field *field = &layout->fields[i];
            if (k != CADRE_COLUMN_IDENTITY || strcmp(field->name, "name") != 0) {
                fields = cadre_json_set(fields, field->name,
                                        cadre_field_write(cadre_image_host(self->image), field,
                                                          cadre_table_cell(table, k, row)));
            }
        }
    }
    return fields;
}

static json_t *own_field(const dumper *self, const cadre_table *table, uint32_t column,
                         uint32_t row, const char *name) {
    return cadre_field_write(cadre_image_host(self->image),
                             cadre_layout_field(table->columns[column].layout, name),
                             cadre_table_cell(table, column, row));
}

static json_t *entity_json(const dumper *self, const cadre_table *table, uint32_t row) {
    json_t *entity = json_object();
    entity = cadre_json_set(entity, "id", own_field(self, table, CADRE_COLUMN_ID, row, "id"));
    entity =
        cadre_json_set(entity, "name", own_field(self, table, CADRE_COLUMN_IDENTITY, row, "name"));
    entity = cadre_json_set(entity, "type", cadre_json_text(table->name));
    return cadre_json_set(entity, "fields", fields_of(self, table, row));
}

static bool can_go_on(const dumper *self) {
    return !self->out_of_memory && !ferror(stdout);
}

/// `printed` counts the rows of the JSON array that these go in.
static void print_rows(dumper *self, const cadre_table *table, uint64_t *printed) {
    for (uint32_t row = 0; row < table->count && can_go_on(self); row++) {
        if (!self->as_json) {
            cli_print("%s", cadre_table_label(table, row, cadre_image_host(self->image)).text);
            json_t *fields = fields_of(self, table, row);
            print_lines(self, "", fields);
            json_decref(fields);
        } else {
            print_json(self, (*printed)++ ? ",\n    " : "\n    ",
                       cadre_table_has_entities(table) ? entity_json(self, table, row)
                                                       : fields_of(self, table, row));
        }
    }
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

static void print_own_tables(dumper *self) {
    const char *separator = "\n  ";
    const cadre_table *table;
    for (uint32_t i = 0; (table = cadre_image_table(self->image, i)); i++) {
        if (cadre_table_has_entities(table)) {
            continue;
        }
        if (self->as_json) {
            print_json(self, separator, cadre_json_text(table->name));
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
    dumper self = {.image = image, .as_json = cli_has(arguments, "--json")};
    printf(self.as_json ? "{\"tick\": %" PRIu64 ", \"hash\": \"%016" PRIx64 "\",\n \"entities\": ["
                        : "tick %" PRIu64 ", hash %016" PRIx64 "\n",
           cadre_image_tick(image), cadre_image_hash(image));
    print_entities(&self);
    fputs(self.as_json ? "],\n \"tables\": {" : "", stdout);
    print_own_tables(&self);
    fputs(self.as_json ? "}}\n" : "", stdout);
    cadre_image_free(image);
    if (self.out_of_memory) {
        cadre_fail(error, "%s: out of memory, or a field's name is not text",
                   cli_operand(arguments, 0));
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
        "Prints every entity and field in a save. It needs neither the game nor its plugins.",
    .example = "cadre dump quick.save --json",
    .flags = CLI_FLAG_TABLES(CLI_FLAGS({"--json", CLI_SWITCH, .help = "print it as JSON"})),
    .run = dump,
};
