// See bot.h.
#include "bot.h"

#include <game/world.h>

#include <math.h>

// Seconds, on average.
#define AXIS_TIME 1.0f
#define BUTTON_DOWN_TIME 0.5f
#define BUTTON_UP_TIME 1.5f
#define COMMAND_TIME 2.0f

#define FASTEST_TURN 16384.0f ///< In a second: a quarter of a circle.
#define STEEPEST_PITCH 2000
#define UNBOUNDED 3.0f ///< The range of a number that declares none.
#define NEARBY 5.0f    ///< Metres from an entity, for a position in a command.

typedef struct chooser {
    cadre_random *random;
    const cadre_world *world;
} chooser;

static bool is_time_to(const chooser *choice, float mean_seconds) {
    float ticks = mean_seconds * (float)cadre_world_header_of(choice->world)->rate;
    return cadre_random_between(choice->random, 0, ticks + 1) < 1;
}

static void work_action(bot *self, const chooser *choice, uint32_t slot, cadre_input *intent) {
    uint32_t kind = cadre_world_action(choice->world, slot)->kind;
    int16_t *value = &self->values[slot];
    if (kind == CADRE_ACTION_BUTTON) {
        if (is_time_to(choice, *value ? BUTTON_DOWN_TIME : BUTTON_UP_TIME)) {
            intent->presses[slot] = !*value;
            *value = *value ? 0 : CADRE_ACTION_FULL;
        }
    } else if (kind == CADRE_ACTION_AXIS) {
        if (is_time_to(choice, AXIS_TIME)) {
            *value =
                (int16_t)(((int)cadre_random_below(choice->random, 3) - 1) * CADRE_ACTION_FULL);
        }
    } else {
        if (is_time_to(choice, AXIS_TIME)) {
            float most = FASTEST_TURN / (float)cadre_world_header_of(choice->world)->rate;
            self->turns[slot] = (int16_t)cadre_random_between(choice->random, -most, most);
        }
        int turned = *value + self->turns[slot];
        if (kind == CADRE_ACTION_PITCH && (turned < -STEEPEST_PITCH || turned > STEEPEST_PITCH)) {
            self->turns[slot] = (int16_t)-self->turns[slot];
        } else {
            *value = (int16_t)(uint16_t)turned;
        }
    }
    intent->values[slot] = *value;
}

/// One column of a random entity; left alone if there is none.
static void choose_from_entity(const chooser *choice, uint32_t column, void *value) {
    uint32_t row = cadre_random_below(choice->random, cadre_world_entity_count(choice->world));
    for (uint32_t type = 0; cadre_world_type(choice->world, type); type++) {
        const cadre_table *table = cadre_world_table(choice->world, type);
        if (row < table->count) {
            size_t size = table->columns[column].layout->size;
            memcpy(value, (const uint8_t *)table->columns[column].rows + row * size, size);
            return;
        }
        row -= table->count;
    }
}

static void choose_position(const chooser *choice, void *element) {
    cadre_vec3 position = {0};
    choose_from_entity(choice, CADRE_COLUMN_POSITION, &position);
    position.x += cadre_random_between(choice->random, -NEARBY, NEARBY);
    position.z += cadre_random_between(choice->random, -NEARBY, NEARBY);
    memcpy(element, &position, sizeof position);
}

static double choose_number(const chooser *choice, const cadre_field *field) {
    uint32_t names = 0;
    while (field->enumerators && field->enumerators[names].name) {
        names++;
    }
    if (names) {
        return (double)field->enumerators[cadre_random_below(choice->random, names)].value;
    }
    bool bounded = field->min != field->max;
    double least = bounded ? field->min : 0;
    double most = bounded ? field->max : field->kind == CADRE_KIND_BOOL ? 1 : UNBOUNDED;
    double number = least + (most - least) * cadre_random_between(choice->random, 0, 1);
    return field->kind == CADRE_KIND_F32 || field->kind == CADRE_KIND_F64 ? number : round(number);
}

/// Names, texts and the like keep their initial values.
static void choose_fields(const chooser *choice, const cadre_layout *layout, uint8_t *record) {
    for (uint32_t j = 0; j < layout->field_count; j++) {
        const cadre_field *field = &layout->fields[j];
        cadre_field_set_length(field, record, 1);
        for (uint32_t i = 0; i < cadre_field_length(field, record); i++) {
            uint8_t *element = record + cadre_field_offset(field, i);
            if (cadre_kind_is_number(field->kind)) {
                cadre_number_set(field->kind, element, choose_number(choice, field));
            } else if (field->kind == CADRE_KIND_ENTITY) {
                choose_from_entity(choice, CADRE_COLUMN_ID, element);
            } else if (field->kind == CADRE_KIND_VEC3) {
                choose_position(choice, element);
            } else if (field->kind == CADRE_KIND_STRUCT) {
                choose_fields(choice, field->layout, element);
            }
        }
    }
}

cadre_input bot_intend(bot *self, const cadre_host *host, const cadre_world *world) {
    const chooser choice = {&self->random, world};
    cadre_input intent = {.present = true};
    for (uint32_t slot = 0; cadre_world_action(world, slot); slot++) {
        work_action(self, &choice, slot, &intent);
    }
    const cadre_layout *layout;
    for (uint32_t i = 0; (layout = cadre_world_command(world, i)); i++) {
        uint32_t room = CADRE_MAX_INPUT_COMMANDS - intent.command_count;
        if (room == 0 || !is_time_to(&choice, COMMAND_TIME)) {
            continue;
        }
        cadre_whole_command command = {.type = cadre_name_of(layout->name)};
        if (cadre_layout_initialise(host, layout, command.payload, &(cadre_error){{0}})) {
            choose_fields(&choice, layout, command.payload);
            intent.command_count += (uint8_t)cadre_command_split(
                &command, layout->size, intent.commands + intent.command_count, room);
        }
    }
    return intent;
}
