// Rigid bodies. A type gets one by declaring a field, and the `physics` plugin then moves it:
//
//     typedef struct { cadre_shape shape; cadre_rigid rigid; } crate;
//     static const cadre_field fields[] = {
//         CADRE_FIELD(crate, shape, .initial = "{form: box, half: [0.5, 0.5, 0.5], solid: true}"),
//         CADRE_RIGID_FIELD(crate, rigid, .initial = "{mass: 20}"),
//     };
//
// A body whose shape has the form `none` is out of play, as a dead or carried thing may be.
//
// The solver runs after every type's update. All that its next step depends on is declared state,
// so bodies are saved, replayed and rolled back like anything else. Units are metres, kilograms,
// seconds and radians. In C++, declare the field with CADRE_FIELD, `.layout` and `.shared`.
#pragma once

// g++ warns of every member that a designated initialiser leaves out.
#if defined(__cplusplus) && defined(__GNUC__)
#pragma GCC system_header
#endif

#include <cadre/collision.h>
#include <cadre/shared.h>

#define CADRE_RIGID "cadre.rigid/1"

/// The solver's place among the steps of <cadre/shared.h>.
#define CADRE_PHYSICS_PLACE 100

#define CADRE_MAX_HULL_VERTICES 64 ///< A hull with more is simplified to this many.
#define CADRE_MAX_BODY_SPEED 1000  ///< A faster body is slowed to this,
#define CADRE_MAX_BODY_SPIN 200    ///< and to this many radians a second.

typedef enum cadre_motion {
    CADRE_MOTION_DYNAMIC,
    CADRE_MOTION_KINEMATIC, ///< Nothing stops it. It moves at its velocity, or as its type moves
                            ///< it.
    CADRE_MOTION_STATIC,
    CADRE_MOTION_CHARACTER, ///< Its type moves it with cadre_move_character.
} cadre_motion;

typedef enum cadre_hull_source {
    CADRE_HULL_NONE,  ///< The body is its type's shape. A type without one gets its model's hull.
    CADRE_HULL_MODEL, ///< One convex hull around the entity's model.
    CADRE_HULL_PARTS, ///< One around each part of the model, for things that are not convex.
} cadre_hull_source;

/// What the solver keeps from one step to the next. Leave it alone.
typedef struct cadre_rigid_memory {
    cadre_vec3 position; ///< Where it left the entity, so that it notices when you move it.
    cadre_quat rotation;
    cadre_vec3 remainder; ///< What a float cannot hold of that position.
    cadre_vec3 centre;    ///< Of mass, in the entity's space.
    float rest_time;
    uint32_t island;  ///< Shared by the sleepers that wake together.
    uint32_t support; ///< Describes the level and the other solids around a sleeper.
    uint32_t traits;  ///< A hash of its form and material, so that it notices when you change them.
    float reach;      ///< Of that form, from the entity's position.
} cadre_rigid_memory;

typedef struct cadre_rigid {
    uint8_t motion; ///< A cadre_motion.
    uint8_t hull;   ///< A cadre_hull_source.
    bool trigger, reports, upright, never_sleeps, asleep;
    uint32_t ignores;
    float mass, density, friction, restitution, damping, spin_damping, gravity_scale;
    cadre_vec3 velocity, spin;
    cadre_vec3 force, torque;
    cadre_vec3 impulse, angular_impulse;
    cadre_vec3 shove;
    cadre_entity part_of;
    cadre_rigid_memory memory;
} cadre_rigid;

/// Takes the struct, the member, and then such things as `.initial`.
// clang-format off
#define CADRE_RIGID_FIELD(type, ...) {.layout = &cadre_rigid_layout, .shared = CADRE_RIGID, \
    CADRE_FIELD_(type, CADRE_FIRST_(__VA_ARGS__, )) CADRE_REST_(type, __VA_ARGS__)}
// clang-format on

/// Any entity's body, to be read; null if it has none.
static inline const cadre_rigid *cadre_rigid_of(const cadre_tick *tick, cadre_entity entity) {
    return (const cadre_rigid *)cadre_shared_field(tick, entity, CADRE_RIGID);
}

