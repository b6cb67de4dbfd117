// Turns a draw state into a Vulkan pipeline.
#include "pipelines.h"

#include "pipeline_cache.h"

#include "caster_frag.h"
#include "caster_vert.h"
#include "line_frag.h"
#include "line_vert.h"
#include "mesh_frag.h"
#include "mesh_vert.h"
#include "quad_frag.h"
#include "quad_vert.h"
#include "sky_frag.h"
#include "sky_vert.h"

_Static_assert(sizeof(pipeline_key) == sizeof(VkRenderPass) + 8, "a key has no padding");

static const struct {
    const uint32_t *words;
    size_t size;
} spirv[CADRE_PROGRAM_COUNT][2] = {
    [CADRE_PROGRAM_MESH] = {{mesh_vert, sizeof mesh_vert}, {mesh_frag, sizeof mesh_frag}},
    [CADRE_PROGRAM_CASTER] = {{caster_vert, sizeof caster_vert}, {caster_frag, sizeof caster_frag}},
    [CADRE_PROGRAM_SKY] = {{sky_vert, sizeof sky_vert}, {sky_frag, sizeof sky_frag}},
    [CADRE_PROGRAM_LINE] = {{line_vert, sizeof line_vert}, {line_frag, sizeof line_frag}},
    [CADRE_PROGRAM_QUAD] = {{quad_vert, sizeof quad_vert}, {quad_frag, sizeof quad_frag}},
};

bool create_pipelines(pipeline_table *pipelines, const vulkan_device *device,
                      VkPipelineLayout layout, cadre_error *error) {
    pipelines->device = device;
    pipelines->layout = layout;
    for (int i = 0; i < CADRE_PROGRAM_COUNT * 2; i++) {
        VkShaderModuleCreateInfo info = {
            .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
            .codeSize = spirv[i / 2][i % 2].size,
            .pCode = spirv[i / 2][i % 2].words,
        };
        VkShaderModule *module = &pipelines->shaders[i / 2][i % 2];
        if (!succeeded(CREATE(device, vkCreateShaderModule, &info, module), "load a shader",
                       error)) {
            return false;
        }
    }
    pipelines->cache = load_pipeline_cache(device);
    return true;
}

void destroy_pipelines(pipeline_table *pipelines) {
    const vulkan_device *device = pipelines->device;
    if (!device) {
        return;
    }
    if (pipelines->cache && pipelines->made.count && !device->hung) {
        save_pipeline_cache(device, pipelines->cache);
    }
    DESTROY(device, vkDestroyPipelineCache, pipelines->cache);
    for (uint32_t i = 0; i < pipelines->made.count; i++) {
        DESTROY(device, vkDestroyPipeline, pipelines->made.items[i].handle);
    }
    cadre_free(device->host, pipelines->made.items);
    for (int i = 0; i < CADRE_PROGRAM_COUNT * 2; i++) {
        DESTROY(device, vkDestroyShaderModule, pipelines->shaders[i / 2][i % 2]);
    }
}

typedef struct {
    VkVertexInputBindingDescription bindings[CADRE_STREAM_INSTANCES + 1];
    VkVertexInputAttributeDescription attributes[CADRE_MAX_ATTRIBUTES];
} vertex_tables;

/// The instances have the binding after the mesh's streams, if there is a mesh.
static VkPipelineVertexInputStateCreateInfo vertex_input(cadre_draw_state state,
                                                         vertex_tables *tables) {
    static const VkFormat formats[] = {
        [CADRE_FLOAT_X2] = VK_FORMAT_R32G32_SFLOAT,
        [CADRE_FLOAT_X3] = VK_FORMAT_R32G32B32_SFLOAT,
        [CADRE_FLOAT_X4] = VK_FORMAT_R32G32B32A32_SFLOAT,
        [CADRE_UINT16_X4] = VK_FORMAT_R16G16B16A16_UINT,
        [CADRE_UNORM16_X4] = VK_FORMAT_R16G16B16A16_UNORM,
        [CADRE_UINT32_X2] = VK_FORMAT_R32G32_UINT,
    };
    cadre_program_inputs inputs = cadre_inputs_of(state.program);
    uint32_t last = state.program <= CADRE_PROGRAM_CASTER ? CADRE_STREAM_INSTANCES : 0;
    for (uint32_t i = 0; i < last; i++) {
        cadre_stream_format format = cadre_format_of_stream(i);
        bool read = (state.features & format.feature) == format.feature;
        tables->bindings[i] = (VkVertexInputBindingDescription){i, read ? format.stride : 0,
                                                                VK_VERTEX_INPUT_RATE_VERTEX};
    }
    tables->bindings[last] = (VkVertexInputBindingDescription){last, inputs.instance_stride,
                                                               VK_VERTEX_INPUT_RATE_INSTANCE};
    for (uint32_t i = 0; i < inputs.count; i++) {
        cadre_attribute each = inputs.attributes[i];
        tables->attributes[i] = (VkVertexInputAttributeDescription){
            i, last ? each.stream : 0, formats[each.type], each.offset};
    }
    return (VkPipelineVertexInputStateCreateInfo){
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
        .vertexBindingDescriptionCount = inputs.count ? last + 1 : 0,
        .pVertexBindingDescriptions = tables->bindings,
        .vertexAttributeDescriptionCount = inputs.count,
        .pVertexAttributeDescriptions = tables->attributes,
    };
}

