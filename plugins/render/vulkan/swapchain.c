// Chooses a window's format, present mode and size, and makes its swapchain.
#include "swapchain.h"

enum {
    MAX_FORMATS = 256,
    MAX_MODES = 16,
};

static VkResult choose_format(const vulkan_device *device, VkSurfaceFormatKHR *chosen) {
    const vulkan_instance *instance = device->instance;
    PFN_vkGetPhysicalDeviceSurfaceFormatsKHR list = instance->vkGetPhysicalDeviceSurfaceFormatsKHR;
    VkSurfaceFormatKHR formats[MAX_FORMATS];
    uint32_t count = 0;
    VkResult result = list(device->adapter.physical, instance->surface, &count, NULL);
    if (result < VK_SUCCESS) {
        return result;
    }
    if (!count) {
        return VK_ERROR_FORMAT_NOT_SUPPORTED;
    }
    count = count < MAX_FORMATS ? count : MAX_FORMATS;
    result = list(device->adapter.physical, instance->surface, &count, formats);
    int best = -1;
    for (uint32_t i = 0; result >= VK_SUCCESS && i < count; i++) {
        int score = 2 * (formats[i].colorSpace == VK_COLOR_SPACE_SRGB_NONLINEAR_KHR) +
                    is_srgb(formats[i].format);
        if (score > best) {
            best = score;
            *chosen = formats[i];
        }
    }
    return result;
}

static bool has_mode(const vulkan_device *device, VkPresentModeKHR wanted) {
    const vulkan_instance *instance = device->instance;
    PFN_vkGetPhysicalDeviceSurfacePresentModesKHR list =
        instance->vkGetPhysicalDeviceSurfacePresentModesKHR;
    VkPresentModeKHR modes[MAX_MODES];
    uint32_t count = 0;
    list(device->adapter.physical, instance->surface, &count, NULL);
    count = count < MAX_MODES ? count : MAX_MODES;
    if (list(device->adapter.physical, instance->surface, &count, modes) < VK_SUCCESS) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        if (modes[i] == wanted) {
            return true;
        }
    }
    return false;
}

static VkPresentModeKHR choose_mode(const vulkan_device *device,
                                    const cadre_render_target *target) {
    if (target->no_vsync && has_mode(device, VK_PRESENT_MODE_IMMEDIATE_KHR)) {
        return VK_PRESENT_MODE_IMMEDIATE_KHR;
    }
    // Under Wayland, a FIFO present blocks for as long as the window is hidden. A mailbox never
    // blocks or tears, and there the platform paces the frames.
    bool wayland = target->window->system == CADRE_SYSTEM_WAYLAND;
    if ((target->no_vsync || wayland) && has_mode(device, VK_PRESENT_MODE_MAILBOX_KHR)) {
        return VK_PRESENT_MODE_MAILBOX_KHR;
    }
    return VK_PRESENT_MODE_FIFO_KHR;
}

bool create_swapchain(window_swapchain *chain, memory_allocator *allocator,
                      const cadre_render_target *target, cadre_error *error) {
    chain->device = allocator->device;
    chain->allocator = allocator;
    VkSurfaceFormatKHR format = {0};
    if (!succeeded(choose_format(chain->device, &format), "use the window", error)) {
        return false;
    }
    chain->colour_space = format.colorSpace;
    chain->mode = choose_mode(chain->device, target);
    return create_canvas(chain->device, format.format, VK_IMAGE_LAYOUT_PRESENT_SRC_KHR,
                         &chain->canvas, error) &&
           rebuild_swapchain(chain, (VkExtent2D){1, 1}, error);
}

static void drop_images(window_swapchain *chain) {
    for (uint32_t i = 0; i < chain->images.count; i++) {
        window_image *each = &chain->images.items[i];
        each->target.picture.handle = VK_NULL_HANDLE; // It belongs to the swapchain.
        destroy_target(chain->device, &each->target);
        DESTROY(chain->device, vkDestroySemaphore, each->drawn);
    }
    chain->images.count = 0;
}

/// The fence goes last, since the swapchain may still be about to signal it.
static void drop_handle(window_swapchain *chain) {
    DESTROY(chain->device, vkDestroySwapchainKHR, chain->handle);
    DESTROY(chain->device, vkDestroyFence, chain->acquired);
    chain->handle = VK_NULL_HANDLE;
    chain->acquired = VK_NULL_HANDLE;
}

void destroy_swapchain(window_swapchain *chain) {
    if (!chain->device) {
        return;
    }
    drop_images(chain);
    drop_handle(chain);
    destroy_canvas(chain->device, &chain->canvas);
    cadre_free(chain->device->host, chain->images.items);
}

static bool adopt_image(window_swapchain *chain, VkImage handle, cadre_error *error) {
    const vulkan_device *device = chain->device;
    if (!CADRE_APPEND(device->host, chain->images,
                      (window_image){.target.picture.handle = handle})) {
        return cadre_fail(error, "out of memory for the window's images");
    }
    window_image *added = &chain->images.items[chain->images.count - 1];
    image_desc desc = {.format = chain->canvas.format};
    VkSemaphoreCreateInfo semaphore = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
    return create_image_view(device, &desc, &added->target.picture, error) &&
           attach_target(device, &chain->canvas, &added->target, error) &&
           succeeded(CREATE(device, vkCreateSemaphore, &semaphore, &added->drawn),
                     "make a semaphore", error);
}

