// A driver may allow only 4096 allocations, so we take memory in blocks and cut those up. Devices
// demand a gap between buffers and images, so the two never share a block.
#include "memory.h"

#include <cadre/staged_frame.h>

enum {
    BLOCK_SIZE = 32 << 20
};

typedef struct {
    VkDeviceSize start, end;
} gap;

struct memory_block {
    memory_allocator *owner;
    memory_block *next;
    memory_use use;
    uint32_t type;
    VkDeviceSize size;
    VkDeviceMemory memory;
    VkBuffer buffer;
    void *mapped;
    uint32_t allocation_count;
    gap *gaps; ///< In order, and never touching. There is room for all that freeing could add.
    uint32_t gap_count, gap_capacity;
};

enum {
    LOCAL = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT,
    CACHED = VK_MEMORY_PROPERTY_HOST_CACHED_BIT,
    // Every buffer can have a type with both.
    MAPPABLE = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT,
    ORDINARY = LOCAL | CACHED | MAPPABLE,
    READ_BY_SHADERS = VK_BUFFER_USAGE_VERTEX_BUFFER_BIT | VK_BUFFER_USAGE_INDEX_BUFFER_BIT |
                      VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT,
};

static const struct {
    VkMemoryPropertyFlags required, preferred;
    VkBufferUsageFlags usage;
} uses[] = {
    [MEMORY_IMAGES] = {0, LOCAL, 0},
    [MEMORY_STATIC] = {0, LOCAL, READ_BY_SHADERS | VK_BUFFER_USAGE_TRANSFER_DST_BIT},
    [MEMORY_STREAM] = {MAPPABLE, LOCAL, READ_BY_SHADERS},
    [MEMORY_STAGING] = {MAPPABLE, 0, VK_BUFFER_USAGE_TRANSFER_SRC_BIT},
    [MEMORY_READBACK] = {MAPPABLE, CACHED, VK_BUFFER_USAGE_TRANSFER_DST_BIT},
};

static void destroy_block(const vulkan_device *device, memory_block *block) {
    DESTROY(device, vkDestroyBuffer, block->buffer);
    DESTROY(device, vkFreeMemory, block->memory);
    cadre_free(device->host, block->gaps);
    cadre_free(device->host, block);
}

static bool type_suits(const VkPhysicalDeviceMemoryProperties *memory, uint32_t type,
                       memory_use use, VkMemoryRequirements needs) {
    VkMemoryType offered = memory->memoryTypes[type];
    bool has_required = (offered.propertyFlags & uses[use].required) == uses[use].required;
    return needs.memoryTypeBits >> type & 1 && has_required &&
           !(offered.propertyFlags & ~ORDINARY) &&
           needs.size <= memory->memoryHeaps[offered.heapIndex].size;
}

/// Drivers list better types first. When the preferred heaps are full, a slower one will do.
static VkResult take_memory(const vulkan_device *device, memory_block *block,
                            VkMemoryRequirements needs) {
    const VkPhysicalDeviceMemoryProperties *memory = &device->adapter.memory;
    VkMemoryPropertyFlags preferred = uses[block->use].preferred;
    VkResult result = VK_ERROR_OUT_OF_DEVICE_MEMORY;
    for (int attempt = 0; attempt < 2; attempt++) {
        for (uint32_t type = 0; type < memory->memoryTypeCount; type++) {
            bool is_preferred = (memory->memoryTypes[type].propertyFlags & preferred) == preferred;
            if (is_preferred != (attempt == 0) || !type_suits(memory, type, block->use, needs)) {
                continue;
            }
            VkMemoryAllocateInfo info = {
                .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                .allocationSize = needs.size,
                .memoryTypeIndex = type,
            };
            result = device->vk.vkAllocateMemory(device->handle, &info, NULL, &block->memory);
            if (result == VK_SUCCESS) {
                block->type = type;
                return result;
            }
            block->memory = VK_NULL_HANDLE;
        }
    }
    return result;
}

static VkResult back_with_buffer(const vulkan_device *device, memory_block *block) {
    VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .size = block->size,
        .usage = uses[block->use].usage,
    };
    VkResult result = CREATE(device, vkCreateBuffer, &info, &block->buffer);
    if (result == VK_SUCCESS) {
        VkMemoryRequirements needs;
        device->vk.vkGetBufferMemoryRequirements(device->handle, block->buffer, &needs);
        result = take_memory(device, block, needs);
    }
    if (result == VK_SUCCESS) {
        result = device->vk.vkBindBufferMemory(device->handle, block->buffer, block->memory, 0);
    }
    if (result == VK_SUCCESS && uses[block->use].required) {
        result = device->vk.vkMapMemory(device->handle, block->memory, 0, VK_WHOLE_SIZE, 0,
                                        &block->mapped);
    }
    return result;
}

static VkResult add_block(memory_allocator *allocator, memory_use use, VkMemoryRequirements needs) {
    const vulkan_device *device = allocator->device;
    memory_block *block = cadre_allocate(device->host, 1, sizeof *block);
    if (!block) {
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    }
    // Mapped buffers are few and large, and their heap may be small, so they get no room to spare.
    if (!uses[use].required && needs.size < BLOCK_SIZE) {
        needs.size = BLOCK_SIZE;
    }
    block->owner = allocator;
    block->use = use;
    block->size = needs.size;
    VkResult result = VK_ERROR_OUT_OF_HOST_MEMORY;
    if (cadre_reserve(device->host, &block->gaps, &block->gap_capacity, 2, sizeof(gap))) {
        result = use == MEMORY_IMAGES ? take_memory(device, block, needs)
                                      : back_with_buffer(device, block);
    }
    if (result != VK_SUCCESS) {
        destroy_block(device, block);
        return result;
    }
    block->gaps[block->gap_count++] = (gap){0, block->size};
    block->next = allocator->blocks;
    allocator->blocks = block;
    return VK_SUCCESS;
}

