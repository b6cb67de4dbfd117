// The bindings of each kind of descriptor set, and the pools that sets are taken from.
#include "descriptors.h"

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

static VkResult create_layouts(descriptor_allocator *descriptors) {
    const vulkan_device *device = descriptors->device;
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
            CREATE(device, vkCreateDescriptorSetLayout, &info, &descriptors->layouts[kind]);
        if (result != VK_SUCCESS) {
            return result;
        }
    }
    VkPushConstantRange draw = {VK_SHADER_STAGE_VERTEX_BIT, 0, sizeof(cadre_draw_block)};
    VkPipelineLayoutCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
        .setLayoutCount = SET_COUNT,
        .pSetLayouts = descriptors->layouts,
        .pushConstantRangeCount = 1,
        .pPushConstantRanges = &draw,
    };
    return CREATE(device, vkCreatePipelineLayout, &info, &descriptors->pipeline_layout);
}

bool create_descriptors(descriptor_allocator *descriptors, const vulkan_device *device,
                        cadre_error *error) {
    descriptors->device = device;
    return succeeded(create_layouts(descriptors), "lay out its descriptors", error);
}

void destroy_descriptors(descriptor_allocator *descriptors) {
    const vulkan_device *device = descriptors->device;
    DESTROY(device, vkDestroyPipelineLayout, descriptors->pipeline_layout);
    for (int kind = 0; kind < SET_COUNT; kind++) {
        while (descriptors->pools[kind]) {
            descriptor_pool *pool = descriptors->pools[kind];
            descriptors->pools[kind] = pool->next;
            DESTROY(device, vkDestroyDescriptorPool, pool->handle);
            cadre_free(device->host, pool);
        }
        DESTROY(device, vkDestroyDescriptorSetLayout, descriptors->layouts[kind]);
    }
}

static VkResult add_pool(descriptor_allocator *descriptors, set_kind kind) {
    const vulkan_device *device = descriptors->device;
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
    descriptor_pool *pool = cadre_allocate(device->host, 1, sizeof *pool);
    VkResult result = pool ? CREATE(device, vkCreateDescriptorPool, &info, &pool->handle)
                           : VK_ERROR_OUT_OF_HOST_MEMORY;
    if (result != VK_SUCCESS) {
        cadre_free(device->host, pool);
        return result;
    }
    pool->next = descriptors->pools[kind];
    descriptors->pools[kind] = pool;
    return VK_SUCCESS;
}

bool allocate_set(descriptor_allocator *descriptors, set_kind kind, descriptor_set *made,
                  cadre_error *error) {
    const vulkan_device *device = descriptors->device;
    descriptor_pool *pool = descriptors->pools[kind];
    while (pool && pool->used == SETS_PER_POOL) {
        pool = pool->next;
    }
    if (!pool) {
        if (!succeeded(add_pool(descriptors, kind), "make a descriptor pool", error)) {
            return false;
        }
        pool = descriptors->pools[kind];
    }
    VkDescriptorSetAllocateInfo info = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
        .descriptorPool = pool->handle,
        .descriptorSetCount = 1,
        .pSetLayouts = &descriptors->layouts[kind],
    };
    if (!succeeded(device->vk.vkAllocateDescriptorSets(device->handle, &info, &made->handle),
                   "make a descriptor set", error)) {
        return false;
    }
    made->pool = pool;
    pool->used++;
    return true;
}

void free_set(const vulkan_device *device, descriptor_set *made) {
    if (made->pool && !device->hung) {
        device->vk.vkFreeDescriptorSets(device->handle, made->pool->handle, 1, &made->handle);
        made->pool->used--;
    }
    *made = (descriptor_set){0};
}

static void write_binding(const vulkan_device *device, descriptor_set set,
                          VkWriteDescriptorSet write) {
    write.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET;
    write.dstSet = set.handle;
    write.descriptorCount = 1;
    device->vk.vkUpdateDescriptorSets(device->handle, 1, &write, 0, NULL);
}

void write_block(const vulkan_device *device, descriptor_set set, VkDescriptorBufferInfo block) {
    write_binding(device, set,
                  (VkWriteDescriptorSet){.descriptorType = BLOCK, .pBufferInfo = &block});
}

void write_vectors(const vulkan_device *device, descriptor_set set, uint32_t binding,
                   VkBufferView view) {
    VkWriteDescriptorSet write = {
        .dstBinding = binding, .descriptorType = VECTORS, .pTexelBufferView = &view};
    write_binding(device, set, write);
}

void write_picture(const vulkan_device *device, descriptor_set set, uint32_t binding,
                   VkImageView view, VkSampler sampler) {
    VkDescriptorImageInfo picture = {sampler, view, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL};
    VkWriteDescriptorSet write = {
        .dstBinding = binding, .descriptorType = PICTURE, .pImageInfo = &picture};
    write_binding(device, set, write);
}