static bool adopt_images(window_swapchain *chain, cadre_error *error) {
    const vulkan_device *device = chain->device;
    PFN_vkGetSwapchainImagesKHR list = device->vk.vkGetSwapchainImagesKHR;
    const char *what = "get the window's images";
    uint32_t count = 0;
    if (!succeeded(list(device->handle, chain->handle, &count, NULL), what, error)) {
        return false;
    }
    VkImage *handles = cadre_allocate(device->host, count, sizeof(VkImage));
    if (!handles) {
        return succeeded(VK_ERROR_OUT_OF_HOST_MEMORY, what, error);
    }
    bool adopted = succeeded(list(device->handle, chain->handle, &count, handles), what, error);
    for (uint32_t i = 0; adopted && i < count; i++) {
        adopted = adopt_image(chain, handles[i], error);
    }
    cadre_free(device->host, handles);
    return adopted;
}

static uint32_t within(uint32_t value, uint32_t low, uint32_t high) {
    value = value < low ? low : value;
    return value > high ? high : value;
}

static VkResult measure(const vulkan_device *device, VkSurfaceCapabilitiesKHR *surface) {
    return device->instance->vkGetPhysicalDeviceSurfaceCapabilitiesKHR(
        device->adapter.physical, device->instance->surface, surface);
}

/// X11 dictates the size, and Wayland takes ours.
static VkExtent2D choose_extent(const VkSurfaceCapabilitiesKHR *surface, VkExtent2D asked) {
    if (surface->currentExtent.width != UINT32_MAX) {
        return surface->currentExtent;
    }
    return (VkExtent2D){
        within(asked.width, surface->minImageExtent.width, surface->maxImageExtent.width),
        within(asked.height, surface->minImageExtent.height, surface->maxImageExtent.height)};
}

bool window_was_resized(const window_swapchain *chain) {
    VkSurfaceCapabilitiesKHR surface;
    if (measure(chain->device, &surface) != VK_SUCCESS) {
        return true;
    }
    VkExtent2D had = chain->canvas.extent, has = choose_extent(&surface, had);
    return has.width != had.width || has.height != had.height;
}

/// Each image past the second lets one more frame queue, unless the pacer can hold frames back.
static uint32_t choose_image_count(const window_swapchain *chain,
                                   const VkSurfaceCapabilitiesKHR *surface) {
    bool would_queue =
        chain->mode == VK_PRESENT_MODE_FIFO_KHR && !chain->device->adapter.has_present_wait;
    uint32_t most = surface->maxImageCount ? surface->maxImageCount : UINT32_MAX;
    return within(would_queue ? 2 : 3, surface->minImageCount, most);
}

static VkResult replace_handle(window_swapchain *chain, const VkSurfaceCapabilitiesKHR *surface,
                               VkExtent2D extent) {
    const vulkan_device *device = chain->device;
    uint32_t families[] = {device->adapter.graphics_family, device->adapter.present_family};
    VkCompositeAlphaFlagsKHR alphas = surface->supportedCompositeAlpha;
    VkSwapchainCreateInfoKHR info = {
        .sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
        .surface = device->instance->surface,
        .minImageCount = choose_image_count(chain, surface),
        .imageFormat = chain->canvas.format,
        .imageColorSpace = chain->colour_space,
        .imageExtent = extent,
        .imageArrayLayers = 1,
        .imageUsage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT,
        .imageSharingMode =
            families[0] == families[1] ? VK_SHARING_MODE_EXCLUSIVE : VK_SHARING_MODE_CONCURRENT,
        .queueFamilyIndexCount = CADRE_COUNT(families),
        .pQueueFamilyIndices = families,
        .preTransform = surface->supportedTransforms & VK_SURFACE_TRANSFORM_IDENTITY_BIT_KHR
                            ? VK_SURFACE_TRANSFORM_IDENTITY_BIT_KHR
                            : surface->currentTransform,
        // The lowest bit is the opaque mode, if there is one; our alpha is 1 in any case.
        .compositeAlpha = alphas & -alphas,
        .presentMode = chain->mode,
        .clipped = true,
        .oldSwapchain = chain->handle,
    };
    VkSwapchainKHR made;
    VkResult result = CREATE(device, vkCreateSwapchainKHR, &info, &made);
    drop_handle(chain);
    chain->handle = made;
    return result;
}

bool rebuild_swapchain(window_swapchain *chain, VkExtent2D asked, cadre_error *error) {
    drop_images(chain);
    VkSurfaceCapabilitiesKHR surface;
    if (!succeeded(measure(chain->device, &surface), "measure the window", error)) {
        return false;
    }
    VkExtent2D extent = choose_extent(&surface, asked);
    if (!extent.width || !extent.height) {
        drop_handle(chain);
        return true;
    }
    VkResult result = replace_handle(chain, &surface, extent);
    if (result == VK_ERROR_OUT_OF_DATE_KHR) {
        return true;
    }
    VkFenceCreateInfo fence = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    return succeeded(result, "make a swapchain", error) &&
           succeeded(CREATE(chain->device, vkCreateFence, &fence, &chain->acquired), "make a fence",
                     error) &&
           resize_canvas(chain->allocator, &chain->canvas, extent, error) &&
           adopt_images(chain, error);
}
