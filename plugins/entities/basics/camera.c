// The camera: a player's point of view, placed in the game file. The entity only holds the
// settings; its Representation aims the game view, every frame.
#include "basics.h"

#include <cadre/scene.h>

typedef struct camera {
    uint32_t player;
    float fov;
    cadre_vec3 look_at;
    cadre_entity follow;
} camera;

static const cadre_field fields[] = {
    CADRE_FIELD(camera, player, .max = CADRE_MAX_PLAYERS - 1, .doc = "Who looks through it"),
    CADRE_FIELD(camera, fov, .initial = "1", .min = 0.01, .max = 3, .doc = "Vertical, in radians"),
    CADRE_FIELD(camera, look_at, .doc = "The point that it faces, unless it has only a rotation"),
    CADRE_FIELD(camera, follow,
                .doc = "An entity from whose position its own and look_at are measured"),
};

const cadre_entity_vtable camera_type = {
    CADRE_ENTITY_TYPE(camera, fields),
    .doc = "A player's point of view, which stands still or follows an entity",
};

typedef struct camera_representation {
    camera settings;
    cadre_vec3 origin; ///< Where the followed entity was last, which outlasts it.
} camera_representation;

static void sync(const cadre_scene *scene, cadre_representation *self, const cadre_tick *tick,
                 const cadre_batch *entity) {
    (void)scene, (void)tick;
    camera_representation *own = self->state;
    own->settings = *(const camera *)entity->states;
    self->camera_players = 1u << own->settings.player % CADRE_MAX_PLAYERS;
}

static void aim(const cadre_scene *scene, cadre_representation *self, cadre_camera *aimed) {
    camera_representation *own = self->state;
    cadre_vec3 back = cadre_sub(aimed->position, own->settings.look_at);
    bool only_rotated = cadre_length(own->settings.look_at) == 0 && fabsf(aimed->rotation.w) < 1;
    if (!only_rotated && cadre_length(back) > 0) {
        aimed->rotation = cadre_quat_facing(back);
    }
    cadre_transform followed;
    if (cadre_shown(scene, own->settings.follow, &followed)) {
        own->origin = followed.position;
    }
    aimed->position = cadre_add(aimed->position, own->origin);
    aimed->fov = own->settings.fov;
}

const cadre_representation_vtable camera_representation_vtable = {
    .size = sizeof(cadre_representation_vtable),
    .type = "camera",
    .state_size = sizeof(camera_representation),
    .sync = sync,
    .aim = aim,
};
