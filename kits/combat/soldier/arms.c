// What a soldier holds. A weapon is an entity of its own, which he attaches to his hand and sends
// messages to; he knows nothing of how it shoots.
#include "soldier.h"

#define WEAPON_UP_TIME 1.5f // Seconds that he keeps his weapon up after a shot.
#define RECOIL_TIME 0.2f
#define THROW_TIME (2 * COMBAT_THROW_DELAY)

static const cadre_entity nothing = {0, 0};

static void attach(const actor *me, cadre_entity item, const grip *place) {
    cadre_attach(me->tick, item,
                 (cadre_attachment){me->id, place->joint, place->position, place->rotation});
}

static cadre_entity spawn_item(const actor *me, cadre_name prefab) {
    cadre_vec3 belt = cadre_add(*me->position, cadre_vec3_of(0, me->self->aim_height, 0));
    return prefab.hash
               ? cadre_spawn(me->tick, (cadre_spawn_desc){.prefab = prefab, .position = belt})
               : nothing;
}

/// Puts his weapon where it now belongs, and settles what he fires.
void arms_hold(const actor *me) {
    soldier *self = me->self;
    attach(me, self->carried, self->riding ? &self->art.back : &self->art.hand);
    cadre_entity manned = is_gunner(self) ? cadre_updater_of(me->tick, me->id) : nothing;
    self->weapon = self->riding ? manned : self->carried;
}

void arms_issue(const actor *me) {
    soldier *self = me->self;
    cadre_destroy(me->tick, self->carried);
    cadre_destroy(me->tick, self->grenade);
    self->carried = spawn_item(me, self->weapon_prefab);
    if (self->weapon_prefab.hash && !cadre_has_tag(me->tick, self->carried, COMBAT_WEAPON)) {
        cadre_reject(me->tick, me->id, "weapon_prefab",
                     "it must name a type with the tag `weapon`, such as a rifle, or be empty");
    }
    self->grenade = nothing;
    self->grenades = self->grenade_prefab.hash ? self->grenades_issued : 0;
    self->throw_in = self->weapon_up_for = 0;
    self->unsteadiness = 1;
    arms_hold(me);
}

static void drop_weapon(const actor *me) {
    cadre_detach(me->tick, me->self->carried);
    me->self->carried = nothing;
    arms_hold(me);
}

static void release_grenade(const actor *me, cadre_vec3 velocity) {
    soldier *self = me->self;
    cadre_send(me->tick, self->grenade, &combat_throw_message, &(combat_throw){me->id, velocity});
    self->grenade = nothing;
    self->throw_in = 0;
}

/// As he dies. A grenade that he was about to throw is live.
void arms_let_go(const actor *me) {
    soldier *self = me->self;
    drop_weapon(me);
    release_grenade(me, self->velocity);
    if (self->grenades > 0) {
        spawn_item(me, self->grenade_prefab);
        self->grenades = 0;
    }
}

static void handle_grenade(const actor *me, const intent *wish) {
    soldier *self = me->self;
    if (self->throw_in > 0) {
        self->throw_in -= me->tick->dt;
        if (self->throw_in < me->tick->dt / 2) {
            float pitch = cadre_min(wish->look.pitch + COMBAT_THROW_LOFT, CADRE_PI / 2);
            cadre_vec3 direction = combat_direction((combat_look){wish->look.yaw, pitch});
            release_grenade(me, cadre_scale(direction, COMBAT_THROW_SPEED));
            cadre_emit(me->tick, me->id, "throw");
        }
    } else if (wish->grenade && self->grenades > 0 && !self->riding) {
        self->grenades--;
        self->grenade = spawn_item(me, self->grenade_prefab);
        if (!cadre_has_tag(me->tick, self->grenade, COMBAT_GRENADE)) {
            cadre_reject(me->tick, me->id, "grenade_prefab",
                         "it must name a type with the tag `grenade`, or be empty");
        }
        attach(me, self->grenade, &self->art.off_hand);
        self->throw_in = COMBAT_THROW_DELAY;
        self->shielded = 0;
        motion_gesture(self, self->art.throw_grenade, THROW_TIME);
    }
}

static float unsteadiness_of(const soldier *self, const intent *wish) {
    if (self->riding) {
        return 1;
    }
    float stance = (wish->aim ? 1 : 2.5f) * (self->crouched ? 0.6f : 1);
    return stance + 0.8f * cadre_length(self->velocity);
}

void arms_handle(const actor *me, const intent *wish) {
    soldier *self = me->self;
    if (wish->drop && !self->riding) {
        drop_weapon(me);
    }
    handle_grenade(me, wish);
    self->unsteadiness = unsteadiness_of(self, wish);
    self->weapon_up_for = self->sprinting ? 0 : cadre_max(self->weapon_up_for - me->tick->dt, 0);

    combat_handling handling = {me->id};
    if (wish->reload) {
        cadre_send(me->tick, self->weapon, &combat_reload_message, &handling);
    }
    // Messages arrive at the commit, when this tick's pose is settled.
    if (wish->fire && self->throw_in == 0) {
        self->weapon_up_for = WEAPON_UP_TIME;
        cadre_send(me->tick, self->weapon, &combat_trigger_message, &handling);
    }
}

void arms_feel_recoil(const cadre_tick *tick, const cadre_message *message) {
    (void)tick;
    soldier *self = message->state;
    const combat_recoil *recoil = message->payload;
    self->noise = cadre_max(self->noise, recoil->loudness);
    self->shielded = 0;
    motion_gesture(self, self->art.fire, RECOIL_TIME);
}

void arms_take_item(const cadre_tick *tick, const cadre_message *message) {
    actor me = actor_in(tick, message->batch, 0);
    soldier *self = me.self;
    cadre_entity item = ((const combat_give *)message->payload)->item;
    cadre_attachment taken;
    if (!is_alive(self) || cadre_attachment_of(tick, item, &taken)) {
        return;
    }
    if (cadre_has_tag(tick, item, COMBAT_WEAPON)) {
        drop_weapon(&me);
        self->carried = item;
        arms_hold(&me);
    } else if (cadre_has_tag(tick, item, COMBAT_GRENADE) && self->grenade_prefab.hash) {
        attach(&me, item, &self->art.off_hand); // So that nobody else takes it in this tick.
        cadre_destroy(tick, item);
        self->grenades++;
    } else {
        return;
    }
    cadre_emit(tick, me.id, "pickup");
}
