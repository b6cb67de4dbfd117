// The host's own spans on the profile's timeline. They also tell where a crash happened.
#pragma once

#include <game/game.h>

static inline void open_span(const cadre_game *game, const char *name) {
    cadre_span(cadre_registry_host(cadre_game_registry(game)), name);
}

static inline void close_span(const cadre_game *game) {
    open_span(game, NULL);
}
