// A texture on the device, with its mipmaps. Every device can filter and blit both of its formats.
#include "render_vulkan.h"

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

static void change_state(renderer *r, VkCommandBuffer commands, VkImage handle, uint32_t level,
                         uint32_t level_count, image_state from, image_state to) {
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
    r->vk.vkCmdPipelineBarrier(commands, from.stage, to.stage, 0, 0, NULL, 0, NULL, 1, &barrier);
}

static VkOffset3D far_corner(VkExtent2D extent, uint32_t level) {
    int32_t x = (int32_t)(extent.width >> level), y = (int32_t)(extent.height >> level);
    return (VkOffset3D){x ? x : 1, y ? y : 1, 1};
}

static void fill_levels(renderer *r, const upload *staged, const image_desc *desc, VkImage handle) {
    VkCommandBuffer commands = staged->commands;
    change_state(r, commands, handle, 0, desc->levels, unused, written);
    VkBufferImageCopy copy = {
        .bufferOffset = staged->offset,
        .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
        .imageExtent = {desc->extent.width, desc->extent.height, 1},
    };
    r->vk.vkCmdCopyBufferToImage(commands, staged->buffer, handle, written.layout, 1, &copy);
    change_state(r, commands, handle, 0, 1, written, copied);
    for (uint32_t level = 1; level < desc->levels; level++) {
        VkImageBlit halve = {
            .srcSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, level - 1, 0, 1},
            .srcOffsets[1] = far_corner(desc->extent, level - 1),
            .dstSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, level, 0, 1},
            .dstOffsets[1] = far_corner(desc->extent, level),
        };
        r->vk.vkCmdBlitImage(commands, handle, copied.layout, handle, written.layout, 1, &halve,
                             VK_FILTER_LINEAR);
        change_state(r, commands, handle, level, 1, written, copied);
    }
    change_state(r, commands, handle, 0, desc->levels, copied, sampled);
}

static void destroy_texture(renderer *r, resource *self) {
    texture *unwanted = (texture *)self;
    free_set(r, &unwanted->overlay_set);
    destroy_image(r, &unwanted->picture);
    cadre_free(r->store.host, unwanted);
}

void *make_texture(void *self, const cadre_texture_desc *desc, cadre_error *error) {
    renderer *r = self;
    texture *made = cadre_allocate(r->store.host, 1, sizeof *made);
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
    if (!create_image(r, &picture, &made->picture, error) ||
        !allocate_set(r, SET_OVERLAY, &made->overlay_set, error) ||
        !begin_upload(r, size, &staged, error)) {
        destroy_texture(r, &made->head);
        return NULL;
    }
    memcpy(staged.mapped, desc->pixels, size);
    fill_levels(r, &staged, &picture, made->picture.handle);
    write_picture(r, made->overlay_set, 0, made->picture.view,
                  r->descriptors.samplers[CADRE_WRAP_CLAMP][CADRE_WRAP_CLAMP][false]);
    return made;
}
