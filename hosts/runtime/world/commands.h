// Encoding the commands that the AI and view code give.
#pragma once

#include <game/world.h>

/// Fills in the world's `command` and `encode_command`.
void commands_add(cadre_world *world);
