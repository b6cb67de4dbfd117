// Carries edits of a game's prefabs and entities to a world that is already running. What they were
// defined as is noted before the edit, and compared with what they are defined as after it.
#pragma once

#include <game/image.h>

typedef struct past_definitions {
    cadre_bytes values;
    json_t *entities; ///< See entity_edits.h.
    json_t *pieces;   ///< As the level's file lists them, or null.
} past_definitions;

/// Free it even after a failure.
bool past_definitions_take(past_definitions *past, const cadre_game *game, cadre_error *error);
void past_definitions_free(past_definitions *past);

/// Where a value has been edited, each of that definition's entities that still has the old value
/// gets the new one. Entities that were added are spawned, and those that were removed are
/// destroyed. If the level's pieces were edited, they are all placed anew. `image` is of the world
/// that `past` was taken from, or null if that is this world.
bool past_definitions_apply_edits(const past_definitions *past, const cadre_image *image,
                                  cadre_game *game, cadre_report *report, cadre_error *error);

/// In a definition such a field has a placeholder, not an id.
bool cadre_field_holds_entities(const cadre_field *field);
