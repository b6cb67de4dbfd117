// The two kinds of render pass, for a picture and for a shadow map, and the images they draw into.
#pragma once

#include "images.h"

/// A kind of picture: its render pass, and the depth and multisampled images of its present size.
typedef struct {
    VkRenderPass pass;
    VkFormat format;
    VkExtent2D extent;
    image depth, multisampled;
} render_canvas;

/// One picture on a canvas, or a shadow map.
typedef struct {
    image picture;
    VkFramebuffer framebuffer;
} render_target;

bool create_canvas(const vulkan_device *device, VkFormat format, VkImageLayout final_layout,
                   render_canvas *canvas, cadre_error *error);

/// The device must have finished with it.
bool resize_canvas(memory_allocator *allocator, render_canvas *canvas, VkExtent2D extent,
                   cadre_error *error);
void destroy_canvas(const vulkan_device *device, render_canvas *canvas);

/// Makes the framebuffer around a target's picture.
bool attach_target(const vulkan_device *device, const render_canvas *canvas, render_target *target,
                   cadre_error *error);
void destroy_target(const vulkan_device *device, render_target *target);

bool create_shadow_pass(const vulkan_device *device, VkRenderPass *pass, cadre_error *error);
bool create_shadow_map(memory_allocator *allocator, VkRenderPass pass, uint32_t size,
                       render_target *target, cadre_error *error);

/// Clears the target to black, at the depth of the far plane.
void begin_pass(const vulkan_device *device, VkCommandBuffer commands, VkRenderPass pass,
                const render_target *target, VkExtent2D extent);

bool is_srgb(VkFormat format);
