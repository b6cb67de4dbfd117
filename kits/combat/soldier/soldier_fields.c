// The soldier's declaration: his fields, his actions and the messages that he handles.
#include "corpse.h"

#define CLIP(type, member, name, text)                                                             \
    CADRE_FIELD(type, member, .initial = (name), .refers_to = CADRE_REFERS_TO_CLIP, .doc = (text))
#define JOINT(type, member, name, text)                                                            \
    CADRE_FIELD(type, member, .initial = (name), .refers_to = CADRE_REFERS_TO_JOINT, .doc = (text))
#define SETTING(member, value, least, most, text)                                                  \
    CADRE_FIELD(soldier, member, .initial = #value, .min = (least), .max = (most), .doc = (text))

static const cadre_field gait_fields[] = {
    CLIP(gait, clip, NULL, "Two steps forwards, on the spot"),
    CADRE_FIELD(gait, speed, .initial = "1", .min = 0.1, .max = 100,
                .doc = "Metres a second that the ground would pass under it, at his scale"),
    CADRE_FIELD(gait, duration, .doc = "Measured from the model at spawn"),
};
static const cadre_layout gait_layout = CADRE_LAYOUT("gait", gait, gait_fields);

static const cadre_field grip_fields[] = {
    JOINT(grip, joint, NULL, "What the item follows"),
    CADRE_FIELD(grip, position, .doc = "Metres from the joint, along its axes"),
    CADRE_FIELD(grip, rotation, .doc = "From the joint's axes to the item's"),
};
static const cadre_layout grip_layout = CADRE_LAYOUT("grip", grip, grip_fields);

// These start empty, since a model that lacks the usual names is no mistake: it gets no ragdoll.
static const cadre_field side_fields[] = {
    JOINT(side_joints, upper_arm, NULL, "Empty for upper_arm_l or upper_arm_r, and so on"),
    JOINT(side_joints, forearm, NULL, "At the elbow"),
    JOINT(side_joints, hand, NULL, "At the wrist"),
    JOINT(side_joints, thigh, NULL, "At the hip"),
    JOINT(side_joints, shin, NULL, "At the knee"),
    JOINT(side_joints, foot, NULL, "At the ankle"),
};
static const cadre_layout side_layout = CADRE_LAYOUT("side_joints", side_joints, side_fields);

static const cadre_field art_fields[] = {
    CLIP(soldier_art, idle, "idle", "Standing still"),
    CLIP(soldier_art, crouch, "crouch", "Crouching still"),
    CLIP(soldier_art, aim, "aim", "Upper body: the weapon points along +Z"),
    CLIP(soldier_art, fire, "fire", "Upper body: one recoil"),
    CLIP(soldier_art, reload, NULL, "Upper body; without it he lowers the weapon"),
    CLIP(soldier_art, throw_grenade, "throw", "Upper body: lets go after 0.4 s"),
    CLIP(soldier_art, fall, "fall", "Dying without a ragdoll; the last frame is held"),
    CLIP(soldier_art, sit, "sit", "In a seat"),
    CLIP(soldier_art, man_gun, "man_gun", "Behind a mounted gun"),
    CADRE_FIELD(soldier_art, walk, .layout = &gait_layout, .initial = "{clip: walk, speed: 1.5}"),
    CADRE_FIELD(soldier_art, run, .layout = &gait_layout, .initial = "{clip: run, speed: 4.5}"),
    CADRE_FIELD(soldier_art, crouch_walk, .layout = &gait_layout,
                .initial = "{clip: crouch_walk, speed: 1}"),
    JOINT(soldier_art, spine, "spine", "Where the upper body begins"),
    JOINT(soldier_art, chest, "chest", "Shares the spine's turn towards the look"),
    JOINT(soldier_art, hips, NULL, "The root of his ragdoll; empty for `hips`"),
    JOINT(soldier_art, head, NULL, "For his ragdoll; empty for `head`"),
    CADRE_FIELD(soldier_art, left, .layout = &side_layout, .doc = "For his ragdoll"),
    CADRE_FIELD(soldier_art, right, .layout = &side_layout, .doc = "For his ragdoll"),
    CADRE_FIELD(soldier_art, aim_twist,
                .doc = "Radians to the left that `aim` turns his hips, which a layer leaves out"),
    CADRE_FIELD(soldier_art, hand, .layout = &grip_layout, .initial = "{joint: grip}",
                .doc = "Holds the weapon"),
    CADRE_FIELD(soldier_art, off_hand, .layout = &grip_layout, .initial = "{joint: off_grip}",
                .doc = "Holds a grenade"),
    CADRE_FIELD(soldier_art, back, .layout = &grip_layout,
                .initial = "{joint: chest, position: [0, -0.1, -0.3], "
                           "rotation: [-0.5, 0.5, 0.5, 0.5]}",
                .doc = "Carries the weapon while he rides"),
    CADRE_LIST_FIELD(soldier_art, hidden, .refers_to = CADRE_REFERS_TO_JOINT,
                     .doc = "Nodes that are not drawn, such as weapons that the model comes with"),
};
static const cadre_layout art_layout = CADRE_LAYOUT("soldier_art", soldier_art, art_fields);

static const cadre_field motion_fields[] = {
    CADRE_FIELD(soldier_motion, clock, .doc = "The time of the clips that stand still"),
    CADRE_FIELD(soldier_motion, phase, .doc = "From 0 to 1 in two steps, shared by all gaits"),
    CADRE_FIELD(soldier_motion, backwards, .doc = "His legs face away from where he goes"),
    CADRE_FIELD(soldier_motion, moving),
    CADRE_FIELD(soldier_motion, running),
    CADRE_FIELD(soldier_motion, crouching),
    CADRE_FIELD(soldier_motion, aiming),
    CADRE_FIELD(soldier_motion, twist, .doc = "The yaw from his legs to his chest"),
    CADRE_FIELD(soldier_motion, pitch),
    CADRE_FIELD(soldier_motion, gesture, .doc = "A clip that his upper body plays once"),
    CADRE_FIELD(soldier_motion, gesture_time),
    CADRE_FIELD(soldier_motion, gesture_left),
    CADRE_FIELD(soldier_motion, whole_body, .doc = "Covers the rest, while he rides or is dead"),
};
static const cadre_layout motion_layout =
    CADRE_LAYOUT("soldier_motion", soldier_motion, motion_fields);

static const cadre_field fields[] = {
    SETTING(team, 0, COMBAT_NO_TEAM, COMBAT_TEAMS - 1, "0 or 1, or -1 for none"),
    SETTING(max_health, 100, 1, 1e6, "What he starts with"),
    SETTING(healing, 20, 0, 1e6, "Health a second that comes back"),
    SETTING(healing_delay, 5, 0, COMBAT_LONG_AGO, "Seconds unhurt before it does"),
    SETTING(respawn_delay, 4, 0, 1e6, "Seconds that he stays dead"),
    SETTING(shield_time, 2.5, 0, 1e6, "Seconds of safety after a respawn, unless he attacks"),
    SETTING(walk_speed, 3.2, 0, 50, "Metres a second"),
    SETTING(run_speed, 5.6, 0, 50, "Metres a second"),
    SETTING(aim_speed, 1.8, 0, 50, "Metres a second"),
    SETTING(crouch_speed, 1.6, 0, 50, "Metres a second"),
    SETTING(acceleration, 30, 0.1, 1e4, "Metres a second squared"),
    SETTING(radius, 0.35, 0.05, 5, "Of his capsule, in metres whatever his scale"),
    SETTING(height, 1.8, 0.2, 20, "Of his capsule, standing"),
    SETTING(crouch_height, 1.15, 0.2, 20, "Of his capsule, crouching or sitting"),
    SETTING(shoulder_width, 0.55, 0, 2, "How far to his right the camera looks past him"),
    CADRE_FIELD(soldier, weapon_prefab, .refers_to = CADRE_REFERS_TO_PREFAB,
                .doc = "What he is issued with, if anything"),
    CADRE_FIELD(soldier, grenade_prefab, .refers_to = CADRE_REFERS_TO_PREFAB,
                .doc = "What he throws, if anything"),
    SETTING(grenades_issued, 2, 0, 1000, "For each life"),
    SETTING(most_ragdolls, 6, 0, MOST_RAGDOLLS, "With this many about, he dies by his `fall` clip"),
    SETTING(corpse_time, 8, 0, 1e6, "Seconds that his ragdoll lies, or else until he is back"),
    CADRE_ARRAY_FIELD(soldier, team_models, .doc = "Each that is set replaces `model` in its team"),
    CADRE_ARRAY_FIELD(soldier, team_tints, .doc = "Each that is set colours its team"),
    CADRE_FIELD(soldier, art, .layout = &art_layout, .doc = "His model's clips and joints"),

    CADRE_FIELD(soldier, controller),
    CADRE_FIELD(soldier, shape),
    // He ignores the bodies of items, corpses and vehicles, though a solid one still stops him.
    CADRE_RIGID_FIELD(soldier, rigid, .initial = "{motion: character, mass: 80, ignores: 28}"),
    CADRE_FIELD(soldier, foothold, .layout = &cadre_foothold_layout),
    CADRE_FIELD(soldier, velocity),
    CADRE_FIELD(soldier, grounded),
    CADRE_FIELD(soldier, crouched),
    CADRE_FIELD(soldier, sprinting),
    CADRE_FIELD(soldier, facing, .doc = "The yaw of his legs"),
    CADRE_FIELD(soldier, look_origin),
    CADRE_FIELD(soldier, eye_height),
    CADRE_FIELD(soldier, aim_height),
    CADRE_FIELD(soldier, shoulder, .doc = "As much of shoulder_width as a wall leaves room for"),
    CADRE_FIELD(soldier, riding),
    CADRE_FIELD(soldier, posture,
                .enumerators = CADRE_ENUM({"sitting", COMBAT_POSTURE_SITTING},
                                          {"gunner", COMBAT_POSTURE_GUNNER})),
    CADRE_FIELD(soldier, exit, .doc = "Where he steps to from his seat"),

    CADRE_FIELD(soldier, health, .doc = "Starts at max_health, unless it is set"),
    CADRE_FIELD(soldier, respawn_in),
    CADRE_FIELD(soldier, shielded),
    CADRE_FIELD(soldier, corpse, .doc = "What is drawn instead of him while he is dead"),
    CADRE_FIELD(soldier, kills),
    CADRE_FIELD(soldier, deaths),
    CADRE_FIELD(soldier, noise),
    CADRE_FIELD(soldier, attacker),
    CADRE_FIELD(soldier, attack_origin),
    CADRE_FIELD(soldier, since_attacked),
    CADRE_FIELD(soldier, since_hurt),

    CADRE_FIELD(soldier, weapon, .doc = "What he fires: `carried`, or the gun that he mans"),
    CADRE_FIELD(soldier, carried, .doc = "His own weapon"),
    CADRE_FIELD(soldier, grenade, .doc = "The one in his hand"),
    CADRE_FIELD(soldier, grenades, .doc = "Those on his belt"),
    CADRE_FIELD(soldier, unsteadiness),
    CADRE_FIELD(soldier, throw_in, .doc = "Seconds until he lets the grenade go"),
    CADRE_FIELD(soldier, weapon_up_for, .doc = "Seconds until he lowers his weapon"),
    CADRE_FIELD(soldier, motion, .layout = &motion_layout),
};

const cadre_entity_vtable soldier_type = {
    CADRE_ENTITY_TYPE(soldier, fields),
    .doc = "Walks, shoots, rides and dies, as his Controller tells him",
    .tags = CADRE_NAMES(COMBAT_TARGET),
    .spawn = soldier_spawn,
    .update = soldier_update,
    .destroy = soldier_destroy,
    .pose = motion_pose,
    .handlers = CADRE_HANDLERS(
        {&combat_damage_message, life_take_damage}, {&combat_near_miss_message, life_notice_fire},
        {&combat_casualty_message, life_count_kill}, {&combat_deploy_message, life_deploy},
        {&combat_give_message, arms_take_item}, {&combat_recoil_message, arms_feel_recoil},
        {&combat_seat_message, movement_take_seat}),
};

static const cadre_action actions[] = {
    {"move_x", CADRE_ACTION_AXIS, "key:d -key:a pad:left_x"},
    {"move_y", CADRE_ACTION_AXIS, "key:w -key:s pad:left_y"},
    {"look_yaw", CADRE_ACTION_YAW, "mouse:x pad:right_x key:right*0.7 -key:left*0.7"},
    {"look_pitch", CADRE_ACTION_PITCH, "mouse:y pad:right_y*0.6 key:up*0.4 -key:down*0.4"},
    {"fire", CADRE_ACTION_BUTTON, "mouse:left pad:right_trigger"},
    {"aim", CADRE_ACTION_BUTTON, "mouse:right pad:left_trigger"},
    {"run", CADRE_ACTION_BUTTON, "key:left_shift pad:left_stick pad:left_shoulder"},
    {"crouch", CADRE_ACTION_BUTTON, "key:c key:left_ctrl pad:b"},
    {"use", CADRE_ACTION_BUTTON, "key:e pad:a"},
    {"grenade", CADRE_ACTION_BUTTON, "key:g pad:right_shoulder"},
    {"reload", CADRE_ACTION_BUTTON, "key:r pad:x"},
    {"drop", CADRE_ACTION_BUTTON, "key:q pad:y"},
    {NULL, 0, NULL},
};

CADRE_PLUGIN("soldier", "1.0.0", .context_size = sizeof(soldier_context),
             .needs = CADRE_NEEDS(CADRE_NEED(soldier_context, collision, CADRE_COLLISION),
                                  CADRE_NEED(soldier_context, animation, CADRE_ANIMATION),
                                  CADRE_NEED(soldier_context, assets, CADRE_ASSETS)),
             .provides = CADRE_PROVIDES({SKELETON_FIELD, &skeleton_field}),
             .entity_types = CADRE_LIST(&soldier_type, &corpse_type, &limb_type),
             .actions = actions, .representations = CADRE_LIST(&soldier_camera, &corpse_colours))
