// Says the ways of reading a texture in Vulkan's words.
#include "samplers.h"

bool create_samplers(sampler_cache *samplers, const vulkan_device *device, cadre_error *error) {
    // A comparison may be filtered even in a format that cannot be.
    VkSamplerCreateInfo shadow = {
        .sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
        .magFilter = VK_FILTER_LINEAR,
        .minFilter = VK_FILTER_LINEAR,
        .addressModeU = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
        .addressModeV = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
        .compareEnable = true,
        .compareOp = VK_COMPARE_OP_GREATER_OR_EQUAL,
    };
    samplers->device = device;
    return succeeded(CREATE(device, vkCreateSampler, &shadow, &samplers->shadow), "make a sampler",
                     error);
}

void destroy_samplers(sampler_cache *samplers) {
    for (uint32_t i = 0; i < CADRE_SAMPLING_KINDS; i++) {
        DESTROY(samplers->device, vkDestroySampler, samplers->maps[i]);
    }
    DESTROY(samplers->device, vkDestroySampler, samplers->shadow);
}

VkSampler find_sampler(sampler_cache *samplers, const cadre_map *map, cadre_error *error) {
    static const VkSamplerAddressMode wraps[] = {
        [CADRE_WRAP_REPEAT] = VK_SAMPLER_ADDRESS_MODE_REPEAT,
        [CADRE_WRAP_CLAMP] = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
        [CADRE_WRAP_MIRROR] = VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT,
    };
    cadre_sampling sampling = cadre_sampling_of(map, &samplers->device->quality);
    VkSampler *sampler = &samplers->maps[sampling.kind];
    if (*sampler) {
        return *sampler;
    }
    VkSamplerCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
        .magFilter = sampling.mag_nearest ? VK_FILTER_NEAREST : VK_FILTER_LINEAR,
        .minFilter = sampling.min_nearest ? VK_FILTER_NEAREST : VK_FILTER_LINEAR,
        .mipmapMode =
            sampling.mip_nearest ? VK_SAMPLER_MIPMAP_MODE_NEAREST : VK_SAMPLER_MIPMAP_MODE_LINEAR,
        .addressModeU = wraps[map->wrap_u],
        .addressModeV = wraps[map->wrap_v],
        .anisotropyEnable = sampling.anisotropy > 1,
        .maxAnisotropy = sampling.anisotropy,
        // A limit of 0 would always magnify. A quarter still picks the first level, but minifies.
        .maxLod = sampling.mipmaps ? VK_LOD_CLAMP_NONE : 0.25f,
    };
    succeeded(CREATE(samplers->device, vkCreateSampler, &info, sampler), "make a sampler", error);
    return *sampler;
}
