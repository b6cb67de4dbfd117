// Reads and plays an input script: actions and commands, each with its time.
#include "script.h"

#include "files/text_file.h"
#include "text/fields.h"
#include "text/json_text.h"

#include <stdlib.h>

#define MAX_SECONDS 1e9

static bool check_keys(json_t *line, cadre_error *error) {
    const char *const *known = json_object_get(line, "command")
                                   ? CADRE_NAMES("time", "player", "command", "fields")
                                   : CADRE_NAMES("time", "player", "action", "value", "command");
    const char *key;
    json_t *value;
    json_object_foreach (line, key, value) {
        cadre_spelling spelling = {.given = key};
        const char *const *name = known;
        for (; *name && strcmp(*name, key) != 0; name++) {
            cadre_spelling_consider(&spelling, *name);
        }
        if (!*name) {
            return cadre_fail(error, "unexpected key \"%s\"%s", key,
                              cadre_spelling_hint(&spelling));
        }
    }
    return true;
}

/// It quotes the value, which shows a number that was written as a text.
static bool refuse(const char *key, const json_t *given, const char *wanted, cadre_error *error) {
    if (!given) {
        return cadre_fail(error, "%s: expected %s", key, wanted);
    }
    cadre_json_refuse(given, wanted, error);
    return cadre_fail(error, "%s: %s", key, error->message);
}

static bool read_time(script_event *event, json_t *time, cadre_error *error) {
    event->time = json_number_value(time);
    if (!json_is_number(time) || event->time < 0 || event->time > MAX_SECONDS) {
        return refuse("time", time, "seconds, from 0 to 1e9", error);
    }
    return true;
}

static bool read_player(script_event *event, json_t *player, uint32_t player_count,
                        cadre_error *error) {
    double index = json_number_value(player);
    if ((player && !json_is_number(player)) || index != floor(index) || index < 0 ||
        index >= CADRE_MAX_GAME_VIEWS) {
        char wanted[40];
        snprintf(wanted, sizeof wanted, "a whole number from 0 to %d", CADRE_MAX_GAME_VIEWS - 1);
        return refuse("player", player, wanted, error);
    }
    event->player = (uint32_t)index;
    return event->player < player_count ||
           cadre_fail(error, "player %u is not playing; that needs --players %u", event->player,
                      event->player + 1);
}

static bool read_value(script_event *event, json_t *given, uint32_t kind, cadre_error *error) {
    double value = json_is_boolean(given) ? json_is_true(given) : json_number_value(given);
    bool is_number = json_is_number(given) || json_is_boolean(given);
    event->is_button = kind == CADRE_ACTION_BUTTON;
    if (event->is_button && (!is_number || (value != 0 && value != 1))) {
        return refuse("value", given, "0 or 1 for a button", error);
    }
    if (kind == CADRE_ACTION_AXIS && (!is_number || fabs(value) > 1)) {
        return refuse("value", given, "a number from -1 to 1 for an axis", error);
    }
    if (!is_number || fabs(value) > FLT_MAX) {
        return refuse("value", given, "an angle in radians", error);
    }
    event->value = cadre_action_quantise(kind, (float)value);
    return true;
}

static bool read_action(script_event *event, json_t *line, const cadre_world *world,
                        cadre_error *error) {
    const char *name = json_string_value(json_object_get(line, "action"));
    if (!name) {
        return cadre_fail(error, "expected the name of an \"action\" or a \"command\"");
    }
    cadre_spelling spelling = {.given = name};
    const cadre_action *action;
    for (event->slot = 0; (action = cadre_world_action(world, event->slot)); event->slot++) {
        if (strcmp(action->name, name) == 0) {
            return read_value(event, json_object_get(line, "value"), action->kind, error);
        }
        cadre_spelling_consider(&spelling, action->name);
    }
    return cadre_fail(error, "unknown action \"%s\"%s", name, cadre_spelling_hint(&spelling));
}

static bool find_entity(void *game, const char *name, cadre_entity *entity, cadre_error *error) {
    *entity = cadre_find(cadre_world_editor(cadre_game_world(game)), name);
    return !cadre_entity_is_null(*entity) || cadre_fail(error, "no entity is named \"%s\"", name);
}

