// Plans and applies the migration of records from one field table to another.
#include "migration.h"
#include "wiring/game_parts.h"

#include "image_parts.h"

#include <stdlib.h>

struct migration_step {
    const cadre_field *from, *to;
    migration inner;  ///< Between two structs.
    const char *loss; ///< What happened in the first record that lost something.
    uint32_t first_row, losses;
};

// Planning

static cadre_label describe(const cadre_field *field) {
    cadre_label label;
    const char *shape = field->items_offset ? "a list of " : field->capacity ? "an array of " : "";
    snprintf(label.text, sizeof label.text, "%s%s", shape, cadre_kind_name(field->kind));
    return label;
}

static bool plan_step(migration_step *step, cadre_error *error) {
    const cadre_field *from = step->from;
    const cadre_field *to = step->to;
    bool numbers = cadre_kind_is_number(from->kind) && cadre_kind_is_number(to->kind);
    if (!from->capacity != !to->capacity || (from->kind != to->kind && !numbers)) {
        return cadre_fail(error,
                          "%s: it was %s and is now %s, so its values cannot be carried over; "
                          "under another name it would start from its initial value",
                          to->name, describe(from).text, describe(to).text);
    }
    return !to->layout || migration_plan(&step->inner, from->layout, to->layout, error) ||
           cadre_fail(error, "%s.%s", to->name, error->message);
}

bool migration_plan(migration *plan, const cadre_layout *from, const cadre_layout *to,
                    cadre_error *error) {
    *plan = (migration){.from = from, .to = to, .verbatim = cadre_layouts_match(from, to)};
    plan->is_command = plan->verbatim && strcmp(to->name, "cadre.command") == 0 &&
                       to->size == sizeof(cadre_command);
    plan->verbatim &= !plan->is_command;
    plan->steps = calloc(to->field_count + 1, sizeof *plan->steps);
    if (!plan->steps) {
        return cadre_fail(error, "%s: out of memory", to->name);
    }
    for (uint32_t i = 0; i < to->field_count; i++) {
        const cadre_field *old = cadre_layout_counterpart(to, &to->fields[i], from);
        if (!old) {
            continue;
        }
        migration_step *step = &plan->steps[plan->step_count++];
        *step = (migration_step){.from = old, .to = &to->fields[i]};
        if (!plan_step(step, error)) {
            return false;
        }
        plan->verbatim &= !old->layout || step->inner.verbatim;
    }
    return true;
}

void migration_free(migration *plan) {
    for (uint32_t i = 0; i < plan->step_count; i++) {
        migration_free(&plan->steps[i].inner);
    }
    free(plan->steps);
    *plan = (migration){0};
}

bool migration_fills_target(const migration *plan) {
    bool fills = plan->step_count == plan->to->field_count;
    for (uint32_t i = 0; fills && i < plan->step_count; i++) {
        const migration_step *step = &plan->steps[i];
        fills = (step->to->items_offset || step->from->capacity >= step->to->capacity) &&
                (!step->to->layout || migration_fills_target(&step->inner));
    }
    return fills;
}

// Converting. Each function returns what was lost, or null.

static const char *convert_number(const cadre_field *from, const uint8_t *source,
                                  const cadre_field *to, uint8_t *target) {
    long double value = cadre_number_get(from->kind, source);
    if (to->enumerators) {
        bool named;
        const cadre_enumerator *now = cadre_enumerator_follow(from, value, to, &named);
        if (named && !now) {
            return "an enumerator that is gone gave way to the initial value";
        }
        value = now ? (long double)now->value : value;
    }
    if (!isfinite(value) && to->kind == CADRE_KIND_F32) {
        memcpy(target, &(float){(float)value}, sizeof(float));
    } else if (!isfinite(value) && to->kind == CADRE_KIND_F64) {
        memcpy(target, &(double){(double)value}, sizeof(double));
    } else if (!cadre_number_set(to->kind, target, value) ||
               cadre_number_get(to->kind, target) != value) {
        return "a value that no longer fits became the nearest that does";
    }
    return NULL;
}

static const char *convert_text(const cadre_field *from, const uint8_t *source,
                                const cadre_field *to, uint8_t *target) {
    size_t length = strnlen((const char *)source, from->element_size);
    size_t kept = length < to->element_size ? length : to->element_size - 1;
    while (kept > 0 && kept < length && (source[kept] & 0xc0) == 0x80) {
        kept--; // Not in the middle of a character.
    }
    memset(target, 0, to->element_size);
    memcpy(target, source, kept);
    return kept < length ? "a text that no longer fits was cut short" : NULL;
}

static const char *convert_queued_command(migration_ends ends, const uint8_t *source,
                                          uint8_t *target) {
    cadre_command command;
    cadre_error cause;
    memcpy(&command, source, sizeof command);
    cadre_whole_command whole;
    cadre_command_join(&command, 1, &whole);
    bool converted = migration_convert_command(ends, &whole, &command, 1, &cause) > 0;
    memcpy(target, converted ? &command : &(cadre_command){0}, sizeof command);
    return converted ? NULL : "a waiting command that has changed too much was dropped";
}

