// The parts of the Vulkan renderer, from the device up, each under the name of its file.
//
// It asks for Vulkan 1.1 and no optional feature. A function that makes something may leave it half
// made when it fails: the matching one that destroys it accepts that, and zero.
#pragma once

#include <cadre/painter.h>

#include <volk.h>

enum {
    BATCH_COUNT = 2, ///< The device works on one while the next is recorded.
};

typedef struct renderer renderer;

/// Calls a vkCreate function. A failure leaves its handle undefined, so this makes it null.
#define CREATE(r, function, info, handle)                                                          \
    null_unless_created((r)->vk.function((r)->device, info, NULL, handle), handle)

/// Every handle of a device's objects has 64 bits.
static inline VkResult null_unless_created(VkResult result, void *handle) {
    if (result != VK_SUCCESS) {
        memset(handle, 0, sizeof(uint64_t));
    }
    return result;
}

// instance.c

// clang-format off
#define INSTANCE_FUNCTIONS(each) \
    each(vkCreateDevice) \
    each(vkDestroyInstance) \
    each(vkDestroySurfaceKHR) \
    each(vkEnumerateDeviceExtensionProperties) \
    each(vkEnumeratePhysicalDevices) \
    each(vkGetInstanceProcAddr) \
    each(vkGetPhysicalDeviceFeatures) \
    each(vkGetPhysicalDeviceFormatProperties) \
    each(vkGetPhysicalDeviceMemoryProperties) \
    each(vkGetPhysicalDeviceProperties) \
    each(vkGetPhysicalDeviceQueueFamilyProperties) \
    each(vkGetPhysicalDeviceSurfaceCapabilitiesKHR) \
    each(vkGetPhysicalDeviceSurfaceFormatsKHR) \
    each(vkGetPhysicalDeviceSurfaceSupportKHR)
#define DECLARE_FUNCTION(name) PFN_##name name;
// clang-format on

typedef struct {
    VkInstance handle;
    VkSurfaceKHR surface; ///< Null off screen.
    INSTANCE_FUNCTIONS(DECLARE_FUNCTION)
} instance;

/// False for an error, with a message that starts "Vulkan could not " and then `what`.
bool succeeded(VkResult result, const char *what, cadre_error *error);

bool create_instance(instance *made, const cadre_window *window, cadre_error *error);
void destroy_instance(instance *made);
void load_device_functions(struct VolkDeviceTable *table, VkDevice device);

// device.c

typedef struct {
    VkPhysicalDevice physical;
    VkPhysicalDeviceProperties properties;
    VkPhysicalDeviceFeatures features; ///< Those that are switched on.
    VkPhysicalDeviceMemoryProperties memory;
    uint32_t graphics_family, present_family;
    uint32_t timestamp_bits;
    VkFormat depth_format, shadow_format;
} adapter;

/// Opens the best device that works, and settles the quality.
bool create_device(renderer *r, bool best_quality, cadre_error *error);

// memory.c

typedef enum {
    MEMORY_IMAGES,
    MEMORY_STATIC,   ///< A buffer that only the device touches.
    MEMORY_STREAM,   ///< A buffer that we write and shaders read.
    MEMORY_STAGING,  ///< A buffer that we write and the device copies.
    MEMORY_READBACK, ///< A buffer that we read.
} memory_use;

typedef struct memory_block memory_block;

/// Part of a block of device memory, and of the buffer that covers the block.
typedef struct {
    memory_block *block;
    VkDeviceMemory memory;
    VkBuffer buffer;
    VkDeviceSize offset, size;
    uint8_t *mapped; ///< At `offset`; null if we cannot reach it.
} allocation;

/// Aligned for any use of a buffer.
bool allocate_buffer(renderer *r, memory_use use, VkDeviceSize size, allocation *made,
                     cadre_error *error);
bool allocate_image(renderer *r, VkImage image, allocation *made, cadre_error *error);
void free_allocation(renderer *r, allocation *made);
VkDeviceSize buffer_alignment(const renderer *r);

/// Shows part of a buffer to shaders as an array of vec4.
bool create_vector_view(renderer *r, const allocation *buffer, VkDeviceSize start,
                        VkDeviceSize size, VkBufferView *view, cadre_error *error);

// images.c

typedef struct {
    VkImage handle;
    VkImageView view;
    allocation memory;
} image;

typedef struct {
    VkFormat format;
    VkExtent2D extent;
    VkImageUsageFlags usage;
    uint32_t levels, samples; ///< 0 is 1.
} image_desc;

