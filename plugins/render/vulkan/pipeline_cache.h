// Keeps compiled pipelines on disk between runs. It only saves time, so no failure is an error.
#pragma once

#include "device.h"

/// It may be null.
VkPipelineCache load_pipeline_cache(const vulkan_device *device);

void save_pipeline_cache(const vulkan_device *device, VkPipelineCache cache);
