// The stand-in for the Vulkan loader; see shim.h.
#include "shim.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Vulkan's X11 header needs only these names.
typedef struct x11_display Display;
typedef unsigned long Window, VisualID;
#include <vulkan/vulkan_wayland.h>
#include <vulkan/vulkan_xlib.h>

enum {
    COARSE = 256,
    MAX_UNMAPPABLE = 64
};
enum {
    TYPE_UNMAPPABLE,
    TYPE_FULL,
    TYPE_HOST,
    TYPE_COUNT
};

#define AN_HOUR_NS (3600 * UINT64_C(1000000000))

shim shim_state;
static VkDeviceMemory unmappable[MAX_UNMAPPABLE];
static uint32_t unmappable_count;
static VkFence last_submitted, last_acquired;
static VkPhysicalDevice first_real_device;
static const shim_adapter *opened;
static uint32_t least_real_images;
static PFN_vkGetInstanceProcAddr real_vkGetInstanceProcAddr;

// clang-format off
#define CREATED(each) \
    each(Buffer) each(CommandPool) each(DescriptorPool) each(DescriptorSetLayout) each(Fence) \
    each(Framebuffer) each(ImageView) each(PipelineLayout) each(QueryPool) each(RenderPass) \
    each(Sampler) each(Semaphore) each(ShaderModule)
#define WRAPPED(each) \
    each(vkAcquireNextImageKHR) each(vkAllocateMemory) each(vkCreateBufferView) each(vkCreateImage) \
    each(vkCreatePipelineCache) each(vkCreateSwapchainKHR) each(vkDeviceWaitIdle) each(vkFreeMemory) \
    each(vkGetBufferMemoryRequirements) each(vkGetDeviceProcAddr) each(vkGetImageMemoryRequirements) \
    each(vkGetPhysicalDeviceFormatProperties) each(vkGetPhysicalDeviceMemoryProperties) \
    each(vkGetPhysicalDeviceProperties) each(vkGetPhysicalDeviceSurfaceCapabilitiesKHR) \
    each(vkGetPhysicalDeviceSurfaceFormatsKHR) each(vkMapMemory) each(vkQueuePresentKHR) \
    each(vkQueueSubmit) each(vkQueueWaitIdle) each(vkUpdateDescriptorSets) each(vkWaitForFences) \
    each(vkCreateDevice) each(vkCreateGraphicsPipelines) each(vkCreateInstance) \
    each(vkEnumerateDeviceExtensionProperties) each(vkEnumeratePhysicalDevices) \
    each(vkGetPhysicalDeviceFeatures) each(vkGetPhysicalDeviceFeatures2) \
    each(vkGetPhysicalDeviceQueueFamilyProperties) each(vkGetPhysicalDeviceSurfaceSupportKHR) \
    each(vkGetPhysicalDeviceSurfacePresentModesKHR)
#define DECLARE(name) static PFN_##name real_##name;
WRAPPED(DECLARE)
// clang-format on

static void require(bool kept, const char *rule) {
    if (!kept) {
        fprintf(stderr, "the renderer broke a rule of the device: %s\n", rule);
        abort();
    }
}

static VkResult next_fault(shim_fault *fault) {
    if (!fault->count) {
        return VK_SUCCESS;
    }
    fault->count--;
    return fault->result;
}

static bool creation_fails(void *made) {
    bool fails = ++shim_state.creations == shim_state.failing_creation;
    if (fails) {
        memset(made, 0x5a, sizeof(uint64_t));
    }
    return fails;
}

#define DEFINE_CREATION(kind)                                                                      \
    static PFN_vkCreate##kind real_vkCreate##kind;                                                 \
    static VkResult our_vkCreate##kind(VkDevice device, const Vk##kind##CreateInfo *info,          \
                                       const VkAllocationCallbacks *host, Vk##kind *made) {        \
        return creation_fails(made) ? VK_ERROR_OUT_OF_HOST_MEMORY                                  \
                                    : real_vkCreate##kind(device, info, host, made);               \
    }
