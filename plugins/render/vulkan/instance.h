// The Vulkan loader, an instance of it, and the window's surface.
#pragma once

#include "result.h"

#include <cadre/window.h>

// clang-format off
#define INSTANCE_FUNCTIONS(each) \
    each(vkCreateDevice) \
    each(vkDestroyInstance) \
    each(vkDestroySurfaceKHR) \
    each(vkEnumerateDeviceExtensionProperties) \
    each(vkEnumeratePhysicalDevices) \
    each(vkGetInstanceProcAddr) \
    each(vkGetPhysicalDeviceFeatures) \
    each(vkGetPhysicalDeviceFeatures2) \
    each(vkGetPhysicalDeviceFormatProperties) \
    each(vkGetPhysicalDeviceMemoryProperties) \
    each(vkGetPhysicalDeviceProperties) \
    each(vkGetPhysicalDeviceQueueFamilyProperties) \
    each(vkGetPhysicalDeviceSurfaceCapabilitiesKHR) \
    each(vkGetPhysicalDeviceSurfaceFormatsKHR) \
    each(vkGetPhysicalDeviceSurfacePresentModesKHR) \
    each(vkGetPhysicalDeviceSurfaceSupportKHR)
#define DECLARE_FUNCTION(name) PFN_##name name;
// clang-format on

typedef struct {
    VkInstance handle;
    VkSurfaceKHR surface; ///< Null off screen.
    INSTANCE_FUNCTIONS(DECLARE_FUNCTION)
} vulkan_instance;

/// `window` may be null.
bool create_instance(vulkan_instance *instance, const cadre_window *window, cadre_error *error);
void destroy_instance(vulkan_instance *instance);

void load_device_functions(struct VolkDeviceTable *table, VkDevice device);
