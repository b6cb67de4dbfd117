// Shows frames in a window, at the display's pace.
//
// An image is acquired with a fence instead of a semaphore. So `wait` can acquire it early and tell
// when it is free, and a resize can drop it with nothing left pending.
#include "render_vulkan.h"

#include <time.h>

enum {
    MAX_FORMATS = 256,
    REST_NS = 16 * 1000 * 1000,
    // A hidden window may never give an image back, and the game must go on.
    PATIENCE_NS = 250 * 1000 * 1000,
};

static uint64_t now_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000u + (uint64_t)now.tv_nsec;
}

static uint64_t time_left(uint64_t began_ns, uint64_t allowed_ns) {
    uint64_t spent = now_ns() - began_ns;
    return spent < allowed_ns ? allowed_ns - spent : 0;
}

static VkResult choose_format(const renderer *r, VkSurfaceFormatKHR *chosen) {
    VkSurfaceFormatKHR formats[MAX_FORMATS];
    uint32_t count = 0;
    PFN_vkGetPhysicalDeviceSurfaceFormatsKHR list =
        r->instance.vkGetPhysicalDeviceSurfaceFormatsKHR;
    VkResult result = list(r->adapter.physical, r->instance.surface, &count, NULL);
    count = count < MAX_FORMATS ? count : MAX_FORMATS;
    if (result >= VK_SUCCESS) {
        result = count ? list(r->adapter.physical, r->instance.surface, &count, formats)
                       : VK_ERROR_FORMAT_NOT_SUPPORTED;
    }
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

bool create_swapchain(renderer *r, cadre_error *error) {
    swapchain *chain = &r->swapchain;
    VkSurfaceFormatKHR format = {0};
    VkFenceCreateInfo fence = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    if (!succeeded(choose_format(r, &format), "use the window", error)) {
        return false;
    }
    chain->colour_space = format.colorSpace;
    chain->stale = true;
    return create_canvas(r, format.format, VK_IMAGE_LAYOUT_PRESENT_SRC_KHR, &chain->canvas,
                         error) &&
           succeeded(CREATE(r, vkCreateFence, &fence, &chain->available), "make a fence", error);
}

static void drop_images(renderer *r) {
    swapchain *chain = &r->swapchain;
    if (chain->holding) {
        r->vk.vkWaitForFences(r->device, 1, &chain->available, true, UINT64_MAX);
        chain->holding = false;
    }
    r->vk.vkDeviceWaitIdle(r->device);
    for (uint32_t i = 0; i < chain->image_count; i++) {
        chain->images[i].target.picture.handle = VK_NULL_HANDLE; // It is the swapchain's.
        destroy_target(r, &chain->images[i].target);
        r->vk.vkDestroySemaphore(r->device, chain->images[i].drawn, NULL);
    }
    cadre_free(r->store.host, chain->images);
    chain->images = NULL;
    chain->image_count = 0;
}

void destroy_swapchain(renderer *r) {
    drop_images(r);
    if (r->swapchain.handle) {
        r->vk.vkDestroySwapchainKHR(r->device, r->swapchain.handle, NULL);
    }
    r->vk.vkDestroyFence(r->device, r->swapchain.available, NULL);
    destroy_canvas(r, &r->swapchain.canvas);
}

static bool adopt_images(renderer *r, cadre_error *error) {
    swapchain *chain = &r->swapchain;
    uint32_t count = 0;
    VkResult result = r->vk.vkGetSwapchainImagesKHR(r->device, chain->handle, &count, NULL);
    VkImage *handles = cadre_allocate(r->store.host, count, sizeof *handles);
    chain->images = cadre_allocate(r->store.host, count, sizeof *chain->images);
    if (result == VK_SUCCESS) {
        result = handles && chain->images
                     ? r->vk.vkGetSwapchainImagesKHR(r->device, chain->handle, &count, handles)
                     : VK_ERROR_OUT_OF_HOST_MEMORY;
    }
    bool adopted = succeeded(result, "get the window's images", error);
    image_desc desc = {.format = chain->canvas.format};
    VkSemaphoreCreateInfo semaphore = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
    while (adopted && handles && chain->images && chain->image_count < count) {
        window_image *next = &chain->images[chain->image_count];
        next->target.picture.handle = handles[chain->image_count++];
        adopted = create_image_view(r, &desc, &next->target.picture, error) &&
                  attach_target(r, &chain->canvas, &next->target, error) &&
                  succeeded(CREATE(r, vkCreateSemaphore, &semaphore, &next->drawn),
                            "make a semaphore", error);
    }
    cadre_free(r->store.host, handles);
    return adopted;
}

static uint32_t within(uint32_t value, uint32_t low, uint32_t high) {
    value = value < low ? low : value;
    return value > high ? high : value;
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

static VkResult replace_swapchain(renderer *r, const VkSurfaceCapabilitiesKHR *surface,
                                  VkExtent2D extent) {
    swapchain *chain = &r->swapchain;
    uint32_t families[] = {r->adapter.graphics_family, r->adapter.present_family};
    VkCompositeAlphaFlagsKHR alphas = surface->supportedCompositeAlpha;
    VkSwapchainCreateInfoKHR info = {
        .sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
        .surface = r->instance.surface,
        .minImageCount = within(3, surface->minImageCount,
                                surface->maxImageCount ? surface->maxImageCount : UINT32_MAX),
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
        .presentMode = VK_PRESENT_MODE_FIFO_KHR,
        .clipped = true,
        .oldSwapchain = chain->handle,
    };
    VkSwapchainKHR made = VK_NULL_HANDLE;
    VkResult result = r->vk.vkCreateSwapchainKHR(r->device, &info, NULL, &made);
    r->vk.vkDestroySwapchainKHR(r->device, chain->handle, NULL);
    chain->handle = result == VK_SUCCESS ? made : VK_NULL_HANDLE;
    return result;
}

/// Leaves it stale, without an error, while the window has no area.
static bool rebuild(renderer *r, VkExtent2D asked, cadre_error *error) {
    swapchain *chain = &r->swapchain;
    chain->stale = true;
    drop_images(r);
    VkSurfaceCapabilitiesKHR surface;
    if (!succeeded(r->instance.vkGetPhysicalDeviceSurfaceCapabilitiesKHR(
                       r->adapter.physical, r->instance.surface, &surface),
                   "measure the window", error)) {
        return false;
    }
    VkExtent2D extent = choose_extent(&surface, asked);
    if (!extent.width || !extent.height) {
        return true;
    }
    VkResult result = replace_swapchain(r, &surface, extent);
    if (result == VK_ERROR_OUT_OF_DATE_KHR) {
        return true;
    }
    if (!succeeded(result, "make a swapchain", error) ||
        !resize_canvas(r, &chain->canvas, extent, error) || !adopt_images(r, error)) {
        return false;
    }
    chain->asked = asked;
    chain->stale = chain->was_optimal = false;
    return true;
}

/// Takes in what acquiring or presenting said of the swapchain, and returns any real error.
static VkResult heed(swapchain *chain, VkResult result) {
    if (result < VK_SUCCESS || (result == VK_SUBOPTIMAL_KHR && chain->was_optimal)) {
        chain->stale = true;
    }
    return result == VK_ERROR_OUT_OF_DATE_KHR ? VK_SUCCESS : result;
}

/// VK_SUCCESS without `holding` means that the swapchain is out of date.
static VkResult acquire(renderer *r, uint64_t timeout_ns) {
    swapchain *chain = &r->swapchain;
    uint64_t began = now_ns();
    if (!chain->holding) {
        VkResult result = r->vk.vkResetFences(r->device, 1, &chain->available);
        if (result == VK_SUCCESS) {
            result = r->vk.vkAcquireNextImageKHR(r->device, chain->handle, timeout_ns,
                                                 VK_NULL_HANDLE, chain->available, &chain->held);
        }
        chain->holding = result == VK_SUCCESS || result == VK_SUBOPTIMAL_KHR;
        result = heed(chain, result);
        if (!chain->holding) {
            return result;
        }
    }
    return r->vk.vkWaitForFences(r->device, 1, &chain->available, true,
                                 time_left(began, timeout_ns));
}

static bool rest(const swapchain *chain, uint64_t timeout_ns) {
    uint64_t left = time_left(chain->skipped_at_ns, REST_NS);
    struct timespec nap = {.tv_nsec = (long)(left < timeout_ns ? left : timeout_ns)};
    if (nap.tv_nsec) {
        nanosleep(&nap, NULL);
    }
    return left <= timeout_ns;
}

bool await_window(renderer *r, uint64_t timeout_ns) {
    swapchain *chain = &r->swapchain;
    uint64_t began = now_ns();
    if (!await_batch(r, timeout_ns) || !rest(chain, time_left(began, timeout_ns))) {
        return false;
    }
    if (chain->stale) {
        return true;
    }
    uint64_t left = time_left(began, timeout_ns);
    VkResult result = acquire(r, left < PATIENCE_NS ? left : PATIENCE_NS);
    // After an error, `draw` meets it again and reports it.
    return result != VK_TIMEOUT && result != VK_NOT_READY;
}

static bool present(renderer *r, const cadre_staged_frame *staged, cadre_error *error) {
    swapchain *chain = &r->swapchain;
    const window_image *held = &chain->images[chain->held];
    if (!upload_frame(r, staged, error)) {
        return false;
    }
    bool recorded = record_frame(r, staged, &chain->canvas, &held->target, error);
    if (!submit_batch(r, held->drawn, error)) {
        return false;
    }
    VkPresentInfoKHR info = {
        .sType = VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
        .waitSemaphoreCount = 1,
        .pWaitSemaphores = &held->drawn,
        .swapchainCount = 1,
        .pSwapchains = &chain->handle,
        .pImageIndices = &chain->held,
    };
    VkResult result = r->vk.vkQueuePresentKHR(r->present_queue, &info);
    chain->holding = false;
    chain->was_optimal = chain->was_optimal || result == VK_SUCCESS;
    return succeeded(heed(chain, result), "show a frame", error) && recorded;
}

bool draw_to_window(renderer *r, const cadre_staged_frame *staged, cadre_error *error) {
    swapchain *chain = &r->swapchain;
    VkExtent2D asked = {staged->frame.width, staged->frame.height};
    rest(chain, UINT64_MAX);
    if (!asked.width || !asked.height || asked.width != chain->asked.width ||
        asked.height != chain->asked.height) {
        chain->stale = true;
    }
    // A second attempt saves the frame that finds the swapchain out of date.
    for (int attempt = 0; attempt < 2 && asked.width && asked.height; attempt++) {
        if (chain->stale && !rebuild(r, asked, error)) {
            return false;
        }
        VkResult result = chain->stale ? VK_NOT_READY : acquire(r, PATIENCE_NS);
        if (!succeeded(result, "get an image of the window", error)) {
            return false;
        }
        if (result != VK_SUCCESS) {
            break;
        }
        if (chain->holding) {
            return present(r, staged, error);
        }
    }
    chain->skipped_at_ns = now_ns();
    return true;
}
