// An entity that blocks or burdens paths, as the octagon that a walker's centre must not enter.
#pragma once

#include <cadre/shape.h>

#define OBSTACLE_SIDES 8

typedef struct nav_obstacle {
    uint32_t entity; ///< Its index.
    bool blocks;
    float cost;
    cadre_box box; ///< Of the shape, widened by the walker's radius.
    cadre_plane sides[OBSTACLE_SIDES];
} nav_obstacle;

nav_obstacle obstacle_of(const cadre_body *body, float walker_radius);
