// Things that the `use` action works on: items to pick up, and seats.
//
// A user sends `use` to the nearest usable thing. An item answers with `give`, and a carrier of
// seats with combat_seat_rider. Who sits where is the kernel's to know: a rider's carrier is
// cadre_updater_of(rider), and either side ends the ride with cadre_give_back.
#pragma once

#include <cadre/combat.h>

/// Tags. A usable thing needs a shape.
#define COMBAT_USABLE "usable"
#define COMBAT_SEAT "seat" ///< A usable thing that seats its user. A gun is a COMBAT_WEAPON too.

/// Metres from a point 1 m above the user's position to the thing's shape.
#define COMBAT_USE_REACH 1.5f

typedef struct combat_usable {
    bool available;  ///< False while it is held, or has no free seat.
    char prompt[32]; ///< For the HUD: "Man the gun".
} combat_usable;

static const cadre_field combat_usable_fields[] = {
    CADRE_FIELD(combat_usable, available),
    CADRE_TEXT_FIELD(combat_usable, prompt),
};
static const cadre_layout combat_usable_layout =
    CADRE_LAYOUT("usable", combat_usable, combat_usable_fields);

static inline combat_usable combat_usable_of(const cadre_tick *tick, cadre_entity entity) {
    combat_usable usable = {true, "Use"};
    cadre_read(tick, entity, &combat_usable_layout, &usable);
    return usable;
}

/// What a press of `use` would use, or null: of the things in reach, the one whose position is
/// nearest. A seat comes before whatever lies around it.
static inline cadre_entity combat_nearest_usable(const cadre_tick *tick, cadre_entity user) {
    cadre_query query = {.tag = cadre_name_of(COMBAT_USABLE),
                         .ignore = user,
                         .centre = combat_above(tick, user, 1),
                         .radius = COMBAT_USE_REACH};
    cadre_entity found[32];
    uint32_t count = cadre_search(tick, query, found, CADRE_COUNT(found));
    cadre_entity nearest = {0, 0};
    float least = INFINITY;
    for (uint32_t i = 0; i < count; i++) {
        float distance = cadre_distance(cadre_locate(tick, found[i]).position, query.centre);
        distance += cadre_has_tag(tick, found[i], COMBAT_SEAT) ? 0 : 100;
        if (distance < least && combat_usable_of(tick, found[i]).available) {
            nearest = found[i];
            least = distance;
        }
    }
    return nearest;
}

typedef struct combat_use {
    cadre_entity user;
} combat_use;

static const cadre_field combat_use_fields[] = {CADRE_FIELD(combat_use, user)};
static const cadre_layout combat_use_message = CADRE_LAYOUT("use", combat_use, combat_use_fields);

/// An item offers itself. The receiver takes it by attaching it, unless another already has, and
/// drops it by detaching it.
typedef struct combat_give {
    cadre_entity item;
} combat_give;

static const cadre_field combat_give_fields[] = {CADRE_FIELD(combat_give, item)};
static const cadre_layout combat_give_message =
    CADRE_LAYOUT("give", combat_give, combat_give_fields);

// Seats

typedef enum combat_posture {
    COMBAT_POSTURE_SITTING, ///< A driver or a passenger. The carrier may read his Controller.
    COMBAT_POSTURE_GUNNER,  ///< He stands, and sends the carrier what he would send his weapon.
} combat_posture;

/// Tells a rider that he has been seated.
typedef struct combat_seat {
    uint8_t posture; ///< A combat_posture.
    cadre_vec3 exit; ///< Where he steps to when he leaves, from his place and in his own axes.
} combat_seat;

static const cadre_field combat_seat_fields[] = {
    CADRE_FIELD(combat_seat, posture),
    CADRE_FIELD(combat_seat, exit),
};
static const cadre_layout combat_seat_message =
    CADRE_LAYOUT("seat", combat_seat, combat_seat_fields);

/// Puts a rider's feet at `place`, whose parent is the carrier, and takes over his update. False if
/// he is dead or already rides. [not in a parallel update]
static inline bool combat_seat_rider(const cadre_tick *tick, cadre_entity rider,
                                     cadre_attachment place, combat_seat seat) {
    bool free = cadre_entity_is_null(cadre_updater_of(tick, rider));
    if (!free || combat_target_of(tick, rider).health <= 0 ||
        !cadre_take_over(tick, place.parent, rider)) {
        return false;
    }
    cadre_attach(tick, rider, place);
    cadre_send(tick, rider, &combat_seat_message, &seat);
    return true;
}

/// False once he has left, died or gone: a carrier asks in every update.
static inline bool combat_rides(const cadre_tick *tick, cadre_entity rider, cadre_entity carrier) {
    return cadre_entity_equal(cadre_updater_of(tick, rider), carrier);
}

/// The end of an entity's chain of attachments: the jeep, for the rifle of the gunner on its back.
static inline cadre_entity combat_root_of(const cadre_tick *tick, cadre_entity entity) {
    cadre_attachment link;
    while (cadre_attachment_of(tick, entity, &link)) {
        entity = link.parent;
    }
    return entity;
}
