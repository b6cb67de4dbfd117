#include "scene.h"

static void count_contact(const cadre_tick *tick, const cadre_message *message) {
    (void)tick;
    listener *self = message->state;
    const cadre_contact *contact = message->payload;
    self->began += contact->began;
    self->ended += !contact->began;
    self->speed = cadre_max(self->speed, contact->speed);
    self->other = contact->other;
}

static void count_trigger(const cadre_tick *tick, const cadre_message *message) {
    (void)tick;
    listener *self = message->state;
    const cadre_contact *contact = message->payload;
    self->entered += contact->began;
    self->left += !contact->began;
    self->other = contact->other;
}

static void count_breakage(const cadre_tick *tick, const cadre_message *message) {
    (void)tick;
    ((listener *)message->state)->broke++;
}

static void walk(const cadre_tick *tick, const cadre_batch *batch) {
    for (uint32_t i = 0; i < batch->count; i++) {
        walker *self = (walker *)batch->states + i;
        cadre_mover mover = {
            .filter.ignore = batch->ids[i],
            .position = batch->positions[i],
            .velocity = {self->wish.x, self->fall - GRAVITY * tick->dt, self->wish.z},
            .grounded = self->grounded};
        cadre_move_character(&((scene_services *)tick->self)->collision, tick, &mover,
                             &self->solid.rigid);
        batch->positions[i] = mover.position;
        self->fall = mover.velocity.y;
        self->grounded = mover.grounded;
    }
}

static void rise(const cadre_tick *tick, const cadre_batch *batch) {
    for (uint32_t i = 0; i < batch->count; i++) {
        cadre_vec3 velocity = ((lift *)batch->states)[i].velocity;
        batch->positions[i] = cadre_add_scaled(batch->positions[i], velocity, tick->dt);
    }
}

#define UNIT_BOX "{form: box, half: [0.5, 0.5, 0.5], solid: true}"

static const cadre_field listener_fields[] = {
    CADRE_FIELD(solid_state, shape, .initial = UNIT_BOX),
    CADRE_RIGID_FIELD(solid_state, rigid, .initial = "{reports: true}"),
    CADRE_FIELD(listener, began),
    CADRE_FIELD(listener, ended),
    CADRE_FIELD(listener, entered),
    CADRE_FIELD(listener, left),
    CADRE_FIELD(listener, broke),
    CADRE_FIELD(listener, speed),
    CADRE_FIELD(listener, other),
};
static const cadre_field walker_fields[] = {
    CADRE_FIELD(solid_state, shape,
                .initial =
                    "{form: capsule, centre: [0, 0.9, 0], half: [0.35, 0.9, 0.35], solid: true}"),
    CADRE_RIGID_FIELD(solid_state, rigid, .initial = "{motion: character, mass: 80}"),
    CADRE_FIELD(walker, wish),
    CADRE_FIELD(walker, fall),
    CADRE_FIELD(walker, grounded),
};
static const cadre_field lift_fields[] = {CADRE_FIELD(lift, shape, .initial = UNIT_BOX),
                                          CADRE_FIELD(lift, velocity)};

static const cadre_entity_vtable listener_type = {
    CADRE_ENTITY_TYPE(listener, listener_fields),
    .handlers = CADRE_HANDLERS({&cadre_contact_message, count_contact},
                               {&cadre_trigger_message, count_trigger},
                               {&cadre_breakage_message, count_breakage})};
static const cadre_entity_vtable walker_type = {CADRE_ENTITY_TYPE(walker, walker_fields),
                                                .update = walk};
static const cadre_entity_vtable lift_type = {CADRE_ENTITY_TYPE(lift, lift_fields), .update = rise};
static const cadre_field boulder_fields[] = {CADRE_RIGID_FIELD(boulder, rigid)};
static const cadre_entity_vtable boulder_type = {CADRE_ENTITY_TYPE(boulder, boulder_fields)};

static const cadre_plugin players = {
    CADRE_PLUGIN_HEAD("players", "1"), .context_size = sizeof(scene_services),
    .needs = CADRE_NEEDS(CADRE_NEED(scene_services, collision, CADRE_COLLISION),
                         CADRE_NEED(scene_services, pieces, CADRE_PIECES)),
    .entity_types = CADRE_LIST(&listener_type, &walker_type, &lift_type, &boulder_type)};

void add_quad(made_model *made, cadre_vec3 corner, cadre_vec3 side, cadre_vec3 other_side) {
    cadre_vec3 opposite = cadre_add(cadre_add(corner, side), other_side);
    const cadre_vec3 corners[] = {corner,   cadre_add(corner, side),      opposite, corner,
                                  opposite, cadre_add(corner, other_side)};
    ck_assert_uint_le(made->mesh.vertex_count + 6, CADRE_COUNT(made->corners));
    memcpy(made->corners + made->mesh.vertex_count, corners, sizeof corners);
    made->mesh.vertex_count += 6;
}