CREATED(DEFINE_CREATION)

/// Null for a real device. A made-up one's handle is the address of its description.
static const shim_adapter *made_up(VkPhysicalDevice device) {
    return shim_state.adapter_count ? (const shim_adapter *)device : NULL;
}

static VkPhysicalDevice behind(VkPhysicalDevice device) {
    return made_up(device) ? first_real_device : device;
}

static VkResult our_vkEnumeratePhysicalDevices(VkInstance instance, uint32_t *count,
                                               VkPhysicalDevice *devices) {
    if (!shim_state.adapter_count) {
        return real_vkEnumeratePhysicalDevices(instance, count, devices);
    }
    *count = shim_state.adapter_count;
    for (uint32_t i = 0; devices && i < *count; i++) {
        devices[i] = (VkPhysicalDevice)(uintptr_t)&shim_state.adapters[i];
    }
    uint32_t one = 1;
    VkResult result = real_vkEnumeratePhysicalDevices(instance, &one, &first_real_device);
    return result == VK_INCOMPLETE ? VK_SUCCESS : result;
}

static VkResult our_vkCreateInstance(const VkInstanceCreateInfo *info,
                                     const VkAllocationCallbacks *host, VkInstance *made) {
    static const char *const x11[] = {VK_KHR_SURFACE_EXTENSION_NAME,
                                      VK_KHR_XLIB_SURFACE_EXTENSION_NAME};
    VkInstanceCreateInfo real = *info;
    if (shim_state.fakes_wayland) {
        real.ppEnabledExtensionNames = x11;
    }
    return real_vkCreateInstance(&real, host, made);
}

static VkResult fake_wayland_surface(VkInstance instance, const VkWaylandSurfaceCreateInfoKHR *info,
                                     const VkAllocationCallbacks *host, VkSurfaceKHR *made) {
    VkXlibSurfaceCreateInfoKHR real = {VK_STRUCTURE_TYPE_XLIB_SURFACE_CREATE_INFO_KHR,
                                       .dpy = (Display *)info->display,
                                       .window = (Window)(uintptr_t)info->surface};
    PFN_vkVoidFunction create = real_vkGetInstanceProcAddr(instance, "vkCreateXlibSurfaceKHR");
    return ((PFN_vkCreateXlibSurfaceKHR)create)(instance, &real, host, made);
}

static VkResult our_vkCreateDevice(VkPhysicalDevice device, const VkDeviceCreateInfo *info,
                                   const VkAllocationCallbacks *host, VkDevice *made) {
    opened = made_up(device);
    if (opened && opened->cannot_open) {
        return VK_ERROR_INITIALIZATION_FAILED;
    }
    VkDeviceCreateInfo real = *info;
    if (shim_state.has_present_wait) {
        require(info->pNext && info->enabledExtensionCount == 3, "what is used is switched on");
        real.pNext = NULL;
        real.enabledExtensionCount = 1;
    }
    return real_vkCreateDevice(behind(device), &real, host, made);
}

/// It lists only those that concern a window, and present waits only if the test wants them.
static VkResult our_vkEnumerateDeviceExtensionProperties(VkPhysicalDevice device, const char *layer,
                                                         uint32_t *count,
                                                         VkExtensionProperties *extensions) {
    (void)device, (void)layer;
    static const VkExtensionProperties offered[] = {{VK_KHR_SWAPCHAIN_EXTENSION_NAME, 1},
                                                    {VK_KHR_PRESENT_ID_EXTENSION_NAME, 1},
                                                    {VK_KHR_PRESENT_WAIT_EXTENSION_NAME, 1}};
    *count = shim_state.has_present_wait ? 3 : 1;
    if (extensions) {
        memcpy(extensions, offered, *count * sizeof *offered);
    }
    return VK_SUCCESS;
}

