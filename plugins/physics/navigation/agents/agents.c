// Turns each agent's orders and route into a wish, and what is left of that wish into a move.
#include "agents.h"

#define PLANS_PER_SECOND_OF_CHASE 3

/// A goal that has moved this many metres needs a new route at once.
#define GOAL_MOVED 1.0f

/// An agent has arrived when it is within this many metres of where it should stop.
#define NEAR_ENOUGH 0.1f

#define MOST_SPEED 100.0f
#define MOST_RADIUS 20.0f

struct walker {
    cadre_entity entity;
    cadre_agent *agent;
    cadre_vec3 *position;
    cadre_quat *rotation;
    route way;
    nav_spot spot;
    bool has_orders, on_floor;
    cadre_vec3 destination;
    float target_radius;
};

/// Also turns a NaN into 0.
static float within(float value, float most) {
    return value > 0 ? cadre_min(value, most) : 0;
}

static void find_quarry(quarry *found, const cadre_tick *tick, cadre_entity entity) {
    if (cadre_entity_equal(found->entity, entity)) {
        return;
    }
    *found = (quarry){entity, cadre_exists(tick, entity), cadre_locate(tick, entity).position, 0};
    cadre_body body;
    if (cadre_body_of(tick, entity, &body) && body.shape.solid) {
        cadre_vec3 half = body.shape.half;
        found->radius = body.shape.form == CADRE_FORM_CAPSULE ? half.x : cadre_min(half.x, half.z);
    }
}

static void read_orders(agent_mover *all, const cadre_tick *tick, walker *self) {
    find_quarry(&all->quarry, tick, self->agent->target);
    self->destination = all->quarry.exists ? all->quarry.position : self->agent->goal;
    self->target_radius = all->quarry.radius;
    self->has_orders = (all->quarry.exists || self->agent->has_goal) &&
                       isfinite(cadre_dot(self->destination, self->destination));
}

/// All who share a destination are due in the same tick, and those of different ones are spread
/// out.
static bool is_due(const cadre_tick *tick, const route *way) {
    bool chases = !cadre_entity_is_null(way->target);
    uint32_t period = chases ? tick->rate / PLANS_PER_SECOND_OF_CHASE : tick->rate;
    uint32_t bits[3];
    memcpy(bits, &way->goal, sizeof bits);
    uint32_t phase = chases ? way->target.index : (bits[0] ^ bits[2] * 31) * 2654435761u >> 16;
    return period <= 1 || (tick->number + phase) % period == 0;
}

/// Also says what the route is to be planned for.
static bool needs_route(const agent_mover *all, const cadre_tick *tick, walker *self) {
    route *way = &self->way;
    cadre_entity target = all->quarry.exists ? all->quarry.entity : (cadre_entity){0};
    bool same = cadre_entity_equal(target, way->target) && way->links == self->agent->links &&
                (all->quarry.exists || cadre_distance(way->goal, self->destination) < GOAL_MOVED);
    bool runs_out = way->end == ROUTE_GOES_ON && way->corners.count <= 1;
    if (!same || is_due(tick, way)) {
        way->crowd_radius = 0;
    } else if (!runs_out) {
        return false;
    }
    way->target = target;
    way->goal = self->destination;
    way->links = self->agent->links;
    return true;
}

static void forget_route(route *way) {
    *way = (route){.stride = way->stride};
}

/// Most stand on the mesh already, and a short reach tries fewer polygons.
static bool find_spot(const navmesh *mesh, cadre_vec3 position, nav_spot *spot) {
    return navmesh_nearest(mesh, position, 0.01f, 0, spot) ||
           navmesh_nearest(mesh, position, DEFAULT_REACH, 0, spot);
}

static void place_walker(agent_mover *all, const nav_search *search, const cadre_tick *tick,
                         walker *self) {
    const route *stored = all->tables->find(tick, &routes_table, self->entity, 0);
    self->way = stored ? *stored : (route){0};
    if (self->agent->status == CADRE_AGENT_CROSSING && self->way.end == ROUTE_AT_LINK) {
        return;
    }
    self->on_floor = search && find_spot(search->ground.mesh, *self->position, &self->spot);
    self->agent->status = self->on_floor ? CADRE_AGENT_IDLE : CADRE_AGENT_OFF_MESH;
    read_orders(all, tick, self);
    if (!self->on_floor || !self->has_orders) {
        forget_route(&self->way);
        return;
    }
    route_advance(&self->way, self->spot.position);
    if (needs_route(all, tick, self)) {
        uint32_t order = all->travellers.count++;
        all->travellers.items[order] = (traveller){
            &self->way, self->spot, order, .radius = within(self->agent->radius, MOST_RADIUS)};
    }
}

