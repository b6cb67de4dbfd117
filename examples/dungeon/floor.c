// A floor is three by three rooms that stand in a chasm, joined by bridges and stairs. Its plan
// depends on the game's seed and its depth alone. The heroes arrive in the middle room, whose doors
// have been walled up.
#include "dungeon.h"

#define SPACING 17.0f

enum {
    ROOMS = 9,
    MIDDLE = 4,
    EAST = 0,
    SOUTH,
    WEST,
    NORTH,
};

static const cadre_vec3 outward[] = {{1, 0, 0}, {0, 0, 1}, {-1, 0, 0}, {0, 0, -1}};
static const int next_room[] = {1, 3, -1, -3};

typedef struct room {
    cadre_vec3 middle;
    int reach[2]; // Tiles from the middle one to the wall, along x and z.
    bool has_door[4];
} room;

static cadre_vec3 door_of(const room *at, int side) {
    return cadre_add_scaled(at->middle, outward[side], ((float)at->reach[side % 2] + 0.5f) * TILE);
}

static void join(room *rooms, int from, int side) {
    rooms[from].has_door[side] = true;
    rooms[from + next_room[side]].has_door[(side + 2) % 4] = true;
}

static void plan_rooms(room *rooms, cadre_random *random) {
    for (int i = 0; i < ROOMS; i++) {
        int row = i / 3;
        float height = i == MIDDLE ? 0 : 2 * (float)cadre_random_below(random, 3) - 2;
        rooms[i].middle = (cadre_vec3){SPACING * (float)(i % 3 - 1), i % 2 ? height : 0,
                                       SPACING * (float)(row - 1)};
        for (int axis = 0; axis < 2; axis++) {
            rooms[i].reach[axis] = i == MIDDLE || cadre_random_below(random, 3) ? 2 : 1;
        }
    }
    // Each corner is joined to one of its two neighbours, or to both.
    for (int side = 0; side < 4; side++) {
        int turned = (side + 1) % 4;
        uint32_t ways = 1 + cadre_random_below(random, 3);
        join(rooms, MIDDLE, side);
        if (ways & 1) {
            join(rooms, MIDDLE + next_room[side], turned);
        }
        if (ways & 2) {
            join(rooms, MIDDLE + next_room[turned], side);
        }
    }
}

static void build_side(mason *work, const room *at, int side) {
    int turned = (side + 1) % 4;
    cadre_vec3 door = door_of(at, side);
    cadre_vec3 half = cadre_sub(door_of(at, turned), at->middle);
    cadre_vec3 gap = cadre_scale(outward[turned], at->has_door[side] ? TILE / 2 : 0);
    lay_wall(work, cadre_add(door, gap), cadre_add(door, half));
    lay_wall(work, cadre_sub(door, gap), cadre_sub(door, half));
    lay_pillar(work, cadre_add(door, half), 1.7f);
    if (side == WEST || side == EAST) {
        spawn_at(work->tick, cadre_name_of("brazier"),
                 cadre_add_scaled(cadre_add(door, half), UP, 2));
    }
}

static void build_room(mason *work, const room *at, cadre_vec3 way_down) {
    for (int z = -at->reach[1]; z <= at->reach[1]; z++) {
        for (int x = -at->reach[0]; x <= at->reach[0]; x++) {
            cadre_vec3 tile =
                cadre_add(at->middle, (cadre_vec3){TILE * (float)x, 0, TILE * (float)z});
            (cadre_distance(tile, way_down) < 1 ? lay_stairwell : lay_tile)(work, tile);
        }
    }
    for (int side = 0; side < 4; side++) {
        build_side(work, at, side);
    }
}

static void build_way(mason *work, const room *rooms, int from, int side) {
    cadre_vec3 start = door_of(&rooms[from], side);
    cadre_vec3 end = door_of(&rooms[from + next_room[side]], (side + 2) % 4);
    (start.y == end.y ? lay_bridge : lay_stairs)(work, start, end);
}

static void spawn_in(mason *work, const room *at, cadre_name prefab) {
    cadre_vec3 place = at->middle;
    place.x += TILE * (float)at->reach[0] * cadre_random_between(&work->random, -1, 1);
    place.z += TILE * (float)at->reach[1] * cadre_random_between(&work->random, 0.55f, 1) *
               (cadre_random_below(&work->random, 2) ? 1.0f : -1.0f);
    spawn_at(work->tick, prefab, place);
}

static void furnish(mason *work, const room *at, const storey *self, uint32_t depth) {
    for (uint32_t i = 0; i < self->monsters + depth - 1; i++) {
        bool is_brute = cadre_random_below(&work->random, 10) < depth;
        spawn_in(work, at, is_brute ? self->brute : self->minion);
    }
    spawn_in(work, at, self->prize);
    spawn_in(work, at, cadre_random_below(&work->random, 3) ? self->prize : self->supply);
}

