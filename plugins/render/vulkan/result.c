// The words for each of Vulkan's errors.
#include "result.h"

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
    case VK_ERROR_NATIVE_WINDOW_IN_USE_KHR:
        return "something else is drawing to the window";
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
    if (result < VK_SUCCESS) {
        return cadre_fail(error, "Vulkan could not %s: %s (VkResult %d)", what, explain(result),
                          result);
    }
    return true;
}
