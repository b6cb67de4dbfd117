// An image together with its memory and its view.
#include "render_vulkan.h"

bool create_image_view(renderer *r, const image_desc *desc, image *made, cadre_error *error) {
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
    return succeeded(CREATE(r, vkCreateImageView, &info, &made->view), "view an image", error);
}

bool create_image(renderer *r, const image_desc *desc, image *made, cadre_error *error) {
    uint32_t limit = r->adapter.properties.limits.maxImageDimension2D;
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
    return succeeded(CREATE(r, vkCreateImage, &info, &made->handle), "make an image", error) &&
           allocate_image(r, made->handle, &made->memory, error) &&
           create_image_view(r, desc, made, error);
}

void destroy_image(renderer *r, image *made) {
    r->vk.vkDestroyImageView(r->device, made->view, NULL);
    r->vk.vkDestroyImage(r->device, made->handle, NULL);
    free_allocation(r, &made->memory);
    *made = (image){0};
}