// Messages

/// Any dynamic body or character takes it, and whatever else ignores it.
typedef struct cadre_impulse {
    cadre_vec3 impulse;
    cadre_vec3 point; ///< In the world.
    bool at_point;    ///< Otherwise it acts on the centre of mass.
} cadre_impulse;

/// A body that `reports` gets cadre_contact_message, and a trigger gets cadre_trigger_message, as
/// does what enters it. When a touch ends, only `other` is set.
typedef struct cadre_contact {
    cadre_entity other; ///< Null for the static world.
    bool began;
    cadre_vec3 point;
    cadre_vec3 normal; ///< Towards the addressee.
    float speed;       ///< At which they met.
} cadre_contact;

/// Reaches both bodies of a joint that has broken. The joint is destroyed.
typedef struct cadre_breakage {
    cadre_entity joint;
    float force;
} cadre_breakage;

// Characters

/// cadre_move for a type whose body has the motion `character`: it pushes bodies with its mass,
/// weighs on those that it stands on, and is pushed by them.
static inline void cadre_move_character(const cadre_collision *collision, const cadre_tick *tick,
                                        cadre_mover *mover, cadre_rigid *rigid) {
    rigid->velocity = mover->velocity;
    mover->velocity = cadre_add(mover->velocity, rigid->shove);
    cadre_move(collision, tick, mover);
    rigid->velocity.y = mover->velocity.y;
}

// Joints

typedef enum cadre_joint_kind {
    CADRE_JOINT_FIXED,
    CADRE_JOINT_HINGE,
    CADRE_JOINT_BALL,
    CADRE_JOINT_SLIDER,
    CADRE_JOINT_DISTANCE,
} cadre_joint_kind;

/// How a joint is made. Its entity's position is the anchor. Its `value` is how far `a` has turned
/// about the axis or slid along it since then, or for a distance joint its length; limits, the
/// motor and the spring all act on that.
typedef struct cadre_joint_setup {
    uint8_t kind; ///< A cadre_joint_kind.
    bool collide, limited;
    cadre_entity a, b;
    cadre_vec3 axis, end;
    float low, high, cone;
    float motor_speed, motor_force;
    float spring, spring_damping, target;
    float breaking_force, breaking_torque;
} cadre_joint_setup;

/// Sets a joint's motor and its spring's target.
typedef struct cadre_joint_drive {
    float motor_speed, motor_force, target;
} cadre_joint_drive;

// The field tables, and what uses them. C++17 has no designated initialisers.
#if !defined(__cplusplus) || __cplusplus >= 202002L

static const cadre_field cadre_rigid_memory_fields[] = {
    CADRE_FIELD(cadre_rigid_memory, position),  CADRE_FIELD(cadre_rigid_memory, rotation),
    CADRE_FIELD(cadre_rigid_memory, remainder), CADRE_FIELD(cadre_rigid_memory, centre),
    CADRE_FIELD(cadre_rigid_memory, rest_time), CADRE_FIELD(cadre_rigid_memory, island),
    CADRE_FIELD(cadre_rigid_memory, support),   CADRE_FIELD(cadre_rigid_memory, traits),
    CADRE_FIELD(cadre_rigid_memory, reach),
};
static const cadre_layout cadre_rigid_memory_layout =
    CADRE_LAYOUT("cadre.rigid_memory", cadre_rigid_memory, cadre_rigid_memory_fields);

static const cadre_enumerator cadre_motions[] = {{"dynamic", CADRE_MOTION_DYNAMIC},
                                                 {"kinematic", CADRE_MOTION_KINEMATIC},
                                                 {"static", CADRE_MOTION_STATIC},
                                                 {"character", CADRE_MOTION_CHARACTER},
                                                 {NULL, 0}};

static const cadre_enumerator cadre_hull_sources[] = {
    {"none", CADRE_HULL_NONE}, {"model", CADRE_HULL_MODEL}, {"parts", CADRE_HULL_PARTS}, {NULL, 0}};

