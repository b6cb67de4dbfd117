// A soldier's health, his death and his return, and what he notices and gives away.
#include "soldier.h"

#define FALL_LIMIT 20.0f    // Metres below the level's lowest point.
#define NOISE_FADE 40.0f    // Metres of earshot that a noise loses each second.
#define FOOTSTEP_NOISE 2.5f // Metres of earshot for each metre a second.

void life_begin(const actor *me, float yaw) {
    soldier *self = me->self;
    self->health = self->max_health;
    self->respawn_in = self->noise = self->eye_height = 0;
    self->attacker = self->corpse = (cadre_entity){0, 0};
    self->since_attacked = self->since_hurt = COMBAT_LONG_AGO;
    self->velocity = self->rigid.velocity = cadre_vec3_of(0, 0, 0);
    self->rigid.shove = self->rigid.impulse = cadre_vec3_of(0, 0, 0);
    self->crouched = self->sprinting = false;
    self->grounded = true;
    self->facing = yaw;
    self->look_origin =
        cadre_wrap_angle(yaw - cadre_action_value(me->tick, &self->controller, "look_yaw"));
    self->shoulder = self->shoulder_width;
    // So that a squad does not breathe in unison.
    cadre_random random = cadre_random_for(me->tick, me->id);
    self->motion = (soldier_motion){.clock = cadre_random_between(&random, 0, 4)};
    *me->rotation = cadre_quat_yaw_pitch(yaw, 0);
    movement_fit_shape(me);
    arms_issue(me);
}

void life_deploy(const cadre_tick *tick, const cadre_message *message) {
    actor me = actor_in(tick, message->batch, 0);
    const combat_deploy *order = message->payload;
    if (me.self->riding) {
        movement_leave_seat(&me);
    }
    *me.position = order->place;
    life_begin(&me, order->yaw);
    me.self->shielded = me.self->shield_time;
    cadre_snap(tick, me.id);
    cadre_emit(tick, me.id, "respawn");
}

static void tell_match(const actor *me, const cadre_layout *news, cadre_entity killer) {
    cadre_send(me->tick, combat_match_entity(me->tick), news,
               &(combat_casualty){me->id, killer, me->self->team});
}

void life_die(const actor *me, combat_hit cause) {
    soldier *self = me->self;
    self->health = 0;
    self->deaths++;
    self->respawn_in = self->respawn_delay;
    if (self->riding) {
        movement_leave_seat(me);
    }
    self->corpse = corpse_leave(me, &cause);
    arms_let_go(me);
    movement_fit_shape(me);
    cadre_emit_at(me->tick, me->id, combat_above(me->tick, me->id, self->aim_height),
                  &combat_death_event, &cause);
    tell_match(me, &combat_casualty_message, cause.attacker);
    cadre_send(me->tick, cause.attacker, &combat_casualty_message,
               &(combat_casualty){me->id, cause.attacker, self->team});
}

void life_count_kill(const cadre_tick *tick, const cadre_message *message) {
    (void)tick;
    soldier *self = message->state;
    const combat_casualty *casualty = message->payload;
    self->kills += combat_are_enemies(self->team, casualty->team);
}

void life_notice_fire(const cadre_tick *tick, const cadre_message *message) {
    (void)tick;
    soldier *self = message->state;
    const combat_damage *damage = message->payload;
    self->attacker = damage->attacker;
    self->attack_origin = damage->origin;
    self->since_attacked = 0;
}

void life_take_damage(const cadre_tick *tick, const cadre_message *message) {
    actor me = actor_in(tick, message->batch, 0);
    soldier *self = me.self;
    const combat_damage *damage = message->payload;
    bool friendly =
        combat_are_allies(self->team, damage->team) && !cadre_entity_equal(damage->attacker, me.id);
    if (!is_alive(self) || friendly || self->shielded > 0 || !(damage->amount > 0)) {
        return;
    }
    life_notice_fire(tick, message);
    self->since_hurt = 0;
    self->health -= damage->amount;
    combat_hit hit = {.attacker = damage->attacker,
                      .team = self->team,
                      .amount = damage->amount,
                      .origin = damage->origin,
                      .blast = damage->blast,
                      .fatal = !is_alive(self)};
    cadre_emit_at(tick, me.id, damage->point, &combat_hit_event, &hit);
    if (hit.fatal) {
        life_die(&me, hit);
    }
}

static bool has_fallen_out(const actor *me) {
    const cadre_collision *collision = &me->context->collision;
    if (me->self->grounded || me->self->riding) {
        return false;
    }
    cadre_error error;
    const cadre_solid_level *level =
        collision->solid_level(collision->self, me->tick->level, &error);
    float lowest_piece = collision->piece_bounds(collision->self).min.y;
    return level && me->position->y < cadre_min(level->bounds.min.y, lowest_piece) - FALL_LIMIT;
}

void life_update(const actor *me) {
    soldier *self = me->self;
    float dt = me->tick->dt;
    self->since_attacked = cadre_min(self->since_attacked + dt, COMBAT_LONG_AGO);
    self->since_hurt = cadre_min(self->since_hurt + dt, COMBAT_LONG_AGO);
    self->shielded = cadre_max(self->shielded - dt, 0);
    float footsteps = self->crouched ? 0 : FOOTSTEP_NOISE * cadre_length(self->velocity);
    self->noise = cadre_max(self->noise - NOISE_FADE * dt, footsteps);

    if (!is_alive(self)) {
        self->respawn_in = cadre_max(self->respawn_in - dt, 0);
        if (self->respawn_in == 0) {
            tell_match(me, &combat_ready_message, self->attacker);
        }
    } else if (has_fallen_out(me)) {
        cadre_count(me->tick, "fell_out", 1);
        life_die(me, (combat_hit){.team = self->team, .origin = *me->position, .fatal = true});
    } else if (self->since_hurt >= self->healing_delay && self->health < self->max_health) {
        self->health = cadre_min(self->health + self->healing * dt, self->max_health);
    }
}
