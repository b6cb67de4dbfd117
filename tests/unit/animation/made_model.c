// Builds models by hand and at random.
#include "made_model.h"

#include <check.h>
#include <string.h>

void start_model(made_model *made) {
    static const char *const clip_names[MADE_CLIPS] = {"a", "b", "c", "d"};
    made->key_floats = 0;
    made->model = (cadre_model){.size = sizeof made->model,
                                .clip_count = MADE_CLIPS,
                                .nodes = made->nodes,
                                .node_order = made->order,
                                .bones = made->bones,
                                .rest_weights = made->rest_weights,
                                .clips = made->clips};
    for (uint32_t i = 0; i < MADE_CLIPS; i++) {
        made->clips[i] = (cadre_clip){.name = clip_names[i], .channels = made->channels[i]};
    }
}

static uint32_t add_bone(made_model *made, uint32_t node, cadre_affine inverse_bind) {
    cadre_box cube = {{-0.05f, -0.05f, -0.05f}, {0.05f, 0.05f, 0.05f}};
    made->bones[made->model.bone_count] = (cadre_bone){node, true, inverse_bind, cube};
    return made->model.bone_count++;
}

void add_node(made_model *made, uint32_t index, uint32_t parent, cadre_transform local) {
    snprintf(made->names[index], sizeof made->names[index], "n%u", index);
    made->order[made->model.node_count++] = index;
    made->nodes[index] = (cadre_node){.name = made->names[index],
                                      .parent = parent,
                                      .bone = add_bone(made, index, cadre_affine_identity()),
                                      .local = local};
}

static const float *keep(made_model *made, const float *floats, uint32_t count) {
    ck_assert_uint_le(made->key_floats + count, CADRE_COUNT(made->keys));
    made->key_floats += count;
    return memcpy(made->keys + made->key_floats - count, floats, count * sizeof *floats);
}

static uint32_t floats_per_key(const made_model *made, const cadre_channel *channel) {
    const uint32_t widths[] = {3, 4, 3, made->nodes[channel->node].weight_count};
    return widths[channel->target] * (channel->interpolation == CADRE_INTERPOLATE_CUBIC ? 3 : 1);
}

void add_channel(made_model *made, uint32_t clip, cadre_channel channel) {
    cadre_clip *target = &made->clips[clip];
    ck_assert_uint_lt(target->channel_count, MADE_CHANNELS);
    channel.times = keep(made, channel.times, channel.key_count);
    channel.values = keep(made, channel.values, channel.key_count * floats_per_key(made, &channel));
    made->channels[clip][target->channel_count++] = channel;
    target->duration = cadre_max(target->duration, channel.times[channel.key_count - 1]);
}

static cadre_vec3 random_vector(cadre_random *random, float low, float high) {
    cadre_vec3 v;
    v.x = cadre_random_between(random, low, high);
    v.y = cadre_random_between(random, low, high);
    v.z = cadre_random_between(random, low, high);
    return v;
}

cadre_quat random_rotation(cadre_random *random) {
    cadre_vec3 v = random_vector(random, -1, 1);
    return cadre_quat_normalize((cadre_quat){v.x, v.y, v.z, cadre_random_between(random, -1, 1)});
}

static cadre_transform random_transform(cadre_random *random) {
    cadre_transform transform;
    transform.position = random_vector(random, -1, 1);
    transform.rotation = random_rotation(random);
    transform.scale = random_vector(random, 0.8f, 1.2f);
    return transform;
}