static VkPipelineInputAssemblyStateCreateInfo input_assembly(cadre_draw_state state) {
    static const VkPrimitiveTopology topologies[] = {
        [CADRE_TRIANGLES] = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST,
        [CADRE_LINES] = VK_PRIMITIVE_TOPOLOGY_LINE_LIST,
        [CADRE_POINTS] = VK_PRIMITIVE_TOPOLOGY_POINT_LIST,
    };
    return (VkPipelineInputAssemblyStateCreateInfo){
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = state.program == CADRE_PROGRAM_QUAD ? VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP
                                                        : topologies[state.topology],
    };
}

static VkPipelineRasterizationStateCreateInfo rasterization(const vulkan_device *device,
                                                            cadre_draw_state state) {
    // The shadow map's viewport is the right way up, which turns the winding round.
    bool clockwise = state.mirrored != (state.program == CADRE_PROGRAM_CASTER);
    return (VkPipelineRasterizationStateCreateInfo){
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
        .depthClampEnable = cadre_clamps_depth(state) && device->adapter.features.depthClamp,
        .cullMode = state.culls ? VK_CULL_MODE_BACK_BIT : VK_CULL_MODE_NONE,
        .frontFace = clockwise ? VK_FRONT_FACE_CLOCKWISE : VK_FRONT_FACE_COUNTER_CLOCKWISE,
        .lineWidth = 1,
    };
}

static VkPipelineDepthStencilStateCreateInfo depth_test(cadre_draw_state state) {
    return (VkPipelineDepthStencilStateCreateInfo){
        .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
        .depthTestEnable = cadre_tests_depth(state),
        .depthWriteEnable = cadre_writes_depth(state),
        .depthCompareOp = VK_COMPARE_OP_GREATER_OR_EQUAL,
    };
}

static VkPipelineColorBlendAttachmentState blending(cadre_draw_state state) {
    return (VkPipelineColorBlendAttachmentState){
        .blendEnable = cadre_blends(state),
        .srcColorBlendFactor = VK_BLEND_FACTOR_ONE,
        .dstColorBlendFactor = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
        .srcAlphaBlendFactor = VK_BLEND_FACTOR_ONE,
        .dstAlphaBlendFactor = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
        .colorWriteMask = VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT |
                          VK_COLOR_COMPONENT_B_BIT | VK_COLOR_COMPONENT_A_BIT,
    };
}

static VkResult create_pipeline(const pipeline_table *pipelines, const pipeline_key *key,
                                VkPipeline *made) {
    const vulkan_device *device = pipelines->device;
    static const VkSpecializationMapEntry features = {0, 0, sizeof(uint32_t)};
    static const VkDynamicState changing[] = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
    cadre_draw_state state = key->state;
    bool caster = state.program == CADRE_PROGRAM_CASTER;
    VkSpecializationInfo variant = {1, &features, sizeof state.features, &state.features};
    VkPipelineShaderStageCreateInfo stages[2];
    for (int i = 0; i < 2; i++) {
        stages[i] = (VkPipelineShaderStageCreateInfo){
            .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
            .stage = i ? VK_SHADER_STAGE_FRAGMENT_BIT : VK_SHADER_STAGE_VERTEX_BIT,
            .module = pipelines->shaders[state.program][i],
            .pName = "main",
            .pSpecializationInfo = &variant,
        };
    }
    vertex_tables tables;
    VkPipelineVertexInputStateCreateInfo vertices = vertex_input(state, &tables);
    VkPipelineInputAssemblyStateCreateInfo assembly = input_assembly(state);
    VkPipelineRasterizationStateCreateInfo raster = rasterization(device, state);
    VkPipelineDepthStencilStateCreateInfo depth = depth_test(state);
    VkPipelineColorBlendAttachmentState blend = blending(state);
    VkGraphicsPipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .stageCount = cadre_has_fragment_stage(state) ? 2 : 1,
        .pStages = stages,
        .pVertexInputState = &vertices,
        .pInputAssemblyState = &assembly,
        .pViewportState =
            &(VkPipelineViewportStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
                .viewportCount = 1,
                .scissorCount = 1},
        .pRasterizationState = &raster,
        .pMultisampleState =
            &(VkPipelineMultisampleStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
                .rasterizationSamples = caster ? 1 : device->quality.samples},
        .pDepthStencilState = &depth,
        .pColorBlendState =
            &(VkPipelineColorBlendStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                .attachmentCount = caster ? 0 : 1,
                .pAttachments = &blend},
        .pDynamicState =
            &(VkPipelineDynamicStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
                .dynamicStateCount = CADRE_COUNT(changing),
                .pDynamicStates = changing},
        .layout = pipelines->layout,
        .renderPass = key->pass,
    };
    return device->vk.vkCreateGraphicsPipelines(device->handle, pipelines->cache, 1, &info, NULL,
                                                made);
}

VkPipeline find_pipeline(pipeline_table *pipelines, const pipeline_key *key, cadre_error *error) {
    for (uint32_t i = 0; i < pipelines->made.count; i++) {
        if (memcmp(&pipelines->made.items[i].key, key, sizeof *key) == 0) {
            return pipelines->made.items[i].handle;
        }
    }
    VkPipeline made = VK_NULL_HANDLE;
    VkResult result = VK_ERROR_OUT_OF_HOST_MEMORY;
    if (CADRE_RESERVE(pipelines->device->host, pipelines->made, pipelines->made.count + 1)) {
        result = create_pipeline(pipelines, key, &made);
    }
    if (!succeeded(result, "compile a shader", error)) {
        return VK_NULL_HANDLE;
    }
    pipelines->made.items[pipelines->made.count++] = (pipeline){*key, made};
    return made;
}
