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
static cadre_layout commands[MOST];
static const cadre_layout *command_list[MOST];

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

/// A struct of `count` numbers, the first of which has `choices` enumerators.
static cadre_layout widen(uint32_t count, uint32_t choices) {
    typedef struct {
        uint16_t number;
    } cell;
    static cadre_field fields[MOST] = {CADRE_FIELD(cell, number)};
    static cadre_enumerator enumerators[MOST];
    for (uint32_t i = 1; i < count; i++) {
        fields[i] = fields[0];
        fields[i].name = names[i];
        fields[i].offset = i * sizeof(cell);
    }
    for (uint32_t i = 0; i < choices; i++) {
        enumerators[i] = (cadre_enumerator){names[i], i};
        fields[0].enumerators = enumerators;
    }
    return (cadre_layout){"cells", fields, count, count * sizeof(cell)};
}

__attribute__((constructor)) static void declare(void) {
    static const cadre_handler handlers[] = {{&note_layout, answer}, {NULL, NULL}};
    for (uint32_t i = 0; i < MOST; i++) {
        snprintf(names[i], sizeof names[i], "n%u", i);
        types[i] = (cadre_entity_vtable){CADRE_STATELESS_TYPE(names[i])};
        type_list[i] = i == 0 || i < amount_of("types") ? &types[i] : NULL;
        actions[i].name = i < amount_of("actions") ? names[i] : NULL;
        commands[i] = note_layout;
        commands[i].name = i == 0 ? "note" : names[i];
        command_list[i] = i == 0 || i < amount_of("commands") ? &commands[i] : NULL;
    }
    types[0].state = amount_of("fields")        ? widen(amount_of("fields"), 0)
                     : amount_of("enumerators") ? widen(1, amount_of("enumerators"))
                                                : nest(amount_of("nesting"));
    types[0].state.name = "glutton";
    types[0].state.size += amount_of("state");
    types[0].update = update;
    types[0].handlers = handlers;
    if (amount_of("command")) {
        commands[0] = widen((amount_of("command") + 1) / 2, 0);
    }
}

CADRE_PLUGIN("excessive", "1.0.0", .entity_types = type_list, .actions = actions,
             .commands = command_list)
