// Clip sampling. It gives the same bits at every SIMD level and on every machine, so the simulation
// can ask for a bone too. Of a pose it reads only the layers and turns.
#pragma once

#include <cadre/model.h>
#include <cadre/pose.h>

#define CADRE_ANIMATION "cadre.animation/1"

/// A model's skeleton and clips, arranged for sampling.
typedef struct cadre_rig cadre_rig;

typedef struct cadre_animation {
    uint32_t size;
    void *self;

    /// Made on first use and kept until the plugin closes. Null if the asset is no model, or there
    /// is no memory. [any thread]
    const cadre_rig *(*rig)(void *self, cadre_asset model);

    /// By name, or else by index in decimal; CADRE_NO_INDEX if there is none. [any thread]
    uint32_t (*find_clip)(const cadre_rig *rig, cadre_name clip);

    /// The first node with this name, or CADRE_NO_INDEX. [any thread]
    uint32_t (*find_node)(const cadre_rig *rig, cadre_name node);

    /// Writes the model's `bone_count` matrices and, unless null, its `weight_count` morph weights.
    /// [any thread]
    void (*sample)(const cadre_rig *rig, const cadre_pose *pose, cadre_affine *palette,
                   float *weights);

    /// One node in model space, at the cost of its ancestors alone. Times its bone's inverse bind
    /// matrix, it is exactly what `sample` gives. The identity if there is no such node.
    /// [any thread]
    cadre_affine (*sample_node)(const cadre_rig *rig, const cadre_pose *pose, uint32_t node);

    /// A box in model space that holds the model in this pose, whatever the layers' times and the
    /// turns' rotations. It is tight for one clip, and a look-up after the first call. [any thread]
    cadre_box (*bounds)(const cadre_rig *rig, const cadre_pose *pose);
} cadre_animation;