static void our_vkGetPhysicalDeviceFeatures(VkPhysicalDevice device,
                                            VkPhysicalDeviceFeatures *features) {
    real_vkGetPhysicalDeviceFeatures(behind(device), features);
}

static void our_vkGetPhysicalDeviceFeatures2(VkPhysicalDevice device,
                                             VkPhysicalDeviceFeatures2 *features) {
    our_vkGetPhysicalDeviceFeatures(device, &features->features);
    for (VkBaseOutStructure *next = features->pNext; next; next = next->pNext) {
        if (next->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PRESENT_ID_FEATURES_KHR) {
            ((VkPhysicalDevicePresentIdFeaturesKHR *)next)->presentId = true;
        }
        if (next->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PRESENT_WAIT_FEATURES_KHR) {
            ((VkPhysicalDevicePresentWaitFeaturesKHR *)next)->presentWait = true;
        }
    }
}

static void our_vkGetPhysicalDeviceQueueFamilyProperties(VkPhysicalDevice device, uint32_t *count,
                                                         VkQueueFamilyProperties *families) {
    real_vkGetPhysicalDeviceQueueFamilyProperties(behind(device), count, families);
}

static VkResult our_vkGetPhysicalDeviceSurfaceSupportKHR(VkPhysicalDevice device, uint32_t family,
                                                         VkSurfaceKHR surface, VkBool32 *presents) {
    return real_vkGetPhysicalDeviceSurfaceSupportKHR(behind(device), family, surface, presents);
}

static VkResult our_vkGetPhysicalDeviceSurfacePresentModesKHR(VkPhysicalDevice device,
                                                              VkSurfaceKHR surface, uint32_t *count,
                                                              VkPresentModeKHR *modes) {
    VkResult result =
        real_vkGetPhysicalDeviceSurfacePresentModesKHR(behind(device), surface, count, modes);
    for (uint32_t i = 0; shim_state.only_fifo && modes && i < *count; i++) {
        modes[i] = VK_PRESENT_MODE_FIFO_KHR;
    }
    return result;
}

static VkResult our_vkCreateGraphicsPipelines(VkDevice device, VkPipelineCache cache,
                                              uint32_t count,
                                              const VkGraphicsPipelineCreateInfo *infos,
                                              const VkAllocationCallbacks *host, VkPipeline *made) {
    shim_state.pipelines += count;
    return real_vkCreateGraphicsPipelines(device, cache, count, infos, host, made);
}

static VkResult fake_present_wait(VkDevice device, VkSwapchainKHR swapchain, uint64_t id,
                                  uint64_t timeout) {
    (void)device, (void)swapchain;
    require(timeout < AN_HOUR_NS, "a wait for the screen has a limit");
    require(id <= shim_state.presented_id, "only a frame that was presented is waited for");
    shim_state.awaited_id = id;
    return next_fault(&shim_state.present_wait);
}

static VkResult our_vkAcquireNextImageKHR(VkDevice device, VkSwapchainKHR swapchain,
                                          uint64_t timeout, VkSemaphore semaphore, VkFence fence,
                                          uint32_t *index) {
    require(timeout < AN_HOUR_NS, "a wait for an image has a limit");
    last_acquired = fence;
    VkResult fault = next_fault(&shim_state.acquire);
    if (fault != VK_SUCCESS && fault != VK_SUBOPTIMAL_KHR) {
        return fault;
    }
    VkResult result =
        real_vkAcquireNextImageKHR(device, swapchain, timeout, semaphore, fence, index);
    return result == VK_SUCCESS ? fault : result;
}

/// A present that fails has still used up its semaphore and its image.
static VkResult our_vkQueuePresentKHR(VkQueue queue, const VkPresentInfoKHR *info) {
    shim_state.presents++;
    VkPresentInfoKHR real = *info;
    if (info->pNext) {
        shim_state.presented_id = ((const VkPresentIdKHR *)info->pNext)->pPresentIds[0];
        real.pNext = NULL;
    }
    VkResult result = real_vkQueuePresentKHR(queue, &real);
    return shim_state.present.count ? next_fault(&shim_state.present) : result;
}