static void build_floor(const cadre_tick *tick, storey *self, uint32_t depth) {
    static const cadre_vec3 stones[] = {
        {0.3f, 0.36f, 0.3f}, {0.4f, 0.38f, 0.38f}, {0.42f, 0.27f, 0.3f}};
    mason work = {tick, cadre_random_of(tick, depth), .stone = stones[depth % 3]};
    room rooms[ROOMS] = {0};
    plan_rooms(rooms, &work.random);
    static const int corners[] = {0, 2, 6, 8};
    self->way_down = rooms[corners[cadre_random_below(&work.random, 4)]].middle;
    self->way_up = (cadre_vec3){-3, 0, -1.5f};
    lay_chasm(&work);
    lay_stairs(&work, (cadre_vec3){-3, 0, -2}, (cadre_vec3){-3, 2.4f, -5});
    lay_wall(&work, (cadre_vec3){-4.4f, 2.2f, -5.2f}, (cadre_vec3){-1.6f, 2.2f, -5.2f});
    spawn_at(tick, self->supply, (cadre_vec3){2, 0, 0});
    for (int i = 0; i < ROOMS; i++) {
        build_room(&work, &rooms[i], self->way_down);
        if (i != MIDDLE) {
            furnish(&work, &rooms[i], self, depth);
        }
        for (int side = EAST; side <= SOUTH; side++) {
            if (rooms[i].has_door[side]) {
                build_way(&work, rooms, i, side);
            }
        }
    }
    for (int side = 0; side < 4; side++) {
        cadre_spawn(tick, (cadre_spawn_desc){.prefab = cadre_name_of("wall"),
                                             .position = door_of(&rooms[MIDDLE], side),
                                             .rotation = cadre_quat_facing(outward[side])});
    }
}

static void spawn_storeys(const cadre_tick *tick, const cadre_batch *batch) {
    storey *storeys = batch->states;
    for (uint32_t i = 0; i < batch->count; i++) {
        const party *visitors = cadre_state(tick, storeys[i].party, "party");
        if (visitors) {
            build_floor(tick, &storeys[i], visitors->depth);
        }
    }
}

static const cadre_field storey_fields[] = {
    CADRE_FIELD(storey, party, .doc = "Whose depth it is built for"),
    CADRE_FIELD(storey, monsters, .max = 50, .doc = "In each room of the first floor"),
    CADRE_FIELD(storey, minion, .initial = "monster", .refers_to = CADRE_REFERS_TO_PREFAB),
    CADRE_FIELD(storey, brute, .initial = "monster", .refers_to = CADRE_REFERS_TO_PREFAB),
    CADRE_FIELD(storey, prize, .initial = "treasure", .refers_to = CADRE_REFERS_TO_PREFAB),
    CADRE_FIELD(storey, supply, .initial = "treasure", .refers_to = CADRE_REFERS_TO_PREFAB),
    CADRE_FIELD(storey, way_up),
    CADRE_FIELD(storey, way_down),
};

const cadre_entity_vtable storey_type = {
    CADRE_ENTITY_TYPE(storey, storey_fields),
    .doc = "Builds a floor, and knows where its stairs are",
    .spawn = spawn_storeys,
};

// A wall that can be broken owns its stones. They go when it does, and paths then lead through.

typedef struct wall {
    cadre_shape shape;
    int32_t health;
} wall;

static const cadre_field wall_fields[] = {
    CADRE_FIELD(wall, shape, .initial = "{form: box, half: [1, 1, 0.4]}"),
    CADRE_FIELD(wall, health, .initial = "3", .min = 1, .max = 1000, .doc = "Blows that it takes"),
};

static void spawn_walls(const cadre_tick *tick, const cadre_batch *batch) {
    for (uint32_t i = 0; i < batch->count; i++) {
        cadre_entity id = batch->ids[i];
        mason work = {tick, cadre_random_for(tick, id), id, .stone = {0.75f, 0.36f, 0.13f}};
        cadre_vec3 half = cadre_rotate(batch->rotations[i], (cadre_vec3){TILE / 2, 0, 0});
        lay_wall(&work, cadre_sub(batch->positions[i], half), cadre_add(batch->positions[i], half));
    }
}

static void crack(const cadre_tick *tick, const cadre_message *message) {
    wall *self = message->state;
    cadre_emit(tick, message->entity, "struck");
    if (self->health > 0 && --self->health == 0) {
        cadre_emit(tick, message->entity, "fell");
        cadre_count(tick, "walls", 1);
        cadre_destroy(tick, message->entity);
    }
}

const cadre_entity_vtable wall_type = {
    CADRE_ENTITY_TYPE(wall, wall_fields),
    .doc = "Bricks that block a door until a hero breaks them",
    .tags = CADRE_NAMES("foe"),
    .spawn = spawn_walls,
    .handlers = CADRE_HANDLERS({&blow_message, crack}),
};

const cadre_entity_vtable brazier_type = {CADRE_STATELESS_TYPE("brazier"), .doc = "A fire"};