static const cadre_field cadre_rigid_fields[] = {
    CADRE_FIELD(cadre_rigid, motion, .enumerators = cadre_motions),
    CADRE_FIELD(cadre_rigid, hull, .enumerators = cadre_hull_sources,
                .doc = "Takes its form from the model, and sets the shape to the box around that"),
    CADRE_FIELD(cadre_rigid, trigger,
                .doc = "It stops nothing, and hears of what enters and leaves"),
    CADRE_FIELD(cadre_rigid, reports, .doc = "It hears when a contact begins and ends"),
    CADRE_FIELD(cadre_rigid, upright, .doc = "Nothing that hits it turns it"),
    CADRE_FIELD(cadre_rigid, never_sleeps),
    CADRE_FIELD(cadre_rigid, asleep, .doc = "It has come to rest, and costs nearly nothing"),
    CADRE_FIELD(cadre_rigid, ignores, .doc = "It passes through shapes in any of these layers"),
    CADRE_FIELD(cadre_rigid, mass, .initial = "1", .doc = "Kilograms"),
    CADRE_FIELD(cadre_rigid, density, .doc = "Kilograms a cubic metre; if not 0, it sets the mass"),
    CADRE_FIELD(cadre_rigid, friction, .initial = "0.6", .doc = "A pair has the geometric mean"),
    CADRE_FIELD(cadre_rigid, restitution, .doc = "Bounce; a pair has the greater", .max = 1),
    CADRE_FIELD(cadre_rigid, damping, .doc = "The share of its velocity that it loses in a second"),
    CADRE_FIELD(cadre_rigid, spin_damping, .doc = "The same for its spin"),
    CADRE_FIELD(cadre_rigid, gravity_scale, .initial = "1"),
    CADRE_FIELD(cadre_rigid, velocity, .doc = "Of its centre of mass"),
    CADRE_FIELD(cadre_rigid, spin, .doc = "An axis in world space, times radians a second"),
    CADRE_FIELD(cadre_rigid, force, .doc = "Acts on its centre of mass through the next step"),
    CADRE_FIELD(cadre_rigid, torque, .doc = "Acts through the next step"),
    CADRE_FIELD(cadre_rigid, impulse, .doc = "Acts on its centre of mass as the next step begins"),
    CADRE_FIELD(cadre_rigid, angular_impulse, .doc = "Acts as the next step begins"),
    CADRE_FIELD(cadre_rigid, shove, .doc = "The velocity that bodies have given a character"),
    CADRE_FIELD(cadre_rigid, part_of, .doc = "The body that it is welded to, from its spawn on"),
    CADRE_FIELD(cadre_rigid, memory, .layout = &cadre_rigid_memory_layout, .doc = "The solver's"),
};
static const cadre_layout cadre_rigid_layout =
    CADRE_LAYOUT("cadre.rigid", cadre_rigid, cadre_rigid_fields);

static const cadre_field cadre_impulse_fields[] = {CADRE_FIELD(cadre_impulse, impulse),
                                                   CADRE_FIELD(cadre_impulse, point),
                                                   CADRE_FIELD(cadre_impulse, at_point)};
static const cadre_layout cadre_impulse_message =
    CADRE_LAYOUT("cadre.impulse", cadre_impulse, cadre_impulse_fields);

static inline void cadre_push(const cadre_tick *tick, cadre_entity body, cadre_vec3 impulse,
                              cadre_vec3 point) {
    cadre_impulse message = {impulse, point, true};
    cadre_send(tick, body, &cadre_impulse_message, &message);
}

static const cadre_field cadre_contact_fields[] = {
    CADRE_FIELD(cadre_contact, other), CADRE_FIELD(cadre_contact, began),
    CADRE_FIELD(cadre_contact, point), CADRE_FIELD(cadre_contact, normal),
    CADRE_FIELD(cadre_contact, speed)};
static const cadre_layout cadre_contact_message =
    CADRE_LAYOUT("cadre.contact", cadre_contact, cadre_contact_fields);

static const cadre_layout cadre_trigger_message =
    CADRE_LAYOUT("cadre.trigger", cadre_contact, cadre_contact_fields);

