// Frames in flight share the images that they draw into, so each pass waits until the pass before
// it has finished with them.
#include "passes.h"

enum {
    DEPTH_STAGES =
        VK_PIPELINE_STAGE_EARLY_FRAGMENT_TESTS_BIT | VK_PIPELINE_STAGE_LATE_FRAGMENT_TESTS_BIT,
    DRAWING_STAGES = DEPTH_STAGES | VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT,
    WRITES = VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT | VK_ACCESS_DEPTH_STENCIL_ATTACHMENT_WRITE_BIT,
    READS = VK_ACCESS_COLOR_ATTACHMENT_READ_BIT | VK_ACCESS_DEPTH_STENCIL_ATTACHMENT_READ_BIT,
};

static VkAttachmentDescription cleared(VkFormat format, uint32_t samples, VkImageLayout after) {
    bool kept = after != VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL &&
                after != VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL;
    return (VkAttachmentDescription){
        .format = format,
        .samples = samples,
        .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
        .storeOp = kept ? VK_ATTACHMENT_STORE_OP_STORE : VK_ATTACHMENT_STORE_OP_DONT_CARE,
        .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
        .stencilStoreOp = VK_ATTACHMENT_STORE_OP_DONT_CARE,
        .finalLayout = after,
    };
}

/// The attachments are depth, then colour if there are two, then its resolved copy if three.
static bool create_pass(const vulkan_device *device, const VkAttachmentDescription *attachments,
                        uint32_t count, VkPipelineStageFlags reader, VkAccessFlags reading,
                        VkRenderPass *pass, cadre_error *error) {
    VkAttachmentReference depth = {0, VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL};
    VkAttachmentReference colour = {1, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL};
    VkAttachmentReference resolved = {2, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL};
    VkSubpassDescription subpass = {
        .colorAttachmentCount = count > 1,
        .pColorAttachments = &colour,
        .pResolveAttachments = count > 2 ? &resolved : NULL,
        .pDepthStencilAttachment = &depth,
    };
    VkSubpassDependency dependencies[] = {
        {VK_SUBPASS_EXTERNAL, 0, DRAWING_STAGES | reader, DRAWING_STAGES, WRITES, READS | WRITES,
         0},
        {0, VK_SUBPASS_EXTERNAL, DRAWING_STAGES, reader, WRITES, reading, 0},
    };
    VkRenderPassCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
        .attachmentCount = count,
        .pAttachments = attachments,
        .subpassCount = 1,
        .pSubpasses = &subpass,
        .dependencyCount = CADRE_COUNT(dependencies),
        .pDependencies = dependencies,
    };
    return succeeded(CREATE(device, vkCreateRenderPass, &info, pass), "make a render pass", error);
}

bool create_shadow_pass(const vulkan_device *device, VkRenderPass *pass, cadre_error *error) {
    VkAttachmentDescription depth =
        cleared(device->adapter.shadow_format, 1, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL);
    return create_pass(device, &depth, 1, VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT,
                       VK_ACCESS_SHADER_READ_BIT, pass, error);
}

bool is_srgb(VkFormat format) {
    return format == VK_FORMAT_B8G8R8A8_SRGB || format == VK_FORMAT_R8G8B8A8_SRGB ||
           format == VK_FORMAT_A8B8G8R8_SRGB_PACK32;
}

bool create_canvas(const vulkan_device *device, VkFormat format, VkImageLayout final_layout,
                   render_canvas *canvas, cadre_error *error) {
    uint32_t samples = device->quality.samples;
    VkAttachmentDescription attachments[] = {
        cleared(device->adapter.depth_format, samples,
                VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL),
        cleared(format, samples,
                samples > 1 ? VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL : final_layout),
        cleared(format, 1, final_layout),
    };
    attachments[2].loadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE;
    canvas->format = format;
    return create_pass(device, attachments, samples > 1 ? 3 : 2, VK_PIPELINE_STAGE_TRANSFER_BIT,
                       VK_ACCESS_TRANSFER_READ_BIT, &canvas->pass, error);
}

