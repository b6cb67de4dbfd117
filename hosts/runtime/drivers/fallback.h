// What a game needs to survive new code that fails: the versions that the last reloads replaced,
// and the state after the last good tick.
#pragma once

#include "revision.h"
#include "state/reload_state.h"

#define MAX_EARLIER_VERSIONS 4

/// The plugins and game files that one reload replaced, and the state just before it.
typedef struct earlier_version {
    revision *revisions;
    uint32_t count;
    reload_state state;
} earlier_version;

/// Set `game`, and zero the rest.
typedef struct fallback {
    cadre_game *game;
    earlier_version versions[MAX_EARLIER_VERSIONS]; ///< Oldest first.
    uint32_t count;
    cadre_snapshot last_good; ///< Of the present world; empty if there was no memory for it.
} fallback;

/// Takes over what a reload has left behind, in any case.
void fallback_push(fallback *self, earlier_version replaced);

/// Gives the latest version to the caller. There must be one.
earlier_version fallback_pop(fallback *self);

/// The world is sound, so a failure may go back to it. It costs nothing before the first reload.
void fallback_note_good_state(fallback *self);

void fallback_close(fallback *self);

void earlier_version_free(earlier_version *version, cadre_game *game);
