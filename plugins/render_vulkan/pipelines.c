// The shaders, and a pipeline for each variant of them that has been drawn with.
#include "render_vulkan.h"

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
} spirv[PROGRAM_COUNT][2] = {
    [PROGRAM_MESH] = {{mesh_vert, sizeof mesh_vert}, {mesh_frag, sizeof mesh_frag}},
    [PROGRAM_CASTER] = {{caster_vert, sizeof caster_vert}, {caster_frag, sizeof caster_frag}},
    [PROGRAM_SKY] = {{sky_vert, sizeof sky_vert}, {sky_frag, sizeof sky_frag}},
    [PROGRAM_LINE] = {{line_vert, sizeof line_vert}, {line_frag, sizeof line_frag}},
    [PROGRAM_QUAD] = {{quad_vert, sizeof quad_vert}, {quad_frag, sizeof quad_frag}},
};

#define VEC2 VK_FORMAT_R32G32_SFLOAT
#define VEC3 VK_FORMAT_R32G32B32_SFLOAT
#define VEC4 VK_FORMAT_R32G32B32A32_SFLOAT

// Instances are read straight from the ABI's structs, through the binding after the vertices'.
static const VkVertexInputAttributeDescription mesh_inputs[] = {
    {0, STREAM_POSITIONS, VEC3, 0},
    {1, STREAM_NORMALS, VEC3, 0},
    {2, STREAM_TANGENTS, VEC4, 0},
    {3, STREAM_UV_0, VEC2, 0},
    {4, STREAM_UV_1, VEC2, 0},
    {5, STREAM_COLOURS, VEC4, 0},
    {6, STREAM_INFLUENCES, VK_FORMAT_R16G16B16A16_UINT, offsetof(cadre_influence, joints)},
    {7, STREAM_INFLUENCES, VEC4, offsetof(cadre_influence, weights)},
    {8, STREAM_COUNT, VEC4, offsetof(cadre_instance, world.m[0])},
    {9, STREAM_COUNT, VEC4, offsetof(cadre_instance, world.m[1])},
    {10, STREAM_COUNT, VEC4, offsetof(cadre_instance, world.m[2])},
    {11, STREAM_COUNT, VK_FORMAT_R16G16B16A16_UNORM, offsetof(cadre_instance, tint)},
    {12, STREAM_COUNT, VK_FORMAT_R32G32_UINT, offsetof(cadre_instance, first_bone)},
};

static const VkVertexInputAttributeDescription line_inputs[] = {
    {0, 0, VEC3, offsetof(cadre_line, from)},
    {1, 0, VEC3, offsetof(cadre_line, to)},
    {2, 0, VEC4, offsetof(cadre_line, colour)},
};

static const VkVertexInputAttributeDescription quad_inputs[] = {
    {0, 0, VEC4, offsetof(cadre_quad, area)},
    {1, 0, VEC4, offsetof(cadre_quad, uv)},
    {2, 0, VEC4, offsetof(cadre_quad, colour)},
};

static const struct {
    const VkVertexInputAttributeDescription *attributes;
    uint32_t attribute_count, stream_count, instance_stride;
} inputs[PROGRAM_COUNT] = {
    [PROGRAM_MESH] = {mesh_inputs, CADRE_COUNT(mesh_inputs), STREAM_COUNT, sizeof(cadre_instance)},
    [PROGRAM_CASTER] = {mesh_inputs, CADRE_COUNT(mesh_inputs), STREAM_COUNT,
                        sizeof(cadre_instance)},
    [PROGRAM_LINE] = {line_inputs, CADRE_COUNT(line_inputs), 0, sizeof(cadre_line)},
    [PROGRAM_QUAD] = {quad_inputs, CADRE_COUNT(quad_inputs), 0, sizeof(cadre_quad)},
};

bool create_shaders(renderer *r, cadre_error *error) {
    for (int i = 0; i < PROGRAM_COUNT * 2; i++) {
        VkShaderModuleCreateInfo info = {
            .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
            .codeSize = spirv[i / 2][i % 2].size,
            .pCode = spirv[i / 2][i % 2].words,
        };
        VkShaderModule *module = &r->pipelines.shaders[i / 2][i % 2];
        if (!succeeded(r->vk.vkCreateShaderModule(r->device, &info, NULL, module), "load a shader",
                       error)) {
            return false;
        }
    }
    open_pipeline_cache(r);
    return true;
}

void destroy_pipelines(renderer *r) {
    close_pipeline_cache(r);
    for (uint32_t i = 0; i < r->pipelines.count; i++) {
        r->vk.vkDestroyPipeline(r->device, r->pipelines.made[i].handle, NULL);
    }
    cadre_free(r->host, r->pipelines.made);
    for (int i = 0; i < PROGRAM_COUNT * 2; i++) {
        r->vk.vkDestroyShaderModule(r->device, r->pipelines.shaders[i / 2][i % 2], NULL);
    }
}

static VkPipelineVertexInputStateCreateInfo
vertex_input(const pipeline_key *key, VkVertexInputBindingDescription bindings[STREAM_COUNT + 1]) {
    uint32_t count = 0;
    for (; count < inputs[key->program].stream_count; count++) {
        const stream_format *format = &stream_formats[count];
        bool read = (key->features & format->feature) == format->feature;
        bindings[count] = (VkVertexInputBindingDescription){count, read ? format->stride : 0,
                                                            VK_VERTEX_INPUT_RATE_VERTEX};
    }
    if (inputs[key->program].instance_stride) {
        bindings[count] = (VkVertexInputBindingDescription){
            count, inputs[key->program].instance_stride, VK_VERTEX_INPUT_RATE_INSTANCE};
        count++;
    }
    return (VkPipelineVertexInputStateCreateInfo){
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
        .vertexBindingDescriptionCount = count,
        .pVertexBindingDescriptions = bindings,
        .vertexAttributeDescriptionCount = inputs[key->program].attribute_count,
        .pVertexAttributeDescriptions = inputs[key->program].attributes,
    };
}

