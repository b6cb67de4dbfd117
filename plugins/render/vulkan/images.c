// Makes and destroys two-dimensional images.
#include "images.h"

bool create_image_view(const vulkan_device *device, const image_desc *desc, image *made,
                       cadre_error *error) {
    bool depth = desc->usage & VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT;
    VkImageViewCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
        .image = made->handle,
        .viewType = VK_IMAGE_VIEW_TYPE_2D,
        .format = desc->format,
        .subresourceRange.aspectMask =
            depth ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT,
        .subresourceRange.levelCount = desc->levels ? desc->levels : 1,
        .subresourceRange.layerCount = 1,
    };
    return succeeded(CREATE(device, vkCreateImageView, &info, &made->view), "view an image", error);
}

bool create_image(memory_allocator *allocator, const image_desc *desc, image *made,
                  cadre_error *error) {
    const vulkan_device *device = allocator->device;
    uint32_t limit = device->adapter.properties.limits.maxImageDimension2D;
    if (desc->extent.width > limit || desc->extent.height > limit) {
        return cadre_fail(error, "a picture of %u x %u pixels is past the device's limit of %u",
                          desc->extent.width, desc->extent.height, limit);
    }
    VkImageCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .imageType = VK_IMAGE_TYPE_2D,
        .format = desc->format,
        .extent = {desc->extent.width, desc->extent.height, 1},
        .mipLevels = desc->levels ? desc->levels : 1,
        .arrayLayers = 1,
        .samples = desc->samples ? desc->samples : 1,
        .usage = desc->usage,
    };
    return succeeded(CREATE(device, vkCreateImage, &info, &made->handle), "make an image", error) &&
           allocate_image(allocator, made->handle, &made->memory, error) &&
           create_image_view(device, desc, made, error);
}

void destroy_image(const vulkan_device *device, image *made) {
    DESTROY(device, vkDestroyImageView, made->view);
    DESTROY(device, vkDestroyImage, made->handle);
    free_allocation(&made->memory);
    *made = (image){0};
}
