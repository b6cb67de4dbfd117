// The two render passes, for a picture and for a shadow map, and the images that they draw into.
// Frames in flight share those images, so each pass waits for the last one's use of them.
#include "render_vulkan.h"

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
static bool create_pass(renderer *r, const VkAttachmentDescription *attachments, uint32_t count,
                        VkPipelineStageFlags reader, VkAccessFlags reading, VkRenderPass *pass,
                        cadre_error *error) {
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
    return succeeded(CREATE(r, vkCreateRenderPass, &info, pass), "make a render pass", error);
}

bool create_shadow_pass(renderer *r, cadre_error *error) {
    VkAttachmentDescription depth =
        cleared(r->adapter.shadow_format, 1, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL);
    return create_pass(r, &depth, 1, VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT,
                       VK_ACCESS_SHADER_READ_BIT, &r->shadow_pass, error);
}

bool is_srgb(VkFormat format) {
    return format == VK_FORMAT_B8G8R8A8_SRGB || format == VK_FORMAT_R8G8B8A8_SRGB ||
           format == VK_FORMAT_A8B8G8R8_SRGB_PACK32;
}

bool create_canvas(renderer *r, VkFormat format, VkImageLayout final_layout, canvas *made,
                   cadre_error *error) {
    uint32_t samples = r->store.quality.samples;
    VkAttachmentDescription attachments[] = {
        cleared(r->adapter.depth_format, samples, VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL),
        cleared(format, samples,
                samples > 1 ? VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL : final_layout),
        cleared(format, 1, final_layout),
    };
    attachments[2].loadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE;
    made->format = format;
    return create_pass(r, attachments, samples > 1 ? 3 : 2, VK_PIPELINE_STAGE_TRANSFER_BIT,
                       VK_ACCESS_TRANSFER_READ_BIT, &made->pass, error);
}

static void empty_canvas(renderer *r, canvas *emptied) {
    destroy_image(r, &emptied->depth);
    destroy_image(r, &emptied->multisampled);
    emptied->extent = (VkExtent2D){0, 0};
}

bool resize_canvas(renderer *r, canvas *resized, VkExtent2D extent, cadre_error *error) {
    const VkPhysicalDeviceLimits *limits = &r->adapter.properties.limits;
    empty_canvas(r, resized);
    if (extent.width > limits->maxFramebufferWidth ||
        extent.height > limits->maxFramebufferHeight) {
        return cadre_fail(
            error, "a picture of %u x %u pixels is past the device's limit of %u x %u",
            extent.width, extent.height, limits->maxFramebufferWidth, limits->maxFramebufferHeight);
    }
    VkImageUsageFlags transient = VK_IMAGE_USAGE_TRANSIENT_ATTACHMENT_BIT;
    image_desc depth = {r->adapter.depth_format, extent,
                        transient | VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT, 1,
                        r->store.quality.samples};
    image_desc colour = {resized->format, extent, transient | VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT,
                         1, r->store.quality.samples};
    resized->extent = extent;
    return create_image(r, &depth, &resized->depth, error) &&
           (r->store.quality.samples == 1 ||
            create_image(r, &colour, &resized->multisampled, error));
}

void destroy_canvas(renderer *r, canvas *made) {
    empty_canvas(r, made);
    r->vk.vkDestroyRenderPass(r->device, made->pass, NULL);
}

static bool create_framebuffer(renderer *r, VkRenderPass pass, VkExtent2D extent,
                               const VkImageView *views, uint32_t count, target *made,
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
    return succeeded(CREATE(r, vkCreateFramebuffer, &info, &made->framebuffer),
                     "make a framebuffer", error);
}

bool attach_target(renderer *r, const canvas *owner, target *made, cadre_error *error) {
    bool resolves = r->store.quality.samples > 1;
    VkImageView views[] = {owner->depth.view,
                           resolves ? owner->multisampled.view : made->picture.view,
                           made->picture.view};
    return create_framebuffer(r, owner->pass, owner->extent, views, resolves ? 3 : 2, made, error);
}

bool create_shadow_map(renderer *r, uint32_t size, target *made, cadre_error *error) {
    image_desc desc = {
        .format = r->adapter.shadow_format,
        .extent = {size, size},
        .usage = VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT,
    };
    if (create_image(r, &desc, &made->picture, error) &&
        create_framebuffer(r, r->shadow_pass, desc.extent, &made->picture.view, 1, made, error)) {
        return true;
    }
    destroy_target(r, made);
    return false;
}

void destroy_target(renderer *r, target *made) {
    r->vk.vkDestroyFramebuffer(r->device, made->framebuffer, NULL);
    destroy_image(r, &made->picture);
    *made = (target){0};
}

void begin_pass(renderer *r, VkCommandBuffer commands, VkRenderPass pass, const target *picture,
                VkExtent2D extent) {
    VkClearValue clear[] = {{.depthStencil = {0, 0}}, {.color = {.float32 = {0, 0, 0, 1}}}};
    VkRenderPassBeginInfo info = {
        .sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
        .renderPass = pass,
        .framebuffer = picture->framebuffer,
        .renderArea.extent = extent,
        .clearValueCount = pass == r->shadow_pass ? 1 : 2,
        .pClearValues = clear,
    };
    r->vk.vkCmdBeginRenderPass(commands, &info, VK_SUBPASS_CONTENTS_INLINE);
}