static bool read_fields(uint8_t *payload, json_t *fields, const cadre_layout *layout,
                        cadre_game *game, cadre_error *error) {
    if (fields && !json_is_object(fields)) {
        return cadre_fail(error, "fields: expected an object");
    }
    const cadre_host *host = cadre_registry_host(cadre_game_registry(game));
    cadre_field_reader reader = {.host = host, .user = game, .entity = find_entity};
    return (cadre_layout_initialise(host, layout, payload, error) &&
            (!fields || cadre_record_read(&reader, layout, fields, payload, error))) ||
           cadre_fail(error, "fields.%s", error->message);
}

static bool read_command(cadre_input *pieces, json_t *line, cadre_game *game, cadre_error *error) {
    const char *name = json_string_value(json_object_get(line, "command"));
    if (!name) {
        return cadre_fail(error, "command: expected a name");
    }
    cadre_spelling spelling = {.given = name};
    const cadre_layout *layout;
    for (uint32_t i = 0; (layout = cadre_world_command(cadre_game_world(game), i)); i++) {
        if (strcmp(layout->name, name) == 0) {
            cadre_whole_command whole = {.type = cadre_name_of(name)};
            bool read =
                read_fields(whole.payload, json_object_get(line, "fields"), layout, game, error);
            pieces->command_count = (uint8_t)cadre_command_split(
                &whole, layout->size, pieces->commands, CADRE_MAX_INPUT_COMMANDS);
            return read;
        }
        cadre_spelling_consider(&spelling, layout->name);
    }
    return cadre_fail(error, "unknown command \"%s\"%s", name, cadre_spelling_hint(&spelling));
}

static bool read_event(script_event *event, json_t *line, cadre_game *game, uint32_t player_count,
                       cadre_input *pieces, cadre_error *error) {
    if (!json_is_object(line)) {
        return cadre_fail(error, "expected an object");
    }
    if (!check_keys(line, error) || !read_time(event, json_object_get(line, "time"), error) ||
        !read_player(event, json_object_get(line, "player"), player_count, error)) {
        return false;
    }
    if (json_object_get(line, "command")) {
        return read_command(pieces, line, game, error);
    }
    return read_action(event, line, cadre_game_world(game), error);
}

static const cadre_host *host_of(const cadre_game *game) {
    return cadre_registry_host(cadre_game_registry(game));
}

static bool blame(const input_script *script, uint32_t place, cadre_error *error) {
    return cadre_fail(error, "%s:%s%u: %s", script->path, script->is_array ? " event " : "", place,
                      error->message);
}

static bool add_event(input_script *script, json_t *object, uint32_t place, cadre_game *game,
                      uint32_t player_count, cadre_error *error) {
    script_event event = {.place = place};
    cadre_input pieces = {0};
    if (!read_event(&event, object, game, player_count, &pieces, error)) {
        return blame(script, place, error);
    }
    do {
        if (pieces.command_count > 0) {
            event.command = pieces.commands[event.piece++];
        }
        if (!CADRE_APPEND(host_of(game), script->events, event)) {
            return cadre_fail(error, "%s: out of memory", script->path);
        }
    } while (event.piece < pieces.command_count);
    return true;
}

static bool read_array(input_script *script, const char *text, cadre_game *game,
                       uint32_t player_count, cadre_error *error) {
    json_t *array = cadre_json_parse(text, script->path, 1, error);
    bool read = array != NULL;
    for (uint32_t i = 0; read && i < json_array_size(array); i++) {
        read = add_event(script, json_array_get(array, i), i + 1, game, player_count, error);
    }
    json_decref(array);
    return read;
}

/// Past spaces, empty lines and lines of comment.
static const char *skip_blanks(const char *text) {
    text += strspn(text, " \t\n");
    while (strncmp(text, "//", 2) == 0) {
        text += strcspn(text, "\n");
        text += strspn(text, " \t\n");
    }
    return text;
}

static bool read_lines(input_script *script, char *text, cadre_game *game, uint32_t player_count,
                       cadre_error *error) {
    for (uint32_t number = 1; text; number++) {
        const char *line = strsep(&text, "\n");
        if (!*skip_blanks(line)) {
            continue;
        }
        json_t *object = cadre_json_parse(line, script->path, number, error);
        if (!object) {
            return cadre_fail(error, "%s; a script is one JSON object a line, or one array of them",
                              error->message);
        }
        bool added = add_event(script, object, number, game, player_count, error);
        json_decref(object);
        if (!added) {
            return false;
        }
    }
    return true;
}

