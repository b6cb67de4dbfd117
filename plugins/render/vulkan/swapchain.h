// The images of a window, and how they are made again when the window changes.
#pragma once

#include "passes.h"

#include <cadre/renderer.h>

typedef struct {
    render_target target;
    VkSemaphore drawn;
} window_image;

typedef struct {
    const vulkan_device *device;
    memory_allocator *allocator;
    render_canvas canvas;
    VkColorSpaceKHR colour_space;
    VkPresentModeKHR mode;

    // These are null while the window has no area.
    VkSwapchainKHR handle;
    VkFence acquired;
    CADRE_ARRAY(window_image) images;
} window_swapchain;

/// Makes the first one at once, so that a device which cannot is found out while there is still a
/// choice of devices.
bool create_swapchain(window_swapchain *chain, memory_allocator *allocator,
                      const cadre_render_target *target, cadre_error *error);

/// Makes it again, of the size asked for unless the window dictates one. While the window has no
/// area or is still changing, it succeeds and leaves no images. The device must be idle.
bool rebuild_swapchain(window_swapchain *chain, VkExtent2D asked, cadre_error *error);

/// Whether the window dictates a size other than that of the images.
bool window_was_resized(const window_swapchain *chain);

void destroy_swapchain(window_swapchain *chain);
