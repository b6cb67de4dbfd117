// A stand-in for libvulkan.so.1 that passes calls on to the real one, and can make the device fail
// or look like one that we do not have. The validation layers lie below it, and see only real
// calls. With SHIM_LOST_AFTER set to a number, the device is lost after that many submits.
#pragma once

#define VK_NO_PROTOTYPES
#include <vulkan/vulkan.h>

#include <stdbool.h>

typedef struct shim_fault {
    VkResult result;
    uint32_t count; ///< Of the next calls that give it.
} shim_fault;

typedef struct shim {
    // Set by a test.
    shim_fault acquire, present, submit, allocate, wait;
    /// The call of a vkCreate function that fails, counting from 1. It leaves rubbish in its
    /// result, as it may.
    uint32_t failing_creation;
    /// A discrete device with unmappable memory, no room in its fast mappable heap, coarse
    /// alignments, no 32-bit depth and no sRGB windows. The shim aborts if its rules are broken.
    bool awkward;
    bool minimised; ///< The window has no area, and the shim aborts at an empty swapchain.

    // Counted by the shim.
    uint32_t creations, allocations, live_allocations, swapchains, presents, submits;
    uint32_t stalls;   ///< Waits for all the work that has been submitted.
    size_t cache_size; ///< Of the data that the last pipeline cache began with.
} shim;

/// Must come before any renderer starts.
shim *load_shim(void);