void add_block(made_model *made, cadre_vec3 min, cadre_vec3 max) {
    cadre_vec3 size = cadre_sub(max, min);
    const cadre_vec3 sides[] = {{size.x, 0, 0}, {0, size.y, 0}, {0, 0, size.z}};
    for (int i = 0; i < 3; i++) {
        add_quad(made, min, sides[(i + 2) % 3], sides[(i + 1) % 3]);
        add_quad(made, cadre_add(min, sides[i]), sides[(i + 1) % 3], sides[(i + 2) % 3]);
    }
}

cadre_asset register_model(scene *self, made_model *made, const char *name) {
    static const cadre_node node = {.name = "", .parent = CADRE_NO_INDEX};
    static const cadre_affine identity = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
    static const uint32_t order = 0;
    static const cadre_part part;
    made->mesh.size = sizeof made->mesh;
    made->mesh.positions = made->corners;
    made->meshes[0] = &made->mesh;
    made->model = (cadre_model){
        sizeof made->model,   .node_count = 1,           .part_count = 1, .nodes = &node,
        .node_order = &order, .rest_palette = &identity, .parts = &part,  .meshes = made->meshes};
    return add_model(self->registry, name, &made->model);
}

void scene_open(scene *self) {
    self->options.threads = self->options.threads ? self->options.threads : 1;
    self->registry =
        load_plugins(&self->options, CADRE_NAMES("physics", "collision", "pieces", "spatial_bvh"));
    assert_ok(cadre_registry_add(self->registry, &players, &error) &&
              cadre_registry_open(self->registry, &error));
    self->services = cadre_registry_named(self->registry, players.name)->context;
    if (self->weightless) {
        *(cadre_vec3 *)cadre_registry_named(self->registry, "physics")->context = V(0, 0, 0);
    }
    cadre_world_header start = {.rate = self->rate};
    if (self->level.mesh.vertex_count) {
        start.level = register_model(self, &self->level, "level");
    }
    assert_ok(self->world = cadre_world_open(self->registry, &start, &error));
}

void scene_close(scene *self) {
    cadre_world_destroy(self->world);
    cadre_registry_destroy(self->registry);
}

const cadre_tick *editor(const scene *self) {
    return cadre_world_editor(self->world);
}

void commit(const scene *self) {
    assert_ok(cadre_world_commit(self->world, NULL, &error));
}

void run_for(const scene *self, float seconds) {
    commit(self);
    for (long ticks = lroundf(seconds * (float)editor(self)->rate); ticks > 0; ticks--) {
        assert_ok(cadre_world_update(self->world, NULL, &error));
    }
}

cadre_entity spawn(const scene *self, const char *type, cadre_vec3 position) {
    return cadre_spawn(editor(self),
                       (cadre_spawn_desc){.prefab = cadre_name_of(type), .position = position});
}

cadre_entity spawn_box(const scene *self, cadre_vec3 position, cadre_vec3 half) {
    cadre_entity box = spawn(self, "body", position);
    ((cadre_shape *)batch_of(self, box).states)->half = half;
    return box;
}

cadre_entity spawn_ball(const scene *self, cadre_vec3 position, float radius) {
    cadre_entity ball = spawn_box(self, position, V(radius, radius, radius));
    ((cadre_shape *)batch_of(self, ball).states)->form = CADRE_FORM_CAPSULE;
    return ball;
}

cadre_entity spawn_floor(const scene *self) {
    cadre_entity floor = spawn_box(self, V(0, -1, 0), V(60, 1, 60));
    rigid_in(self, floor)->motion = CADRE_MOTION_STATIC;
    return floor;
}

cadre_batch batch_of(const scene *self, cadre_entity entity) {
    cadre_batch one = {0};
    if (!cadre_look_up(editor(self), entity, &one)) {
        ck_abort_msg("the entity %u is gone", entity.index);
    }
    return one;
}

cadre_rigid *rigid_in(const scene *self, cadre_entity entity) {
    return &((solid_state *)batch_of(self, entity).states)->rigid;
}

cadre_vec3 position_of(const scene *self, cadre_entity entity) {
    return *batch_of(self, entity).positions;
}

void add_tests(Suite *suite) {
    add_contact_tests(suite);
    add_mechanics_tests(suite);
    add_joint_tests(suite);
    add_gameplay_tests(suite);
    add_hull_query_tests(suite);
    add_oddity_tests(suite);
    add_state_tests(suite);
}
