// Shared fields, plugins' own steps, and their places in the tick.
#include "kernel_tests.h"

#include <cadre/shared.h>

#define BURNING "test.burning/1"

typedef struct burning {
    float heat;
} burning;

static const cadre_field burning_fields[] = {CADRE_FIELD(burning, heat, .initial = "2")};
static const cadre_layout burning_layout = CADRE_LAYOUT("test.burning", burning, burning_fields);

typedef struct crate {
    uint32_t weight;
    burning fire;
} crate;

static char calls[256];

static void note(const char *call) {
    snprintf(calls + strlen(calls), sizeof calls - strlen(calls), "%s ", call);
}

static void update_crates(const cadre_tick *tick, const cadre_batch *batch) {
    (void)tick, (void)batch;
    note("update");
}

static void ignite(const cadre_tick *tick, const cadre_shared_batch *batch) {
    (void)tick;
    note(batch->entities->states ? "exposed" : "spawn");
}

static void extinguish(const cadre_tick *tick, const cadre_shared_batch *batch) {
    (void)tick, (void)batch;
    note("destroy");
}

static void rise(const cadre_tick *tick, const cadre_shared_batch *const *batches, uint32_t count) {
    (void)tick;
    note("rise");
    for (const cadre_shared_batch *const *batch = batches; batch < batches + count; batch++) {
        for (uint32_t i = 0; i < (*batch)->entities->count; i++) {
            (*batch)->entities->positions[i].y += ((burning *)cadre_shared_at(*batch, i))->heat++;
        }
    }
}

static void fan(const cadre_tick *tick, const cadre_message *message) {
    (void)tick;
    ((burning *)message->state)->heat += ((const burning *)message->payload)->heat;
}

static void own_step(const cadre_tick *tick) {
    note(tick->phase == CADRE_PHASE_UPDATE ? "step" : "misplaced");
}

static bool refresh_user(const cadre_tick *tick) {
    note(tick->phase == CADRE_PHASE_READ ? "user" : "misplaced");
    return true;
}

static bool refresh_publisher(const cadre_tick *tick) {
    (void)tick;
    note("publisher");
    return true;
}

static const cadre_field crate_fields[] = {
    CADRE_FIELD(crate, weight),
    CADRE_FIELD(crate, fire, .layout = &burning_layout, .shared = BURNING)};
static const cadre_entity_vtable crate_type = {CADRE_ENTITY_TYPE(crate, crate_fields),
                                               .update = update_crates};
static const cadre_entity_vtable stone_type = {CADRE_STATELESS_TYPE("stone")};

static const cadre_plugin user = {CADRE_PLUGIN_HEAD("crates", "1"),
                                  .context_size = sizeof(cadre_shared_vtable),
                                  .needs =
                                      CADRE_NEEDS({BURNING, 0, sizeof(cadre_shared_vtable), true}),
                                  .entity_types = CADRE_LIST(&crate_type, &stone_type),
                                  .step = own_step,
                                  .place = -1,
                                  .refresh = refresh_user};

static cadre_shared_vtable fire = {sizeof fire,
                                   .field = &burning_layout,
                                   .spawn = ignite,
                                   .step = rise,
                                   .handlers = CADRE_HANDLERS({&burning_layout, fan}),
                                   .destroy = extinguish};
static const cadre_plugin publisher = {CADRE_PLUGIN_HEAD("fire", "1"),
                                       .provides = CADRE_PROVIDES({BURNING, &fire}),
                                       .refresh = refresh_publisher};

static cadre_registry *open_both(bool published) {
    cadre_registry *registry = load_plugins(NULL, NULL);
    assert_ok(cadre_registry_add(registry, &user, &error) &&
              (!published || cadre_registry_add(registry, &publisher, &error)) &&
              cadre_registry_open(registry, &error));
    return registry;
}

static test_world open_fire(void) {
    test_world opened = {.registry = open_both(true)};
    assert_ok(opened.world = cadre_world_open(opened.registry, &(cadre_world_header){0}, &error));
    return opened;
}

START_TEST(steps_run_at_their_places_and_refreshes_in_the_order_of_needs) {
    static const int32_t places[] = {CADRE_BEFORE_UPDATES, CADRE_AFTER_UPDATES};
    static const char *const orders[] = {"rise step update publisher user ",
                                         "step update rise publisher user "};
    fire.place = places[_i];
    test_world opened = open_fire();
    cadre_entity box = add_entity(&opened, "crate", ORIGIN);
    ck_assert_str_eq(calls, "spawn publisher user ");
    *calls = 0;
    run_ticks(&opened, 1);
    ck_assert_str_eq(calls, orders[_i]);
    cadre_snapshot snapshot = {0};
    assert_ok(cadre_world_snapshot(opened.world, &snapshot, &error));
    *calls = 0;
    cadre_destroy(EDITOR(opened), box);
    commit(&opened);
    assert_ok(cadre_world_restore(opened.world, &snapshot, &error));
    ck_assert_str_eq(calls, "destroy publisher user publisher user ");
    cadre_snapshot_free(&snapshot);
    close_world(&opened);
}

START_TEST(the_publisher_writes_the_field_and_the_transform_and_hears_messages) {
    test_world opened = open_fire();
    cadre_entity boxes[] = {add_entity(&opened, "crate", ORIGIN),
                            add_entity(&opened, "crate", ORIGIN)};
    cadre_entity stone = add_entity(&opened, "stone", ORIGIN);
    cadre_send(EDITOR(opened), boxes[1], &burning_layout, &(burning){10});
    commit(&opened);
    run_ticks(&opened, 2);
    ck_assert_float_eq(cadre_locate(EDITOR(opened), boxes[0]).position.y, 2 + 3);
    ck_assert_float_eq(cadre_locate(EDITOR(opened), boxes[1]).position.y, 12 + 13);
    ck_assert_ptr_eq(cadre_shared_field(EDITOR(opened), boxes[1], BURNING),
                     &((crate *)state_of(&opened, boxes[1]))->fire);
    ck_assert_ptr_null(cadre_shared_field(EDITOR(opened), stone, BURNING));
    close_world(&opened);
}

START_TEST(a_field_without_its_publisher_or_of_another_struct_is_refused) {
    static const cadre_field renamed[] = {
        {sizeof(cadre_field), CADRE_KIND_F32, "warmth", .element_size = sizeof(float)}};
    static const cadre_layout other = CADRE_LAYOUT("test.burning", burning, renamed);
    fire.field = &other;
    cadre_registry *registry = open_both(_i);
    assert_refused(cadre_world_open(registry, &(cadre_world_header){0}, &error),
                   _i ? "type crate: field fire is not the struct that plugin fire publishes"
                      : "type crate: field fire: no loaded plugin publishes " BURNING);
    cadre_registry_destroy(registry);
}

void add_shared_field_tests(Suite *suite) {
    add_loop_test(suite, steps_run_at_their_places_and_refreshes_in_the_order_of_needs, 2);
    add_test(suite, the_publisher_writes_the_field_and_the_transform_and_hears_messages);
    add_loop_test(suite, a_field_without_its_publisher_or_of_another_struct_is_refused, 2);
}
