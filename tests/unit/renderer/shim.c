// The stand-in for the Vulkan loader; see shim.h.
#include "shim.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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

shim shim_state;
static VkDeviceMemory unmappable[MAX_UNMAPPABLE];
static uint32_t unmappable_count;
static VkFence last_submitted;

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
    each(vkQueueSubmit) each(vkQueueWaitIdle) each(vkUpdateDescriptorSets) each(vkWaitForFences)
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

static VkResult our_vkAcquireNextImageKHR(VkDevice device, VkSwapchainKHR swapchain,
                                          uint64_t timeout, VkSemaphore semaphore, VkFence fence,
                                          uint32_t *index) {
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
    VkResult result = real_vkQueuePresentKHR(queue, info);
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
    shim_state.stalls += fences[0] == last_submitted;
    VkResult result = real_vkWaitForFences(device, count, fences, all, timeout);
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
    shim_state.swapchains++;
    return real_vkCreateSwapchainKHR(device, info, host, made);
}

static VkResult our_vkGetPhysicalDeviceSurfaceCapabilitiesKHR(VkPhysicalDevice device,
                                                              VkSurfaceKHR surface,
                                                              VkSurfaceCapabilitiesKHR *found) {
    VkResult result = real_vkGetPhysicalDeviceSurfaceCapabilitiesKHR(device, surface, found);
    if (shim_state.minimised) {
        found->currentExtent.height = found->minImageExtent.height = found->maxImageExtent.height =
            0;
    }
    return result;
}

static VkResult our_vkGetPhysicalDeviceSurfaceFormatsKHR(VkPhysicalDevice device,
                                                         VkSurfaceKHR surface, uint32_t *count,
                                                         VkSurfaceFormatKHR *formats) {
    VkResult result = real_vkGetPhysicalDeviceSurfaceFormatsKHR(device, surface, count, formats);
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
    real_vkGetPhysicalDeviceProperties(device, properties);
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
    real_vkGetPhysicalDeviceFormatProperties(device, format, properties);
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
    real_vkGetPhysicalDeviceMemoryProperties(device, memory);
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
    return real;
}

PFN_vkVoidFunction vkGetInstanceProcAddr(VkInstance instance, const char *name);
PFN_vkVoidFunction vkGetInstanceProcAddr(VkInstance instance, const char *name) {
    static PFN_vkGetInstanceProcAddr real;
    if (!real) {
        void *loader = dlopen(REAL_LOADER, RTLD_NOW);
        void *symbol = loader ? dlsym(loader, "vkGetInstanceProcAddr") : NULL;
        if (!symbol) {
            return NULL;
        }
        memcpy(&real, &symbol, sizeof real);
    }
    return wrap(name, real(instance, name));
}