static void add_random_channel(made_model *made, cadre_random *random, uint32_t clip, uint32_t node,
                               uint32_t target) {
    float times[5];
    float values[5 * 12];
    cadre_channel channel = {.node = node, .target = target, .times = times, .values = values};
    channel.interpolation = cadre_random_below(random, 3);
    channel.key_count = 1 + cadre_random_below(random, CADRE_COUNT(times));
    bool regular = cadre_random_below(random, 2);
    uint32_t stride = floats_per_key(made, &channel);
    uint32_t width = channel.interpolation == CADRE_INTERPOLATE_CUBIC ? stride / 3 : stride;
    for (uint32_t key = 0; key < channel.key_count; key++) {
        // Irregular keys may start late, or share a time.
        uint32_t quarters = regular ? key > 0 : cadre_random_below(random, 3);
        times[key] = (key ? times[key - 1] : 0) + 0.25f * (float)quarters;
        for (uint32_t i = 0; i < stride; i++) {
            values[key * stride + i] = cadre_random_between(random, -1, 1);
        }
        float *value = values + key * stride + (stride - width) / 2;
        cadre_transform transform = random_transform(random);
        if (target == CADRE_CHANNEL_ROTATION) {
            memcpy(value, &transform.rotation, sizeof transform.rotation);
        } else if (target == CADRE_CHANNEL_SCALE) {
            memcpy(value, &transform.scale, sizeof transform.scale);
        }
    }
    add_channel(made, clip, channel);
}

void make_random_model(made_model *made, cadre_random *random, uint32_t node_count) {
    start_model(made);
    for (uint32_t i = 0; i < node_count; i++) {
        uint32_t index = (node_count - 1 - i + node_count / 2) % node_count;
        uint32_t parent = cadre_random_below(random, i + 1);
        add_node(made, index, parent == i ? CADRE_NO_INDEX : made->order[parent],
                 random_transform(random));
        made->bones[made->nodes[index].bone].inverse_bind =
            cadre_affine_of(random_transform(random));
        if (cadre_random_below(random, 4) == 0) {
            add_bone(made, index, cadre_affine_of(random_transform(random)));
        }
        if (cadre_random_below(random, 4) == 0 && made->model.weight_count < 60) {
            made->nodes[index].first_weight = made->model.weight_count;
            made->nodes[index].weight_count = 2;
            made->rest_weights[made->model.weight_count++] = 0.25f;
            made->rest_weights[made->model.weight_count++] = 0.5f;
        }
    }
    for (uint32_t clip = 0; clip < MADE_CLIPS; clip++) {
        for (uint32_t node = 0; node < node_count; node++) {
            for (uint32_t target = 0; target < (made->nodes[node].weight_count ? 4 : 3); target++) {
                if (cadre_random_below(random, 4) <= clip / 2) {
                    add_random_channel(made, random, clip, node, target);
                }
            }
        }
    }
}

static cadre_name random_joint(const cadre_model *model, cadre_random *random) {
    return cadre_name_of(model->nodes[cadre_random_below(random, model->node_count)].name);
}

cadre_pose random_pose(const cadre_model *model, cadre_random *random) {
    cadre_pose pose = {.layer_count = 1 + cadre_random_below(random, 3)};
    for (uint32_t i = 0; i < pose.layer_count; i++) {
        cadre_layer *layer = &pose.layers[i];
        layer->clip =
            cadre_name_of(model->clips[cadre_random_below(random, model->clip_count)].name);
        layer->mask = cadre_random_below(random, 3) ? (cadre_name){0} : random_joint(model, random);
        layer->time = (double)cadre_random_between(random, -3, 3);
        layer->weight = cadre_min(cadre_random_between(random, 0, 2), 1);
        layer->once = cadre_random_below(random, 4) == 0;
    }
    while (pose.turn_count < CADRE_MAX_TURNS && cadre_random_below(random, 2)) {
        cadre_name joint = random_joint(model, random);
        pose.turns[pose.turn_count++] = (cadre_turn){joint, random_rotation(random), 0};
    }
    return pose;
}

cadre_box posed_box(const cadre_model *model, const cadre_affine *palette) {
    cadre_box box = cadre_box_empty();
    for (uint32_t i = 0; i < model->bone_count; i++) {
        if (model->bones[i].bounds.min.x <= model->bones[i].bounds.max.x) {
            box = cadre_box_union(box, cadre_affine_box(&palette[i], model->bones[i].bounds));
        }
    }
    return box;
}

bool box_holds(cadre_box outer, cadre_box inner) {
    return outer.min.x <= inner.min.x && outer.min.y <= inner.min.y && outer.min.z <= inner.min.z &&
           outer.max.x >= inner.max.x && outer.max.y >= inner.max.y && outer.max.z >= inner.max.z;
}
