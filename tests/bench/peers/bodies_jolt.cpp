#include "body_scene.h"

#include <Jolt/Jolt.h>

#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/Physics/StateRecorder.h>
#include <Jolt/RegisterTypes.h>

#include <cstring>
#include <vector>

namespace {

constexpr JPH::ObjectLayer fixed_layer = 0;
constexpr JPH::ObjectLayer moving_layer = 1;

struct two_layers final : JPH::BroadPhaseLayerInterface {
    JPH::uint GetNumBroadPhaseLayers() const override {
        return 2;
    }
    JPH::BroadPhaseLayer GetBroadPhaseLayer(JPH::ObjectLayer layer) const override {
        return JPH::BroadPhaseLayer(static_cast<JPH::uint8>(layer));
    }
};

// Jolt's own recorder goes through a stringstream, which would flatter us.
struct flat_recorder final : JPH::StateRecorder {
    std::vector<char> bytes = std::vector<char>(64 << 20);
    size_t at = 0;

    void WriteBytes(const void *data, size_t size) override {
        std::memcpy(&bytes[at], data, size);
        at += size;
    }
    void ReadBytes(void *data, size_t size) override {
        std::memcpy(data, &bytes[at], size);
        at += size;
    }
    bool IsEOF() const override {
        return false;
    }
    bool IsFailed() const override {
        return false;
    }
};

JPH::BodyCreationSettings settings_of(const scene_body &body) {
    JPH::RefConst<JPH::Shape> shape = new JPH::SphereShape(body.half.x);
    if (!body.sphere) {
        shape = new JPH::BoxShape(JPH::Vec3(body.half.x, body.half.y, body.half.z));
    }
    JPH::BodyCreationSettings settings(
        shape, JPH::RVec3(body.position.x, body.position.y, body.position.z),
        JPH::Quat::sIdentity(), body.fixed ? JPH::EMotionType::Static : JPH::EMotionType::Dynamic,
        body.fixed ? fixed_layer : moving_layer);
    settings.mAllowSleeping = false;
    settings.mFriction = 0.6f;
    settings.mOverrideMassProperties = JPH::EOverrideMassProperties::CalculateInertia;
    settings.mMassPropertiesOverride.mMass = 1;
    return settings;
}

} // namespace

struct jolt_world {
    two_layers layers;
    JPH::ObjectVsBroadPhaseLayerFilter any_tree;
    JPH::ObjectLayerPairFilter any_pair;
    JPH::TempAllocatorImpl memory{256 << 20};
    JPH::JobSystemSingleThreaded jobs{JPH::cMaxPhysicsJobs};
    JPH::PhysicsSystem system;
    std::vector<JPH::BodyID> ids;
    flat_recorder recorder;
};

jolt_world *jolt_create(const scene_body *bodies, uint32_t count) {
    if (!JPH::Factory::sInstance) {
        JPH::RegisterDefaultAllocator();
        JPH::Factory::sInstance = new JPH::Factory();
        JPH::RegisterTypes();
    }
    auto *self = new jolt_world;
    self->system.Init(count, 0, 16 * count, 8 * count, self->layers, self->any_tree,
                      self->any_pair);
    for (uint32_t i = 0; i < count; i++) {
        self->ids.push_back(self->system.GetBodyInterface().CreateAndAddBody(
            settings_of(bodies[i]), JPH::EActivation::Activate));
    }
    self->system.OptimizeBroadPhase();
    return self;
}

void jolt_destroy(jolt_world *self) {
    delete self;
}

void jolt_step(jolt_world *self, uint32_t steps) {
    while (steps--) {
        self->system.Update(1.0f / 60, 1, &self->memory, &self->jobs);
    }
}

void jolt_read(const jolt_world *self, scene_body *bodies) {
    for (size_t i = 0; i < self->ids.size(); i++) {
        JPH::RVec3 position;
        JPH::Quat turn;
        self->system.GetBodyInterface().GetPositionAndRotation(self->ids[i], position, turn);
        bodies[i].position = {position.GetX(), position.GetY(), position.GetZ()};
        bodies[i].rotation = {turn.GetX(), turn.GetY(), turn.GetZ(), turn.GetW()};
    }
}

uint64_t jolt_save(jolt_world *self) {
    self->recorder.at = 0;
    self->system.SaveState(self->recorder);
    return self->recorder.at;
}

bool jolt_restore(jolt_world *self) {
    self->recorder.at = 0;
    return self->system.RestoreState(self->recorder);
}
