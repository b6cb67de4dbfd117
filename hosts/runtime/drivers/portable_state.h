// A state that outlasts a reload: an image, and what the game's prefabs and named entities were
// defined as when it was taken. Comparing those with today's tells which values have been edited.
#pragma once

#include <game/image.h>

typedef struct portable_state {
    cadre_image *image;
    cadre_bytes definitions;
} portable_state;

/// Free it even after a failure.
bool portable_state_take(portable_state *state, const cadre_game *game, cadre_error *error);
void portable_state_free(portable_state *state);

/// As cadre_image_restore. Then, where a definition has been edited, each of its entities that
/// still has the old value gets the new one.
bool portable_state_restore(const portable_state *state, cadre_game *game, cadre_report *report,
                            cadre_error *error);
