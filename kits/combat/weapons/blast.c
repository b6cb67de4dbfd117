// An explosion: damage and a push that fall with distance, and that walls and obstacles keep off.
#include "weapons.h"

#define PUSH 3.5f       // Newton seconds on a square metre, for each point of damage.
#define MOST_THROW 9.0f // Metres a second, however many blasts follow each other.

// The share of a body that the centre sees, judged low down, in the middle and high up.
static float exposure(const cadre_collision *collision, const cadre_tick *tick,
                      const combat_blast *blast, const cadre_body *body) {
    const float heights[] = {-0.6f, 0, 0.6f};
    cadre_sight_line lines[CADRE_COUNT(heights)];
    bool clear[CADRE_COUNT(heights)];
    for (uint32_t i = 0; i < CADRE_COUNT(heights); i++) {
        cadre_vec3 up = cadre_vec3_of(0, body->shape.half.y * heights[i], 0);
        cadre_vec3 point = cadre_add(body->shape.centre, cadre_rotate(body->rotation, up));
        lines[i] = (cadre_sight_line){blast->centre, point, body->entity};
    }
    cadre_filter cover = {.layers = COMBAT_LAYER_OBSTACLE, .ignore = blast->source};
    uint32_t seen =
        collision->test_sight(collision->self, tick, &cover, lines, CADRE_COUNT(lines), clear);
    return (float)seen / (float)CADRE_COUNT(lines);
}

// The push acts on the body's mean silhouette, and on its near side, so that it tumbles.
static void throw_body(const cadre_tick *tick, cadre_vec3 centre, const cadre_body *body,
                       float amount) {
    const cadre_rigid *rigid = cadre_rigid_of(tick, body->entity);
    if (!rigid) {
        return;
    }
    cadre_vec3 half = body->shape.half;
    float area = 2 * (half.x * half.y + half.y * half.z + half.z * half.x);
    float mass = rigid->density > 0 ? rigid->density * 8 * half.x * half.y * half.z : rigid->mass;
    cadre_vec3 away = cadre_normalize(cadre_sub(body->shape.centre, centre));
    cadre_vec3 direction = combat_blast_direction(away);
    float room = cadre_max(MOST_THROW - cadre_dot(rigid->velocity, direction), 0);
    float impulse = cadre_min(PUSH * amount * area, room * mass);
    float depth = cadre_min(half.x, cadre_min(half.y, half.z)) / 2;
    cadre_push(tick, body->entity, cadre_scale(direction, impulse),
               cadre_add_scaled(body->shape.centre, away, -depth));
}

void blast_explode(void *context, const cadre_tick *tick, const combat_blast *blast) {
    const cadre_collision *collision = &((const weapons_context *)context)->collision;
    cadre_emit_at(tick, blast->source, blast->centre, &combat_explosion_event,
                  &(combat_explosion){blast->radius});
    if (!(blast->radius > 0)) {
        return;
    }
    cadre_entity found[512];
    cadre_query query = {.ignore = blast->source, .centre = blast->centre, .radius = blast->radius};
    uint32_t count = cadre_search(tick, query, found, CADRE_COUNT(found));
    for (uint32_t i = 0; i < count; i++) {
        cadre_body body;
        if (!cadre_body_of(tick, found[i], &body)) {
            continue;
        }
        float nearness = 1 - cadre_body_distance(&body, blast->centre) / blast->radius;
        float amount = blast->damage * nearness * exposure(collision, tick, blast, &body);
        if (amount > 0) {
            combat_damage damage = {amount,        blast->attacker,   blast->team,
                                    blast->centre, body.shape.centre, true};
            cadre_send(tick, found[i], &combat_damage_message, &damage);
            throw_body(tick, blast->centre, &body, amount);
        }
    }
}
