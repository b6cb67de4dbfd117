// An image is acquired with a fence instead of a semaphore. So `wait` can acquire it early and tell
// when it is free, and the device never waits for a display that has stopped.
#include "window.h"

#include <cadre/patience.h>
#include <os/time.h>

enum {
    /// The longest that one call waits for the display. A hidden window may never give an image
    /// back, and the game must go on.
    LONGEST_WAIT_NS = 100 * 1000 * 1000,
    /// An acquired image that is not free by then is given up, along with its swapchain.
    HELD_PATIENCE_NS = 1000 * 1000 * 1000,
    /// Some drivers call each new swapchain suboptimal a frame or two after they made it.
    SETTLING_FRAMES = 120,
};

bool create_window_output(window_output *output, batch_ring *batches,
                          const cadre_render_target *target, cadre_error *error) {
    output->batches = batches;
    output->pacer.window = target->window;
    if (!create_swapchain(&output->chain, batches->allocator, target, error)) {
        return false;
    }
    output->asked = output->chain.canvas.extent;
    output->stale = !output->chain.images.count;
    return true;
}

static VkResult await_held_image(window_output *output, uint64_t timeout_ns) {
    const vulkan_device *device = output->chain.device;
    timeout_ns = cadre_spend_patience(&output->held_patience_ns, timeout_ns);
    return device->vk.vkWaitForFences(device->handle, 1, &output->chain.acquired, true, timeout_ns);
}

/// A fence should not be destroyed before it is signalled, but some never are.
static void let_go_of_image(window_output *output) {
    if (output->holding && !output->chain.device->hung) {
        await_held_image(output, LONGEST_WAIT_NS);
    }
    output->holding = false;
}

void destroy_window_output(window_output *output) {
    let_go_of_image(output);
    destroy_swapchain(&output->chain);
}

static bool rebuild(window_output *output, VkExtent2D asked, cadre_error *error) {
    if (!finish_batches(output->batches, error)) {
        return false;
    }
    let_go_of_image(output);
    idle_device(output->batches);
    restart_pacing(&output->pacer);
    if (!rebuild_swapchain(&output->chain, asked, error)) {
        return false;
    }
    output->asked = asked;
    output->stale = !output->chain.images.count;
    return true;
}

static void heed_suboptimal(window_output *output) {
    if (!output->optimal_frames_owed || window_was_resized(&output->chain)) {
        output->stale = true;
    }
    output->optimal_frames_owed = SETTLING_FRAMES;
}

/// Takes in what acquiring or presenting said of the swapchain, and returns any real error.
static VkResult heed(window_output *output, VkResult result) {
    if (result == VK_SUBOPTIMAL_KHR) {
        heed_suboptimal(output);
    } else if (result < VK_SUCCESS) {
        output->stale = true;
    }
    return result == VK_ERROR_OUT_OF_DATE_KHR ? VK_SUCCESS : result;
}

/// VK_SUCCESS without `holding` means that the swapchain is out of date.
static VkResult acquire(window_output *output, uint64_t timeout_ns) {
    const vulkan_device *device = output->chain.device;
    uint64_t began = cadre_time_ns();
    if (!output->holding) {
        VkResult result = device->vk.vkResetFences(device->handle, 1, &output->chain.acquired);
        if (result != VK_SUCCESS) {
            return result;
        }
        result =
            device->vk.vkAcquireNextImageKHR(device->handle, output->chain.handle, timeout_ns,
                                             VK_NULL_HANDLE, output->chain.acquired, &output->held);
        output->holding = result == VK_SUCCESS || result == VK_SUBOPTIMAL_KHR;
        output->held_patience_ns = HELD_PATIENCE_NS;
        result = heed(output, result);
        if (!output->holding) {
            return result;
        }
    }
    VkResult result = await_held_image(output, time_left(began, timeout_ns));
    if (result == VK_TIMEOUT && !output->held_patience_ns) {
        output->stale = true;
    }
    return result;
}

bool await_window(window_output *output, uint64_t timeout_ns) {
    uint64_t began = cadre_time_ns();
    if (!await_batch(output->batches, timeout_ns) ||
        !await_turn(&output->pacer, &output->chain, time_left(began, timeout_ns))) {
        return false;
    }
    if (output->stale) {
        return true;
    }
    uint64_t left = time_left(began, timeout_ns);
    VkResult result = acquire(output, left < LONGEST_WAIT_NS ? left : LONGEST_WAIT_NS);
    // After an error, `draw` meets it again and reports it.
    return result != VK_TIMEOUT && result != VK_NOT_READY;
}

static bool present(window_output *output, frame_recorder *recorder,
                    const cadre_staged_frame *staged, cadre_error *error) {
    const window_swapchain *chain = &output->chain;
    const window_image *held = &chain->images.items[output->held];
    if (!record_frame(recorder, staged, &chain->canvas, &held->target, error) ||
        !submit_batch(output->batches, held->drawn, error)) {
        return false;
    }
    uint64_t id = pace_frame(&output->pacer, chain, output->batches->gpu_ns);
    VkPresentIdKHR named = {VK_STRUCTURE_TYPE_PRESENT_ID_KHR, NULL, 1, &id};
    VkPresentInfoKHR info = {
        .sType = VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
        .pNext = id ? &named : NULL,
        .waitSemaphoreCount = 1,
        .pWaitSemaphores = &held->drawn,
        .swapchainCount = 1,
        .pSwapchains = &chain->handle,
        .pImageIndices = &output->held,
    };
    VkResult result = chain->device->vk.vkQueuePresentKHR(chain->device->present_queue, &info);
    output->holding = output->starved = false;
    if (result == VK_SUCCESS && output->optimal_frames_owed) {
        output->optimal_frames_owed--;
    }
    return succeeded(heed(output, result), "show a frame", error);
}

/// Unless `ready` is set, the frame is to be skipped.
static bool get_image(window_output *output, VkExtent2D asked, bool *ready, cadre_error *error) {
    // A second attempt saves the frame that finds the swapchain out of date.
    for (int attempt = 0; attempt < 2 && !*ready; attempt++) {
        if (output->stale && !rebuild(output, asked, error)) {
            return false;
        }
        if (output->stale) {
            return true;
        }
        VkResult result = acquire(output, output->starved ? 1000 * 1000 : LONGEST_WAIT_NS);
        if (result != VK_SUCCESS) {
            output->starved = true;
            return succeeded(result, "get an image of the window", error);
        }
        *ready = output->holding;
    }
    return true;
}

bool draw_to_window(window_output *output, frame_recorder *recorder,
                    const cadre_staged_frame *staged, cadre_error *error) {
    VkExtent2D asked = {staged->frame.width, staged->frame.height};
    await_turn(&output->pacer, &output->chain, UINT64_MAX);
    if (asked.width != output->asked.width || asked.height != output->asked.height) {
        output->stale = true;
    }
    bool ready = false;
    if (asked.width && asked.height && !get_image(output, asked, &ready, error)) {
        return false;
    }
    if (!ready) {
        pace_skipped_frame(&output->pacer);
        return true;
    }
    return present(output, recorder, staged, error);
}
