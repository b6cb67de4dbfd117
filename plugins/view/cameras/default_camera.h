// What stands in for a camera that is missing or broken.
#pragma once

#include <cadre/base.h>

/// The box that the default camera looks at.
typedef struct framing {
    cadre_box box;
    bool is_set;
} framing;

cadre_camera camera_default(void);

/// Replaces each value that no picture could be taken with by its default.
cadre_camera camera_repaired(cadre_camera camera);

/// Eases the box towards the world's.
void framing_follow(framing *self, cadre_box world, float dt);

/// Looks down on the box from the front right, from just far enough to see it all.
cadre_camera framing_camera(const framing *self, float aspect);
