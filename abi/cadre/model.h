// A model or a level in memory, and the interface that reads one from a file.
//
// A pose is a palette with one matrix per bone: the bone's node in model space, times its inverse
// bind matrix. Every node has a bone, so a palette moves skins, rigid parts and attachments alike.
#pragma once

#include <cadre/error.h>
#include <cadre/mesh.h>

#define CADRE_MODEL_READER "cadre.model_reader/1"

/// An index that names nothing.
#define CADRE_NO_INDEX UINT32_MAX

typedef struct cadre_node {
    const char *name;       ///< Never null.
    const char *properties; ///< Its custom properties as a JSON object, or null.
    uint32_t parent;        ///< Or CADRE_NO_INDEX.
    uint32_t bone;
    cadre_transform local;  ///< At rest.
    cadre_affine from_bone; ///< The node in model space is palette[bone] * from_bone.
    uint32_t first_weight;  ///< Its mesh's morph weights, among the model's.
    uint32_t weight_count;
} cadre_node;

typedef struct cadre_bone {
    uint32_t node;
    bool joint; ///< Belongs to a skin.
    cadre_affine inverse_bind;
    /// Of the vertices that it moves, morphed as far as the clips go, before its palette matrix is
    /// applied. Empty (min > max) if it moves none.
    cadre_box bounds;
} cadre_bone;

/// One mesh as one node of the default scene draws it.
typedef struct cadre_part {
    uint32_t node;
    uint32_t mesh;
    uint32_t material;
    /// For a skinned mesh, the bone of its joint 0; the others follow. For a rigid mesh, a bone
    /// whose inverse bind matrix is the identity.
    uint32_t first_bone;
    uint32_t joint_count; ///< 0 for a rigid mesh.
    cadre_box bounds;     ///< In model space, at rest.
} cadre_part;

typedef enum cadre_channel_target {
    CADRE_CHANNEL_POSITION,
    CADRE_CHANNEL_ROTATION,
    CADRE_CHANNEL_SCALE,
    CADRE_CHANNEL_WEIGHTS,
} cadre_channel_target;

typedef enum cadre_interpolation {
    CADRE_INTERPOLATE_LINEAR,
    CADRE_INTERPOLATE_STEP,
    CADRE_INTERPOLATE_CUBIC, ///< Each key is an in-tangent, a value and an out-tangent.
} cadre_interpolation;

typedef struct cadre_channel {
    uint32_t node;
    uint32_t target;        ///< A cadre_channel_target.
    uint32_t interpolation; ///< A cadre_interpolation.
    uint32_t key_count;     ///< At least 1.
    const float *times;     ///< Finite, and never decreasing.
    const float *values;    ///< Finite; 3, 4, 3 or the node's `weight_count` to a value.
} cadre_channel;

typedef struct cadre_clip {
    const char *name; ///< Never null.
    float duration;   ///< The time of its last key.
    uint32_t channel_count;
    const cadre_channel *channels;
} cadre_clip;

typedef struct cadre_model_file {
    const char *path;
    const struct cadre_model_file *next;
} cadre_model_file;

/// Immutable, with every index checked. It grows by gaining arrays, so their elements never change.
/// A server has no pixels, no simpler levels of a mesh, and none of the vertices that only those
/// use, so the simulation must depend on none of these.
typedef struct cadre_model {
    uint32_t size;
    uint32_t node_count, bone_count, part_count, clip_count;
    uint32_t mesh_count, material_count, texture_count, weight_count;
    const cadre_node *nodes;    ///< In the file's order.
    const uint32_t *node_order; ///< Every node, parents first.
    const cadre_bone *bones;
    const cadre_affine *rest_palette;
    const float *rest_weights;
    const cadre_part *parts;
    const cadre_clip *clips;
    const cadre_mesh_desc *const *meshes;
    const cadre_material_desc *const *materials;
    const cadre_texture_desc *const *textures;
    cadre_box bounds;      ///< Of all parts at rest; a point at the origin if there are none.
    uint64_t content_hash; ///< Of the file and those that it refers to.
    const cadre_model_file *files; ///< All that it names, even if missing or unused; or null.
} cadre_model;

/// [one call at a time, on any thread]
typedef struct cadre_model_reader {
    uint32_t size;
    void *self;

    /// The file is untrusted. Null on failure, with a message that begins with the path.
    const cadre_model *(*read)(void *self, const char *path, cadre_error *error);
    void (*release)(void *self, const cadre_model *model);

    /// Optional. As `read`, for a host that draws nothing, such as a server: its textures are
    /// placeholders, and its meshes have only their full level. The content hash is the same.
    const cadre_model *(*read_undrawn)(void *self, const char *path, cadre_error *error);
} cadre_model_reader;
