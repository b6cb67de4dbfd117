// The shaders, and a pipeline for each variant of them that has been asked for.
#pragma once

#include "device.h"

#include <cadre/painter.h>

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
    const vulkan_device *device;
    VkPipelineLayout layout;
    VkShaderModule shaders[CADRE_PROGRAM_COUNT][2];
    VkPipelineCache cache;
    CADRE_ARRAY(pipeline) made;
} pipeline_table;

bool create_pipelines(pipeline_table *pipelines, const vulkan_device *device,
                      VkPipelineLayout layout, cadre_error *error);
void destroy_pipelines(pipeline_table *pipelines);

/// Makes it on first use; null on failure.
VkPipeline find_pipeline(pipeline_table *pipelines, const pipeline_key *key, cadre_error *error);