static VkResult our_vkQueueSubmit(VkQueue queue, uint32_t count, const VkSubmitInfo *infos,
                                  VkFence fence) {
    const char *limit = getenv("SHIM_LOST_AFTER");
    VkResult fault = limit && shim_state.submits >= strtoul(limit, NULL, 10)
                         ? VK_ERROR_DEVICE_LOST
                         : next_fault(&shim_state.submit);
    shim_state.submits++;
    last_submitted = fence;
    return fault ? fault : real_vkQueueSubmit(queue, count, infos, fence);
}

static VkResult our_vkWaitForFences(VkDevice device, uint32_t count, const VkFence *fences,
                                    VkBool32 all, uint64_t timeout) {
    require(timeout < AN_HOUR_NS, "a wait for a fence has a limit");
    shim_state.stalls += fences[0] == last_submitted;
    VkResult result = real_vkWaitForFences(device, count, fences, all, timeout);
    if (fences[0] == last_acquired && shim_state.image_wait.count) {
        return next_fault(&shim_state.image_wait);
    }
    return shim_state.wait.count ? next_fault(&shim_state.wait) : result;
}

static VkResult our_vkQueueWaitIdle(VkQueue queue) {
    shim_state.stalls++;
    return real_vkQueueWaitIdle(queue);
}

static VkResult our_vkDeviceWaitIdle(VkDevice device) {
    shim_state.stalls++;
    return real_vkDeviceWaitIdle(device);
}

static VkResult our_vkCreateSwapchainKHR(VkDevice device, const VkSwapchainCreateInfoKHR *info,
                                         const VkAllocationCallbacks *host, VkSwapchainKHR *made) {
    require(info->imageExtent.width && info->imageExtent.height, "a swapchain has an area");
    if (opened && opened->cannot_make_swapchains) {
        return VK_ERROR_INITIALIZATION_FAILED;
    }
    shim_state.swapchains++;
    shim_state.images = info->minImageCount;
    shim_state.present_mode = info->presentMode;
    VkSwapchainCreateInfoKHR real = *info;
    if (real.minImageCount < least_real_images) {
        real.minImageCount = least_real_images;
    }
    return real_vkCreateSwapchainKHR(device, &real, host, made);
}

static VkResult our_vkGetPhysicalDeviceSurfaceCapabilitiesKHR(VkPhysicalDevice device,
                                                              VkSurfaceKHR surface,
                                                              VkSurfaceCapabilitiesKHR *found) {
    VkResult result =
        real_vkGetPhysicalDeviceSurfaceCapabilitiesKHR(behind(device), surface, found);
    least_real_images = found->minImageCount;
    found->minImageCount = 2;
    if (shim_state.minimised) {
        found->currentExtent.height = found->minImageExtent.height = found->maxImageExtent.height =
            0;
    }
    return result;
}

static VkResult our_vkGetPhysicalDeviceSurfaceFormatsKHR(VkPhysicalDevice device,
                                                         VkSurfaceKHR surface, uint32_t *count,
                                                         VkSurfaceFormatKHR *formats) {
    VkResult result =
        real_vkGetPhysicalDeviceSurfaceFormatsKHR(behind(device), surface, count, formats);
    for (uint32_t i = 0; shim_state.awkward && formats && i < *count; i++) {
        formats[i].format = VK_FORMAT_B8G8R8A8_UNORM;
    }
    return result;
}

static VkResult our_vkCreatePipelineCache(VkDevice device, const VkPipelineCacheCreateInfo *info,
                                          const VkAllocationCallbacks *host,
                                          VkPipelineCache *made) {
    shim_state.cache_size = info->initialDataSize;
    return real_vkCreatePipelineCache(device, info, host, made);
}

