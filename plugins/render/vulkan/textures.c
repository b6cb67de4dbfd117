// A texture on the device, with its mipmaps. Every device can filter and blit both of its formats.
#include "resources.h"

typedef struct {
    VkImageLayout layout;
    VkPipelineStageFlags stage;
    VkAccessFlags access;
} image_state;

static const image_state unused = {VK_IMAGE_LAYOUT_UNDEFINED, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT, 0};
static const image_state written = {VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL,
                                    VK_PIPELINE_STAGE_TRANSFER_BIT, VK_ACCESS_TRANSFER_WRITE_BIT};
static const image_state copied = {VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
                                   VK_PIPELINE_STAGE_TRANSFER_BIT, VK_ACCESS_TRANSFER_READ_BIT};
static const image_state sampled = {VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL,
                                    VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT,
                                    VK_ACCESS_SHADER_READ_BIT};

static void change_state(const vulkan_device *device, VkCommandBuffer commands, VkImage handle,
                         uint32_t level, uint32_t level_count, image_state from, image_state to) {
    VkImageMemoryBarrier barrier = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
        .srcAccessMask = from.access,
        .dstAccessMask = to.access,
        .oldLayout = from.layout,
        .newLayout = to.layout,
        .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .image = handle,
        .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, level, level_count, 0, 1},
    };
    device->vk.vkCmdPipelineBarrier(commands, from.stage, to.stage, 0, 0, NULL, 0, NULL, 1,
                                    &barrier);
}

static VkOffset3D far_corner(VkExtent2D extent, uint32_t level) {
    int32_t x = (int32_t)(extent.width >> level), y = (int32_t)(extent.height >> level);
    return (VkOffset3D){x ? x : 1, y ? y : 1, 1};
}

static void fill_levels(const vulkan_device *device, const upload *staged, const image_desc *desc,
                        VkImage handle) {
    VkCommandBuffer commands = staged->commands;
    change_state(device, commands, handle, 0, desc->levels, unused, written);
    VkBufferImageCopy copy = {
        .bufferOffset = staged->offset,
        .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
        .imageExtent = {desc->extent.width, desc->extent.height, 1},
    };
    device->vk.vkCmdCopyBufferToImage(commands, staged->buffer, handle, written.layout, 1, &copy);
    change_state(device, commands, handle, 0, 1, written, copied);
    for (uint32_t level = 1; level < desc->levels; level++) {
        VkImageBlit halve = {
            .srcSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, level - 1, 0, 1},
            .srcOffsets[1] = far_corner(desc->extent, level - 1),
            .dstSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, level, 0, 1},
            .dstOffsets[1] = far_corner(desc->extent, level),
        };
        device->vk.vkCmdBlitImage(commands, handle, copied.layout, handle, written.layout, 1,
                                  &halve, VK_FILTER_LINEAR);
        change_state(device, commands, handle, level, 1, written, copied);
    }
    change_state(device, commands, handle, 0, desc->levels, copied, sampled);
}

static void destroy_texture(const vulkan_device *device, resource *self) {
    texture *unwanted = (texture *)self;
    free_set(device, &unwanted->overlay_set);
    destroy_image(device, &unwanted->picture);
    cadre_free(device->host, unwanted);
}

texture *upload_texture(const uploader *to, const cadre_texture_desc *desc, cadre_error *error) {
    const vulkan_device *device = to->device;
    const cadre_map overlay = {.wrap_u = CADRE_WRAP_CLAMP, .wrap_v = CADRE_WRAP_CLAMP};
    VkSampler sampler = find_sampler(to->samplers, &overlay, error);
    if (!sampler) {
        return NULL;
    }
    texture *made = cadre_allocate(device->host, 1, sizeof *made);
    if (!made) {
        cadre_fail(error, "out of memory for a texture");
        return NULL;
    }
    made->head.destroy = destroy_texture;
    image_desc picture = {
        .format = desc->linear ? VK_FORMAT_R8G8B8A8_UNORM : VK_FORMAT_R8G8B8A8_SRGB,
        .extent = {desc->width, desc->height},
        .usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
                 VK_IMAGE_USAGE_TRANSFER_DST_BIT,
    };
    for (uint32_t side = desc->width | desc->height; side; side /= 2) {
        picture.levels++;
    }
    VkDeviceSize size = (VkDeviceSize)desc->width * desc->height * 4;
    upload staged;
    if (!create_image(to->allocator, &picture, &made->picture, error) ||
        !allocate_set(to->descriptors, SET_OVERLAY, &made->overlay_set, error) ||
        !begin_upload(to->batches, size, &staged, error)) {
        destroy_texture(device, &made->head);
        return NULL;
    }
    memcpy(staged.mapped, desc->pixels, size);
    fill_levels(device, &staged, &picture, made->picture.handle);
    write_picture(device, made->overlay_set, 0, made->picture.view, sampler);
    return made;
}
