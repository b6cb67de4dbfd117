// The machine's physical devices: in which order to try them, and what each can do.
#pragma once

#include "instance.h"

#include <cadre/host.h>

enum {
    MAX_ADAPTERS = 32
};

typedef struct {
    VkPhysicalDevice physical;
    VkPhysicalDeviceProperties properties;
    VkPhysicalDeviceFeatures features; ///< Those that we switch on.
    VkPhysicalDeviceMemoryProperties memory;
    uint32_t graphics_family, present_family;
    uint32_t timestamp_bits;
    VkFormat depth_format, shadow_format;
    bool has_present_wait; ///< It can tell when a frame has reached the screen.
} vulkan_adapter;

typedef struct {
    VkPhysicalDevice items[MAX_ADAPTERS];
    uint32_t count;
} adapter_list;

/// Lists the devices that `wanted` names, as cadre_render_target's `device` does, the best first.
/// An empty list is an error.
bool list_adapters(const vulkan_instance *instance, const char *wanted, adapter_list *list,
                   cadre_error *error);

/// Fails if the device cannot draw to the instance's target.
bool examine_adapter(const vulkan_instance *instance, const cadre_host *host,
                     VkPhysicalDevice physical, vulkan_adapter *adapter, cadre_error *error);