static cadre_vec2 from_above(cadre_vec3 v) {
    return (cadre_vec2){v.x, v.z};
}

/// The velocity that it wants, and its status.
static cadre_vec3 wish_of(walker *self, const disc *body, float dt) {
    const route *way = &self->way;
    self->agent->status = way->falls_short ? CADRE_AGENT_NO_WAY : CADRE_AGENT_WALKING;
    if (!way->corners.count) {
        return (cadre_vec3){0, 0, 0};
    }
    cadre_vec3 ahead = cadre_sub(way->corners.items[0], self->spot.position);
    ahead.y = 0;
    if (way->corners.count > 1 || way->end != ROUTE_AT_GOAL) {
        return cadre_scale(cadre_normalize(ahead), body->speed);
    }
    float stop = 0;
    if (!way->falls_short) {
        // The target has moved on since the route was planned.
        ahead = cadre_add(ahead, cadre_sub(self->destination, way->goal));
        ahead.y = 0;
        stop = cadre_max(within(self->agent->stop_distance, INFINITY), body->target_radius);
    }
    float left = cadre_max(cadre_length(ahead) - stop, 0);
    if (left < NEAR_ENOUGH && !way->falls_short) {
        self->agent->status = CADRE_AGENT_ARRIVED;
    }
    float can_stop_from = sqrtf(within(self->agent->acceleration, 1e6f) * left);
    return cadre_scale(cadre_normalize(ahead),
                       cadre_min(cadre_min(body->speed, can_stop_from), left / dt));
}

static disc disc_of(walker *self, float dt, float storey) {
    const cadre_agent *agent = self->agent;
    route *way = &self->way;
    disc body = {.position = from_above(self->spot.position),
                 .last_velocity = from_above(agent->velocity),
                 .height = self->spot.position.y,
                 .radius = within(agent->radius, MOST_RADIUS),
                 .speed = within(agent->speed, MOST_SPEED)};
    body.fixed = body.speed == 0 || (agent->steers_only && !self->has_orders);
    body.speed = body.fixed ? 0 : body.speed;
    cadre_vec3 wish = {0, 0, 0};
    if (self->has_orders) {
        if (self->target_radius > 0 && fabsf(self->destination.y - body.height) < storey) {
            body.target = from_above(self->destination);
            body.target_radius = self->target_radius + body.radius;
        }
        route_advance(way, self->spot.position);
        wish = wish_of(self, &body, dt);
        // Those who are on their way press on those who are there, until the crowd surrounds the
        // goal.
        body.presses = way->corners.count > 1 || way->end != ROUTE_AT_GOAL ||
                       flat_distance_squared(way->corners.items[0], self->spot.position) >
                           way->crowd_radius * way->crowd_radius;
    }
    cadre_vec3 change = {wish.x - way->stride.x, 0, wish.z - way->stride.y};
    float most = within(agent->acceleration, 1e6f) * dt;
    float share = cadre_length(change) > most ? most / cadre_length(change) : 1;
    way->stride = (cadre_vec2){way->stride.x + change.x * share, way->stride.y + change.z * share};
    body.velocity = way->stride;
    return body;
}

static void face(const walker *self, cadre_vec3 direction, float dt) {
    float most = within(self->agent->turn_speed, 1e6f) * dt;
    if (most == 0 || direction.x * direction.x + direction.z * direction.z < 0.01f) {
        return;
    }
    cadre_vec3 ahead = cadre_rotate(*self->rotation, cadre_vec3_of(0, 0, 1));
    float yaw = cadre_atan2(ahead.x, ahead.z);
    float turn = cadre_wrap_angle(cadre_atan2(direction.x, direction.z) - yaw);
    *self->rotation =
        cadre_quat_about(cadre_vec3_of(0, 1, 0), yaw + cadre_clamp(turn, -most, most));
}

static void begin_moves(nav_search *search, const cadre_tick *tick) {
    static const cadre_path_request none;
    search_begin(search, tick, &none);
    search->ground.ignore_agents = true;
}

static cadre_vec3 slide(nav_search *search, nav_spot from, cadre_vec2 motion) {
    nav_ground *ground = &search->ground;
    for (;;) {
        nav_place place = ground_place(ground, from);
        if (ground_escape(ground, &place)) {
            place = walk_sliding(ground, place,
                                 cadre_add(place.position, cadre_vec3_of(motion.x, 0, motion.y)));
        }
        if (!ground->overflowed) {
            return navmesh_settle(ground->mesh, area_polygon(ground, place.area), place.position);
        }
        bool again = search_must_repeat(search);
        begin_moves(search, ground->tick);
        if (!again) {
            return from.position;
        }
    }
}

