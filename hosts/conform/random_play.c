// Input, messages and deaths that depend on nothing but the seed and the state.
#include "random_play.h"

#include "record_bounds.h"

#include <cadre/shared.h>
#include <cadre/stage.h>

#include <inttypes.h>
#include <stdlib.h>

enum {
    PLAYERS = 2,
    TICKS_HELD = 4,
    MOST_RECEIVERS = 16,  ///< Of one type in one tick.
    MOST_SUSPECTED = 200, ///< In a larger world, a look after each call would take too long.
    ODD_ONES = 12,        ///< Of each type in a busy world.
};

static uint64_t tick_of(const fixture *self) {
    return cadre_world_header_of(self->world)->tick;
}

static void give_command(const fixture *self, cadre_input *input, cadre_random random) {
    uint32_t count = 0;
    while (cadre_world_command(self->world, count)) {
        count++;
    }
    if (count && cadre_random_below(&random, 2)) {
        const cadre_layout *layout =
            cadre_world_command(self->world, cadre_random_below(&random, count));
        entity_sample among = population_sample(self);
        value_source source = population_source(&among, random);
        cadre_whole_command command = {.type = cadre_name_of(layout->name)};
        random_record(&source, layout, command.payload);
        input->command_count = (uint8_t)cadre_command_split(&command, layout->size, input->commands,
                                                            CADRE_MAX_INPUT_COMMANDS);
    }
}

static cadre_input input_of(const fixture *self, uint32_t player) {
    uint64_t tick = tick_of(self);
    cadre_random held = fixture_random(self, "controls", tick / TICKS_HELD * PLAYERS + player);
    cadre_input input = {.present = true};
    for (uint32_t i = 0; cadre_world_action(self->world, i); i++) {
        int32_t value = (int32_t)cadre_random_below(&held, 2 * CADRE_ACTION_FULL + 1);
        input.values[i] = (int16_t)(cadre_random_below(&held, 2) ? value - CADRE_ACTION_FULL : 0);
        input.presses[i] = (uint8_t)((tick + player) / (3 + i % 5));
    }
    give_command(self, &input, fixture_random(self, "commands", tick * PLAYERS + player));
    return input;
}

/// The hook has seen to the plugin's own types, after each call.
static void expect_rows_bounded(const fixture *self) {
    const cadre_table *table;
    for (uint32_t i = 0; (table = cadre_world_table(self->world, i)); i++) {
        const cadre_column *last = &table->columns[table->column_count - 1];
        if (table->column_count == CADRE_KEYED_COLUMNS ? table->module == self->module
                                                       : dummy_is_carrier(table->name)) {
            record_expect_bounded(last->layout, last->rows, table->count);
        }
    }
}

bool random_play_tick(fixture *self, cadre_error *error) {
    cadre_input inputs[CADRE_MAX_PLAYERS] = {{0}};
    for (uint32_t player = 0; player < PLAYERS; player++) {
        inputs[player] = input_of(self, player);
    }
    conform_doing("making tick %" PRIu64, tick_of(self) + 1);
    if (!cadre_world_update(self->world, inputs, error)) {
        return false;
    }
    expect_rows_bounded(self);
    return fixture_show(self, CADRE_SYNC_STEP, inputs, error);
}

void random_play_ticks(fixture *self, uint32_t count) {
    for (cadre_error error; count--;) {
        conform_require(random_play_tick(self, &error), &error);
    }
}

static void send_to_handlers(fixture *self, const cadre_table *table, const cadre_handler *handlers,
                             value_source *source) {
    uint32_t count = 0;
    while (handlers && handlers[count].message) {
        count++;
    }
    for (uint32_t i = 0; count && i < (table->count + 1) / 2 && i < MOST_RECEIVERS; i++) {
        const cadre_layout *layout = handlers[cadre_random_below(&source->random, count)].message;
        cadre_entity to = cadre_table_id(table, cadre_random_below(&source->random, table->count));
        void *payload = conform_allocate(1, layout->size);
        random_record(source, layout, payload);
        cadre_send(cadre_world_editor(self->world), to, layout, payload);
        free(payload);
    }
}

/// The publishers of its shared fields hear messages too.
static void send_to_type(fixture *self, uint32_t type, value_source *source) {
    const cadre_table *table = cadre_world_table(self->world, type);
    const cadre_type_info *info = cadre_world_type(self->world, type);
    send_to_handlers(self, table, info->vtable->handlers, source);
    for (uint32_t i = 0; i < info->state->field_count; i++) {
        const char *interface = info->state->fields[i].shared;
        cadre_shared_vtable publisher;
        if (interface && cadre_registry_find(cadre_game_registry(self->game), interface, &publisher,
                                             sizeof publisher)) {
            send_to_handlers(self, table, publisher.handlers, source);
        }
    }
}

void random_play_send_messages(fixture *self, const entity_sample *among) {
    value_source source = population_source(among, fixture_random(self, "messages", tick_of(self)));
    for (uint32_t type = 0; population_next_type(self, &type); type++) {
        send_to_type(self, type, &source);
    }
}

void random_play_begin_busy(fixture *self) {
    cadre_error error;
    conform_require(population_fill(self, 3, &error), &error);
    entity_sample among = population_sample(self);
    value_source source = population_source(&among, fixture_random(self, "busy", 0));
    for (uint32_t type = 0; population_next_type(self, &type); type++) {
        const cadre_layout *layout = cadre_world_type(self->world, type)->state;
        uint32_t leaves = 0;
        while (leaf_field_at(layout, leaves).field) {
            leaves++;
        }
        for (uint32_t i = 0; leaves && i < ODD_ONES; i++) {
            uint32_t leaf =
                leaves <= ODD_ONES ? i % leaves : cadre_random_below(&source.random, leaves);
            conform_require(population_add_odd_one(self, type, leaf_field_at(layout, leaf),
                                                   VALUE_ANY, &source, &error),
                            &error);
        }
    }
}

void random_play_busy_tick(fixture *self) {
    entity_sample among = population_sample(self);
    cadre_random random = fixture_random(self, "deaths", tick_of(self));
    random_play_send_messages(self, &among);
    population_cull(self, &random, 100);
    random_play_ticks(self, 1);
}

void random_play_suspect_numbers(fixture *self, void *user, bool begins) {
    (void)user;
    cadre_error error;
    if (!begins && cadre_world_entity_count(self->world) < MOST_SUSPECTED &&
        !cadre_world_check_finite(self->world, &error)) {
        conform_suspect(error.message, NULL);
    }
}

void random_play_expect_finite(const fixture *self) {
    cadre_error error;
    if (!cadre_world_check_finite(self->world, &error)) {
        conform_fail_with(
            "Guard the division or the square root, as cadre_normalize does, or keep "
            "the cause out with a .min and .max. An entity with an odd value is named after it.",
            "at tick %" PRIu64 ", %s", tick_of(self), error.message);
    }
}
