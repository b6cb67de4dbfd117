// Turns the entities that are seen into the frame's bones and instances, on the job pool.
//
// Entities that can be drawn together are grouped first, and each is then interpolated straight
// into its instance. Every game view and shadow pass draws ranges of those same instances.
#pragma once

#include "draws/batches.h"
#include "draws/visibility.h"
#include "entities/attachments.h"

typedef struct instance_source {
    uint32_t entity, group;
} instance_source;

typedef struct interpolation {
    const cadre_host *host;
    const timeline *time;
    const representation_table *entities;
    attachment_table *attachments;
    const visibility *sight;
    batches *output;
    slerp_kernel *slerp;
    CADRE_ARRAY(instance_group) groups;
    keyed_array group_order; ///< Those of one model are adjacent.
    keyed_array sort_scratch;
    key_map group_by_key;
    index_array group_of;                 ///< By position among the seen.
    CADRE_ARRAY(instance_source) sources; ///< By instance.
    uint64_t transforms_blended, bones_blended;
} interpolation;

/// Adds the first instances of the frame, and their draws. Call it after the Representations have
/// drawn, since they may tint or hide their models.
void interpolate_seen(interpolation *self);

void interpolation_free(interpolation *self);
