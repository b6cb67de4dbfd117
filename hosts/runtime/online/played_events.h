// Remembers which events the view has had, so that ticks that are run again play only new ones.
//
// A rollback undoes the events of its ticks. Each that then comes about again is struck off and
// kept from the view, even if the corrected inputs have moved it a little in time or space. An
// entity that was spawned on a guess may come back with another id, and its id may go to another
// entity, so its events are told apart by their places.
#pragma once

#include <game/world.h>

typedef struct played_event {
    uint64_t tick;
    cadre_name name;
    cadre_entity source;
    cadre_vec3 position;
    uint64_t spawn_tick; ///< The source's, or UINT64_MAX if there is none or it is gone.
    bool at_source;      ///< It happened where its source is.
    bool has_final_id;   ///< No rollback can undo the source's spawn.
    bool undone;
    bool is_repeat; ///< In `fresh`: the view has had it.
} played_event;

/// Set the first two members, and zero the rest.
typedef struct played_events {
    const cadre_host *host;
    uint32_t tolerance;       ///< Ticks by which an event may move and be the same.
    uint32_t extra_tolerance; ///< More, while the caller knows that events have been put off.
    CADRE_ARRAY(played_event) played;
    uint32_t undone_count;
    uint32_t cursor; ///< After the last that was found. Events mostly recur in the same order.
    uint64_t settled_tick;
    CADRE_ARRAY(played_event) fresh; ///< Those of the tick that is being sifted.
} played_events;

/// After each update: drops the world's new events that the view has had, and notes the others.
void played_events_sift(played_events *self, cadre_world *world);

/// The world has gone back to this tick.
void played_events_undo_after(played_events *self, uint64_t tick);

/// No rollback will go back further than this tick.
void played_events_settle(played_events *self, uint64_t tick);

void played_events_free(played_events *self);
