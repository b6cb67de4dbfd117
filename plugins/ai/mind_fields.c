// The declaration of a mind's state, which is all that the AI remembers.
#include "mind.h"

#define TRAIT(member, value, least, most, text)                                                    \
    CADRE_FIELD(character, member, .initial = #value, .min = (least), .max = (most), .doc = (text))

static const cadre_field character_fields[] = {
    TRAIT(sight_range, 55, 0.1, 2000, "Metres"),
    TRAIT(field_of_view, 2.3, 0, 6.3, "Radians from edge to edge"),
    TRAIT(hearing, 1, 0, 100, "Multiplies the distance at which a noise is heard"),
    TRAIT(reaction_time, 0.45, 0, 60, "Seconds from seeing an enemy or a grenade to acting"),
    TRAIT(turn_speed, 5, 0.01, 100, "Radians a second"),
    TRAIT(aim_error, 0.09, 0, 1, "Radians by which his aim is off at a new target"),
    TRAIT(aim_wander, 0.02, 0, 1, "Radians by which it still wanders once it has settled"),
    TRAIT(settle_time, 0.5, 0.01, 60, "Seconds in which most of an error is corrected"),
    TRAIT(burst_time, 0.55, 0.01, 60, "Seconds that he holds the trigger"),
    TRAIT(burst_pause, 0.35, 0, 60, "Seconds between bursts"),
    TRAIT(firing_height, 1.6, 0.05, 100, "Metres above his feet that he shoots from, standing"),
    TRAIT(hiding_height, 1, 0.05, 100, "Metres of cover that hide him, crouching"),
    TRAIT(fuse_time, 2.4, 0.1, 60, "Seconds after which he expects his grenade to explode"),
    TRAIT(retreat_health, 0.35, 0, 1, "The share of his health at which he retreats"),
    TRAIT(flanking, 0.4, 0, 1, "The chance that he flanks an enemy whom a mate keeps busy"),
    TRAIT(suppressing, 0.25, 0, 1,
          "The chance each second that he fires at an enemy's hiding place"),
    TRAIT(grenading, 0.3, 0, 1, "The chance each second that he throws a grenade at one"),
    TRAIT(gunning, 0.6, 0, 1, "The chance that he mans a gun that would be of use"),
};
static const cadre_layout character_layout = CADRE_LAYOUT("character", character, character_fields);

static const cadre_field contact_fields[] = {
    CADRE_FIELD(contact, entity),
    CADRE_FIELD(contact, position, .doc = "Where he was last known to stand"),
    CADRE_FIELD(contact, velocity),
    CADRE_FIELD(contact, height, .doc = "Of the part of him to shoot at"),
    CADRE_FIELD(contact, tick, .doc = "When that was"),
    CADRE_FIELD(contact, watched, .doc = "Seconds in sight, which fade while he is not"),
    CADRE_FIELD(contact, in_sight),
};
static const cadre_layout contact_layout = CADRE_LAYOUT("contact", contact, contact_fields);

static const cadre_field post_fields[] = {
    CADRE_FIELD(post, position),
    CADRE_FIELD(post, firing_position, .doc = "The same, or a step round the end of the cover"),
    CADRE_FIELD(post, score),
    CADRE_FIELD(post, covered, .doc = "From the target, when crouching"),
    CADRE_FIELD(post, can_fire),
    CADRE_FIELD(post, struck_out, .doc = "No good route leads there"),
};
static const cadre_layout post_layout = CADRE_LAYOUT("post", post, post_fields);

static const cadre_field plan_fields[] = {
    CADRE_FIELD(plan, stage,
                .enumerators = CADRE_ENUM({"decide", STAGE_DECIDE}, {"survey", STAGE_SURVEY},
                                          {"route", STAGE_ROUTE}, {"travel", STAGE_TRAVEL},
                                          {"hold", STAGE_HOLD})),
    CADRE_FIELD(plan, time, .doc = "Seconds since it was made, or since the post was reached"),
    CADRE_FIELD(plan, against, .doc = "Where the enemy was when it was made"),
    CADRE_FIELD(plan, post, .layout = &post_layout),
    CADRE_FIELD(plan, failures, .doc = "Routes that came to nothing"),
    CADRE_LIST_FIELD(plan, candidates, .layout = &post_layout),
    CADRE_LIST_FIELD(plan, route),
    CADRE_FIELD(plan, waypoint, .doc = "The next point of the route"),
    CADRE_FIELD(plan, route_ends_short, .doc = "Another search goes on from its end"),
};
static const cadre_layout plan_layout = CADRE_LAYOUT("plan", plan, plan_fields);

static const cadre_field legs_fields[] = {
    CADRE_FIELD(legs, checkpoint, .doc = "Where he was when his progress was last checked"),
    CADRE_FIELD(legs, dodge, .doc = "The way that he steps to get clear of something"),
    CADRE_FIELD(legs, check_in),
    CADRE_FIELD(legs, dodge_for),
    CADRE_FIELD(legs, stalls, .doc = "Checks in a row that found no progress"),
    CADRE_FIELD(legs, ducking),
    CADRE_FIELD(legs, stance_for, .doc = "Seconds until he may duck or pop up again"),
};
static const cadre_layout legs_layout = CADRE_LAYOUT("legs", legs, legs_fields);

static const cadre_field look_fields[] = {CADRE_FIELD(combat_look, yaw),
                                          CADRE_FIELD(combat_look, pitch)};
static const cadre_layout look_layout = CADRE_LAYOUT("look", combat_look, look_fields);

static const cadre_field hands_fields[] = {
    CADRE_FIELD(hands, error, .doc = "The yaw and pitch by which his aim is off"),
    CADRE_FIELD(hands, drift, .doc = "What that is tending to"),
    CADRE_FIELD(hands, trigger_for),
    CADRE_FIELD(hands, rest_for),
    CADRE_FIELD(hands, throw_for),
    CADRE_FIELD(hands, grenade_in),
    CADRE_FIELD(hands, blocked_for, .doc = "Seconds that a friend or a wall has stopped his fire"),
    CADRE_FIELD(hands, throw_look, .layout = &look_layout),
};
static const cadre_layout hands_layout = CADRE_LAYOUT("hands", hands, hands_fields);

static const cadre_field memory_fields[] = {
    CADRE_LIST_FIELD(memory, contacts, .layout = &contact_layout),
    CADRE_LIST_FIELD(memory, shunned, .doc = "Places that proved unreachable or useless"),
    CADRE_FIELD(memory, danger, .doc = "Where the nearest hazard will strike"),
    CADRE_FIELD(memory, danger_radius, .doc = "0 if there is none"),
    CADRE_FIELD(memory, danger_for, .doc = "Seconds that he has known of it"),
    CADRE_FIELD(memory, gun, .doc = "The one that he mans or makes for"),
    CADRE_FIELD(memory, gun_in, .doc = "Seconds until he thinks of guns again"),
    CADRE_FIELD(memory, resting_place),
    CADRE_FIELD(memory, idle, .doc = "Seconds without a shot fired, less some for each move"),
    CADRE_FIELD(memory, cover_in, .doc = "Seconds until he may look for cover again"),
    CADRE_FIELD(memory, retreated, .doc = "And has not healed since"),
    CADRE_FIELD(memory, plan, .layout = &plan_layout),
    CADRE_FIELD(memory, legs, .layout = &legs_layout),
    CADRE_FIELD(memory, hands, .layout = &hands_layout),
};
static const cadre_layout memory_layout = CADRE_LAYOUT("memory", memory, memory_fields);

static const cadre_enumerator behaviours[] = {
    {"advance", AI_ADVANCE}, {"attack", AI_ATTACK},
    {"defend", AI_DEFEND},   {"take_cover", AI_TAKE_COVER},
    {"flank", AI_FLANK},     {"suppress", AI_SUPPRESS},
    {"retreat", AI_RETREAT}, {"man_gun", AI_MAN_GUN},
    {"flee", AI_FLEE},       {NULL, 0},
};

const char *mind_behaviour_name(uint8_t behaviour) {
    const cadre_enumerator *entry = behaviours;
    while (entry->name && entry->value != behaviour) {
        entry++;
    }
    return entry->name ? entry->name : "";
}

static const cadre_field fields[] = {
    CADRE_FIELD(mind, body, .doc = "Whose Controller it drives. It is destroyed with him"),
    CADRE_FIELD(mind, character, .layout = &character_layout),
    CADRE_FIELD(mind, order, .layout = &ai_order_message),
    CADRE_FIELD(mind, behaviour, .enumerators = behaviours),
    CADRE_FIELD(mind, target),
    CADRE_FIELD(mind, team, .initial = "-1", .doc = "Its body's"),
    CADRE_FIELD(mind, alive),
    CADRE_FIELD(mind, place, .doc = "Where its body stood at its last think"),
    CADRE_LIST_FIELD(mind, mates, .doc = "The nearest minds of its team"),
    CADRE_FIELD(mind, new_paths, .doc = "Not yet added to the counter"),
    CADRE_FIELD(mind, new_covers, .doc = "Not yet added to the counter"),
    CADRE_FIELD(mind, memory, .layout = &memory_layout),
};

const cadre_entity_vtable mind_type = {
    CADRE_ENTITY_TYPE(mind, fields),
    .doc = "Fights with any entity that has a Controller and a team",
    .tags = CADRE_NAMES(AI_MIND),
    .think_budget = THINK_BUDGET,
    .think = mind_think,
    .update = mind_update,
    .handlers = CADRE_HANDLERS({&ai_order_message, mind_take_order}),
};
