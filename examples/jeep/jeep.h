// What the jeep's files share. Its model faces +Z, and stands on the origin between its axles.
#pragma once

#include <cadre/audio.h>
#include <cadre/collision.h>
#include <cadre/combat_use.h>
#include <cadre/combat_weapon.h>
#include <cadre/physics.h>
#include <cadre/plugin.h>

#define WHEELBASE 2.5f
#define TRACK 1.64f ///< From the left wheels to the right ones.
#define WHEEL_RADIUS 0.42f

enum {
    DRIVER,
    PASSENGER,
    SEATS
};

typedef struct jeep_settings {
    cadre_asset wheel, engine;
} jeep_settings;

typedef struct jeep_context {
    jeep_settings settings;
    cadre_collision collision;
    combat_ballistics ballistics;
    cadre_audio audio;
} jeep_context;

typedef struct axle {
    float climb; ///< Metres a second, upwards.
    bool grounded;
    float lifts[2]; ///< Metres that its right and left wheels are above their place at rest.
} axle;

typedef struct jeep {
    float top_speed, acceleration, braking, most_steer, ramming;
    float spring, spring_damping, grip;
    float max_health, fuse, blast_radius, blast_damage, restock_time;
    cadre_name gun_prefab;
    cadre_asset wreck;
    cadre_shape shape;
    cadre_rigid rigid;
    bool sprung;

    float speed, steer, roll;
    axle front, rear;
    cadre_entity riders[SEATS], gun;

    // What Skirmish reads by name: as a target, a hazard and a thing to use.
    int32_t team;
    float health, aim_height, eye_height, noise;
    cadre_vec3 velocity;
    cadre_entity attacker;
    float hazard_radius, hazard_time;
    bool available;
    char prompt[32];

    float restock_in;
    cadre_vec3 home;
    cadre_quat home_rotation;
    cadre_asset stocked_model;
} jeep;

static inline bool is_wrecked(const jeep *self) {
    return self->restock_in > 0;
}

/// Where a wheel's hub is at rest. Side 0 is the right.
static inline cadre_vec3 hub_of(bool front, int side) {
    return cadre_vec3_of(side ? TRACK / 2 : -TRACK / 2, WHEEL_RADIUS,
                         front ? WHEELBASE / 2 : -WHEELBASE / 2);
}

/// Drives one jeep of a batch by its driver's controls, or lets it roll to a stop without any.
void drive(const cadre_tick *tick, const cadre_batch *batch, uint32_t i,
           const cadre_controller *controls);

extern const cadre_representation_vtable jeep_wheels;
