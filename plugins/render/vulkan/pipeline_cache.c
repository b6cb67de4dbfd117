// Keeps compiled pipelines on disk between runs. It only saves time, so no failure here is an
// error. Drivers have crashed on damaged caches, so a file must prove whole before one sees it.
#include "render_vulkan.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

enum {
    MAX_CACHE_SIZE = 256 << 20
};

typedef struct {
    char text[4096];
} cache_path;

/// Stands before the driver's data.
typedef struct {
    uint64_t size;
    uint64_t hash; ///< Of the data, and of the driver that wrote it.
} cache_header;

static bool find_path(const renderer *r, cache_path *path) {
    const char *cache = getenv("XDG_CACHE_HOME");
    bool given = cache && cache[0] == '/';
    const char *root = given ? cache : getenv("HOME");
    if (!root || root[0] != '/') {
        return false;
    }
    int length = snprintf(path->text, sizeof path->text, "%s%s/cadre/vulkan-%04x-%04x.cache", root,
                          given ? "" : "/.cache", r->adapter.properties.vendorID,
                          r->adapter.properties.deviceID);
    return length < (int)sizeof path->text - 8;
}

static uint64_t hash_of(const renderer *r, const void *data, size_t size) {
    const VkPhysicalDeviceProperties *device = &r->adapter.properties;
    return XXH64(data, size, XXH64(device->pipelineCacheUUID, VK_UUID_SIZE, device->driverVersion));
}

static void *read_cache(const renderer *r, size_t *size) {
    cache_path path;
    FILE *file = find_path(r, &path) ? fopen(path.text, "rbe") : NULL;
    if (!file) {
        return NULL;
    }
    cache_header header;
    void *data = NULL;
    if (fread(&header, sizeof header, 1, file) == 1 && header.size <= MAX_CACHE_SIZE) {
        data = cadre_allocate(r->store.host, header.size, 1);
    }
    if (data && fread(data, header.size, 1, file) == 1 &&
        hash_of(r, data, header.size) == header.hash) {
        *size = header.size;
    }
    fclose(file);
    return data;
}

void open_pipeline_cache(renderer *r) {
    VkPipelineCacheCreateInfo info = {.sType = VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO};
    void *data = read_cache(r, &info.initialDataSize);
    info.pInitialData = info.initialDataSize ? data : NULL;
    if (r->vk.vkCreatePipelineCache(r->device, &info, NULL, &r->pipelines.cache) != VK_SUCCESS) {
        r->pipelines.cache = VK_NULL_HANDLE;
    }
    cadre_free(r->store.host, data);
}

static void make_folders(cache_path path) {
    for (char *slash = strchr(path.text + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path.text, 0700);
        *slash = '/';
    }
}

/// Another run may be reading it, so it is replaced in one step.
static void write_cache(const renderer *r, const void *data, size_t size) {
    cache_path path, temporary;
    if (!find_path(r, &path)) {
        return;
    }
    make_folders(path);
    snprintf(temporary.text, sizeof temporary.text, "%s.XXXXXX", path.text);
    int file = mkstemp(temporary.text);
    if (file < 0) {
        return;
    }
    cache_header header = {size, hash_of(r, data, size)};
    bool whole = write(file, &header, sizeof header) == (ssize_t)sizeof header &&
                 write(file, data, size) == (ssize_t)size;
    if (close(file) != 0 || !whole || rename(temporary.text, path.text) != 0) {
        unlink(temporary.text);
    }
}

void close_pipeline_cache(renderer *r) {
    VkPipelineCache cache = r->pipelines.cache;
    size_t size = 0;
    if (cache && r->pipelines.count &&
        r->vk.vkGetPipelineCacheData(r->device, cache, &size, NULL) == VK_SUCCESS &&
        size <= MAX_CACHE_SIZE) {
        void *data = cadre_allocate(r->store.host, size, 1);
        if (data && r->vk.vkGetPipelineCacheData(r->device, cache, &size, data) == VK_SUCCESS) {
            write_cache(r, data, size);
        }
        cadre_free(r->store.host, data);
    }
    r->vk.vkDestroyPipelineCache(r->device, cache, NULL);
}
