// A state that outlasts a reload: an image, and what the game's prefabs and named entities were
// defined as when it was taken. Comparing those with today's tells which values have been edited.
#pragma once

#include <game/image.h>

typedef struct reload_state {
    cadre_image *image;
    cadre_bytes definitions;
} reload_state;

/// Free it even after a failure.
bool reload_state_take(reload_state *state, const cadre_game *game, cadre_error *error);
void reload_state_free(reload_state *state);

/// As cadre_image_restore. Then, where a definition has been edited, each of its entities that
/// still has the old value gets the new one.
bool reload_state_restore(const reload_state *state, cadre_game *game, cadre_report *report,
                          cadre_error *error);
