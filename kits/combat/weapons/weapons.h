// What the files of the weapons plugin share.
#pragma once

#include <cadre/collision.h>
#include <cadre/combat_control.h>
#include <cadre/combat_events.h>
#include <cadre/combat_use.h>
#include <cadre/combat_weapon.h>
#include <cadre/plugin.h>

typedef struct weapons_context {
    cadre_collision collision;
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
    bool resting;
    float age;
} item;

extern const cadre_layout item_layout;

/// Advances entity `i` of a batch, unless it is held, and gives it a shape to be found by. Returns
/// whether it is loose.
bool item_update(const cadre_tick *tick, const cadre_batch *batch, uint32_t i, item *self,
                 cadre_vec3 *velocity, cadre_shape *shape);

/// Handles `use`.
void item_offer(const cadre_tick *tick, const cadre_message *message);
