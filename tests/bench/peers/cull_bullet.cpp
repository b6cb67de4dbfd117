// Bullet's dynamic tree. Its leaves are padded, so a box that moves a little stays where it is.
#include "cullers.h"

#include <BulletCollision/BroadphaseCollision/btDbvt.h>

#include <vector>

namespace {

constexpr float padding = 1;

struct Tree {
    btDbvt dbvt;
    std::vector<btDbvtNode *> leaves;
};

struct Collector : btDbvt::ICollide {
    uint32_t *keys = nullptr;
    uint32_t count = 0;

    using btDbvt::ICollide::Process;
    void Process(const btDbvtNode *leaf) override {
        keys[count++] = static_cast<uint32_t>(leaf->dataAsInt);
    }
};

btVector3 vector_of(cadre_vec3 v) {
    return {v.x, v.y, v.z};
}

btDbvtVolume volume_of(const cadre_box &box) {
    return btDbvtVolume::FromMM(vector_of(box.min), vector_of(box.max));
}

void *create(const cadre_box *boxes, uint32_t count) {
    auto *tree = new Tree;
    for (uint32_t key = 0; key < count; key++) {
        tree->leaves.push_back(tree->dbvt.insert(volume_of(boxes[key]), nullptr));
        tree->leaves.back()->dataAsInt = static_cast<int>(key);
    }
    tree->dbvt.optimizeTopDown(16);
    return tree;
}

void destroy(void *self) {
    delete static_cast<Tree *>(self);
}

void move(void *self, const uint32_t *keys, const cadre_box *boxes, uint32_t count) {
    auto *tree = static_cast<Tree *>(self);
    for (uint32_t i = 0; i < count; i++) {
        btDbvtVolume volume = volume_of(boxes[i]);
        tree->dbvt.update(tree->leaves[keys[i]], volume, padding);
    }
}

uint32_t cull(void *self, const cadre_plane *planes, uint32_t *keys) {
    btVector3 normals[FRUSTUM_PLANES];
    btScalar offsets[FRUSTUM_PLANES];
    for (int p = 0; p < FRUSTUM_PLANES; p++) {
        normals[p] = vector_of(planes[p].normal);
        offsets[p] = planes[p].offset;
    }
    Collector collector;
    collector.keys = keys;
    btDbvt::collideKDOP(static_cast<Tree *>(self)->dbvt.m_root, normals, offsets, FRUSTUM_PLANES,
                        collector);
    return collector.count;
}

} // namespace

// A leaf reaches up to twice its padding beyond its box, along each of three axes.
const culler bullet_culler = {create, destroy, move, cull, 3.5f * padding};
