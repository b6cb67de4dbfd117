// A state that outlasts a reload: an image, and what the game's prefabs and entities were defined
// as when it was taken.
#pragma once

#include "definition_edits.h"

typedef struct reload_state {
    cadre_image *image;
    past_definitions definitions;
} reload_state;

/// Free it even after a failure.
static inline bool reload_state_take(reload_state *state, const cadre_game *game,
                                     cadre_error *error) {
    *state = (reload_state){.image = cadre_image_capture(game, error)};
    return state->image && past_definitions_take(&state->definitions, game, error);
}

static inline void reload_state_free(reload_state *state) {
    cadre_image_free(state->image);
    state->image = NULL;
    past_definitions_free(&state->definitions);
}

/// As cadre_image_restore, and then applies whatever has been edited since.
static inline bool reload_state_restore(const reload_state *state, cadre_game *game,
                                        cadre_report *report, cadre_error *error) {
    return cadre_image_restore(state->image, game, report, error) &&
           past_definitions_apply_edits(&state->definitions, state->image, game, report, error);
}
