// See dummy.h.
#include "dummy.h"

#include <cadre/scene.h>

typedef struct dummy {
    cadre_controller controller;
    cadre_shape shape;
    int32_t team;
    float health;
} dummy;

static const cadre_field fields[] = {
    CADRE_FIELD(dummy, controller),
    CADRE_FIELD(dummy, shape,
                .initial = "{form: capsule, solid: true, layers: 1, centre: [0, 0.9, 0], "
                           "half: [0.35, 0.9, 0.35]}"),
    CADRE_FIELD(dummy, team),
    CADRE_FIELD(dummy, health, .initial = "100"),
};

static void take_sides(const cadre_tick *tick, const cadre_batch *batch) {
    (void)tick;
    dummy *dummies = batch->states;
    for (uint32_t i = 0; i < batch->count; i++) {
        dummies[i].team = (int32_t)(batch->ids[i].index % 2);
    }
}

static const char *tags[MOST_TAGS + 2] = {CADRE_CUBE};
static cadre_action actions[CADRE_MAX_GAME_ACTIONS + 1];

static const cadre_entity_vtable dummy_type = {
    .size = sizeof dummy_type,
    .state = CADRE_LAYOUT(DUMMY_TYPE, dummy, fields),
    .tags = tags,
    .spawn = take_sides,
};

static const cadre_plugin bystanders = {CADRE_PLUGIN_HEAD("cadre.conform", "1.0.0"),
                                        .entity_types = CADRE_LIST(&dummy_type)};

static const cadre_plugin puppets = {CADRE_PLUGIN_HEAD("cadre.conform", "1.0.0"),
                                     .entity_types = CADRE_LIST(&dummy_type), .actions = actions};

const cadre_plugin *dummy_plugin(const conform_subject *subject, bool with_actions) {
    const conform_character *character = &subject->character;
    for (uint32_t i = 0; i < character->tag_count; i++) {
        tags[i + 1] = character->tags[i];
    }
    for (uint32_t i = 0; i < character->action_count; i++) {
        actions[i] = (cadre_action){character->action_names[i], character->action_kinds[i], NULL};
    }
    return with_actions ? &puppets : &bystanders;
}