static VkPipelineInputAssemblyStateCreateInfo input_assembly(const pipeline_key *key) {
    static const VkPrimitiveTopology topologies[] = {
        [CADRE_TRIANGLES] = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST,
        [CADRE_LINES] = VK_PRIMITIVE_TOPOLOGY_LINE_LIST,
        [CADRE_POINTS] = VK_PRIMITIVE_TOPOLOGY_POINT_LIST,
    };
    return (VkPipelineInputAssemblyStateCreateInfo){
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = key->program == PROGRAM_QUAD ? VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP
                                                 : topologies[key->topology],
    };
}

static VkPipelineRasterizationStateCreateInfo rasterization(const renderer *r,
                                                            const pipeline_key *key) {
    return (VkPipelineRasterizationStateCreateInfo){
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
        // What stands between the sun and the shadow camera still casts.
        .depthClampEnable = key->program == PROGRAM_CASTER && r->adapter.features.depthClamp,
        .cullMode = key->culls ? VK_CULL_MODE_BACK_BIT : VK_CULL_MODE_NONE,
        .frontFace = key->clockwise ? VK_FRONT_FACE_CLOCKWISE : VK_FRONT_FACE_COUNTER_CLOCKWISE,
        .lineWidth = 1,
    };
}

static VkPipelineDepthStencilStateCreateInfo depth_test(const pipeline_key *key) {
    // A solid thing that fades still hides its own insides.
    bool solid = !(key->features & (CADRE_SHADE_BLEND | CADRE_SHADE_ADD));
    return (VkPipelineDepthStencilStateCreateInfo){
        .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
        .depthTestEnable = key->program != PROGRAM_QUAD,
        .depthWriteEnable = solid && key->program != PROGRAM_SKY,
        .depthCompareOp = VK_COMPARE_OP_GREATER_OR_EQUAL,
    };
}

static VkPipelineColorBlendAttachmentState blending(const pipeline_key *key) {
    return (VkPipelineColorBlendAttachmentState){
        .blendEnable =
            (key->features & (CADRE_SHADE_BLEND | CADRE_SHADE_ADD | CADRE_SHADE_FADED)) != 0,
        .srcColorBlendFactor = VK_BLEND_FACTOR_ONE,
        .dstColorBlendFactor = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
        .srcAlphaBlendFactor = VK_BLEND_FACTOR_ONE,
        .dstAlphaBlendFactor = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
        .colorWriteMask = VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT |
                          VK_COLOR_COMPONENT_B_BIT | VK_COLOR_COMPONENT_A_BIT,
    };
}

static VkResult create_pipeline(renderer *r, const pipeline_key *key, VkPipeline *made) {
    static const VkSpecializationMapEntry features = {0, 0, sizeof key->features};
    static const VkDynamicState changing[] = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
    bool caster = key->program == PROGRAM_CASTER;
    VkSpecializationInfo variant = {1, &features, sizeof key->features, &key->features};
    VkPipelineShaderStageCreateInfo stages[2];
    for (int i = 0; i < 2; i++) {
        stages[i] = (VkPipelineShaderStageCreateInfo){
            .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
            .stage = i ? VK_SHADER_STAGE_FRAGMENT_BIT : VK_SHADER_STAGE_VERTEX_BIT,
            .module = r->pipelines.shaders[key->program][i],
            .pName = "main",
            .pSpecializationInfo = &variant,
        };
    }
    VkVertexInputBindingDescription bindings[STREAM_COUNT + 1];
    VkPipelineVertexInputStateCreateInfo vertices = vertex_input(key, bindings);
    VkPipelineInputAssemblyStateCreateInfo assembly = input_assembly(key);
    VkPipelineRasterizationStateCreateInfo raster = rasterization(r, key);
    VkPipelineDepthStencilStateCreateInfo depth = depth_test(key);
    VkPipelineColorBlendAttachmentState blend = blending(key);
    VkGraphicsPipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .stageCount = caster && !(key->features & CADRE_SHADE_MASK) ? 1 : 2,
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
                .rasterizationSamples = caster ? 1 : r->quality.samples},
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
        .layout = r->descriptors.pipeline_layout,
        .renderPass = key->pass,
    };
    return r->vk.vkCreateGraphicsPipelines(r->device, r->pipelines.cache, 1, &info, NULL, made);
}

VkPipeline find_pipeline(renderer *r, const pipeline_key *key, cadre_error *error) {
    pipelines *all = &r->pipelines;
    for (uint32_t i = 0; i < all->count; i++) {
        if (memcmp(&all->made[i].key, key, sizeof *key) == 0) {
            return all->made[i].handle;
        }
    }
    VkPipeline made = VK_NULL_HANDLE;
    bool room =
        cadre_reserve(r->host, &all->made, &all->capacity, all->count + 1, sizeof(pipeline));
    if (!succeeded(room ? create_pipeline(r, key, &made) : VK_ERROR_OUT_OF_HOST_MEMORY,
                   "compile a shader", error)) {
        return VK_NULL_HANDLE;
    }
    all->made[all->count++] = (pipeline){*key, made};
    return made;
}
