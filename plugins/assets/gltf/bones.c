// Skins, and the fewest bones that give every node and every skin its matrices.
//
// A skin's joints are consecutive bones, and identical skins share them. A joint's own matrix is
// recovered from its bone by undoing the inverse bind matrix. Only the nodes that this cannot serve
// get a further bone, whose inverse bind matrix is the identity.
#include "accessors.h"
#include "steps.h"

#include <xxhash.h>

static bool is_near_identity(const cadre_affine *matrix, float tolerance) {
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++) {
            if (!(fabsf(matrix->m[row][column] - (float)(row == column)) <= tolerance)) {
                return false;
            }
        }
    }
    return true;
}

static bool matrix_is_moderate(const cadre_affine *matrix) {
    for (int column = 0; column < 4; column++) {
        if (!vector_is_moderate(cadre_affine_column(matrix, column))) {
            return false;
        }
    }
    return true;
}

/// Null if the skin has none, or after an error.
static const float *read_inverse_binds(const item *source, uint32_t joint_count) {
    accessor binds;
    if (!has(source, "inverseBindMatrices") ||
        !open_accessor(source, "inverseBindMatrices", 16, &binds)) {
        return NULL;
    }
    if (binds.count < joint_count) {
        expect_count(&binds, joint_count, "the skin's joints");
    }
    within_limit(&binds.place, "count", binds.count, MAX_JOINTS, "joints in a skin");
    float *numbers = allocate(source, FOR_STEP, binds.count, sizeof(float[16]));
    return read_floats(&binds, numbers) ? numbers : NULL;
}

static void set_bone(cadre_bone *bone, uint32_t node, bool joint, cadre_affine inverse_bind) {
    // Member by member, which leaves the padding zero: skins are compared as bytes.
    bone->node = node;
    bone->joint = joint;
    bone->inverse_bind = inverse_bind;
    bone->bounds = cadre_box_empty();
}

static void read_skin(reader *r, uint32_t index, cadre_bone *bones, uint64_t *hashes) {
    item source = entry(r, "skins", index);
    skin added = {r->model->bone_count, length_of(&source, "joints")};
    const float *binds = read_inverse_binds(&source, added.joint_count);
    cadre_bone *joints = bones + added.first_bone;
    for (uint32_t i = 0; i < added.joint_count; i++) {
        set_bone(&joints[i], need_index_at(&source, "joints", i, "nodes"), true,
                 binds ? affine_from_columns(binds + i * 16) : cadre_affine_identity());
    }
    size_t size = added.joint_count * sizeof *joints;
    hashes[index] = XXH3_64bits(joints, size);
    for (uint32_t other = 0; other < index; other++) {
        if (hashes[other] == hashes[index] && r->skins[other].joint_count == added.joint_count &&
            memcmp(bones + r->skins[other].first_bone, joints, size) == 0) {
            r->skins[index] = r->skins[other];
            return;
        }
    }
    r->skins[index] = added;
    r->model->bone_count += added.joint_count;
}

/// Returns the most bones that the model can need.
static uint64_t count_bones(reader *r) {
    uint64_t total = r->model->node_count;
    within_limit(&r->root, "skins", entry_count(r, "skins"), MAX_SKINS, "skins");
    for (uint32_t i = 0; i < entry_count(r, "skins"); i++) {
        item source = entry(r, "skins", i);
        uint32_t count = length_of(&source, "joints");
        if (count == 0) {
            record_error(&source, "joints", "must not be empty");
        }
        total += count;
        within_limit(&source, "joints", count, MAX_JOINTS, "joints in a skin");
        within_limit(&source, "joints", total, MAX_BONES, "nodes and joints");
    }
    return total;
}

/// Gives a joint's node the joint's bone, if that can serve it.
static void share_bone(reader *r, const cadre_bone *bones, uint32_t index) {
    const cadre_bone *bone = &bones[index];
    cadre_node *node = &r->nodes[bone->node];
    cadre_affine bind;
    if (node->bone != CADRE_NO_INDEX || !cadre_affine_invert(&bone->inverse_bind, &bind)) {
        return;
    }
    cadre_affine undone = cadre_affine_mul(&bone->inverse_bind, &bind);
    cadre_vec3 offset = cadre_affine_column(&bind, 3);
    bool is_identity = is_near_identity(&bind, 0) && cadre_dot(offset, offset) == 0;
    item source = entry(r, "nodes", bone->node);
    if (is_near_identity(&undone, 1e-4f) && matrix_is_moderate(&bind) &&
        (is_identity || !has(&source, "mesh"))) {
        node->bone = index;
        node->from_bone = bind;
    }
}

static bool pose_at_rest(reader *r) {
    cadre_model *model = r->model;
    cadre_affine *placed = allocate(&r->root, FOR_STEP, model->node_count, sizeof *placed);
    cadre_affine *palette = allocate(&r->root, FOR_MODEL, model->bone_count, sizeof *palette);
    if (r->failed) {
        return false;
    }
    for (uint32_t i = 0; i < model->node_count; i++) {
        uint32_t index = model->node_order[i];
        const cadre_node *node = &r->nodes[index];
        cadre_affine local = cadre_affine_of(node->local);
        placed[index] = node->parent == CADRE_NO_INDEX
                            ? local
                            : cadre_affine_mul(&placed[node->parent], &local);
    }
    for (uint32_t i = 0; i < model->bone_count; i++) {
        uint32_t node = r->bones[i].node;
        palette[i] = cadre_affine_mul(&placed[node], &r->bones[i].inverse_bind);
        if (!matrix_is_moderate(&placed[node]) || !matrix_is_moderate(&palette[i])) {
            item source = entry(r, "nodes", node);
            return refuse(&source, NULL, "its matrix grows past the limit of 1e15");
        }
    }
    model->rest_palette = palette;
    return true;
}

bool read_bones(reader *r) {
    cadre_model *model = r->model;
    uint32_t skin_count = entry_count(r, "skins");
    cadre_bone *bones = allocate(&r->root, FOR_MODEL, count_bones(r), sizeof *bones);
    uint64_t *hashes = allocate(&r->root, FOR_READING, skin_count, sizeof *hashes);
    r->skins = allocate(&r->root, FOR_READING, skin_count, sizeof *r->skins);
    for (uint32_t i = 0; i < skin_count && !r->failed; i++) {
        read_skin(r, i, bones, hashes);
        end_step(r);
    }
    if (r->failed) {
        return false;
    }
    for (uint32_t i = 0; i < model->bone_count; i++) {
        share_bone(r, bones, i);
    }
    for (uint32_t i = 0; i < model->node_count; i++) {
        if (r->nodes[i].bone == CADRE_NO_INDEX) {
            r->nodes[i].bone = model->bone_count;
            r->nodes[i].from_bone = cadre_affine_identity();
            set_bone(&bones[model->bone_count++], i, false, cadre_affine_identity());
        }
    }
    model->bones = r->bones = bones;
    return pose_at_rest(r);
}
