// What the files of the combat effects share. What lasts for a while is kept in rings, where the
// newest overwrites the oldest, and is drawn by its age, so the frame rate does not matter.
#pragma once

#include <cadre/audio.h>
#include <cadre/collision.h>
#include <cadre/combat_events.h>
#include <cadre/scene.h>

#define MAX_CUES 48
#define MARK_SIDES 10

/// The sound that goes with an event.
typedef struct cue {
    cadre_name name;
    cadre_asset file;
    float range, gain, variation;
} cue;

typedef struct effects_settings {
    CADRE_LIST_OF(cue, MAX_CUES) sounds;
    CADRE_LIST_OF(cue, MAX_CUES) more_sounds;
} effects_settings;

typedef struct shot {
    double time;
    cadre_entity weapon;
    combat_shot fired;
    cadre_vec3 start; ///< The muzzle as it was shown then.
    float size;       ///< Of its flash.
} shot;

typedef struct explosion {
    double time;
    cadre_vec3 centre;
    float radius;
} explosion;

typedef struct blaze {
    cadre_entity entity; ///< Null once it is out.
    cadre_vec3 top;
} blaze;

/// A bullet hole or a scorch.
typedef struct mark {
    double time;
    cadre_vec3 position;
    cadre_quat rotation;
    float radius;
} mark;

typedef struct effects_context {
    effects_settings settings;
    cadre_audio audio;
    cadre_collision collision;
    cadre_asset level;
    cadre_random random;

    shot shots[64];
    explosion explosions[16];
    blaze blazes[16];
    mark holes[64], scorches[12];
    uint32_t shot_count, explosion_count, blaze_count, hole_count, scorch_count; ///< Ever made.

    cadre_asset blot;
    cadre_mesh_desc blot_mesh;
    cadre_vec3 blot_corners[1 + 2 * MARK_SIDES];
    cadre_vec4 blot_colours[1 + 2 * MARK_SIDES];
    uint32_t blot_indices[9 * MARK_SIDES];
} effects_context;

/// The next place in a ring, and how many places are in use.
#define RING_NEXT(ring, count) (&(ring)[(count)++ % CADRE_COUNT(ring)])
#define RING_USED(ring, count) ((count) < CADRE_COUNT(ring) ? (count) : CADRE_COUNT(ring))

static inline float age_of(const cadre_scene *scene, double time) {
    return (float)(scene->time - time);
}

static inline cadre_vec3 raised(cadre_vec3 point, float height) {
    return cadre_vec3_of(point.x, point.y + height, point.z);
}

// gunfire.c
void gunfire_hear(const cadre_scene *scene, const cadre_event *event);
void gunfire_draw(const cadre_scene *scene);

// fire.c
void fire_hear(const cadre_scene *scene, const cadre_event *event);
void fire_sync(const cadre_scene *scene, const cadre_tick *tick);
void fire_draw(const cadre_scene *scene);

// marks.c
void marks_define(const cadre_scene *scene);
void marks_add_hole(const cadre_scene *scene, cadre_vec3 point, cadre_vec3 normal);
void marks_add_scorch(const cadre_scene *scene, cadre_vec3 centre, float radius);
void marks_draw(const cadre_scene *scene);

// sounds.c
extern const cadre_layout effects_settings_layout;
bool sounds_load(const effects_context *self, cadre_error *error);
void sounds_hear(const cadre_scene *scene, const cadre_event *event);
void sounds_loop(const effects_context *self, const char *name, cadre_entity owner,
                 cadre_vec3 position);