static void our_vkGetPhysicalDeviceProperties(VkPhysicalDevice device,
                                              VkPhysicalDeviceProperties *properties) {
    real_vkGetPhysicalDeviceProperties(behind(device), properties);
    const shim_adapter *adapter = made_up(device);
    if (adapter) {
        snprintf(properties->deviceName, sizeof properties->deviceName, "%s", adapter->name);
        properties->deviceType = adapter->type;
        properties->vendorID = adapter->vendor;
        properties->deviceID = adapter->device;
    }
    if (shim_state.awkward) {
        properties->deviceType = VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU;
        properties->limits.minUniformBufferOffsetAlignment = COARSE;
        properties->limits.minTexelBufferOffsetAlignment = COARSE;
        properties->limits.maxTexelBufferElements = 65536;
    }
}

static void our_vkUpdateDescriptorSets(VkDevice device, uint32_t count,
                                       const VkWriteDescriptorSet *writes, uint32_t copy_count,
                                       const VkCopyDescriptorSet *copies) {
    for (uint32_t i = 0; shim_state.awkward && i < count; i++) {
        require(!writes[i].pBufferInfo || writes[i].pBufferInfo->offset % COARSE == 0,
                "a uniform block is aligned");
    }
    real_vkUpdateDescriptorSets(device, count, writes, copy_count, copies);
}

static VkResult our_vkCreateBufferView(VkDevice device, const VkBufferViewCreateInfo *info,
                                       const VkAllocationCallbacks *host, VkBufferView *made) {
    require(!shim_state.awkward || (info->offset % COARSE == 0 && info->range <= 65536 * 16),
            "a buffer view is aligned and within the limit");
    return creation_fails(made) ? VK_ERROR_OUT_OF_HOST_MEMORY
                                : real_vkCreateBufferView(device, info, host, made);
}

static void our_vkGetPhysicalDeviceFormatProperties(VkPhysicalDevice device, VkFormat format,
                                                    VkFormatProperties *properties) {
    real_vkGetPhysicalDeviceFormatProperties(behind(device), format, properties);
    if (shim_state.awkward && format == VK_FORMAT_D32_SFLOAT) {
        *properties = (VkFormatProperties){0};
    }
}

static VkResult our_vkCreateImage(VkDevice device, const VkImageCreateInfo *info,
                                  const VkAllocationCallbacks *host, VkImage *made) {
    require(!shim_state.awkward || info->format != VK_FORMAT_D32_SFLOAT, "a format is supported");
    return creation_fails(made) ? VK_ERROR_OUT_OF_HOST_MEMORY
                                : real_vkCreateImage(device, info, host, made);
}

static void our_vkGetPhysicalDeviceMemoryProperties(VkPhysicalDevice device,
                                                    VkPhysicalDeviceMemoryProperties *memory) {
    real_vkGetPhysicalDeviceMemoryProperties(behind(device), memory);
    if (shim_state.awkward) {
        VkMemoryPropertyFlags local = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
        VkMemoryPropertyFlags host =
            VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
        memory->memoryTypeCount = TYPE_COUNT;
        memory->memoryTypes[TYPE_UNMAPPABLE] = (VkMemoryType){local, 0};
        memory->memoryTypes[TYPE_FULL] = (VkMemoryType){local | host, 0};
        memory->memoryTypes[TYPE_HOST] = (VkMemoryType){host, 0};
    }
}

static void our_vkGetBufferMemoryRequirements(VkDevice device, VkBuffer buffer,
                                              VkMemoryRequirements *needs) {
    real_vkGetBufferMemoryRequirements(device, buffer, needs);
    needs->memoryTypeBits = shim_state.awkward ? (1 << TYPE_COUNT) - 1 : needs->memoryTypeBits;
}

static void our_vkGetImageMemoryRequirements(VkDevice device, VkImage image,
                                             VkMemoryRequirements *needs) {
    real_vkGetImageMemoryRequirements(device, image, needs);
    needs->memoryTypeBits = shim_state.awkward ? 1 << TYPE_UNMAPPABLE : needs->memoryTypeBits;
}

