// Cross-fades that are interrupted. A track holds two clips, so when a third is played the first
// drops out of its state at once. The view remembers the mix that was on screen, and fades that out
// in the old clip's place.
#pragma once

#include <cadre/host.h>
#include <cadre/pose.h>

/// The null clip stands for the layers below the track.
typedef struct mixed_clip {
    cadre_name clip;
    double time;
    float share;
    bool once;
} mixed_clip;

typedef struct remembered_fade {
    cadre_track track;
    cadre_name mask;
    uint32_t count;
    mixed_clip leaving[CADRE_MAX_LAYERS]; ///< Their shares add up to 1.
} remembered_fade;

/// Every fade under way, in the last step and in this one.
typedef struct fade_table {
    CADRE_ARRAY(remembered_fade) by_parity[2];
    uint64_t step;
} fade_table;

/// Where one entity's fades lie in the table.
typedef struct fade_range {
    uint64_t step;
    uint32_t first, count;
} fade_range;

/// Remembers a pose's fades, and adds the layers that interruptions have dropped from it.
void fades_continue(const cadre_host *host, fade_table *table, uint64_t step, fade_range *own,
                    cadre_pose *pose);

void fades_free(const cadre_host *host, fade_table *table);
