// Calls the Representations that plugins supply for their types, and keeps those that linger.
#pragma once

#include "representations.h"

#include <cadre/scene.h>

typedef struct custom {
    cadre_representation shown;
    const cadre_stage_type *type;
    struct custom *next; ///< Among the lingering or the spare.
    bool created;
    float placed_reach;
    uint32_t listed_at; ///< In `drawing`, where a correction may have listed it a second time.
    max_align_t state[];
} custom;

typedef struct camera_claim {
    cadre_entity entity;
    int32_t priority;
} camera_claim;

typedef struct custom_table {
    ARRAY(cadre_entity) drawing;
    custom *lingering;
    ARRAY(custom *) spares;   ///< By type.
    camera_claim cameras[32]; ///< By bit of `camera_players`.
} custom_table;

static inline bool custom_draws(const custom *self) {
    return self->type->representation->draw || self->type->representation->overlay;
}

/// False if there is no memory.
bool custom_add(view_context *view, representation *self, const cadre_stage_type *type,
                cadre_entity entity);

void customs_begin_tick(view_context *view);

/// Returns whether its reach changed.
bool custom_sync(view_context *view, representation *self, const cadre_batch *batch, uint32_t row);

/// Destroys an entity's own Representation, if it has one, or leaves it to linger.
void custom_remove(view_context *view, representation *self);

void customs_deliver(view_context *view, const cadre_event *event);

/// False if nothing is the active camera of this game view's player.
bool customs_aim(view_context *view, uint32_t game_view, cadre_camera *camera);

/// Draws those that are seen, and destroys those that have lingered long enough.
void customs_draw(view_context *view);

void customs_end_lingering(view_context *view);
void customs_free(view_context *view);
