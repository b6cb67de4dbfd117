// What shaders are bound to: the one pipeline layout, its kinds of set, and the samplers.
#include "render_vulkan.h"

enum {
    SETS_PER_POOL = 128,
    MAX_BINDINGS = 1 + CADRE_MAP_COUNT
};

/// It holds one kind of set, so it cannot fragment.
struct descriptor_pool {
    descriptor_pool *next;
    VkDescriptorPool handle;
    uint32_t used;
};

#define BLOCK VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER
#define VECTORS VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER
#define PICTURE VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER
#define BOTH_STAGES (VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT)

static const struct {
    uint32_t count;
    VkDescriptorType types[MAX_BINDINGS];
} bindings[SET_COUNT] = {
    [SET_VIEW] = {3, {BLOCK, VECTORS, PICTURE}},
    [SET_MATERIAL] = {6, {BLOCK, PICTURE, PICTURE, PICTURE, PICTURE, PICTURE}},
    [SET_MORPHS] = {1, {VECTORS}},
    [SET_OVERLAY] = {1, {PICTURE}},
};

static VkResult create_layouts(renderer *r) {
    for (int kind = 0; kind < SET_COUNT; kind++) {
        VkDescriptorSetLayoutBinding list[MAX_BINDINGS];
        for (uint32_t i = 0; i < bindings[kind].count; i++) {
            VkDescriptorType type = bindings[kind].types[i];
            VkShaderStageFlags stage =
                type == PICTURE ? VK_SHADER_STAGE_FRAGMENT_BIT : VK_SHADER_STAGE_VERTEX_BIT;
            list[i] = (VkDescriptorSetLayoutBinding){i, type, 1,
                                                     type == BLOCK ? BOTH_STAGES : stage, NULL};
        }
        VkDescriptorSetLayoutCreateInfo info = {
            .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
            .bindingCount = bindings[kind].count,
            .pBindings = list,
        };
        VkResult result =
            CREATE(r, vkCreateDescriptorSetLayout, &info, &r->descriptors.layouts[kind]);
        if (result != VK_SUCCESS) {
            return result;
        }
    }
    VkPushConstantRange draw = {VK_SHADER_STAGE_VERTEX_BIT, 0, sizeof(cadre_draw_block)};
    VkPipelineLayoutCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
        .setLayoutCount = SET_COUNT,
        .pSetLayouts = r->descriptors.layouts,
        .pushConstantRangeCount = 1,
        .pPushConstantRanges = &draw,
    };
    return CREATE(r, vkCreatePipelineLayout, &info, &r->descriptors.pipeline_layout);
}

static VkResult create_samplers(renderer *r) {
    static const VkSamplerAddressMode wraps[] = {
        [CADRE_WRAP_REPEAT] = VK_SAMPLER_ADDRESS_MODE_REPEAT,
        [CADRE_WRAP_CLAMP] = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
        [CADRE_WRAP_MIRROR] = VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT,
    };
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
    VkResult result = CREATE(r, vkCreateSampler, &shadow, &r->descriptors.shadow_sampler);
    for (int i = 0; i < 18 && result == VK_SUCCESS; i++) {
        int u = i / 6, v = i / 2 % 3, nearest = i % 2;
        VkSamplerCreateInfo info = {
            .sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
            .magFilter = nearest ? VK_FILTER_NEAREST : VK_FILTER_LINEAR,
            .minFilter = VK_FILTER_LINEAR,
            .mipmapMode = r->store.quality.frugal ? VK_SAMPLER_MIPMAP_MODE_NEAREST
                                                  : VK_SAMPLER_MIPMAP_MODE_LINEAR,
            .addressModeU = wraps[u],
            .addressModeV = wraps[v],
            // Some devices blur a nearest filter that is also anisotropic.
            .anisotropyEnable = r->store.quality.anisotropy > 1 && !nearest,
            .maxAnisotropy = r->store.quality.anisotropy,
            .maxLod = VK_LOD_CLAMP_NONE,
        };
        result = CREATE(r, vkCreateSampler, &info, &r->descriptors.samplers[u][v][nearest]);
    }
    return result;
}

bool create_descriptors(renderer *r, cadre_error *error) {
    return succeeded(create_layouts(r), "lay out its descriptors", error) &&
           succeeded(create_samplers(r), "make a sampler", error);
}