static const cadre_field cadre_breakage_fields[] = {CADRE_FIELD(cadre_breakage, joint),
                                                    CADRE_FIELD(cadre_breakage, force)};
static const cadre_layout cadre_breakage_message =
    CADRE_LAYOUT("cadre.joint_broke", cadre_breakage, cadre_breakage_fields);

static const cadre_enumerator cadre_joint_kinds[] = {
    {"fixed", CADRE_JOINT_FIXED},   {"hinge", CADRE_JOINT_HINGE},       {"ball", CADRE_JOINT_BALL},
    {"slider", CADRE_JOINT_SLIDER}, {"distance", CADRE_JOINT_DISTANCE}, {NULL, 0}};

/// The stock type `joint` begins with these.
#define CADRE_JOINT_SETUP_FIELDS                                                                   \
    CADRE_FIELD(cadre_joint_setup, kind, .enumerators = cadre_joint_kinds),                        \
        CADRE_FIELD(cadre_joint_setup, collide,                                                    \
                    .doc = "Its two bodies still collide with each other"),                        \
        CADRE_FIELD(cadre_joint_setup, limited, .doc = "Its value stays from `low` to `high`"),    \
        CADRE_FIELD(cadre_joint_setup, a, .doc = "A body"),                                        \
        CADRE_FIELD(cadre_joint_setup, b, .doc = "Another; without one, it holds to the world"),   \
        CADRE_FIELD(cadre_joint_setup, axis, .initial = "[0, 1, 0]",                               \
                    .doc = "In the joint's own space"),                                            \
        CADRE_FIELD(cadre_joint_setup, end,                                                        \
                    .doc = "Where a distance joint holds `a`, in its space"),                      \
        CADRE_FIELD(cadre_joint_setup, low), CADRE_FIELD(cadre_joint_setup, high),                 \
        CADRE_FIELD(cadre_joint_setup, cone, .doc = "How far a ball swings; 0 for freely",         \
                    .max = 3),                                                                     \
        CADRE_FIELD(cadre_joint_setup, motor_speed),                                               \
        CADRE_FIELD(cadre_joint_setup, motor_force,                                                \
                    .doc = "The most that it gives; 0 for no motor"),                              \
        CADRE_FIELD(cadre_joint_setup, spring, .doc = "Swings a second; 0 for no spring"),         \
        CADRE_FIELD(cadre_joint_setup, spring_damping, .doc = "At 1 it just does not overshoot"),  \
        CADRE_FIELD(cadre_joint_setup, target,                                                     \
                    .doc = "Where the spring rests, from where it was made"),                      \
        CADRE_FIELD(cadre_joint_setup, breaking_force, .doc = "0 for unbreakable"),                \
        CADRE_FIELD(cadre_joint_setup, breaking_torque, .doc = "0 for unbreakable")

static const cadre_field cadre_joint_setup_fields[] = {CADRE_JOINT_SETUP_FIELDS};
static const cadre_layout cadre_joint_setup_layout =
    CADRE_LAYOUT("cadre.joint_setup", cadre_joint_setup, cadre_joint_setup_fields);

/// A zero axis is Y. Destroy the entity to undo the joint; it also goes when either body does.
static inline cadre_entity cadre_join(const cadre_tick *tick, cadre_vec3 anchor,
                                      cadre_joint_setup setup) {
    if (cadre_dot(setup.axis, setup.axis) == 0) {
        setup.axis = cadre_vec3_of(0, 1, 0);
    }
    return cadre_spawn(tick, CADRE_VALUE(cadre_spawn_desc){.prefab = cadre_name_of("physics.joint"),
                                                           .position = anchor,
                                                           .layout = &cadre_joint_setup_layout,
                                                           .values = &setup});
}

static const cadre_field cadre_joint_drive_fields[] = {CADRE_FIELD(cadre_joint_drive, motor_speed),
                                                       CADRE_FIELD(cadre_joint_drive, motor_force),
                                                       CADRE_FIELD(cadre_joint_drive, target)};
static const cadre_layout cadre_joint_drive_message =
    CADRE_LAYOUT("cadre.drive_joint", cadre_joint_drive, cadre_joint_drive_fields);

#endif
