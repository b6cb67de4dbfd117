// What a mind knows: the enemies that it sees, hears, is shot at by or is told of, and the nearest
// hazard. Nothing else in the plugin asks the world where an enemy is.
#include "mind.h"

#define SCAN_INTERVAL 0.25f // Seconds between looks around. The target is watched in every tick.
#define ABSORBED_SCAN_INTERVAL 0.8f // The same while he has his target in sight.
#define MAX_IN_RANGE 256
#define MAX_GLANCES 8       // Enemies that one look around tests for sight.
#define TOUCH_RANGE 2.5f    // Metres within which an enemy is noticed from any side.
#define HEARING_ERROR 0.05f // Of the distance.
#define ALERTNESS_FADE 0.12f
#define HAZARD_RANGE 18.0f
#define HAZARD_LOOKAHEAD 0.4f // Seconds that a hazard is expected to go on along the ground.

typedef struct sign {
    int32_t team;
    float noise;
} sign;

static const cadre_field sign_fields[] = {CADRE_FIELD(sign, team), CADRE_FIELD(sign, noise)};
static const cadre_layout sign_layout = CADRE_LAYOUT("sign", sign, sign_fields);

bool perception_is_clear(const thought *me, cadre_vec3 from, cadre_vec3 to, cadre_entity target) {
    const cadre_collision *collision = &me->ai->collision;
    bool clear;
    return cadre_spend(me->tick, 1) &&
           collision->test_sight(collision->self, me->tick, &me->cover,
                                 &(cadre_sight_line){from, to, target}, 1, &clear);
}

// Contacts

static contact *contact_with(const thought *me, cadre_entity entity) {
    for (uint32_t i = 0; i < me->memory->contacts.count; i++) {
        if (cadre_entity_equal(me->memory->contacts.items[i].entity, entity)) {
            return &me->memory->contacts.items[i];
        }
    }
    return NULL;
}

// Lower is more urgent; roughly metres.
static float remoteness(const thought *me, const contact *enemy) {
    float metres = cadre_distance(me->position, enemy->position) + 3 * age_of(me, enemy);
    bool attacks =
        me->body.since_attacked < 1.5f && cadre_entity_equal(enemy->entity, me->body.attacker);
    metres = enemy->in_sight ? metres : 2 * metres + 30;
    metres *= attacks ? 0.6f : 1;
    return cadre_entity_equal(enemy->entity, me->mind->target) ? 0.6f * metres : metres;
}

// Takes news that is no older than what it has. With no room, the least urgent enemy is forgotten.
static void learn(const thought *me, contact news) {
    memory *known = me->memory;
    contact *slot = contact_with(me, news.entity);
    if (slot) {
        if (news.in_sight || (!slot->in_sight && news.tick > slot->tick)) {
            news.watched = slot->watched;
            *slot = news;
        }
        return;
    }
    if (known->contacts.count < MAX_CONTACTS) {
        known->contacts.items[known->contacts.count++] = news;
        return;
    }
    float most = remoteness(me, &news);
    for (contact *other = known->contacts.items; other < known->contacts.items + MAX_CONTACTS;
         other++) {
        float metres = remoteness(me, other);
        slot = metres > most ? other : slot;
        most = cadre_max(most, metres);
    }
    if (slot) {
        *slot = news;
    }
}

static void learn_unseen(const thought *me, cadre_entity entity, cadre_vec3 position) {
    learn(me, (contact){.entity = entity,
                        .position = position,
                        .height = me->character->firing_height,
                        .tick = me->tick->number});
}

// The dead have no shape, and neither has what is gone.
static void age_contacts(const thought *me) {
    memory *known = me->memory;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < known->contacts.count; i++) {
        contact enemy = known->contacts.items[i];
        float change = me->tick->dt * (enemy.in_sight ? 1 : -ALERTNESS_FADE);
        enemy.watched = cadre_clamp(enemy.watched + change, 0, me->character->reaction_time);
        cadre_body body;
        if (age_of(me, &enemy) < me->tactics->memory &&
            cadre_body_of(me->tick, enemy.entity, &body)) {
            known->contacts.items[kept++] = enemy;
        }
    }
    known->contacts.count = kept;
}

