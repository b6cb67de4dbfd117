// Watches what the plugin under test asks of its world, in every check. It notices mistakes that
// the kernel lets pass, and notes the line of each call that the kernel refuses.
#pragma once

#include "trial.h"

#include <kernel/world.h>

/// For a world that has just been made.
void api_watch_install(cadre_world *world, const conform_subject *subject);

/// If the world's tick has failed, suspects the call that is under way.
void api_watch_note_failure(cadre_world *world, const char *remedy);
