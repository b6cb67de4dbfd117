// The stage: where the kernel's RepresentationManager puts the Representations that it decides
// should exist. The view plugin provides it; a server has none. [all on the tick's thread]
//
// One sync is: begin; remove and add, where an entity has taken another's slot or the world was
// restored; add; snap; sync for every type; event; remove; end. An entity that lived and died
// between two syncs is never added, but its events arrive.
#pragma once

#include <cadre/error.h>
#include <cadre/representation.h>
#include <cadre/world.h>

#define CADRE_STAGE "cadre.stage/1"

/// Valid until `clear`.
typedef struct cadre_stage_type {
    uint32_t size;
    uint32_t index; ///< Counts from 0.
    const char *name;
    uint32_t state_size;
    /// Its entity vtable's `pose`, to call with the tick that `sync` gets.
    void (*pose)(const cadre_tick *tick, const void *state, cadre_pose *pose);
    const cadre_representation_vtable
        *representation;          ///< Or null. Never shorter than this header's.
    void *representation_context; ///< Of the plugin that supplies it.
    /// For its Representation's `sync`: it shows that plugin its own states in cadre_look_up.
    const cadre_tick *representation_tick;
} cadre_stage_type;

/// Valid until `clear`.
typedef struct cadre_stage_presenter {
    uint32_t size;
    const char *plugin;
    const cadre_presenter_vtable *vtable; ///< Never shorter than this header's.
    void *context;
    const cadre_tick *tick; ///< For its `sync`. After `end` it only knows actions and commands.
} cadre_stage_presenter;

typedef struct cadre_stage_link {
    cadre_entity child;
    cadre_attachment attachment;
} cadre_stage_link;

typedef enum cadre_sync_kind {
    CADRE_SYNC_STEP, ///< The world has moved on by a tick.
    CADRE_SYNC_JUMP, ///< It is new, or was loaded or sought: snap everything.
    /// It was rolled back and run again to the tick of the last sync: smooth the difference away.
    /// At any later tick this is a step.
    CADRE_SYNC_CORRECTION,
} cadre_sync_kind;

typedef struct cadre_stage {
    uint32_t size;
    void *self;

    /// Called for each presenter before a world's first sync.
    bool (*add_presenter)(void *self, const cadre_stage_presenter *presenter, cadre_error *error);

    /// `kind` is a cadre_sync_kind. `links` are all attachments, by the child's index, until `end`.
    void (*begin)(void *self, const cadre_tick *tick, uint32_t kind, const cadre_stage_link *links,
                  uint32_t link_count);

    /// No other entity on the stage has this index. False if there is no memory for it.
    bool (*add)(void *self, const cadre_stage_type *type, cadre_entity entity);

    void (*snap)(void *self, cadre_entity entity);

    /// Shows all of a type's entities, to be read only.
    void (*sync)(void *self, const cadre_stage_type *type, const cadre_tick *tick,
                 const cadre_batch *batch);

    void (*event)(void *self, const cadre_event *event);

    void (*remove)(void *self, cadre_entity entity);

    /// False if anything since `begin` failed.
    bool (*end)(void *self, const cadre_tick *tick, cadre_error *error);

    /// The world is closing: destroy every Representation and presenter now, and keep no pointer.
    void (*clear)(void *self);
} cadre_stage;
