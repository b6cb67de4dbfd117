// A building lays its bricks when it is spawned. Nothing holds them but weight and friction.
#include "wrecking.h"

typedef enum building_plan {
    PLAN_WALL,
    PLAN_PYRAMID,
    PLAN_CHIMNEY,
    PLAN_FLATS,
} building_plan;

typedef struct building {
    uint8_t plan; ///< A building_plan.
    uint32_t width, height;
    cadre_vec4 tint;
} building;

static const cadre_enumerator plans[] = {{"wall", PLAN_WALL},
                                         {"pyramid", PLAN_PYRAMID},
                                         {"chimney", PLAN_CHIMNEY},
                                         {"flats", PLAN_FLATS},
                                         {NULL, 0}};

static const cadre_field fields[] = {
    CADRE_FIELD(building, plan, .enumerators = plans),
    CADRE_FIELD(building, width, .initial = "6", .min = 1, .max = 40,
                .doc = "Bricks in a course, or rooms on a floor"),
    CADRE_FIELD(building, height, .initial = "6", .min = 1, .max = 40, .doc = "Courses or floors"),
    CADRE_FIELD(building, tint, .initial = "[0.9, 0.3, 0.16, 1]"),
};

/// What a building sets in each brick that it lays.
typedef struct brick_order {
    cadre_vec3 scale;
    cadre_vec4 tint;
} brick_order;

static const cadre_field order_fields[] = {CADRE_FIELD(brick_order, scale),
                                           CADRE_FIELD(brick_order, tint)};
static const cadre_layout order_layout = CADRE_LAYOUT("brick_order", brick_order, order_fields);

typedef struct bricklayer {
    const cadre_tick *tick;
    const building *design;
    cadre_transform site;
    cadre_random random;
} bricklayer;

/// `foot` is the middle of its underside, in the building's space. No two are quite one shade.
static void lay(bricklayer *self, cadre_vec3 foot, cadre_vec3 size, float yaw) {
    cadre_vec3 centre = {foot.x, foot.y + size.y / 2, foot.z};
    cadre_vec4 tint = self->design->tint;
    float shade = cadre_random_between(&self->random, 0.6f, 1.1f);
    brick_order order = {size, {tint.x * shade, tint.y * shade, tint.z * shade, 1}};
    cadre_spawn(
        self->tick,
        (cadre_spawn_desc){
            .prefab = cadre_name_of("brick"),
            .position = cadre_add(self->site.position, cadre_rotate(self->site.rotation, centre)),
            .rotation = cadre_quat_mul(self->site.rotation, cadre_quat_yaw_pitch(yaw, 0)),
            .layout = &order_layout,
            .values = &order});
}

/// Where the nth of a row of things lies, if the row has its middle at 0.
static float in_row(uint32_t nth, uint32_t count, float spacing) {
    return ((float)nth - (float)(count - 1) / 2) * spacing;
}

static void lay_row(bricklayer *self, uint32_t course, uint32_t count, cadre_vec3 size) {
    for (uint32_t i = 0; i < count; i++) {
        lay(self, cadre_vec3_of(in_row(i, count, size.x + 0.05f), (float)course * size.y, 0), size,
            0);
    }
}

static void lay_ring(bricklayer *self, uint32_t course, uint32_t count) {
    const cadre_vec3 size = {1.3f, 0.9f, 0.8f};
    float radius = (float)count * size.x / CADRE_TAU + size.z / 2;
    for (uint32_t i = 0; i < count; i++) {
        float yaw = CADRE_TAU * ((float)i + (float)course / 2) / (float)count;
        cadre_vec2 out = cadre_sin_cos(yaw);
        lay(self, cadre_vec3_of(out.x * radius, (float)course * size.y, out.y * radius), size, yaw);
    }
}

/// Each room is a slab on two walls.
static void lay_floor(bricklayer *self, uint32_t floor, uint32_t rooms) {
    const cadre_vec3 wall = {0.5f, 2, 2.6f};
    const cadre_vec3 slab = {2.95f, 0.35f, 3.2f};
    float y = (float)floor * (wall.y + slab.y);
    for (uint32_t i = 0; i <= rooms; i++) {
        lay(self, cadre_vec3_of(in_row(i, rooms + 1, 3), y, 0), wall, 0);
    }
    for (uint32_t i = 0; i < rooms; i++) {
        lay(self, cadre_vec3_of(in_row(i, rooms, 3), y + wall.y, 0), slab, 0);
    }
}

static void lay_course(bricklayer *self, uint32_t course) {
    uint32_t width = self->design->width;
    switch ((building_plan)self->design->plan) {
    case PLAN_WALL:
        lay_row(self, course, width - course % 2, cadre_vec3_of(1.5f, 0.75f, 0.9f));
        break;
    case PLAN_PYRAMID:
        lay_row(self, course, course < width ? width - course : 0, cadre_vec3_of(1.1f, 1.1f, 1.1f));
        break;
    case PLAN_CHIMNEY:
        lay_ring(self, course, width);
        break;
    case PLAN_FLATS:
        lay_floor(self, course, width);
        break;
    }
}

static void spawn(const cadre_tick *tick, const cadre_batch *batch) {
    for (uint32_t i = 0; i < batch->count; i++) {
        bricklayer layer = {tick, (const building *)batch->states + i,
                            cadre_locate(tick, batch->ids[i]),
                            cadre_random_for(tick, batch->ids[i])};
        for (uint32_t course = 0; course < layer.design->height; course++) {
            lay_course(&layer, course);
        }
    }
}

const cadre_entity_vtable building_type = {
    CADRE_ENTITY_TYPE(building, fields),
    .doc = "A stack of loose bricks",
    .spawn = spawn,
};
