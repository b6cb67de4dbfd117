// A stand-in for libvulkan.so.1 that passes calls on to the real one, and can make the device fail
// or look like one that we do not have. The validation layers lie below it, and see only real
// calls. With SHIM_LOST_AFTER set to a number, the device is lost after that many submits.
// It aborts at any wait that has no time limit.
#pragma once

#define VK_NO_PROTOTYPES
#include <vulkan/vulkan.h>

#include <stdbool.h>

typedef struct shim_fault {
    VkResult result;
    uint32_t count; ///< Of the next calls that give it.
} shim_fault;

/// A made-up physical device. The machine's first real one does its work.
typedef struct shim_adapter {
    const char *name;
    VkPhysicalDeviceType type;
    uint32_t vendor, device;
    bool cannot_open;
    bool cannot_make_swapchains; ///< Although it claims that it can present.
} shim_adapter;

typedef struct shim {
    // Set by a test.
    shim_fault acquire, present, submit, allocate, wait;
    shim_fault image_wait;   ///< For the fence of an acquired image, which `wait` also affects.
    shim_fault present_wait; ///< For a frame to reach the screen.
    const shim_adapter *adapters; ///< In place of the machine's own.
    uint32_t adapter_count;
    bool has_present_wait;
    bool only_fifo;
    bool fakes_wayland; ///< A Wayland window's handles are really those of an X11 one.
    /// The call of a vkCreate function that fails, counting from 1. It leaves rubbish in its
    /// result, as it may.
    uint32_t failing_creation;
    /// A discrete device with unmappable memory, no room in its fast mappable heap, coarse
    /// alignments, no 32-bit depth and no sRGB windows. The shim aborts if its rules are broken.
    bool awkward;
    bool minimised; ///< The window has no area, and the shim aborts at an empty swapchain.

    // Counted by the shim.
    uint32_t creations, allocations, live_allocations, swapchains, presents, submits;
    uint32_t pipelines, mappings;
    uint32_t images;               ///< That the last swapchain asked for; the least is 2.
    VkPresentModeKHR present_mode; ///< Of the last swapchain.
    uint64_t presented_id, awaited_id;
    uint32_t stalls;   ///< Waits for all the work that has been submitted.
    size_t cache_size; ///< Of the data that the last pipeline cache began with.
} shim;

/// Must come before any renderer starts.
shim *load_shim(void);