void destroy_descriptors(renderer *r) {
    descriptors *all = &r->descriptors;
    for (int i = 0; i < 18; i++) {
        r->vk.vkDestroySampler(r->device, all->samplers[i / 6][i / 2 % 3][i % 2], NULL);
    }
    r->vk.vkDestroySampler(r->device, all->shadow_sampler, NULL);
    r->vk.vkDestroyPipelineLayout(r->device, all->pipeline_layout, NULL);
    for (int kind = 0; kind < SET_COUNT; kind++) {
        while (all->pools[kind]) {
            descriptor_pool *pool = all->pools[kind];
            all->pools[kind] = pool->next;
            r->vk.vkDestroyDescriptorPool(r->device, pool->handle, NULL);
            cadre_free(r->store.host, pool);
        }
        r->vk.vkDestroyDescriptorSetLayout(r->device, all->layouts[kind], NULL);
    }
}

static VkResult add_pool(renderer *r, set_kind kind) {
    VkDescriptorPoolSize sizes[MAX_BINDINGS];
    for (uint32_t i = 0; i < bindings[kind].count; i++) {
        sizes[i] = (VkDescriptorPoolSize){bindings[kind].types[i], SETS_PER_POOL};
    }
    VkDescriptorPoolCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
        .flags = VK_DESCRIPTOR_POOL_CREATE_FREE_DESCRIPTOR_SET_BIT,
        .maxSets = SETS_PER_POOL,
        .poolSizeCount = bindings[kind].count,
        .pPoolSizes = sizes,
    };
    descriptor_pool *pool = cadre_allocate(r->store.host, 1, sizeof *pool);
    VkResult result = pool ? CREATE(r, vkCreateDescriptorPool, &info, &pool->handle)
                           : VK_ERROR_OUT_OF_HOST_MEMORY;
    if (result != VK_SUCCESS) {
        cadre_free(r->store.host, pool);
        return result;
    }
    pool->next = r->descriptors.pools[kind];
    r->descriptors.pools[kind] = pool;
    return VK_SUCCESS;
}

bool allocate_set(renderer *r, set_kind kind, descriptor_set *made, cadre_error *error) {
    descriptor_pool *pool = r->descriptors.pools[kind];
    while (pool && pool->used == SETS_PER_POOL) {
        pool = pool->next;
    }
    if (!pool) {
        if (!succeeded(add_pool(r, kind), "make a descriptor pool", error)) {
            return false;
        }
        pool = r->descriptors.pools[kind];
    }
    VkDescriptorSetAllocateInfo info = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
        .descriptorPool = pool->handle,
        .descriptorSetCount = 1,
        .pSetLayouts = &r->descriptors.layouts[kind],
    };
    if (!succeeded(r->vk.vkAllocateDescriptorSets(r->device, &info, &made->handle),
                   "make a descriptor set", error)) {
        return false;
    }
    made->pool = pool;
    pool->used++;
    return true;
}

void free_set(renderer *r, descriptor_set *made) {
    if (made->pool) {
        r->vk.vkFreeDescriptorSets(r->device, made->pool->handle, 1, &made->handle);
        made->pool->used--;
    }
    *made = (descriptor_set){0};
}

static void write_binding(renderer *r, descriptor_set set, VkWriteDescriptorSet write) {
    write.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET;
    write.dstSet = set.handle;
    write.descriptorCount = 1;
    r->vk.vkUpdateDescriptorSets(r->device, 1, &write, 0, NULL);
}

void write_block(renderer *r, descriptor_set set, VkDescriptorBufferInfo block) {
    write_binding(r, set, (VkWriteDescriptorSet){.descriptorType = BLOCK, .pBufferInfo = &block});
}

void write_vectors(renderer *r, descriptor_set set, uint32_t binding, VkBufferView view) {
    VkWriteDescriptorSet write = {
        .dstBinding = binding, .descriptorType = VECTORS, .pTexelBufferView = &view};
    write_binding(r, set, write);
}

void write_picture(renderer *r, descriptor_set set, uint32_t binding, VkImageView view,
                   VkSampler sampler) {
    VkDescriptorImageInfo picture = {sampler, view, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL};
    VkWriteDescriptorSet write = {
        .dstBinding = binding, .descriptorType = PICTURE, .pImageInfo = &picture};
    write_binding(r, set, write);
}
