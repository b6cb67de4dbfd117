// A crate: cover that soldiers can push and blasts can throw.
#include "supply_crate.h"

#include <cadre/combat.h>
#include <cadre/physics.h>

typedef struct supply_crate {
    cadre_name only_in;
    cadre_shape shape;
    cadre_rigid rigid;
} supply_crate;

static const cadre_field fields[] = {
    CADRE_FIELD(supply_crate, only_in,
                .doc = "The path of the level that a game file placed it for; empty for any"),
    CADRE_FIELD(supply_crate, shape,
                .initial = "{form: box, solid: true, blocks_paths: true, layers: 2, "
                           "centre: [0, 0.4, 0], half: [0.4, 0.4, 0.4]}"),
    CADRE_RIGID_FIELD(supply_crate, rigid,
                      .initial = "{mass: 45, restitution: 0.1, "
                                 "gravity_scale: " COMBAT_GRAVITY_SCALE "}"),
};

// A mod that brings its own level inherits the game file's entities, but must not get these.
static void spawn(const cadre_tick *tick, const cadre_batch *batch) {
    const supply_crate *crates = batch->states;
    for (uint32_t i = 0; i < batch->count; i++) {
        if (crates[i].only_in.hash && crates[i].only_in.hash != tick->level.hash) {
            cadre_destroy(tick, batch->ids[i]);
        }
    }
}

const cadre_entity_vtable supply_crate_type = {
    CADRE_ENTITY_TYPE(supply_crate, fields),
    .doc = "Loose cover",
    .spawn = spawn,
};
