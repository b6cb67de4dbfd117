// See kept_state.h.
#include "kept_state.h"

bool kept_state_take(kept_state *self, const cadre_world *world, const kept_state *before,
                     cadre_error *error) {
    if (!cadre_world_snapshot(world, &self->snapshot, error)) {
        return false;
    }
    // The first snapshot's pages are needed however short the history is, so they do not count.
    const kept_state *shared = before->bytes ? before : self;
    self->bytes = cadre_snapshot_bytes(&self->snapshot, &shared->snapshot);
    return true;
}

void kept_state_release(kept_state *self, kept_state *heir) {
    if (heir->snapshot.bytes) {
        cadre_snapshot_free(&self->snapshot);
    } else {
        *heir = *self;
    }
    *self = (kept_state){0};
}
