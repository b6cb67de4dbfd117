// Finds the Vulkan loader, makes an instance and a window's surface, and words Vulkan's errors.
#include "render_vulkan.h"

#include <cadre/drivers.h>

#include <pthread.h>

// Vulkan's X11 header needs only these names, so we build without Xlib's.
typedef struct x11_display Display;
typedef unsigned long Window, VisualID;
#include <vulkan/vulkan_wayland.h>
#include <vulkan/vulkan_xlib.h>

// volk loads into globals, which another world's renderer may overwrite at any time. They are used
// only under this lock, to fill each renderer's own tables.
static pthread_mutex_t volk_lock = PTHREAD_MUTEX_INITIALIZER;

#define DRIVER_ADVICE                                                                              \
    "install your graphics card's Vulkan driver, or mesa-vulkan-drivers to draw in software"

static const char *explain(VkResult result) {
    switch (result) {
    case VK_ERROR_OUT_OF_HOST_MEMORY:
        return "out of memory";
    case VK_ERROR_OUT_OF_DEVICE_MEMORY:
        return "out of graphics memory";
    case VK_ERROR_DEVICE_LOST:
        return "the device was lost; its driver has crashed or been reset";
    case VK_ERROR_SURFACE_LOST_KHR:
        return "the window was lost";
    case VK_ERROR_INCOMPATIBLE_DRIVER:
        return "there is no driver for Vulkan 1.1; " DRIVER_ADVICE;
    case VK_ERROR_INITIALIZATION_FAILED:
        return "the driver failed to start; " DRIVER_ADVICE;
    case VK_ERROR_EXTENSION_NOT_PRESENT:
        return "no driver can draw to this kind of window; " DRIVER_ADVICE;
    case VK_ERROR_LAYER_NOT_PRESENT:
        return "a layer that the environment asks for is not installed";
    default:
        return "the driver refused";
    }
}

bool succeeded(VkResult result, const char *what, cadre_error *error) {
    return result >= VK_SUCCESS || cadre_fail(error, "Vulkan could not %s: %s (VkResult %d)", what,
                                              explain(result), result);
}

static bool load_instance(instance *made, const cadre_window *window, cadre_error *error) {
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
    made->handle = handle;
    cadre_keep_drivers_loaded();
    volkLoadInstanceOnly(handle);
#define COPY_FUNCTION(name) made->name = name;
    INSTANCE_FUNCTIONS(COPY_FUNCTION)
    return true;
}

static VkResult create_surface(const instance *owner, const cadre_window *window,
                               VkSurfaceKHR *surface) {
    if (window->system == CADRE_SYSTEM_X11) {
        VkXlibSurfaceCreateInfoKHR info = {
            .sType = VK_STRUCTURE_TYPE_XLIB_SURFACE_CREATE_INFO_KHR,
            .dpy = window->display,
            .window = (Window)window->handle,
        };
        PFN_vkVoidFunction create =
            owner->vkGetInstanceProcAddr(owner->handle, "vkCreateXlibSurfaceKHR");
        return ((PFN_vkCreateXlibSurfaceKHR)create)(owner->handle, &info, NULL, surface);
    }
    VkWaylandSurfaceCreateInfoKHR info = {
        .sType = VK_STRUCTURE_TYPE_WAYLAND_SURFACE_CREATE_INFO_KHR,
        .display = window->display,
        .surface = (struct wl_surface *)(uintptr_t)window->handle,
    };
    PFN_vkVoidFunction create =
        owner->vkGetInstanceProcAddr(owner->handle, "vkCreateWaylandSurfaceKHR");
    return ((PFN_vkCreateWaylandSurfaceKHR)create)(owner->handle, &info, NULL, surface);
}

bool create_instance(instance *made, const cadre_window *window, cadre_error *error) {
    if (window && window->system != CADRE_SYSTEM_X11 && window->system != CADRE_SYSTEM_WAYLAND) {
        return cadre_fail(error, "the Vulkan renderer needs an X11 or Wayland window");
    }
    pthread_mutex_lock(&volk_lock);
    bool loaded = load_instance(made, window, error);
    pthread_mutex_unlock(&volk_lock);
    VkSurfaceKHR surface = VK_NULL_HANDLE;
    if (!loaded ||
        (window && !succeeded(create_surface(made, window, &surface), "use the window", error))) {
        return false;
    }
    made->surface = surface;
    return true;
}

void destroy_instance(instance *made) {
    if (made->surface) {
        made->vkDestroySurfaceKHR(made->handle, made->surface, NULL);
    }
    if (made->handle) {
        made->vkDestroyInstance(made->handle, NULL);
    }
}

void load_device_functions(struct VolkDeviceTable *table, VkDevice device) {
    pthread_mutex_lock(&volk_lock);
    volkLoadDeviceTable(table, device);
    pthread_mutex_unlock(&volk_lock);
}
