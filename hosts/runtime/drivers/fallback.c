// Keeps the versions that reloads replace, and a snapshot of the last good tick.
#include "fallback.h"

void earlier_version_free(earlier_version *version, cadre_game *game) {
    for (uint32_t i = 0; i < version->count; i++) {
        revision_close(&version->revisions[i], game);
    }
    cadre_free(cadre_game_host(game), version->revisions);
    reload_state_free(&version->state);
    *version = (earlier_version){0};
}

/// An old model belongs to its reader, which may itself be reloaded.
static void drop_assets(earlier_version *version, cadre_game *game) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < version->count; i++) {
        if (version->revisions[i].source.kind == SOURCE_ASSET) {
            revision_close(&version->revisions[i], game);
        } else {
            version->revisions[kept++] = version->revisions[i];
        }
    }
    version->count = kept;
}

void fallback_push(fallback *self, earlier_version replaced) {
    drop_assets(&replaced, self->game);
    if (replaced.count == 0) {
        earlier_version_free(&replaced, self->game);
        return;
    }
    if (self->count == MAX_EARLIER_VERSIONS) {
        earlier_version_free(&self->versions[0], self->game);
        memmove(self->versions, self->versions + 1, --self->count * sizeof replaced);
    }
    self->versions[self->count++] = replaced;
    fallback_note_good_state(self);
}

earlier_version fallback_pop(fallback *self) {
    return self->versions[--self->count];
}

void fallback_note_good_state(fallback *self) {
    if (self->count == 0 || !cadre_world_snapshot(cadre_game_world(self->game), &self->last_good,
                                                  &(cadre_error){{0}})) {
        cadre_snapshot_free(&self->last_good);
    }
}

void fallback_close(fallback *self) {
    while (self->count > 0) {
        earlier_version_free(&self->versions[--self->count], self->game);
    }
    cadre_snapshot_free(&self->last_good);
}
