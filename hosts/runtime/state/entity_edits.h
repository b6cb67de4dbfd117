// Spawns the entities that an edit has added to a game's files, and destroys those it has removed.
#pragma once

#include <game/game.h>
#include <game/report.h>

/// Notes which entities the present level is defined to have. Null if there is no memory.
json_t *entity_edits_take_census(const cadre_game *game);

/// Compares an earlier census with today's definitions, changes the world to match, and commits.
bool entity_edits_apply(json_t *census, cadre_game *game, cadre_report *report, cadre_error *error);
