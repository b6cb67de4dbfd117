// What a game needs to know of an AI: how to replace it, how to give a mind orders, and how to
// read what one is doing. A mind is an entity that drives the Controller of its `body`.
#pragma once

#include <cadre/world.h>

#define CADRE_AI "cadre.ai/1"

/// Its provider declares an entity type "mind" with an entity field `body`; that is all that
/// another AI needs to take the place of ours through a game file's `providers`. The rest of this
/// header is optional for it.
typedef struct cadre_ai {
    uint32_t size;
    void *self;
} cadre_ai;

/// The tag of a mind.
#define AI_MIND "mind"

// Orders

typedef enum ai_task {
    AI_TASK_FIGHT,   ///< Seek the enemy and fight him.
    AI_TASK_ADVANCE, ///< Fight a way to the place, and then defend it.
    AI_TASK_DEFEND,  ///< Fight from within the radius of the place.
    AI_TASK_CHARGE,  ///< Run straight at the enemy, shooting, and never take cover.
} ai_task;

/// A message to a mind, and its field `order`. It stands until the next, even through a death.
typedef struct ai_order {
    uint8_t task; ///< An ai_task.
    cadre_vec3 place;
    float radius;
} ai_order;

static const cadre_field ai_order_fields[] = {
    CADRE_FIELD(ai_order, task,
                .enumerators = CADRE_ENUM({"fight", AI_TASK_FIGHT}, {"advance", AI_TASK_ADVANCE},
                                          {"defend", AI_TASK_DEFEND}, {"charge", AI_TASK_CHARGE})),
    CADRE_FIELD(ai_order, place, .doc = "To advance to or to defend"),
    CADRE_FIELD(ai_order, radius, .initial = "8", .min = 0, .max = 1000,
                .doc = "Metres from the place that a defender may go"),
};
static const cadre_layout ai_order_message = CADRE_LAYOUT("order", ai_order, ai_order_fields);

// What a mind is doing

typedef enum ai_behaviour {
    AI_ADVANCE,
    AI_ATTACK,
    AI_DEFEND,
    AI_TAKE_COVER,
    AI_FLANK,
    AI_SUPPRESS,
    AI_RETREAT,
    AI_MAN_GUN,
    AI_FLEE,
} ai_behaviour;

typedef struct ai_status {
    cadre_entity body;
    uint8_t behaviour;   ///< An ai_behaviour.
    cadre_entity target; ///< The enemy that it minds most; null if it knows of none.
} ai_status;

static const cadre_field ai_status_fields[] = {
    CADRE_FIELD(ai_status, body),
    CADRE_FIELD(ai_status, behaviour),
    CADRE_FIELD(ai_status, target),
};
static const cadre_layout ai_status_layout = CADRE_LAYOUT("status", ai_status, ai_status_fields);

static inline ai_status ai_status_of(const cadre_tick *tick, cadre_entity mind) {
    ai_status status = {0};
    cadre_read(tick, mind, &ai_status_layout, &status);
    return status;
}
