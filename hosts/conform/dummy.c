// The types that the host adds to every world of a check.
#include "dummy.h"

#include "callbacks.h"

#include <cadre/scene.h>

#define CARRIER_PREFIX "conform_carrier_"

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

typedef struct carrier {
    char name[32];
    cadre_field fields[3];
    cadre_entity_vtable type;
} carrier;

static carrier carriers[MOST_OFFERS];
static const cadre_entity_vtable *types[MOST_OFFERS + 2] = {&dummy_type};

static const cadre_plugin bystanders = {CADRE_PLUGIN_HEAD("cadre.conform", "1.0.0"),
                                        .entity_types = types};

static const cadre_plugin puppets = {CADRE_PLUGIN_HEAD("cadre.conform", "1.0.0"),
                                     .entity_types = types, .actions = actions};

/// The shared field comes first, and bytes of its own fill the struct up to any alignment.
static void make_carrier(carrier *self, const char *interface, const cadre_layout *shared) {
    uint32_t shape_at = (shared->size + 3) / 4 * 4, rest_at = shape_at + sizeof(cadre_shape);
    uint32_t size = (rest_at / 64 + 1) * 64;
    snprintf(self->name, sizeof self->name, CARRIER_PREFIX "%d", (int)(self - carriers));
    self->fields[0] =
        (cadre_field){sizeof(cadre_field),          CADRE_KIND_STRUCT, "shared",
                      .element_size = shared->size, .layout = shared,  .shared = interface};
    self->fields[1] = fields[1];
    self->fields[1].offset = shape_at;
    self->fields[2] =
        (cadre_field){sizeof(cadre_field),       CADRE_KIND_U8, "own", rest_at, .element_size = 1,
                      .capacity = size - rest_at};
    self->type =
        (cadre_entity_vtable){sizeof self->type, .state = {self->name, self->fields, 3, size}};
}

static void add_carriers(const cadre_library *library) {
    uint32_t count = 0;
    for (const cadre_offer *offer = library->plugin.provides;
         offer && offer->interface && count < MOST_OFFERS; offer++) {
        const cadre_shared_vtable *publisher = callbacks_publisher(library, offer);
        if (publisher) {
            make_carrier(&carriers[count], offer->interface, publisher->field);
            types[count + 1] = &carriers[count].type;
            count++;
        }
    }
}

bool dummy_is_carrier(const char *type) {
    return strncmp(type, CARRIER_PREFIX, strlen(CARRIER_PREFIX)) == 0;
}

const cadre_plugin *dummy_plugin(const conform_subject *subject, const cadre_library *library,
                                 bool with_actions) {
    add_carriers(library);
    const conform_character *character = &subject->character;
    for (uint32_t i = 0; i < character->tag_count; i++) {
        tags[i + 1] = character->tags[i];
    }
    for (uint32_t i = 0; i < character->action_count; i++) {
        actions[i] = (cadre_action){character->action_names[i], character->action_kinds[i], NULL};
    }
    return with_actions ? &puppets : &bystanders;
}
