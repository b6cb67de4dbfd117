// Device memory, taken in large blocks and handed out in pieces.
#pragma once

#include "device.h"

typedef enum {
    MEMORY_IMAGES,
    MEMORY_STATIC,   ///< A buffer that only the device touches.
    MEMORY_STREAM,   ///< A buffer that we write and shaders read.
    MEMORY_STAGING,  ///< A buffer that we write and the device copies.
    MEMORY_READBACK, ///< A buffer that we read.
} memory_use;

typedef struct memory_block memory_block;

/// It needs no clean-up, since a block goes with its last allocation.
typedef struct {
    vulkan_device *device;
    memory_block *blocks;
} memory_allocator;

/// Part of a block of device memory, and of the buffer that covers the block.
typedef struct {
    memory_block *block;
    VkDeviceMemory memory;
    VkBuffer buffer;
    VkDeviceSize offset, size;
    uint8_t *mapped; ///< At `offset`; null if we cannot reach it.
} allocation;

/// Aligned for any use of a buffer.
bool allocate_buffer(memory_allocator *allocator, memory_use use, VkDeviceSize size,
                     allocation *made, cadre_error *error);
bool allocate_image(memory_allocator *allocator, VkImage handle, allocation *made,
                    cadre_error *error);
void free_allocation(allocation *made);
VkDeviceSize buffer_alignment(const vulkan_device *device);

/// Shows the first `size` bytes of a buffer to shaders as an array of vec4.
bool create_vector_view(const vulkan_device *device, const allocation *buffer, VkDeviceSize size,
                        VkBufferView *view, cadre_error *error);
