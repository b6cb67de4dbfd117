// The camera of whoever has no soldier. It follows one who is in a fight, from behind and above,
// and cuts to another when he has died or things around him have gone quiet.
#include "skirmish.h"

#include <cadre/scene.h>

#define SHORTEST_SHOT 6.0f // Seconds that it stays with a living soldier.
#define MOURNING 1.5f      // And with a dead one.
#define DISTANCE 7.0f
#define PITCH (-0.3f)
#define PIVOT_HEIGHT 2.0f
#define CAMERA_RADIUS 0.25f
#define GUNFIRE 20.0f // More noise than feet make.

typedef struct director {
    cadre_entity subject;
    float stay_for;
    bool cut;
    cadre_asset level;
    float subject_yaw;
    float yaw, distance;
    uint32_t players_seen;
} director;

static float interest_of(const cadre_tick *tick, cadre_entity soldier) {
    combat_target target = combat_target_of(tick, soldier);
    bool fights = target.noise > GUNFIRE || target.since_attacked < 3;
    return target.health > 0 ? 1.0f + (float)fights + target.noise / 1000 : 0;
}

static void choose_subject(director *self, const cadre_tick *tick, const match *rules) {
    // The present one keeps the camera, unless another fights while he does not.
    float best = interest_of(tick, self->subject);
    best += best > 0 ? 0.5f : 0;
    for (uint32_t i = 0; i < rules->roster.count; i++) {
        float interest = interest_of(tick, rules->roster.items[i]);
        if (interest > best) {
            best = interest;
            self->subject = rules->roster.items[i];
            self->stay_for = SHORTEST_SHOT;
            self->cut = true;
        }
    }
}

// Players come and go long after the match is set up. Remembering here who has been told keeps
// that out of the world's state.
static void warn_of_watchers(director *self, const cadre_host *host, const cadre_tick *tick,
                             const match *rules) {
    uint32_t newcomers = tick->players & ~self->players_seen;
    self->players_seen |= newcomers;
    for (uint32_t player = rules->roster.count; player < CADRE_MAX_PLAYERS; player++) {
        combat_player_name name = combat_name_player(player);
        if ((newcomers >> player & 1) && cadre_entity_is_null(cadre_find(tick, name.text))) {
            cadre_warn(host,
                       "match: team_size: with %u a side there is no %s, so that player only "
                       "watches; it takes a team_size of %u",
                       rules->team_size, name.text, player / COMBAT_TEAMS + 1);
        }
    }
}

static void sync(const cadre_scene *scene, cadre_representation *representation,
                 const cadre_tick *tick, const cadre_batch *entity) {
    director *self = representation->state;
    representation->camera_players = UINT32_MAX;
    representation->camera_priority = -1; // Any player's own camera comes first.
    self->level = tick->level;
    warn_of_watchers(self, ((const skirmish_context *)scene->self)->host, tick, entity->states);
    bool alive = combat_target_of(tick, self->subject).health > 0;
    self->stay_for -= tick->dt;
    if (alive) {
        self->stay_for = cadre_max(self->stay_for, 0);
    } else {
        self->stay_for = cadre_min(self->stay_for, 0);
    }
    if (alive ? self->stay_for == 0
              : self->stay_for < -MOURNING || !cadre_exists(tick, self->subject)) {
        choose_subject(self, tick, entity->states);
    }
    self->subject_yaw = combat_look_of(tick, self->subject).yaw;
}

static void aim(const cadre_scene *scene, cadre_representation *representation,
                cadre_camera *camera) {
    const cadre_collision *collision = &((const skirmish_context *)scene->self)->collision;
    director *self = representation->state;
    cadre_transform subject;
    if (!cadre_shown(scene, self->subject, &subject)) {
        return;
    }
    bool cut = self->cut || cadre_snapped(scene, self->subject);
    float ease = cut ? 1 : 1 - 1 / (1 + 1.5f * scene->dt);
    self->cut = false;
    self->yaw =
        cadre_wrap_angle(self->yaw + cadre_wrap_angle(self->subject_yaw - self->yaw) * ease);

    combat_look look = {self->yaw, PITCH};
    cadre_vec3 back = cadre_scale(combat_direction(look), -1);
    cadre_vec3 pivot = cadre_add(subject.position, cadre_vec3_of(0, PIVOT_HEIGHT, 0));
    cadre_capsule ball = {pivot, pivot, CAMERA_RADIUS};
    cadre_hit wall;
    bool blocked = collision->sweep_level(collision->self, self->level, &ball,
                                          cadre_scale(back, DISTANCE), &wall);
    float room = blocked ? wall.distance : DISTANCE;
    self->distance = cadre_min(cadre_lerp(self->distance, room, ease), room);
    camera->position = cadre_add_scaled(pivot, back, self->distance);
    camera->rotation = combat_camera_rotation(look);
}

const cadre_representation_vtable watching_camera = {
    .size = sizeof(cadre_representation_vtable),
    .type = "match",
    .state_size = sizeof(director),
    .sync = sync,
    .aim = aim,
};