/// Replaces `removed` gaps, from `index` on, with those of the given two that are not empty.
static void splice(memory_block *block, uint32_t index, uint32_t removed, gap first, gap second) {
    uint32_t added = (first.start < first.end) + (second.start < second.end);
    gap *place = &block->gaps[index];
    memmove(place + added, place + removed, (block->gap_count - index - removed) * sizeof(gap));
    block->gap_count += added - removed;
    if (first.start < first.end) {
        *place++ = first;
    }
    if (second.start < second.end) {
        *place = second;
    }
}

static bool cut(memory_block *block, VkMemoryRequirements needs, allocation *made) {
    for (uint32_t i = 0; i < block->gap_count; i++) {
        gap found = block->gaps[i];
        VkDeviceSize start = cadre_aligned(found.start, needs.alignment);
        if (start + needs.size <= found.end &&
            cadre_reserve(block->owner->device->host, &block->gaps, &block->gap_capacity,
                          block->allocation_count + 2, sizeof(gap))) {
            splice(block, i, 1, (gap){found.start, start}, (gap){start + needs.size, found.end});
            block->allocation_count++;
            uint8_t *mapped = block->mapped ? (uint8_t *)block->mapped + start : NULL;
            *made = (allocation){block, block->memory, block->buffer, start, needs.size, mapped};
            return true;
        }
    }
    return false;
}

static bool allocate(memory_allocator *allocator, memory_use use, VkMemoryRequirements needs,
                     allocation *made, cadre_error *error) {
    for (memory_block *block = allocator->blocks; block; block = block->next) {
        if (block->use == use && needs.memoryTypeBits >> block->type & 1 &&
            cut(block, needs, made)) {
            return true;
        }
    }
    VkResult result = add_block(allocator, use, needs);
    if (result != VK_SUCCESS) {
        succeeded(result, "allocate memory", error);
        return false;
    }
    return cut(allocator->blocks, needs, made);
}

VkDeviceSize buffer_alignment(const vulkan_device *device) {
    // All are powers of two, so the largest is a multiple of the others.
    const VkPhysicalDeviceLimits *limits = &device->adapter.properties.limits;
    VkDeviceSize block = limits->minUniformBufferOffsetAlignment;
    VkDeviceSize texels = limits->minTexelBufferOffsetAlignment;
    return cadre_aligned(cadre_aligned(sizeof(cadre_vec4), block), texels);
}

bool allocate_buffer(memory_allocator *allocator, memory_use use, VkDeviceSize size,
                     allocation *made, cadre_error *error) {
    VkDeviceSize alignment = buffer_alignment(allocator->device);
    VkMemoryRequirements needs = {cadre_aligned(size, alignment), alignment, UINT32_MAX};
    return allocate(allocator, use, needs, made, error);
}

bool allocate_image(memory_allocator *allocator, VkImage handle, allocation *made,
                    cadre_error *error) {
    const vulkan_device *device = allocator->device;
    VkMemoryRequirements needs;
    device->vk.vkGetImageMemoryRequirements(device->handle, handle, &needs);
    return allocate(allocator, MEMORY_IMAGES, needs, made, error) &&
           succeeded(
               device->vk.vkBindImageMemory(device->handle, handle, made->memory, made->offset),
               "give an image its memory", error);
}

static void remove_block(memory_block *block) {
    memory_block **link = &block->owner->blocks;
    while (*link != block) {
        link = &(*link)->next;
    }
    *link = block->next;
    destroy_block(block->owner->device, block);
}

void free_allocation(allocation *made) {
    memory_block *block = made->block;
    gap freed = {made->offset, made->offset + made->size};
    *made = (allocation){0};
    if (!block) {
        return;
    }
    if (--block->allocation_count == 0) {
        remove_block(block);
        return;
    }
    uint32_t first = 0;
    while (first < block->gap_count && block->gaps[first].end < freed.start) {
        first++;
    }
    uint32_t end = first;
    for (; end < block->gap_count && block->gaps[end].start <= freed.end; end++) {
        gap touching = block->gaps[end];
        freed.start = touching.start < freed.start ? touching.start : freed.start;
        freed.end = touching.end > freed.end ? touching.end : freed.end;
    }
    splice(block, first, end - first, freed, (gap){0, 0});
}

bool create_vector_view(const vulkan_device *device, const allocation *buffer, VkDeviceSize size,
                        VkBufferView *view, cadre_error *error) {
    uint32_t limit = device->adapter.properties.limits.maxTexelBufferElements;
    if (!cadre_check_vectors(size, limit, error)) {
        return false;
    }
    VkBufferViewCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO,
        .buffer = buffer->buffer,
        .format = VK_FORMAT_R32G32B32A32_SFLOAT,
        .offset = buffer->offset,
        .range = size,
    };
    return succeeded(CREATE(device, vkCreateBufferView, &info, view), "view a buffer", error);
}