bool create_image(renderer *r, const image_desc *desc, image *made, cadre_error *error);
bool create_image_view(renderer *r, const image_desc *desc, image *made, cadre_error *error);
void destroy_image(renderer *r, image *made);

// descriptors.c

typedef enum {
    SET_VIEW,
    SET_MATERIAL,
    SET_MORPHS,
    SET_OVERLAY,
    SET_COUNT
} set_kind;

typedef struct descriptor_pool descriptor_pool;

typedef struct {
    VkDescriptorSet handle;
    descriptor_pool *pool;
} descriptor_set;

typedef struct {
    VkDescriptorSetLayout layouts[SET_COUNT];
    VkPipelineLayout pipeline_layout;
    descriptor_pool *pools[SET_COUNT];
    VkSampler samplers[3][3][2]; ///< By a map's wrap_u, wrap_v and nearest.
    VkSampler shadow_sampler;
} descriptors;

bool create_descriptors(renderer *r, cadre_error *error);
void destroy_descriptors(renderer *r);
bool allocate_set(renderer *r, set_kind kind, descriptor_set *made, cadre_error *error);
void free_set(renderer *r, descriptor_set *made);
void write_block(renderer *r, descriptor_set set, VkDescriptorBufferInfo block);
void write_vectors(renderer *r, descriptor_set set, uint32_t binding, VkBufferView view);
void write_picture(renderer *r, descriptor_set set, uint32_t binding, VkImageView view,
                   VkSampler sampler);

// batches.c

/// The head of anything that must outlive the batches that use it.
typedef struct resource resource;
struct resource {
    void (*destroy)(renderer *r, resource *self);
    resource *next;
    uint64_t last_batch;
};

/// One submission: the uploads since the last one, and then usually a frame.
typedef struct {
    VkCommandPool pool;
    VkCommandBuffer commands;
    VkFence done;
    VkQueryPool timestamps; ///< Null if the queue keeps no time.
    uint64_t serial;        ///< 0 unless it is in flight.
    bool timed;
    allocation staging;
    VkDeviceSize staged;
} batch;

typedef struct {
    batch ring[BATCH_COUNT];
    uint32_t current;
    bool open;
    uint64_t submitted;
    resource *oldest_retired, *newest_retired;
    uint64_t gpu_ns;
    cadre_error failure; ///< Once a batch is lost, so are its uploads, and nothing can be drawn.
} batches;

typedef struct {
    VkCommandBuffer commands;
    VkBuffer buffer;
    VkDeviceSize offset;
    uint8_t *mapped;
} upload;

bool create_batches(renderer *r, cadre_error *error);
void destroy_batches(renderer *r);

/// Whether open_batch would return at once.
bool await_batch(renderer *r, uint64_t timeout_ns);

/// The batch being recorded, begun if need be; null on failure.
batch *open_batch(renderer *r, cadre_error *error);

/// Room to write data that the open batch will copy from.
bool begin_upload(renderer *r, VkDeviceSize size, upload *made, cadre_error *error);

/// What is recorded after this sees the uploads, and is timed.
void begin_drawing(renderer *r);

/// `signal` may be null.
bool submit_batch(renderer *r, VkSemaphore signal, cadre_error *error);

/// Waits until the device has done all that was submitted.
bool finish_batches(renderer *r, cadre_error *error);

/// Destroys it once the device can no longer be using it. Accepts null.
void retire(renderer *r, resource *unwanted);

// meshes.c

typedef struct {
    resource head;
    allocation memory;
    cadre_mesh_layout layout;
    VkBufferView morphs;
    descriptor_set morph_set;
} mesh;

void *make_mesh(void *self, const cadre_mesh_desc *desc, cadre_error *error);

// textures.c

typedef struct {
    resource head;
    image picture;
    descriptor_set overlay_set;
} texture;

void *make_texture(void *self, const cadre_texture_desc *desc, cadre_error *error);

// materials.c

typedef struct {
    resource head;
    allocation block;
    descriptor_set set;
} material;

void *make_material(void *self, const cadre_material_desc *desc, void *const *textures,
                    cadre_error *error);

// passes.c

/// A kind of picture: its render pass, and the depth and multisampled images of its present size.
typedef struct {
    VkRenderPass pass;
    VkFormat format;
    VkExtent2D extent;
    image depth, multisampled;
} canvas;

/// One picture on a canvas, or a shadow map.
typedef struct {
    image picture;
    VkFramebuffer framebuffer;
} target;

