// A sampler for each way of reading a map that has been asked for, and one for shadow maps.
#pragma once

#include "device.h"

#include <cadre/sampling.h>

typedef struct {
    const vulkan_device *device;
    VkSampler maps[CADRE_SAMPLING_KINDS];
    VkSampler shadow;
} sampler_cache;

bool create_samplers(sampler_cache *samplers, const vulkan_device *device, cadre_error *error);
void destroy_samplers(sampler_cache *samplers);

/// Makes it on first use; null on failure.
VkSampler find_sampler(sampler_cache *samplers, const cadre_map *map, cadre_error *error);
