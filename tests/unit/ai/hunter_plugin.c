// A whole AI in a page, to take the place of ours: it hunts the nearest enemy, wherever he hides.
#include <cadre/ai.h>
#include <cadre/collision.h>
#include <cadre/combat_control.h>
#include <cadre/navigation.h>
#include <cadre/plugin.h>

typedef struct context {
    cadre_collision collision;
    cadre_navigation navigation;
} context;

typedef struct mind {
    cadre_entity body;
} mind;

static const cadre_field fields[] = {CADRE_FIELD(mind, body)};

static cadre_entity nearest_enemy(const cadre_tick *tick, cadre_vec3 place, int32_t team) {
    cadre_entity found[64];
    cadre_query query = {.tag = cadre_name_of(COMBAT_TARGET)};
    uint32_t count = cadre_search(tick, query, found, CADRE_COUNT(found));
    cadre_entity nearest = {0, 0};
    float least = INFINITY;
    for (uint32_t i = 0; i < count; i++) {
        combat_target other = combat_target_of(tick, found[i]);
        float distance = cadre_distance(place, cadre_locate(tick, found[i]).position);
        if (other.health > 0 && combat_are_enemies(team, other.team) && distance < least) {
            nearest = found[i];
            least = distance;
        }
    }
    return nearest;
}

static cadre_vec3 way_to(const cadre_tick *tick, cadre_entity body, cadre_vec3 goal) {
    const context *self = tick->self;
    cadre_path_request request = {
        .from = cadre_locate(tick, body).position, .to = goal, .ignore = body};
    cadre_vec3 corners[2];
    cadre_path path = cadre_find_path(&self->navigation, tick, request, corners, 2);
    cadre_vec3 span = cadre_sub(path.count == 2 ? corners[1] : goal, request.from);
    return cadre_normalize(cadre_vec3_of(span.x, 0, span.z));
}

static void hunt(const cadre_tick *tick, cadre_entity body) {
    const cadre_collision *collision = &((const context *)tick->self)->collision;
    combat_target me = combat_target_of(tick, body);
    cadre_vec3 eye = combat_above(tick, body, me.eye_height);
    cadre_entity enemy = nearest_enemy(tick, eye, me.team);
    cadre_vec3 mark = combat_above(tick, enemy, combat_target_of(tick, enemy).aim_height);
    cadre_sight_line line = {eye, mark, enemy};
    bool in_sight = false;
    if (cadre_exists(tick, enemy)) {
        collision->test_sight(collision->self, tick, &(cadre_filter){.ignore = body}, &line, 1,
                              &in_sight);
    }
    combat_drive_look(tick, body, combat_look_at(tick, body, mark));
    combat_drive_move(tick, body, way_to(tick, body, cadre_locate(tick, enemy).position));
    cadre_action_set(tick, cadre_drive(tick, body), "fire", in_sight);
    cadre_action_set(tick, cadre_drive(tick, body), "run", 1);
}

static void think(const cadre_tick *tick, const cadre_batch *batch) {
    const mind *minds = batch->states;
    for (uint32_t i = 0; i < batch->count; i++) {
        hunt(tick, minds[i].body);
    }
}

static const cadre_entity_vtable mind_type = {CADRE_ENTITY_TYPE(mind, fields), .think_budget = 2000,
                                              .think = think};

static const cadre_ai table = {.size = sizeof table};

CADRE_PLUGIN("hunter", "1.0.0", .context_size = sizeof(context),
             .needs = CADRE_NEEDS(CADRE_NEED(context, collision, CADRE_COLLISION),
                                  CADRE_NEED(context, navigation, CADRE_NAVIGATION)),
             .provides = CADRE_PROVIDES({CADRE_AI, &table}), .entity_types = CADRE_LIST(&mind_type))