bool create_canvas(renderer *r, VkFormat format, VkImageLayout final_layout, canvas *made,
                   cadre_error *error);

/// The device must have finished with it.
bool resize_canvas(renderer *r, canvas *resized, VkExtent2D extent, cadre_error *error);
void destroy_canvas(renderer *r, canvas *made);

/// Makes the framebuffer around a target's picture.
bool attach_target(renderer *r, const canvas *owner, target *made, cadre_error *error);
bool create_shadow_pass(renderer *r, cadre_error *error);
bool create_shadow_map(renderer *r, uint32_t size, target *made, cadre_error *error);
void destroy_target(renderer *r, target *made);
void begin_pass(renderer *r, VkCommandBuffer commands, VkRenderPass pass, const target *picture,
                VkExtent2D extent);
bool is_srgb(VkFormat format);

// pipelines.c

/// Compared as bytes, so it has no padding.
typedef struct {
    VkRenderPass pass;
    cadre_draw_state state;
} pipeline_key;

typedef struct {
    pipeline_key key;
    VkPipeline handle;
} pipeline;

typedef struct {
    VkShaderModule shaders[CADRE_PROGRAM_COUNT][2];
    VkPipelineCache cache;
    pipeline *made;
    uint32_t count, capacity;
} pipelines;

bool create_shaders(renderer *r, cadre_error *error);
void destroy_pipelines(renderer *r);

/// Makes it on first use; null on failure.
VkPipeline find_pipeline(renderer *r, const pipeline_key *key, cadre_error *error);

// pipeline_cache.c

void open_pipeline_cache(renderer *r);
void close_pipeline_cache(renderer *r);

// frame.c

/// What one batch's frame reads.
typedef struct {
    allocation stream;
    VkBufferView palette;
    descriptor_set view_sets[CADRE_MAX_VIEWS];
} frame_data;

typedef struct {
    frame_data data[BATCH_COUNT];
    target shadow_maps[CADRE_MAX_VIEWS]; ///< Each made on first use.

    // A shader's every binding needs something valid, even in a variant that does not read it.
    target no_shadows;
    texture *white;
    mesh *no_morphs;
} frames;

bool create_frames(renderer *r, cadre_error *error);
void destroy_frames(renderer *r);

cadre_device_limits device_limits(const renderer *r);

/// Opens a batch, and copies a frame to where the device can read it.
bool upload_frame(renderer *r, const cadre_staged_frame *staged, cadre_error *error);

// drawing.c

/// Stretches the frame over the canvas if their sizes differ. Even after a failure, the batch is
/// fit to submit and the picture to show.
bool record_frame(renderer *r, const cadre_staged_frame *staged, const canvas *surface,
                  const target *picture, cadre_error *error);

// offscreen.c

typedef struct {
    canvas canvas;
    target target;
} offscreen;

/// `pixels` may be null.
bool draw_offscreen(renderer *r, const cadre_staged_frame *staged, uint8_t *pixels,
                    cadre_error *error);
void destroy_offscreen(renderer *r);

// swapchain.c

typedef struct {
    target target;
    VkSemaphore drawn;
} window_image;

typedef struct {
    canvas canvas;
    VkColorSpaceKHR colour_space;
    VkSwapchainKHR handle;
    window_image *images;
    uint32_t image_count;
    VkExtent2D asked; ///< The size of the frame that it was made for.
    bool stale;       ///< It must be made again.
    bool was_optimal; ///< If it never was, another would be no better.
    bool holding;     ///< An image is acquired, and is ours once `available` is signalled.
    uint32_t held;
    VkFence available;
    uint64_t skipped_at_ns; ///< A frame that is not shown is followed by a rest, as if it were.
} swapchain;

bool create_swapchain(renderer *r, cadre_error *error);
void destroy_swapchain(renderer *r);

/// Whether draw_to_window would wait for neither the device nor the display.
bool await_window(renderer *r, uint64_t timeout_ns);
bool draw_to_window(renderer *r, const cadre_staged_frame *staged, cadre_error *error);

// plugin.c

struct renderer {
    cadre_store store;

    // From here on, all is zero while it is stopped.
    instance instance;
    adapter adapter;
    VkDevice device;
    struct VolkDeviceTable vk;
    VkQueue graphics_queue, present_queue;
    memory_block *blocks;
    descriptors descriptors;
    batches batches;
    VkRenderPass shadow_pass;
    pipelines pipelines;
    frames frames;
    offscreen offscreen;
    swapchain swapchain;
};
