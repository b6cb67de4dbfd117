// A reload replaces the world, so it calls these to carry the rewind history over to the new one.
#pragma once

#include <game/image.h>
#include <game/rewind.h>

/// If the game is rewound, this also puts the world at the tick that it is to be replayed from.
/// The view does not see that yet, since the code that would show it may be what has failed.
bool rewind_before_reload(cadre_rewind *rewind, cadre_error *error);

/// `before` is an image of the old world, or null if the reload was refused.
bool rewind_after_reload(cadre_rewind *rewind, const cadre_image *before, cadre_error *error);
