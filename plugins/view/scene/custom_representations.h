// Calls the Representations that plugins supply for their types, and keeps those that linger.
#pragma once

#include "scene/scene_api.h"

typedef struct camera_claim {
    cadre_entity entity;
    int32_t priority;
} camera_claim;

typedef struct custom_table {
    representation_table *entities;
    scene_services *services;
    CADRE_ARRAY(cadre_entity) drawing;
    custom_representation *lingering;
    CADRE_ARRAY(custom_representation *) spares; ///< By type.
    camera_claim cameras[32];                    ///< By bit of `camera_players`.
} custom_table;

/// False if there is no memory.
bool custom_add(custom_table *table, representation *self, const cadre_stage_type *type,
                cadre_entity entity);

void custom_table_begin_tick(custom_table *table);

/// Returns whether its reach changed.
bool custom_sync(custom_table *table, representation *self, const cadre_batch *batch, uint32_t row);

/// Destroys an entity's own Representation, if it has one, or leaves it to linger.
void custom_remove(custom_table *table, representation *self);

void custom_table_deliver(custom_table *table, const cadre_event *event);

/// False if nothing is the active camera of this game view's player.
bool custom_table_aim(custom_table *table, uint32_t game_view, cadre_camera *camera);

/// Draws those that are seen, and destroys those that have lingered long enough.
void custom_table_draw(custom_table *table);

void custom_table_end_lingering(custom_table *table);
void custom_table_free(custom_table *table);
