// What the files of the weapons plugin share.
#pragma once

#include <cadre/assets.h>
#include <cadre/collision.h>
#include <cadre/combat_control.h>
#include <cadre/combat_events.h>
#include <cadre/combat_use.h>
#include <cadre/combat_weapon.h>
#include <cadre/physics.h>
#include <cadre/plugin.h>

typedef struct weapons_context {
    cadre_collision collision;
    cadre_assets assets;
} weapons_context;

extern const cadre_entity_vtable rifle_type, grenade_type;

// gun.c and blast.c: the slots of COMBAT_BALLISTICS
void gun_tend(void *context, const cadre_tick *tick, cadre_entity weapon, combat_gun *gun);
void gun_reload(void *context, const cadre_tick *tick, cadre_entity weapon, combat_gun *gun);
void gun_fire(void *context, const cadre_tick *tick, cadre_entity weapon, combat_gun *gun,
              cadre_entity holder);
void blast_explode(void *context, const cadre_tick *tick, const combat_blast *blast);

// item.c

#define ITEM_RADIUS 0.06f

/// The part of a state that is held, dropped, falls and bounces.
typedef struct item {
    float bounciness, lifetime;
    bool resting, loose;
    float age;
} item;

extern const cadre_layout item_layout;

/// The fields of an item's entity that it looks after.
typedef struct item_body {
    cadre_vec3 *velocity;
    cadre_shape *shape;
    cadre_rigid *rigid;
    bool round; ///< A ball, and otherwise the box around its model.
} item_body;

/// Starts the `.initial` text of an item's body. Other items pass through it.
#define ITEM_RIGID "{reports: true, ignores: 4, gravity_scale: " COMBAT_GRAVITY_SCALE

/// Makes entity `i` of a batch a body while nobody holds it, and ages it. Returns whether it is.
bool item_update(const cadre_tick *tick, const cadre_batch *batch, uint32_t i, item *self,
                 item_body body);

/// Handle `use` and a contact.
void item_offer(const cadre_tick *tick, const cadre_message *message);
void item_clatter(const cadre_tick *tick, const cadre_message *message);
