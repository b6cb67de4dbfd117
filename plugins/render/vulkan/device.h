// An open device, which every other part draws on. It needs Vulkan 1.1 and no optional feature.
//
// Throughout the renderer, a function that makes something may leave it half made when it fails.
// The function that destroys it accepts that, and also accepts a struct that is all zero.
#pragma once

#include "adapters.h"

#include <cadre/shading.h>

typedef struct {
    const cadre_host *host;
    const vulkan_instance *instance;
    vulkan_adapter adapter;
    cadre_quality quality;
    VkDevice handle;
    struct VolkDeviceTable vk;
    VkQueue graphics_queue, present_queue;
    /// It has work that will not finish. Destroying anything of it could then block or crash, so
    /// its objects are left to the end of the process.
    bool hung;
} vulkan_device;

bool open_device(vulkan_device *device, const vulkan_instance *instance, const cadre_host *host,
                 VkPhysicalDevice physical, bool best_quality, cadre_error *error);
void close_device(vulkan_device *device);

/// Calls a vkCreate function. A failure leaves its handle undefined, so this makes it null.
#define CREATE(device, function, info, made)                                                       \
    null_unless_created((device)->vk.function((device)->handle, info, NULL, made), made)

/// Calls a vkDestroy function. It does not touch `device` if the object is null.
#define DESTROY(device, function, object)                                                          \
    ((object) && !(device)->hung ? (device)->vk.function((device)->handle, object, NULL) : (void)0)

/// `handle` is the address of any handle of a device's objects.
VkResult null_unless_created(VkResult result, void *handle);
