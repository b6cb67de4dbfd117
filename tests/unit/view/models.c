// Small models whose right answers are arithmetic.
#include "fixture.h"

#define ARM_KEYS 25
#define MOST_NODES STREET_PARTS

typedef struct made_model {
    cadre_model model;
    cadre_node nodes[MOST_NODES];
    char names[MOST_NODES][12];
    uint32_t order[MOST_NODES];
    cadre_bone bones[MOST_NODES];
    cadre_affine palette[MOST_NODES];
    cadre_part parts[MOST_NODES];
    cadre_vec3 corners[8];
    cadre_mesh_desc mesh;
    cadre_material_desc material;
    const cadre_mesh_desc *meshes[1];
    const cadre_material_desc *materials[1];
} made_model;

static const cadre_box unit = {{-0.5f, -0.5f, -0.5f}, {0.5f, 0.5f, 0.5f}};
static const cadre_box bar = {{0, -0.3f, -0.3f}, {ARM_LENGTH, 0.3f, 0.3f}};

static cadre_vec3 corner_of(cadre_box box, uint32_t index) {
    return V((index & 1 ? box.max : box.min).x, (index & 2 ? box.max : box.min).y,
             (index & 4 ? box.max : box.min).z);
}

cadre_vec3 arm_corner(uint32_t index) {
    return corner_of(bar, index);
}

