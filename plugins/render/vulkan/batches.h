// Work in flight. Uploads and frames are recorded into a ring of batches, and what the device may
// still be reading is kept until the last batch that could use it is done.
#pragma once

#include "memory.h"

enum {
    BATCH_COUNT = 2, ///< The device works on one while the next is recorded.
};

/// The head of anything that must outlive the batches that use it.
typedef struct resource resource;
struct resource {
    void (*destroy)(const vulkan_device *device, resource *self);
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
    uint64_t patience_ns;   ///< How much longer we will wait for it.
    bool timed;
    allocation staging;
    VkDeviceSize staged;
    /// For one upload that `staging` could never hold. It is kept while such uploads keep coming.
    allocation large_staging;
    bool staged_large;
} batch;

typedef struct {
    vulkan_device *device;
    memory_allocator *allocator;
    batch ring[BATCH_COUNT];
    uint32_t current;
    bool open;
    uint64_t submitted;
    resource *oldest_retired, *newest_retired;
    uint64_t gpu_ns;     ///< What the device spent on the last frame that it finished.
    cadre_error failure; ///< Once a batch is lost, so are its uploads, and nothing can be drawn.
} batch_ring;

/// Room in a staging buffer, and the commands that must copy from it.
typedef struct {
    VkCommandBuffer commands;
    VkBuffer buffer;
    VkDeviceSize offset;
    uint8_t *mapped;
} upload;

bool create_batches(batch_ring *batches, memory_allocator *allocator, cadre_error *error);

/// Also destroys all that was retired. Call idle_device first.
void destroy_batches(batch_ring *batches);

/// Whether open_batch would return at once.
bool await_batch(batch_ring *batches, uint64_t timeout_ns);

/// The commands of the batch being recorded, which is begun if need be; null on failure.
VkCommandBuffer open_batch(batch_ring *batches, cadre_error *error);

bool begin_upload(batch_ring *batches, VkDeviceSize size, upload *made, cadre_error *error);

/// What is recorded after this sees the uploads, and is timed.
void begin_drawing(batch_ring *batches);

/// `signal` may be null.
bool submit_batch(batch_ring *batches, VkSemaphore signal, cadre_error *error);

/// Waits until the device has done all that was submitted.
bool finish_batches(batch_ring *batches, cadre_error *error);

/// Makes it safe to destroy anything, even after a failure: the device is then idle, lost or hung.
void idle_device(batch_ring *batches);

/// Destroys it once the device can no longer be using it. Accepts null.
void retire(batch_ring *batches, resource *unwanted);
