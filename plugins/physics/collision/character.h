// The character mover. Every change of place is a sweep of the whole capsule, so nothing can carry
// it through a surface. slide.c has the ways in which it moves, moving_solids.c lets them carry
// and push it, recovery.c frees it from what it overlaps, and mover.c makes a tick of them.
#pragma once

#include "query.h"

typedef struct character {
    surroundings around;
    float radius, height, step_height;
    float slope_sine, slope_cosine; ///< Of the steepest ground.
} character;

/// Where a character has got to. Moves that may be thrown away are tried on a copy.
typedef struct progress {
    cadre_vec3 feet;
    bool grounded;
    cadre_hit ground;
    bool blocked;
    cadre_hit obstacle;
} progress;

#define MAX_FENCES 4

/// The surfaces that a slide is pressed against, as their normals.
typedef struct fences {
    cadre_vec3 normals[MAX_FENCES];
    uint32_t count;
} fences;

static inline cadre_capsule capsule_at(const character *c, cadre_vec3 feet) {
    return (cadre_capsule){{feet.x, feet.y + c->radius, feet.z},
                           {feet.x, feet.y + c->height - c->radius, feet.z},
                           c->radius};
}

static inline cadre_vec3 flattened(cadre_vec3 v) {
    return cadre_vec3_of(v.x, 0, v.z);
}

/// The motion nearest to `wish` that leads into none of them.
cadre_vec3 fences_allow(const fences *f, cadre_vec3 wish);

/// Goes straight until it hits something, and returns the fraction of the motion that is left.
float slide_straight(const character *c, cadre_vec3 *feet, cadre_vec3 motion, cadre_hit *hit);

/// Slides along whatever it meets, and returns what it ends up against.
fences slide_freely(const character *c, cadre_vec3 *feet, cadre_vec3 motion);

/// A level motion, which goes up any ground that it meets. Steeper things are walls to it, so it is
/// never lifted by them. Returns the walls that it ends up against.
fences slide_across(const character *c, progress *p, cadre_vec3 motion);

/// Drops, sliding off whatever is too steep, and sets `grounded` if it comes to rest.
void slide_down(const character *c, progress *p, float distance);

/// Lists the solids that have moved in this tick, and passed through a box.
void find_moved_solids(const surroundings *around, cadre_box box, moved_solids *moved);

/// Moves a rider as its foothold has moved, and returns the yaw that it was turned by.
float ride_foothold(const character *c, const cadre_foothold *foothold, cadre_vec3 *feet);

/// Lets the moved solids, but for one that it rides, lift, lower and push a character who stood at
/// `start` before they moved.
void yield_to_moved_solids(const character *c, cadre_vec3 start, bool grounded, cadre_entity ridden,
                           cadre_vec3 *feet);

/// Frees it from the level and from boxes. Returns the level motion that would part it from other
/// characters.
cadre_vec3 recover(const character *c, cadre_vec3 *feet);

void move_character(const surroundings *around, float dt, cadre_mover *mover);
