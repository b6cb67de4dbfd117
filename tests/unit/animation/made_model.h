// Models and poses that a test makes in memory.
#pragma once

#include <cadre/affine.h>
#include <cadre/animation.h>
#include <cadre/random.h>

#define MADE_NODES 4096
#define MADE_CLIPS 4
#define MADE_CHANNELS 256

typedef struct made_model {
    cadre_model model;
    char names[MADE_NODES][12];
    cadre_node nodes[MADE_NODES];
    uint32_t order[MADE_NODES];
    cadre_bone bones[2 * MADE_NODES];
    float rest_weights[64];
    cadre_clip clips[MADE_CLIPS];
    cadre_channel channels[MADE_CLIPS][MADE_CHANNELS];
    float keys[1 << 16];
    uint32_t key_floats;
} made_model;

/// Empties a model. Its clips are "a" to "d", and its nodes will be "n0", "n1" and so on.
void start_model(made_model *made);

/// With a bone of its own, which moves a small cube. Add parents first.
void add_node(made_model *made, uint32_t index, uint32_t parent, cadre_transform local);

/// Copies the keys.
void add_channel(made_model *made, uint32_t clip, cadre_channel channel);

/// A forest in shuffled order, with second bones, morph weights, and every kind of channel.
void make_random_model(made_model *made, cadre_random *random, uint32_t node_count);

cadre_quat random_rotation(cadre_random *random);
cadre_pose random_pose(const cadre_model *model, cadre_random *random);

/// Around every bone's vertices.
cadre_box posed_box(const cadre_model *model, const cadre_affine *palette);

bool box_holds(cadre_box outer, cadre_box inner);
