// Frees a character that starts a tick inside something.
#include "character.h"

#define MAX_PUSHES 8
#define ESCAPE_RINGS 4

/// Deeper than a sweep grazes. Otherwise one who creeps towards a kerb would be pushed back in
/// every tick, and never be stopped by it and step up.
#define TOLERATED (0.75f * SKIN)

static bool overlaps(const character *c, cadre_vec3 feet, uint32_t kinds, cadre_hit *hit) {
    return query_overlap(&c->around, capsule_at(c, feet), kinds, TOLERATED, hit);
}

/// For one that is caught fast, as with a table through its waist: the nearest free place that its
/// ankles can see, so that it never crosses a wall or a floor to get there.
static void escape(const character *c, cadre_vec3 *feet) {
    surroundings level = c->around;
    level.tick = NULL;
    for (int ring = 1; ring <= ESCAPE_RINGS; ring++) {
        for (int spoke = 0; spoke < 16; spoke++) {
            cadre_vec2 heading = cadre_sin_cos((float)spoke * CADRE_TAU / 8);
            float reach = (float)ring * c->radius;
            float lift = spoke < 8 ? 2 * SKIN : c->step_height;
            cadre_vec3 place =
                cadre_add(*feet, cadre_vec3_of(heading.x * reach, lift, heading.y * reach));
            cadre_ray view = cadre_ray_between(capsule_at(c, *feet).a, capsule_at(c, place).a);
            cadre_hit hit;
            if (!query_ray(&level, &view, &hit) && !overlaps(c, place, HARD_OBSTACLES, &hit)) {
                *feet = place;
                return;
            }
        }
    }
}

/// A push is a slide, so leaving one thing never drives it into another.
static void leave_hard_obstacles(const character *c, cadre_vec3 *feet) {
    cadre_hit deepest;
    for (int push = 0; overlaps(c, *feet, HARD_OBSTACLES, &deepest); push++) {
        cadre_vec3 before = *feet;
        slide_freely(c, feet, cadre_scale(deepest.normal, deepest.distance + SKIN));
        if (push == MAX_PUSHES || cadre_distance(before, *feet) < SKIN / 10) {
            if (deepest.distance > c->radius / 4) {
                escape(c, feet);
            }
            return;
        }
    }
}

cadre_vec3 recover(const character *c, cadre_vec3 *feet) {
    leave_hard_obstacles(c, feet);
    cadre_hit other;
    if (!c->around.tick || !overlaps(c, *feet, ROUND_OBSTACLES, &other)) {
        return cadre_vec3_of(0, 0, 0);
    }
    // Each of two characters does half of the parting.
    cadre_vec3 away = cadre_normalize(flattened(other.normal));
    return cadre_scale(away, other.distance / 2 + SKIN);
}