static void enter_link_if_near(walker *self, const disc *body, float dt) {
    route *way = &self->way;
    float reach = body->radius + body->speed * dt;
    if (way->end == ROUTE_AT_LINK && way->corners.count == 1 && !body->fixed &&
        flat_distance_squared(*self->position, way->corners.items[0]) < reach * reach) {
        way->from = *self->position;
        self->agent->status = CADRE_AGENT_CROSSING;
        self->agent->link = way->link;
        self->agent->crossed = 0;
    }
}

static void walk(nav_search *search, walker *self, const disc *body, float dt) {
    cadre_vec2 motion = {body->velocity.x * dt, body->velocity.y * dt};
    cadre_vec3 end = body->fixed ? self->spot.position : slide(search, self->spot, motion);
    self->agent->velocity = cadre_scale(cadre_sub(end, self->spot.position), 1 / dt);
    if (!self->agent->steers_only) {
        *self->position = end;
        // Its stride is steadier than its velocity, which others jostle.
        cadre_vec3 stride = {self->way.stride.x, 0, self->way.stride.y};
        bool arrived = self->agent->status == CADRE_AGENT_ARRIVED && self->target_radius > 0;
        face(self, arrived ? cadre_sub(self->destination, end) : stride, dt);
    }
    enter_link_if_near(self, body, dt);
}

static void cross(walker *self, float dt) {
    cadre_agent *agent = self->agent;
    float step = within(agent->speed, MOST_SPEED) * dt / (route_link_time(&self->way) + 1e-6f);
    agent->crossed = within(agent->crossed + step, 1);
    cadre_vec3 end = route_on_link(&self->way, agent->crossed);
    agent->velocity = cadre_scale(cadre_sub(end, *self->position), 1 / dt);
    *self->position = end;
    face(self, cadre_sub(self->way.landing, self->way.from), dt);
    if (agent->crossed == 1) {
        agent->status = CADRE_AGENT_WALKING;
        agent->link = (cadre_entity){0};
        agent->crossed = 0;
        self->way.end = ROUTE_GOES_ON;
    }
}

static bool gather(agent_mover *all, const cadre_shared_batch *const *batches, uint32_t count) {
    uint64_t total = 0;
    for (uint32_t i = 0; i < count; i++) {
        total += batches[i]->entities->count;
    }
    all->walkers.count = all->travellers.count = all->crowd.discs.count = 0;
    if (!CADRE_RESERVE(all->host, all->walkers, total) ||
        !CADRE_RESERVE(all->host, all->travellers, total) ||
        !CADRE_RESERVE(all->host, all->crowd.discs, total)) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        const cadre_batch *batch = batches[i]->entities;
        for (uint32_t row = 0; row < batch->count; row++) {
            all->walkers.items[all->walkers.count++] =
                (walker){batch->ids[row], cadre_shared_at(batches[i], row), &batch->positions[row],
                         .rotation = &batch->rotations[row]};
        }
    }
    return true;
}

/// Plans and steers those who are on the floor.
static bool steer(agent_mover *all, nav_search *search, const cadre_tick *tick) {
    plan_routes(search, tick, all->travellers.items, all->travellers.count);
    float storey = search->ground.mesh->header->agent.height;
    for (uint32_t i = 0; i < all->walkers.count; i++) {
        if (all->walkers.items[i].on_floor) {
            all->crowd.discs.items[all->crowd.discs.count++] =
                disc_of(&all->walkers.items[i], tick->dt, storey);
        }
    }
    begin_moves(search, tick);
    return avoid(&all->crowd, all->host, tick->dt, storey);
}

bool agents_step(agent_mover *all, nav_search *search, const cadre_tick *tick,
                 const cadre_shared_batch *const *batches, uint32_t count) {
    if (!gather(all, batches, count)) {
        return false;
    }
    all->quarry = (quarry){0};
    for (uint32_t i = 0; i < all->walkers.count; i++) {
        place_walker(all, search, tick, &all->walkers.items[i]);
    }
    if (search && !steer(all, search, tick)) {
        return false;
    }
    for (uint32_t i = 0, discs = 0; i < all->walkers.count; i++) {
        walker *self = &all->walkers.items[i];
        if (search && self->on_floor) {
            walk(search, self, &all->crowd.discs.items[discs++], tick->dt);
        } else if (self->agent->status == CADRE_AGENT_CROSSING) {
            cross(self, tick->dt);
        } else {
            self->agent->velocity = (cadre_vec3){0, 0, 0};
        }
        *(route *)all->tables->put(tick, &routes_table, self->entity, 0) = self->way;
    }
    return true;
}

void agents_free(agent_mover *all) {
    cadre_free(all->host, all->walkers.items);
    cadre_free(all->host, all->travellers.items);
    avoidance_free(&all->crowd, all->host);
}
