// Finds the Vulkan loader at run time, and makes an instance and a window's surface.
#include "instance.h"

#include <os/graphics_drivers.h>
#include <os/lock.h>

// Vulkan's X11 header needs only these names, so we build without Xlib's.
typedef struct x11_display Display;
typedef unsigned long Window, VisualID;
#include <vulkan/vulkan_wayland.h>
#include <vulkan/vulkan_xlib.h>

// volk loads into globals, which another world's renderer may overwrite at any time. They are used
// only under this lock, to fill each renderer's own tables.
static cadre_lock volk_lock;

static bool load_instance(vulkan_instance *instance, const cadre_window *window,
                          cadre_error *error) {
    if (volkInitialize() != VK_SUCCESS) {
        return cadre_fail(error, "Vulkan is not installed (no libvulkan.so.1); " DRIVER_ADVICE);
    }
    const char *extensions[] = {
        VK_KHR_SURFACE_EXTENSION_NAME,
        window && window->system == CADRE_SYSTEM_X11 ? VK_KHR_XLIB_SURFACE_EXTENSION_NAME
                                                     : VK_KHR_WAYLAND_SURFACE_EXTENSION_NAME,
    };
    VkApplicationInfo application = {
        .sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
        .pEngineName = "Cadre",
        .apiVersion = VK_API_VERSION_1_1,
    };
    VkInstanceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
        .pApplicationInfo = &application,
        .enabledExtensionCount = window ? CADRE_COUNT(extensions) : 0,
        .ppEnabledExtensionNames = extensions,
    };
    VkInstance handle;
    if (!succeeded(vkCreateInstance(&info, NULL, &handle), "start", error)) {
        return false;
    }
    instance->handle = handle;
    cadre_keep_drivers_loaded();
    volkLoadInstanceOnly(handle);
#define COPY_FUNCTION(name) instance->name = name;
    INSTANCE_FUNCTIONS(COPY_FUNCTION)
    return true;
}

static VkResult create_surface(const vulkan_instance *instance, const cadre_window *window,
                               VkSurfaceKHR *surface) {
    if (window->system == CADRE_SYSTEM_X11) {
        VkXlibSurfaceCreateInfoKHR info = {
            .sType = VK_STRUCTURE_TYPE_XLIB_SURFACE_CREATE_INFO_KHR,
            .dpy = window->display,
            .window = (Window)window->handle,
        };
        PFN_vkVoidFunction create =
            instance->vkGetInstanceProcAddr(instance->handle, "vkCreateXlibSurfaceKHR");
        return ((PFN_vkCreateXlibSurfaceKHR)create)(instance->handle, &info, NULL, surface);
    }
    VkWaylandSurfaceCreateInfoKHR info = {
        .sType = VK_STRUCTURE_TYPE_WAYLAND_SURFACE_CREATE_INFO_KHR,
        .display = window->display,
        .surface = (struct wl_surface *)(uintptr_t)window->handle,
    };
    PFN_vkVoidFunction create =
        instance->vkGetInstanceProcAddr(instance->handle, "vkCreateWaylandSurfaceKHR");
    return ((PFN_vkCreateWaylandSurfaceKHR)create)(instance->handle, &info, NULL, surface);
}

bool create_instance(vulkan_instance *instance, const cadre_window *window, cadre_error *error) {
    if (window && window->system != CADRE_SYSTEM_X11 && window->system != CADRE_SYSTEM_WAYLAND) {
        return cadre_fail(error, "the Vulkan renderer needs an X11 or Wayland window");
    }
    cadre_lock_take(&volk_lock);
    bool loaded = load_instance(instance, window, error);
    cadre_lock_release(&volk_lock);
    VkSurfaceKHR surface = VK_NULL_HANDLE;
    if (!loaded || (window && !succeeded(create_surface(instance, window, &surface),
                                         "use the window", error))) {
        return false;
    }
    instance->surface = surface;
    return true;
}

void destroy_instance(vulkan_instance *instance) {
    if (instance->surface) {
        instance->vkDestroySurfaceKHR(instance->handle, instance->surface, NULL);
    }
    if (instance->handle) {
        instance->vkDestroyInstance(instance->handle, NULL);
    }
}

void load_device_functions(struct VolkDeviceTable *table, VkDevice device) {
    cadre_lock_take(&volk_lock);
    volkLoadDeviceTable(table, device);
    cadre_lock_release(&volk_lock);
}
