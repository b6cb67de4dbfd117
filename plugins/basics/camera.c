// The camera: a player's point of view, placed in the game file.
#include "basics.h"

typedef struct camera {
    uint32_t player;
    float fov;
    cadre_vec3 look_at;
} camera;

static const cadre_field fields[] = {
    CADRE_FIELD(camera, player, .max = CADRE_MAX_PLAYERS - 1, .doc = "Who looks through it"),
    CADRE_FIELD(camera, fov, .initial = "1", .min = 0.01, .max = 3, .doc = "Vertical, in radians"),
    CADRE_FIELD(camera, look_at, .doc = "The point that it faces"),
};

const cadre_entity_vtable camera_type = {CADRE_ENTITY_TYPE(camera, fields)};
