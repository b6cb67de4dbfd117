// Eight contacts side by side, no two of which share a free body, and the passes that solve them.
#pragma once

#include "awake.h"
#include "substep.h"

enum {
    LANES = 8
};

typedef struct lanes {
    _Alignas(32) float at[LANES];
} lanes;

typedef struct lanes3 {
    lanes x, y, z;
} lanes3;

/// How an impulse along one direction, at one point, acts on the two spins.
typedef struct bundle_row {
    lanes3 arm_a, arm_b;   ///< The offset crossed with the direction.
    lanes3 turn_a, turn_b; ///< The same, through the inverse inertia.
} bundle_row;

typedef struct bundle_point {
    bundle_row row;
    lanes mass, separation, impulse;
    lanes lever;   ///< From the middle of the contact, for the friction against twisting.
    lanes rebound; ///< The speed at which it should leave, or 0.
    lanes peak;    ///< Its greatest impulse.
} bundle_point;

/// Friction acts once, in the middle of the points. An unused lane or point is all zero.
typedef struct bundle {
    uint32_t a[LANES], b[LANES]; ///< Solver bodies. The first of those stands still.
    contact *contacts[LANES];
    uint32_t point_count;
    bool bounces;
    bool struck; ///< Some face lands hard. One pass over its points would set it spinning.
    lanes inverse_mass_a, inverse_mass_b, friction;
    lanes3 normal, tangents[2];
    bundle_row slides[2];
    lanes slide_mass[3], slide_impulses[2];
    lanes3 twist_a, twist_b;
    lanes twist_mass, twist_impulse;
    bundle_point points[4];
} bundle;

typedef struct bundle_pass {
    bundle *bundles;
    uint32_t count;
    solver_body *bodies;
    float substep;
    softness soft;
} bundle_pass;

typedef struct bundle_solver {
    void (*start_warm)(const bundle_pass *pass);
    void (*push_apart)(const bundle_pass *pass);
    void (*relax)(const bundle_pass *pass); ///< Takes the pushing back out of the velocities.
    void (*bounce)(const bundle_pass *pass);
} bundle_solver;

/// Both give the same bits.
extern const bundle_solver bundle_solver_scalar, bundle_solver_avx2;

/// `b` is null for what is at rest.
void bundle_pack(bundle *self, uint32_t lane, contact *packed, const body *a, const body *b);
void bundle_unpack(const bundle *self);