static void empty_canvas(const vulkan_device *device, render_canvas *canvas) {
    destroy_image(device, &canvas->depth);
    destroy_image(device, &canvas->multisampled);
    canvas->extent = (VkExtent2D){0, 0};
}

bool resize_canvas(memory_allocator *allocator, render_canvas *canvas, VkExtent2D extent,
                   cadre_error *error) {
    const vulkan_device *device = allocator->device;
    const VkPhysicalDeviceLimits *limits = &device->adapter.properties.limits;
    empty_canvas(device, canvas);
    if (extent.width > limits->maxFramebufferWidth ||
        extent.height > limits->maxFramebufferHeight) {
        return cadre_fail(
            error, "a picture of %u x %u pixels is past the device's limit of %u x %u",
            extent.width, extent.height, limits->maxFramebufferWidth, limits->maxFramebufferHeight);
    }
    VkImageUsageFlags transient = VK_IMAGE_USAGE_TRANSIENT_ATTACHMENT_BIT;
    image_desc depth = {device->adapter.depth_format, extent,
                        transient | VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT, 1,
                        device->quality.samples};
    image_desc colour = {canvas->format, extent, transient | VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT, 1,
                         device->quality.samples};
    canvas->extent = extent;
    return create_image(allocator, &depth, &canvas->depth, error) &&
           (device->quality.samples == 1 ||
            create_image(allocator, &colour, &canvas->multisampled, error));
}

void destroy_canvas(const vulkan_device *device, render_canvas *canvas) {
    empty_canvas(device, canvas);
    DESTROY(device, vkDestroyRenderPass, canvas->pass);
}

static bool create_framebuffer(const vulkan_device *device, VkRenderPass pass, VkExtent2D extent,
                               const VkImageView *views, uint32_t count, render_target *target,
                               cadre_error *error) {
    VkFramebufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
        .renderPass = pass,
        .attachmentCount = count,
        .pAttachments = views,
        .width = extent.width,
        .height = extent.height,
        .layers = 1,
    };
    return succeeded(CREATE(device, vkCreateFramebuffer, &info, &target->framebuffer),
                     "make a framebuffer", error);
}

bool attach_target(const vulkan_device *device, const render_canvas *canvas, render_target *target,
                   cadre_error *error) {
    bool resolves = device->quality.samples > 1;
    VkImageView views[] = {canvas->depth.view,
                           resolves ? canvas->multisampled.view : target->picture.view,
                           target->picture.view};
    return create_framebuffer(device, canvas->pass, canvas->extent, views, resolves ? 3 : 2, target,
                              error);
}

bool create_shadow_map(memory_allocator *allocator, VkRenderPass pass, uint32_t size,
                       render_target *target, cadre_error *error) {
    const vulkan_device *device = allocator->device;
    image_desc desc = {
        .format = device->adapter.shadow_format,
        .extent = {size, size},
        .usage = VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT,
    };
    if (create_image(allocator, &desc, &target->picture, error) &&
        create_framebuffer(device, pass, desc.extent, &target->picture.view, 1, target, error)) {
        return true;
    }
    destroy_target(device, target);
    return false;
}

void destroy_target(const vulkan_device *device, render_target *target) {
    DESTROY(device, vkDestroyFramebuffer, target->framebuffer);
    destroy_image(device, &target->picture);
    *target = (render_target){0};
}

void begin_pass(const vulkan_device *device, VkCommandBuffer commands, VkRenderPass pass,
                const render_target *target, VkExtent2D extent) {
    // A shadow pass has no colour, and ignores the second value.
    VkClearValue clear[] = {{.depthStencil = {0, 0}}, {.color = {.float32 = {0, 0, 0, 1}}}};
    VkRenderPassBeginInfo info = {
        .sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
        .renderPass = pass,
        .framebuffer = target->framebuffer,
        .renderArea.extent = extent,
        .clearValueCount = CADRE_COUNT(clear),
        .pClearValues = clear,
    };
    device->vk.vkCmdBeginRenderPass(commands, &info, VK_SUBPASS_CONTENTS_INLINE);
}
