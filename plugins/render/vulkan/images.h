// An image together with its memory and its view.
#pragma once

#include "memory.h"

typedef struct {
    VkImage handle;
    VkImageView view;
    allocation memory;
} image;

typedef struct {
    VkFormat format;
    VkExtent2D extent;
    VkImageUsageFlags usage;
    uint32_t levels, samples; ///< 0 is 1.
} image_desc;

bool create_image(memory_allocator *allocator, const image_desc *desc, image *made,
                  cadre_error *error);

/// For an image that has its handle already.
bool create_image_view(const vulkan_device *device, const image_desc *desc, image *made,
                       cadre_error *error);
void destroy_image(const vulkan_device *device, image *made);
