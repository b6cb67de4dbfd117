// A stored state brings the --set values that it was made with, and the user's own go on top:
//
//     cadre_sets_bring(...) && cadre_image_restore(...) && cadre_sets_apply_given(...)
#pragma once

#include <game/image.h>

/// A new text "NAME.FIELD=JSON" for a [target, value]; null if there is no memory.
json_t *cadre_set_text(const json_t *set);

/// Gives the game an image's --set values in place of its own. Any that no longer fits the game is
/// reported and left out. An image from release 1.0 holds none, so they come from `otherwise`: a
/// game reference, or else an empty reader.
bool cadre_sets_bring(const cadre_image *image, cadre_reader otherwise, cadre_game *game,
                      cadre_report *report, cadre_error *error);

/// Adds the values that the game was opened with, where those differ. One of a named entity is
/// written into that entity, and one of a prefab reaches the entities that have its old value.
bool cadre_sets_apply_given(cadre_game *game, cadre_report *report, cadre_error *error);
