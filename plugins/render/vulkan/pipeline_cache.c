// The file of a pipeline cache is a hash and then the driver's data. Drivers have crashed on
// damaged caches, so a file must prove whole before a driver sees it.
#include "pipeline_cache.h"

#include <os/folders.h>
#include <os/input_file.h>
#include <os/output_file.h>

#include <stdlib.h>
#include <xxhash.h>

enum {
    MAX_CACHE_MIB = 256,
    HASH_SIZE = sizeof(uint64_t),
};

static cadre_path path_in(const cadre_path *folder, const vulkan_device *device) {
    const VkPhysicalDeviceProperties *properties = &device->adapter.properties;
    return cadre_path_format("%s/vulkan-%04x-%04x.cache", folder->text, properties->vendorID,
                             properties->deviceID);
}

/// It also covers the driver, so that another's data does not match.
static uint64_t hash_of(const vulkan_device *device, const void *data, size_t size) {
    const VkPhysicalDeviceProperties *driver = &device->adapter.properties;
    return XXH64(data, size, XXH64(driver->pipelineCacheUUID, VK_UUID_SIZE, driver->driverVersion));
}

static bool is_whole(const vulkan_device *device, cadre_input_content file) {
    if (file.size <= HASH_SIZE) {
        return false;
    }
    uint64_t hash = hash_of(device, file.data + HASH_SIZE, file.size - HASH_SIZE);
    return memcmp(&hash, file.data, HASH_SIZE) == 0;
}

VkPipelineCache load_pipeline_cache(const vulkan_device *device) {
    VkPipelineCacheCreateInfo info = {.sType = VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO};
    cadre_input_content file = {0};
    cadre_path folder;
    cadre_error ignored;
    if (cadre_user_folder(CADRE_USER_CACHE, &folder) &&
        cadre_input_read(path_in(&folder, device).text, MAX_CACHE_MIB, &file, &ignored) &&
        is_whole(device, file)) {
        info.pInitialData = file.data + HASH_SIZE;
        info.initialDataSize = file.size - HASH_SIZE;
    }
    VkPipelineCache cache;
    CREATE(device, vkCreatePipelineCache, &info, &cache);
    free(file.data);
    return cache;
}

void save_pipeline_cache(const vulkan_device *device, VkPipelineCache cache) {
    PFN_vkGetPipelineCacheData get_data = device->vk.vkGetPipelineCacheData;
    size_t size = 0;
    cadre_path folder;
    cadre_error ignored;
    if (get_data(device->handle, cache, &size, NULL) != VK_SUCCESS || size >> 20 >= MAX_CACHE_MIB ||
        !cadre_user_folder(CADRE_USER_CACHE, &folder) ||
        !cadre_folder_make(folder.text, true, &ignored)) {
        return;
    }
    char *bytes = cadre_allocate(device->host, HASH_SIZE + size, 1);
    if (bytes && get_data(device->handle, cache, &size, bytes + HASH_SIZE) == VK_SUCCESS) {
        uint64_t hash = hash_of(device, bytes + HASH_SIZE, size);
        memcpy(bytes, &hash, HASH_SIZE);
        cadre_output_replace(path_in(&folder, device).text, bytes, HASH_SIZE + size, &ignored);
    }
    cadre_free(device->host, bytes);
}
