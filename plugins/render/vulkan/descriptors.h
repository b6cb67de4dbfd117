// What shaders are bound to: the one pipeline layout, and its kinds of descriptor set.
#pragma once

#include "device.h"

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
    const vulkan_device *device;
    VkDescriptorSetLayout layouts[SET_COUNT];
    VkPipelineLayout pipeline_layout;
    descriptor_pool *pools[SET_COUNT];
} descriptor_allocator;

bool create_descriptors(descriptor_allocator *descriptors, const vulkan_device *device,
                        cadre_error *error);

/// Frees every set that is left.
void destroy_descriptors(descriptor_allocator *descriptors);

bool allocate_set(descriptor_allocator *descriptors, set_kind kind, descriptor_set *made,
                  cadre_error *error);
void free_set(const vulkan_device *device, descriptor_set *made);

/// A set's uniform block has the binding 0.
void write_block(const vulkan_device *device, descriptor_set set, VkDescriptorBufferInfo block);
void write_vectors(const vulkan_device *device, descriptor_set set, uint32_t binding,
                   VkBufferView view);
void write_picture(const vulkan_device *device, descriptor_set set, uint32_t binding,
                   VkImageView view, VkSampler sampler);