static int compare_events(const void *first, const void *second) {
    const script_event *a = first;
    const script_event *b = second;
    if (a->time != b->time) {
        return a->time < b->time ? -1 : 1;
    }
    if (a->place != b->place) {
        return a->place < b->place ? -1 : 1;
    }
    return a->piece < b->piece ? -1 : 1;
}

bool script_read(input_script *script, const char *path, cadre_game *game, uint32_t player_count,
                 cadre_error *error) {
    script_free(script, game);
    char *text = cadre_text_file_read(path, error);
    if (!text) {
        return false;
    }
    script->path = path;
    script->is_array = *skip_blanks(text) == '[';
    bool read = script->is_array ? read_array(script, text, game, player_count, error)
                                 : read_lines(script, text, game, player_count, error);
    free(text);
    if (!read) {
        return false;
    }
    if (script->events.count > 0) {
        qsort(script->events.items, script->events.count, sizeof(script_event), compare_events);
    }
    return script_set_rate(script, cadre_world_header_of(cadre_game_world(game))->rate, error);
}

void script_free(input_script *script, const cadre_game *game) {
    cadre_free(host_of(game), script->events.items);
    memset(script, 0, sizeof *script);
}

static bool check_command_counts(const input_script *script, cadre_error *error) {
    uint32_t counts[CADRE_MAX_GAME_VIEWS] = {0};
    for (uint32_t i = 0; i < script->events.count; i++) {
        const script_event *event = &script->events.items[i];
        if (i > 0 && event->tick != event[-1].tick) {
            memset(counts, 0, sizeof counts);
        }
        if (event->piece && ++counts[event->player] > CADRE_MAX_INPUT_COMMANDS) {
            cadre_fail(error,
                       "a player can give at most %d commands in one tick, where a long one counts "
                       "once for each %d bytes",
                       CADRE_MAX_INPUT_COMMANDS, CADRE_MAX_COMMAND_SIZE);
            return blame(script, event->place, error);
        }
    }
    return true;
}

static void go_to_start(input_script *script) {
    script->next = 0;
    memset(script->inputs, 0, sizeof script->inputs);
}

bool script_set_rate(input_script *script, uint32_t rate, cadre_error *error) {
    if (rate == script->rate) {
        return true;
    }
    // A time on a boundary, such as 0.2 at 15 Hz, may have been rounded up when it was read.
    const double rounding = 1e-6;
    for (uint32_t i = 0; i < script->events.count; i++) {
        script_event *event = &script->events.items[i];
        event->tick = (uint64_t)fmax(ceil(event->time * rate - rounding), 1);
    }
    go_to_start(script);
    bool fits = check_command_counts(script, error);
    script->rate = fits ? rate : 0;
    return fits;
}

void script_warn_if_over(const input_script *script, const cadre_game *game) {
    const cadre_world_header *header = cadre_world_header_of(cadre_game_world(game));
    uint32_t count = script->events.count;
    if (count > 0 && script->events.items[count - 1].tick <= header->tick) {
        cadre_warn(host_of(game), "%s: its last event is at %g s, but the game starts at %g s",
                   script->path, script->events.items[count - 1].time,
                   (double)header->tick / header->rate);
    }
}

static void apply(const script_event *event, uint64_t tick, cadre_input *input) {
    if (!event->piece) {
        input->presses[event->slot] +=
            event->is_button && event->value && !input->values[event->slot];
        input->values[event->slot] = event->value;
    } else if (event->tick == tick && input->command_count < CADRE_MAX_INPUT_COMMANDS) {
        input->commands[input->command_count++] = event->command;
    }
}

void script_seek(input_script *script, uint64_t tick) {
    if (tick <= script->tick) {
        go_to_start(script);
    }
    for (uint32_t player = 0; player < CADRE_MAX_GAME_VIEWS; player++) {
        script->inputs[player].command_count = 0;
    }
    script->tick = tick;
    for (; script->next < script->events.count; script->next++) {
        const script_event *event = &script->events.items[script->next];
        if (event->tick > tick) {
            break;
        }
        apply(event, tick, &script->inputs[event->player]);
    }
}