// The senses

static bool is_in_view(const thought *me, cadre_vec3 position) {
    float distance = cadre_distance(me->position, position);
    cadre_vec3 facing = combat_direction((combat_look){me->look.yaw, 0});
    return distance < TOUCH_RANGE ||
           (distance < me->character->sight_range &&
            cadre_dot(facing, heading(me->position, position)) >=
                cadre_cos(cadre_min(me->character->field_of_view / 2, CADRE_PI)));
}

// At his chest, or else at his head. False for what is an enemy no longer: a wreck, or a vehicle
// that its crew has left.
static bool glance_at(const thought *me, cadre_entity entity, cadre_vec3 position) {
    combat_target enemy = combat_target_of(me->tick, entity);
    bool hostile = enemy.health > 0 && combat_are_enemies(me->body.team, enemy.team);
    const float heights[] = {enemy.aim_height, enemy.eye_height - 0.1f};
    for (uint32_t i = 0; hostile && i < CADRE_COUNT(heights); i++) {
        if (perception_is_clear(me, me->eye, raised(position, heights[i]), entity)) {
            learn(me, (contact){entity, position, enemy.velocity, heights[i], me->tick->number, 0,
                                true});
            break;
        }
    }
    return hostile;
}

static void listen_to(thought *me, cadre_entity entity, cadre_vec3 position, float noise) {
    float distance = cadre_distance(me->position, position);
    if (distance < noise * me->character->hearing) {
        position.x += between(me, -HEARING_ERROR, HEARING_ERROR) * distance;
        position.z += between(me, -HEARING_ERROR, HEARING_ERROR) * distance;
        learn_unseen(me, entity, position);
    }
}

// Starts at a random enemy, so that in a crowd none escapes notice for long.
static void look_around(thought *me) {
    for (uint32_t i = 0; i < me->memory->contacts.count; i++) {
        me->memory->contacts.items[i].in_sight = false;
    }
    cadre_entity found[MAX_IN_RANGE];
    cadre_query query = {.tag = cadre_name_of(COMBAT_TARGET),
                         .ignore = me->mind->body,
                         .centre = me->eye,
                         .radius = me->character->sight_range};
    uint32_t count = cadre_search(me->tick, query, found, MAX_IN_RANGE);
    uint32_t first = cadre_random_below(&me->random, count);
    uint32_t glances = 0;
    for (uint32_t i = 0; i < count && glances < MAX_GLANCES; i++) {
        cadre_entity entity = found[(first + i) % count];
        sign other = {.team = COMBAT_NO_TEAM};
        cadre_read(me->tick, entity, &sign_layout, &other);
        if (!combat_are_enemies(me->body.team, other.team)) {
            continue;
        }
        cadre_vec3 position = cadre_locate(me->tick, entity).position;
        if (is_in_view(me, position) && !cadre_entity_equal(entity, me->mind->target)) {
            glance_at(me, entity, position);
            glances++;
        }
        listen_to(me, entity, position, other.noise);
    }
}

static void watch_target(const thought *me) {
    contact *target = contact_with(me, me->mind->target);
    if (!target) {
        return;
    }
    target->in_sight = false;
    cadre_vec3 position = cadre_locate(me->tick, target->entity).position;
    bool harmless = is_in_view(me, position) && !glance_at(me, target->entity, position);
    bool not_there = !target->in_sight && age_of(me, target) > 1 &&
                     cadre_distance(me->position, target->position) < TOUCH_RANGE;
    if (harmless || not_there) {
        *target = me->memory->contacts.items[--me->memory->contacts.count];
    }
}

static void feel_fire(const thought *me) {
    const combat_target *body = &me->body;
    if (body->since_attacked < me->tick->dt / 2 &&
        combat_are_enemies(body->team, combat_target_of(me->tick, body->attacker).team)) {
        learn_unseen(me, body->attacker, cadre_locate(me->tick, body->attacker).position);
    }
}

