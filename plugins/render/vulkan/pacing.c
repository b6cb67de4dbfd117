// Where the driver can tell when a frame reaches the screen, the next one waits for that. Elsewhere
// the swapchain has as few images as the driver allows, and acquiring one sets the pace.
#include "pacing.h"

#include <cadre/patience.h>
#include <os/time.h>

enum {
    /// A hidden window may never show a frame.
    SHOWING_PATIENCE_NS = 100 * 1000 * 1000,
};

uint64_t time_left(uint64_t began_ns, uint64_t timeout_ns) {
    uint64_t spent = cadre_time_ns() - began_ns;
    return spent < timeout_ns ? timeout_ns - spent : 0;
}

static double refresh_interval_ns(const frame_pacer *pacer) {
    float rate = pacer->window->refresh_rate;
    return 1e9 / (rate > 0 ? rate : 60);
}

static bool await_rest(const frame_pacer *pacer, uint64_t timeout_ns) {
    uint64_t now = cadre_time_ns();
    if (now >= pacer->rest_until_ns) {
        return true;
    }
    bool ends = pacer->rest_until_ns - now <= timeout_ns;
    cadre_sleep_until(ends ? pacer->rest_until_ns : now + timeout_ns);
    return ends;
}

/// An error counts as shown, since acquiring the next image meets it again.
static bool await_shown(frame_pacer *pacer, const window_swapchain *chain, uint64_t timeout_ns) {
    if (!pacer->awaited_id) {
        return true;
    }
    const vulkan_device *device = chain->device;
    timeout_ns = cadre_spend_patience(&pacer->patience_ns, timeout_ns);
    VkResult result = device->vk.vkWaitForPresentKHR(device->handle, chain->handle,
                                                     pacer->awaited_id, timeout_ns);
    if (result == VK_TIMEOUT && pacer->patience_ns) {
        return false;
    }
    pacer->awaited_id = 0;
    return true;
}

bool await_turn(frame_pacer *pacer, const window_swapchain *chain, uint64_t timeout_ns) {
    uint64_t began = cadre_time_ns();
    if (!await_rest(pacer, timeout_ns) ||
        !await_shown(pacer, chain, time_left(began, timeout_ns))) {
        return false;
    }
    if (!pacer->began_ns) {
        pacer->began_ns = cadre_time_ns();
    }
    return true;
}

uint64_t pace_frame(frame_pacer *pacer, const window_swapchain *chain, uint64_t gpu_ns) {
    uint64_t cost_ns = cadre_time_ns() - pacer->began_ns + gpu_ns;
    pacer->began_ns = 0;
    if (!chain->device->adapter.has_present_wait || chain->mode != VK_PRESENT_MODE_FIFO_KHR) {
        return 0;
    }
    // A frame that takes most of a refresh must overlap the one before it, or the rate would halve.
    bool overlaps = (double)cost_ns > 0.75 * refresh_interval_ns(pacer);
    uint64_t awaited = ++pacer->last_id - overlaps;
    pacer->awaited_id = awaited >= pacer->first_id ? awaited : 0;
    pacer->patience_ns = SHOWING_PATIENCE_NS;
    return pacer->last_id;
}

void pace_skipped_frame(frame_pacer *pacer) {
    pacer->began_ns = 0;
    pacer->rest_until_ns = cadre_time_ns() + (uint64_t)refresh_interval_ns(pacer);
}

void restart_pacing(frame_pacer *pacer) {
    pacer->awaited_id = 0;
    pacer->first_id = pacer->last_id + 1;
}