/// The awkward device's types all stand for the first mappable one, which is lavapipe's only one.
static VkResult our_vkAllocateMemory(VkDevice device, const VkMemoryAllocateInfo *info,
                                     const VkAllocationCallbacks *host, VkDeviceMemory *made) {
    VkMemoryAllocateInfo real = *info;
    real.memoryTypeIndex = shim_state.awkward ? 0 : info->memoryTypeIndex;
    VkResult result = shim_state.awkward && info->memoryTypeIndex == TYPE_FULL
                          ? VK_ERROR_OUT_OF_DEVICE_MEMORY
                          : next_fault(&shim_state.allocate);
    if (result == VK_SUCCESS) {
        result = real_vkAllocateMemory(device, &real, host, made);
    }
    if (result == VK_SUCCESS) {
        shim_state.allocations++;
        shim_state.live_allocations++;
        if (shim_state.awkward && info->memoryTypeIndex == TYPE_UNMAPPABLE) {
            unmappable[unmappable_count++ % MAX_UNMAPPABLE] = *made;
        }
    }
    return result;
}

static void our_vkFreeMemory(VkDevice device, VkDeviceMemory memory,
                             const VkAllocationCallbacks *host) {
    for (int i = 0; i < MAX_UNMAPPABLE; i++) {
        unmappable[i] = unmappable[i] == memory ? VK_NULL_HANDLE : unmappable[i];
    }
    shim_state.live_allocations -= memory != VK_NULL_HANDLE;
    real_vkFreeMemory(device, memory, host);
}

static VkResult our_vkMapMemory(VkDevice device, VkDeviceMemory memory, VkDeviceSize offset,
                                VkDeviceSize size, VkMemoryMapFlags flags, void **mapped) {
    for (int i = 0; i < MAX_UNMAPPABLE; i++) {
        require(unmappable[i] != memory, "only memory that the host can see is mapped");
    }
    shim_state.mappings++;
    return real_vkMapMemory(device, memory, offset, size, flags, mapped);
}

static PFN_vkVoidFunction wrap(const char *name, PFN_vkVoidFunction real);

static PFN_vkVoidFunction our_vkGetDeviceProcAddr(VkDevice device, const char *name) {
    return wrap(name, real_vkGetDeviceProcAddr(device, name));
}

static PFN_vkVoidFunction wrap(const char *name, PFN_vkVoidFunction real) {
#define WRAP(function)                                                                             \
    if (real && strcmp(name, #function) == 0) {                                                    \
        real_##function = (PFN_##function)real;                                                    \
        return (PFN_vkVoidFunction)our_##function;                                                 \
    }
#define WRAP_CREATION(kind) WRAP(vkCreate##kind)
    WRAPPED(WRAP)
    CREATED(WRAP_CREATION)
    if (shim_state.has_present_wait && strcmp(name, "vkWaitForPresentKHR") == 0) {
        return (PFN_vkVoidFunction)fake_present_wait;
    }
    if (shim_state.fakes_wayland && strcmp(name, "vkCreateWaylandSurfaceKHR") == 0) {
        return (PFN_vkVoidFunction)fake_wayland_surface;
    }
    return real;
}

PFN_vkVoidFunction vkGetInstanceProcAddr(VkInstance instance, const char *name);
PFN_vkVoidFunction vkGetInstanceProcAddr(VkInstance instance, const char *name) {
    if (!real_vkGetInstanceProcAddr) {
        void *loader = dlopen(REAL_LOADER, RTLD_NOW);
        void *symbol = loader ? dlsym(loader, "vkGetInstanceProcAddr") : NULL;
        if (!symbol) {
            return NULL;
        }
        memcpy(&real_vkGetInstanceProcAddr, &symbol, sizeof symbol);
    }
    if (strcmp(name, "vkGetInstanceProcAddr") == 0) {
        return (PFN_vkVoidFunction)vkGetInstanceProcAddr;
    }
    return wrap(name, real_vkGetInstanceProcAddr(instance, name));
}