// One mate speaks in each tick, so news spreads through a team of any size at a fixed cost.
static void hear_report(const thought *me) {
    const mind *mate = me->mate_count ? me->mates[me->beat % me->mate_count] : NULL;
    for (uint32_t i = 0; mate && i < mate->memory.contacts.count; i++) {
        contact news = mate->memory.contacts.items[i];
        news.in_sight = false;
        news.watched = 0;
        bool fresh = age_of(me, &news) < 1;
        cadre_body body;
        if (fresh && cadre_body_of(me->tick, news.entity, &body)) {
            learn(me, news);
        }
    }
}

static cadre_vec3 expected_strike(const thought *me, cadre_vec3 place, combat_hazard hazard) {
    float flight = 0;
    if (fabsf(hazard.velocity.y) > 1) {
        float drop = cadre_max(place.y - me->position.y, 0);
        float rise = hazard.velocity.y;
        flight = (rise + sqrtf(rise * rise + 2 * COMBAT_GRAVITY * drop)) / COMBAT_GRAVITY;
        place.y -= drop;
    }
    return cadre_add_scaled(place, cadre_vec3_of(hazard.velocity.x, 0, hazard.velocity.z),
                            cadre_min(hazard.hazard_time, flight + HAZARD_LOOKAHEAD));
}

static void look_for_hazards(const thought *me) {
    cadre_entity found[32];
    cadre_query query = {.tag = cadre_name_of(COMBAT_HAZARD),
                         .ignore = me->cover.ignore,
                         .centre = me->position,
                         .radius = HAZARD_RANGE};
    uint32_t count = cadre_search(me->tick, query, found, CADRE_COUNT(found));
    float least = INFINITY;
    me->memory->danger_radius = 0;
    for (uint32_t i = 0; i < count; i++) {
        combat_hazard hazard = combat_hazard_of(me->tick, found[i]);
        cadre_vec3 place = expected_strike(me, cadre_locate(me->tick, found[i]).position, hazard);
        float margin = cadre_distance(me->position, place) - hazard.hazard_radius;
        if (hazard.hazard_radius > 0 && margin < least) {
            least = margin;
            me->memory->danger = place;
            me->memory->danger_radius = hazard.hazard_radius;
        }
    }
}

uint32_t perception_threats(const thought *me, const contact *threats[MAX_THREATS]) {
    uint32_t count = 0;
    for (const contact *next = me->target; next;) {
        threats[count++] = next;
        next = NULL;
        float least = INFINITY;
        for (uint32_t i = 0; count < MAX_THREATS && i < me->memory->contacts.count; i++) {
            const contact *enemy = &me->memory->contacts.items[i];
            bool taken = false;
            for (uint32_t k = 0; k < count; k++) {
                taken |= threats[k] == enemy;
            }
            float metres = remoteness(me, enemy);
            if (!taken && metres < least &&
                cadre_distance(me->position, enemy->position) < me->character->sight_range) {
                least = metres;
                next = enemy;
            }
        }
    }
    return count;
}

static void choose_target(thought *me) {
    float least = INFINITY;
    for (uint32_t i = 0; i < me->memory->contacts.count; i++) {
        contact *enemy = &me->memory->contacts.items[i];
        float metres = remoteness(me, enemy);
        if (metres < least) {
            least = metres;
            me->target = enemy;
        }
    }
    cadre_entity chosen = me->target ? me->target->entity : (cadre_entity){0, 0};
    if (!cadre_entity_equal(chosen, me->mind->target)) {
        float error = me->character->aim_error;
        me->memory->hands.error.x = between(me, -error, error);
        me->memory->hands.error.y = between(me, -error, error) / 2;
    }
    me->mind->target = chosen;
}

void perception_update(thought *me) {
    age_contacts(me);
    bool absorbed = is_noticed(me, contact_with(me, me->mind->target));
    if (every(me, absorbed ? ABSORBED_SCAN_INTERVAL : SCAN_INTERVAL)) {
        look_around(me);
    }
    if (every(me, SCAN_INTERVAL)) {
        look_for_hazards(me);
    }
    watch_target(me);
    feel_fire(me);
    hear_report(me);
    choose_target(me);
    memory *known = me->memory;
    known->danger_for = known->danger_radius > 0 ? known->danger_for + me->tick->dt : 0;
}
