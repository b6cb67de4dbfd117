// A small game in a temporary folder, for the suites of providers that need a level or a file.
#pragma once

#include "trial.h"

#include <cadre/affine.h>

/// The level has a floor whose top is at y = 0, and a wall across most of it.
#define SAMPLE_FLOOR ((cadre_box){{-10, -1, -10}, {10, 0, 10}})
#define SAMPLE_WALL ((cadre_box){{-0.5f, 0, -10}, {0.5f, 3, 4}})
#define SAMPLE_LEVEL "level.gltf"

/// A unit cube "base" has a child "arm" 1 m above it. In 1 s, the clip "lift" raises both by 2 m.
#define SAMPLE_RIG "rig.gltf"
#define SAMPLE_BUFFER "cube.bin"

/// A tenth of a second of silence.
#define SAMPLE_SOUND "silence.wav"
#define SAMPLE_JUNK_SOUND "junk.wav"

/// Makes the folder, and writes its path.
bool sample_files_create(char folder[PATH_MAX], cadre_error *error);

/// With whatever a check has added.
void sample_files_remove(const char *folder);