static cadre_affine moved(float x) {
    return (cadre_affine){{{1, 0, 0, x}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
}

/// A row of rigid boxes.
static cadre_model *make_row(made_model *made, cadre_box box, uint32_t count) {
    static const uint32_t indices[] = {0, 1, 2, 1, 3, 2, 4, 6, 5, 5, 6, 7};
    *made = (made_model){
        .model = {.size = sizeof made->model,
                  .node_count = count,
                  .bone_count = count,
                  .part_count = count,
                  .mesh_count = 1,
                  .material_count = 1,
                  .nodes = made->nodes,
                  .node_order = made->order,
                  .bones = made->bones,
                  .rest_palette = made->palette,
                  .parts = made->parts,
                  .meshes = made->meshes,
                  .materials = made->materials,
                  .bounds = box},
        .mesh = {.size = sizeof made->mesh,
                 .vertex_count = 8,
                 .index_count = CADRE_COUNT(indices),
                 .indices = indices,
                 .positions = made->corners},
        .material = {.size = sizeof made->material, .base_colour = {1, 1, 1, 1}},
        .meshes = {&made->mesh},
        .materials = {&made->material},
    };
    for (uint32_t i = 0; i < 8; i++) {
        made->corners[i] = corner_of(box, i);
    }
    for (uint32_t i = 0; i < count; i++) {
        made->palette[i] = moved((float)i * STREET_SPACING);
        made->order[i] = i;
        snprintf(made->names[i], sizeof made->names[i], "n%u", i);
        made->nodes[i] = (cadre_node){.name = made->names[i],
                                      .parent = CADRE_NO_INDEX,
                                      .bone = i,
                                      .local = cadre_transform_of(&made->palette[i]),
                                      .from_bone = moved(0)};
        made->bones[i] = (cadre_bone){.node = i, .inverse_bind = moved(0), .bounds = box};
        made->parts[i] = (cadre_part){
            .node = i, .first_bone = i, .bounds = cadre_affine_box(&made->palette[i], box)};
        made->model.bounds = cadre_box_union(made->model.bounds, made->parts[i].bounds);
    }
    return &made->model;
}

static const cadre_clip *turn_clip(void) {
    static float times[ARM_KEYS], weights[ARM_KEYS], turns[ARM_KEYS][4];
    static const cadre_channel channels[] = {
        {0, CADRE_CHANNEL_ROTATION, CADRE_INTERPOLATE_LINEAR, ARM_KEYS, times, turns[0]},
        {0, CADRE_CHANNEL_WEIGHTS, CADRE_INTERPOLATE_LINEAR, ARM_KEYS, times, weights},
    };
    static const cadre_clip clip = {"turn", ARM_PERIOD, 2, channels};
    for (int key = 0; key < ARM_KEYS; key++) {
        float share = (float)key / (ARM_KEYS - 1);
        weights[key] = 1 - fabsf(1 - 2 * share);
        times[key] = share * ARM_PERIOD;
        turns[key][2] = sinf(CADRE_PI * share);
        turns[key][3] = cosf(CADRE_PI * share);
    }
    return &clip;
}

static const cadre_clip *pull_clip(void) {
    static const float times[] = {0, ARM_PERIOD}, places[] = {PISTON_LENGTH, 0, 0, 0, 0, 0};
    static const cadre_channel channel = {
        1, CADRE_CHANNEL_POSITION, CADRE_INTERPOLATE_LINEAR, 2, times, places};
    static const cadre_clip clip = {"turn", 3 * ARM_PERIOD, 1, &channel};
    return &clip;
}

static cadre_model *make_toy(made_model *made) {
    static const float ends[] = {0, 1}, halves[] = {0, 0.5f, 1};
    static const float thirds[] = {0, 1.0f / 3, 2.0f / 3, 1};
    static const float turns[] = {0, 0, 0,          1,     0, 0, 0.8660254f, 0.5f,
                                  0, 0, 0.8660254f, -0.5f, 0, 0, 0,          -1};
    static const float slide[] = {0, 0, 0, 1, 0, 0, 0, 0, 0}, axes[] = {0, 0, 1, 0, 0};
    static const cadre_channel channels[] = {
        {0, CADRE_CHANNEL_ROTATION, CADRE_INTERPOLATE_LINEAR, 4, thirds, turns},
        {0, CADRE_CHANNEL_POSITION, CADRE_INTERPOLATE_LINEAR, 2, ends, slide},
        {0, CADRE_CHANNEL_POSITION, CADRE_INTERPOLATE_STEP, 3, halves, slide},
        {0, CADRE_CHANNEL_POSITION, CADRE_INTERPOLATE_STEP, 1, ends, axes + 2},
        {0, CADRE_CHANNEL_POSITION, CADRE_INTERPOLATE_STEP, 1, ends, axes + 1},
        {0, CADRE_CHANNEL_POSITION, CADRE_INTERPOLATE_STEP, 1, ends, axes},
    };
    static const cadre_clip clips[] = {
        {"spin", 1, 1, channels},  {"belt", 1, 1, channels + 1}, {"hop", 1, 1, channels + 2},
        {"x", 1, 1, channels + 3}, {"y", 1, 1, channels + 4},    {"z", 1, 1, channels + 5},
    };
    cadre_model *model = make_row(made, unit, 1);
    model->clips = clips;
    model->clip_count = CADRE_COUNT(clips);
    return model;
}

static cadre_model *make_arm(made_model *made) {
    static cadre_influence influences[8];
    static const cadre_vec3 no_offsets[8];
    static const float no_weight;
    cadre_model *model = make_row(made, bar, 1);
    model->node_count = model->bone_count = 2;
    model->clip_count = model->weight_count = made->nodes[0].weight_count = made->mesh.morph_count =
        1;
    model->clips = turn_clip();
    model->rest_weights = &no_weight;
    made->order[1] = 1;
    made->palette[1] = moved(0);
    made->nodes[1] = (cadre_node){.name = "hand",
                                  .bone = 1,
                                  .from_bone = moved(ARM_LENGTH),
                                  .local = {{ARM_LENGTH, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}}};
    made->bones[0].joint = true;
    made->bones[1] = (cadre_bone){1, true, moved(-ARM_LENGTH), cadre_box_empty()};
    made->parts[0].joint_count = 2;
    for (int i = 0; i < 8; i++) {
        influences[i].weights[0] = 1;
    }
    made->mesh.influences = influences;
    made->mesh.morph_positions = no_offsets;
    return model;
}

void add_models(cadre_registry *registry) {
    static made_model arm, piston, street, rock, pane, toy;
    static const cadre_mesh_lod lods[] = {{0, 12, 0}, {0, 6, ROCK_ERROR_1}, {0, 3, ROCK_ERROR_2}};
    add_model(registry, "arm", make_arm(&arm));
    add_model(registry, "piston", make_arm(&piston));
    piston.model.clips = pull_clip();
    add_model(registry, "toy", make_toy(&toy));
    add_model(registry, "street", make_row(&street, unit, STREET_PARTS));
    add_model(registry, "rock", make_row(&rock, unit, 1));
    rock.mesh.lods = lods;
    rock.mesh.lod_count = CADRE_COUNT(lods);
    add_model(registry, "pane", make_row(&pane, unit, 1));
    pane.material.alpha_mode = CADRE_ALPHA_BLEND;
}
