// A plugin that goes as far as the environment says: EXCESS names what, and AMOUNT how much.
#include <cadre/plugin.h>

#include <stdlib.h>

enum {
    MOST = 5000
};

typedef struct {
    uint8_t byte;
} note;

static const cadre_field note_fields[] = {CADRE_FIELD(note, byte)};
static const cadre_layout note_layout = CADRE_LAYOUT("note", note, note_fields);

static uint32_t amount_of(const char *excess) {
    const char *chosen = getenv("EXCESS"), *amount = getenv("AMOUNT");
    return chosen && amount && strcmp(chosen, excess) == 0 ? (uint32_t)strtoul(amount, NULL, 10)
                                                           : 0;
}

static void update(const cadre_tick *tick, const cadre_batch *batch) {
    for (uint32_t left = amount_of("messages") + (amount_of("rounds") > 0); left > 0; left--) {
        cadre_send(tick, batch->ids[0], &note_layout, &(note){1});
    }
}

static void answer(const cadre_tick *tick, const cadre_message *message) {
    uint8_t round = ((const note *)message->payload)->byte;
    if (round < amount_of("rounds")) {
        cadre_send(tick, message->entity, &note_layout, &(note){(uint8_t)(round + 1)});
    }
}

static char names[MOST][8];
static cadre_entity_vtable types[MOST];
static const cadre_entity_vtable *type_list[MOST];
static cadre_action actions[MOST];
static cadre_layout command;
static const cadre_layout *commands[2];

/// A struct within a struct, as many times as it takes to be `depth` deep.
static cadre_layout nest(uint32_t depth) {
    static cadre_layout layouts[MOST];
    static cadre_field fields[MOST];
    layouts[0] = note_layout;
    for (uint32_t i = 1; i < depth; i++) {
        fields[i] = note_fields[0];
        fields[i].kind = CADRE_KIND_STRUCT;
        fields[i].layout = &layouts[i - 1];
        layouts[i] = (cadre_layout){names[i], &fields[i], 1, sizeof(note)};
    }
    return layouts[depth ? depth - 1 : 0];
}

__attribute__((constructor)) static void declare(void) {
    static const cadre_handler handlers[] = {{&note_layout, answer}, {NULL, NULL}};
    for (uint32_t i = 0; i < MOST; i++) {
        snprintf(names[i], sizeof names[i], "n%u", i);
        types[i] = (cadre_entity_vtable){CADRE_STATELESS_TYPE(names[i])};
        type_list[i] = i == 0 || i < amount_of("types") ? &types[i] : NULL;
        actions[i].name = i < amount_of("actions") ? names[i] : NULL;
    }
    types[0].state = nest(amount_of("nesting"));
    types[0].state.name = "glutton";
    types[0].state.size += amount_of("state");
    types[0].update = update;
    types[0].handlers = handlers;
    command = note_layout;
    command.size = amount_of("command") ? amount_of("command") : command.size;
    commands[0] = &command;
}

CADRE_PLUGIN("excessive", "1.0.0", .entity_types = type_list, .actions = actions,
             .commands = commands)