static const char *convert_element(migration_step *step, migration_ends ends, const uint8_t *source,
                                   uint8_t *target, uint32_t row) {
    const cadre_field *to = step->to;
    if (step->inner.is_command && ends.game) {
        return convert_queued_command(ends, source, target);
    }
    if (to->layout) {
        migration_apply(&step->inner, ends, source, target, row);
    } else if (to->kind == CADRE_KIND_TEXT) {
        return convert_text(step->from, source, to, target);
    } else if (to->kind != step->from->kind || to->enumerators) {
        return convert_number(step->from, source, to, target);
    } else {
        memcpy(target, source, to->element_size);
    }
    return NULL;
}

static const char *convert_field(migration_step *step, migration_ends ends, const uint8_t *source,
                                 uint8_t *target, uint32_t row) {
    const cadre_field *to = step->to;
    const char *loss = NULL;
    uint32_t length = cadre_field_length(step->from, source);
    if (to->capacity && length > to->capacity) {
        length = to->capacity;
        loss = "the items that no longer fit were dropped";
    }
    cadre_field_set_length(to, target, length);
    for (uint32_t i = 0; i < length; i++) {
        const char *lost = convert_element(step, ends, source + cadre_field_offset(step->from, i),
                                           target + cadre_field_offset(to, i), row);
        loss = loss ? loss : lost;
    }
    return loss;
}

void migration_apply(migration *plan, migration_ends ends, const uint8_t *source, uint8_t *target,
                     uint32_t row) {
    if (plan->verbatim) {
        memcpy(target, source, plan->to->size);
        return;
    }
    for (uint32_t i = 0; i < plan->step_count; i++) {
        migration_step *step = &plan->steps[i];
        const char *loss = convert_field(step, ends, source, target, row);
        if (loss && step->losses++ == 0) {
            step->loss = loss;
            step->first_row = row;
        }
    }
}

// Reporting

static bool is_carried(const migration *plan, const cadre_field *old) {
    for (uint32_t i = 0; i < plan->step_count; i++) {
        if (plan->steps[i].from == old) {
            return true;
        }
    }
    return false;
}

/// Without a table, a loss is told without its place.
static void report_under(const migration *plan, const char *path, const cadre_table *table,
                         const cadre_image *image, cadre_report *report) {
    for (uint32_t i = 0; i < plan->from->field_count; i++) {
        if (!is_carried(plan, &plan->from->fields[i])) {
            cadre_report_add(report, "%s.%s is gone, and its values were dropped", path,
                             plan->from->fields[i].name);
        }
    }
    for (uint32_t i = 0; i < plan->step_count; i++) {
        const migration_step *step = &plan->steps[i];
        cadre_label inner;
        snprintf(inner.text, sizeof inner.text, "%s.%s", path, step->to->name);
        if (step->losses && table) {
            cadre_report_add(report, "%s: %s, in %s%s", inner.text, step->loss,
                             cadre_table_label(table, step->first_row, &image->host).text,
                             step->losses > 1 ? " and elsewhere" : "");
        } else if (step->losses) {
            cadre_report_add(report, "%s: %s", inner.text, step->loss);
        }
        if (step->to->layout) {
            report_under(&step->inner, inner.text, table, image, report);
        }
    }
}

void migration_report(const migration *plan, const cadre_table *table, const cadre_image *image,
                      cadre_report *report) {
    report_under(plan, table->name, table, image, report);
}

// Commands

static const cadre_layout *find_command(const cadre_world *world, cadre_name name) {
    const cadre_layout *layout;
    for (uint32_t i = 0; (layout = cadre_world_command(world, i)); i++) {
        if (cadre_name_is(name, layout->name)) {
            break;
        }
    }
    return layout;
}

static bool convert_payload(migration_ends ends, cadre_whole_command *command, cadre_error *error) {
    const cadre_layout *from = cadre_image_command(ends.image, command->type);
    const cadre_layout *to = find_command(cadre_game_world(ends.game), command->type);
    if (from && !to) {
        return cadre_fail(error, "the command %s is gone", from->name);
    }
    if (!from || cadre_layouts_match(from, to)) {
        return true;
    }
    const cadre_host *host = cadre_game_host(ends.game);
    cadre_whole_command converted = {.type = command->type};
    cadre_report losses = {0};
    migration plan;
    bool planned = migration_plan(&plan, from, to, error) &&
                   cadre_layout_initialise(host, to, converted.payload, error);
    if (planned) {
        migration_apply(&plan, ends, command->payload, converted.payload, 0);
        report_under(&plan, to->name, NULL, ends.image, &losses);
        *command = converted;
    }
    migration_free(&plan);
    if (!planned) {
        return cadre_fail(error, "the command %s.%s", to->name, error->message);
    }
    return losses.count == 0 || cadre_fail(error, "the command %s", losses.first.message);
}

uint32_t migration_convert_command(migration_ends ends, cadre_whole_command *command,
                                   cadre_command *pieces, uint32_t room, cadre_error *error) {
    if (!convert_payload(ends, command, error)) {
        return 0;
    }
    const cadre_layout *layout = find_command(cadre_game_world(ends.game), command->type);
    uint32_t count = cadre_command_split(command, layout ? layout->size : 0, pieces, room);
    if (count == 0) {
        cadre_fail(error, "the commands of a tick have grown too long for it");
    }
    return count;
}
