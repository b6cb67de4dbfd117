// A sampler for each way of reading a map that has been asked for, and one for shadow maps.
#pragma once

#include "context.h"

#include <cadre/sampling.h>

typedef struct {
    const cadre_quality *quality;
    GLuint maps[CADRE_SAMPLING_KINDS];
    GLuint shadow;
} sampler_cache;

/// Binds those of the shadow map and the overlay for good.
void create_samplers(sampler_cache *samplers, const cadre_quality *quality);
void destroy_samplers(sampler_cache *samplers);

/// Makes it on first use.
GLuint find_sampler(sampler_cache *samplers, const cadre_map *map);
