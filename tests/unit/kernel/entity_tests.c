// Ids, the order of a tick, messages and the commit.
#include "kernel_tests.h"

#include <fenv.h>

typedef struct cell {
    uint32_t updates, thoughts, spawned;
    float heard;
    int32_t extra;
    uint64_t dice;
} cell;

static const cadre_field cell_fields[] = {
    CADRE_FIELD(cell, updates), CADRE_FIELD(cell, thoughts), CADRE_FIELD(cell, spawned),
    CADRE_FIELD(cell, heard),   CADRE_FIELD(cell, extra),    CADRE_FIELD(cell, dice),
};

typedef struct call {
    float volume;
    int32_t extra;
} call;
static const cadre_field call_fields[] = {
    CADRE_FIELD(call, volume),
    CADRE_FIELD(call, extra, .initial = "9"),
};
static const cadre_layout call_message = CADRE_LAYOUT("call", call, call_fields);

// The same message as an older, unrelated plugin declares it.
typedef struct old_call {
    uint64_t unknown;
    uint8_t volume;
} old_call;
static const cadre_field old_fields[] = {CADRE_FIELD(old_call, unknown),
                                         CADRE_FIELD(old_call, volume)};
static const cadre_layout old_message = CADRE_LAYOUT("call", old_call, old_fields);
static const cadre_layout echo_message = {.name = "echo"};

typedef void hook(const cadre_tick *tick, const cadre_batch *batch);
typedef struct script {
    hook *on_update, *on_think;
    uint32_t budget, destroyed;
    cadre_entity child;
} script;

static void spawn(const cadre_tick *tick, const cadre_batch *batch) {
    (void)tick;
    for (uint32_t i = 0; i < batch->count; i++) {
        ((cell *)batch->states)[i].spawned++;
    }
}

static void think(const cadre_tick *tick, const cadre_batch *batch) {
    script *plan = tick->self;
    while (cadre_spend(tick, 1)) {
        plan->budget++;
    }
    for (uint32_t i = 0; i < batch->count; i++) {
        ((cell *)batch->states)[i].thoughts++;
    }
    if (plan->on_think) {
        plan->on_think(tick, batch);
    }
}

static void update(const cadre_tick *tick, const cadre_batch *batch) {
    script *plan = tick->self;
    if (plan->on_update) {
        plan->on_update(tick, batch);
    }
    for (uint32_t i = 0; i < batch->count; i++) {
        cell *self = (cell *)batch->states + i;
        cadre_random random = cadre_random_for(tick, batch->ids[i]);
        self->updates++;
        self->dice = cadre_random_next(&random);
    }
}

static void hear(const cadre_tick *tick, const cadre_message *message) {
    (void)tick;
    cell *self = message->state;
    const call *heard = message->payload;
    self->heard += heard->volume * (float)self->spawned;
    self->extra = heard->extra;
}

static void echo(const cadre_tick *tick, const cadre_message *message) {
    cadre_send(tick, message->entity, &echo_message, NULL);
}

static void destroy(const cadre_tick *tick, const cadre_batch *batch) {
    ((script *)tick->self)->destroyed += batch->count + (uint32_t)((cell *)batch->states)->heard;
}

static const cadre_entity_vtable cell_type = {
    CADRE_ENTITY_TYPE(cell, cell_fields),
    .think_budget = 10,
    .spawn = spawn,
    .think = think,
    .update = update,
    .handlers = CADRE_HANDLERS({&call_message, hear}, {&echo_message, echo}),
    .destroy = destroy,
};
static const cadre_plugin cells = {CADRE_PLUGIN_HEAD("test", "1"), .context_size = sizeof(script),
                                   .entity_types = CADRE_LIST(&cell_type)};

static test_world open_cells(void) {
    return open_world_with(&cells, (cadre_registry_options){0}, NULL);
}

START_TEST(stale_id_never_reaches_the_entity_that_reuses_its_index) {
    test_world opened = open_cells();
    cadre_entity first = add_entity(&opened, "cell", ORIGIN);
    cadre_entity kept = add_entity(&opened, "cell", cadre_vec3_of(5, 0, 0));
    cadre_destroy(EDITOR(opened), first);
    cadre_destroy(EDITOR(opened), first);
    ck_assert(cadre_exists(EDITOR(opened), first));
    commit(&opened);
    cadre_entity second = add_entity(&opened, "cell", ORIGIN);
    ck_assert(second.index == first.index && !cadre_exists(EDITOR(opened), first));
    cadre_destroy(EDITOR(opened), first);
    cadre_send(EDITOR(opened), first, &call_message, &(call){.volume = 1});
    cadre_destroy(EDITOR(opened), (cadre_entity){12345, 1});
    commit(&opened);
    ck_assert(((cell *)state_of(&opened, second))->heard == 0);
    ck_assert(cadre_locate(EDITOR(opened), kept).position.x == 5);
    ck_assert_uint_eq(((script *)opened.context)->destroyed, 1);
    close_world(&opened);
}

static void spawn_many_and_call_the_last(const cadre_tick *tick, const cadre_batch *batch) {
    (void)batch;
    script *plan = tick->self;
    for (int i = 0; i < 1000; i++) {
        plan->child = cadre_spawn(tick, (cadre_spawn_desc){.prefab = cadre_name_of("cell"),
                                                           .layout = &call_message,
                                                           .values = &(call){.extra = i}});
    }
    ck_assert_int_eq(((cell *)cadre_state(tick, plan->child, "cell"))->extra, 999);
    cadre_send(tick, plan->child, &call_message, &(call){.volume = 3});
}

START_TEST(spawn_gives_an_id_at_once_and_takes_effect_at_the_commit) {
    test_world opened = open_cells();
    script *plan = opened.context;
    cadre_entity parent = add_entity(&opened, "cell", ORIGIN);
    plan->on_update = spawn_many_and_call_the_last;
    run_ticks(&opened, 1);
    const cell *child = state_of(&opened, plan->child);
    ck_assert(child->spawned == 1 && child->updates == 0 && child->heard == 3);
    ck_assert_uint_eq(((cell *)state_of(&opened, parent))->updates, 1);
    ck_assert_uint_eq(cadre_world_entity_count(opened.world), 1001);
    close_world(&opened);
}

START_TEST(message_is_matched_by_name_field_by_field_and_precedes_death) {
    test_world opened = open_cells();
    cadre_entity entity = add_entity(&opened, "cell", ORIGIN);
    cadre_send(EDITOR(opened), entity, &old_message, &(old_call){77, 200});
    cadre_send(EDITOR(opened), entity, &(const cadre_layout){.name = "unhandled"}, NULL);
    commit(&opened);
    const cell *self = state_of(&opened, entity);
    ck_assert(self->heard == 200 && self->extra == 9);
    call read = {.volume = -1};
    ck_assert_uint_eq(cadre_read(EDITOR(opened), entity, &call_message, &read), 1);
    ck_assert(read.extra == 9 && read.volume == -1);
    cadre_destroy(EDITOR(opened), entity);
    cadre_send(EDITOR(opened), entity, &call_message, &(call){.volume = 50});
    commit(&opened);
    ck_assert_uint_eq(((script *)opened.context)->destroyed, 1 + 250);
    close_world(&opened);
}

START_TEST(endless_exchange_of_messages_is_stopped_and_named) {
    test_world opened = open_cells();
    cadre_send(EDITOR(opened), add_entity(&opened, "cell", ORIGIN), &echo_message, NULL);
    assert_refused(cadre_world_update(opened.world, NULL, &error),
                   "echo is still being sent to cell");
    run_ticks(&opened, 1);
    close_world(&opened);
}

START_TEST(each_entity_thinks_once_a_tick_whenever_the_slices_run) {
    uint64_t hashes[CADRE_THINK_SLICES + 2];
    for (uint32_t early = 0; early < CADRE_COUNT(hashes); early++) {
        test_world opened = open_cells();
        cadre_entity ids[7];
        for (int i = 0; i < 7; i++) {
            ids[i] = add_entity(&opened, "cell", ORIGIN);
        }
        for (uint32_t i = 0; i < early; i++) {
            assert_ok(cadre_world_think(opened.world, &error));
        }
        run_ticks(&opened, 2);
        for (int i = 0; i < 7; i++) {
            ck_assert_uint_eq(((cell *)state_of(&opened, ids[i]))->thoughts, 2);
        }
        ck_assert_uint_eq(((script *)opened.context)->budget, 2 * 7 * 10);
        hashes[early] = cadre_world_hash(opened.world);
        ck_assert(hashes[early] == hashes[0]);
        close_world(&opened);
    }
}

static void destroy_first(const cadre_tick *tick, const cadre_batch *batch) {
    cadre_destroy(tick, batch->ids[0]);
}

START_TEST(think_may_not_change_the_world) {
    test_world opened = open_cells();
    add_entity(&opened, "cell", ORIGIN);
    ((script *)opened.context)->on_think = destroy_first;
    assert_refused(cadre_world_update(opened.world, NULL, &error),
                   "tick 1: plugin test: cell called cadre_destroy in think");
    ck_assert_uint_eq(cadre_world_entity_count(opened.world), 1);
    close_world(&opened);
}

static void round_upwards(const cadre_tick *tick, const cadre_batch *batch) {
    (void)tick, (void)batch;
    ck_assert_int_eq(fegetround(), FE_TONEAREST);
    fesetround(FE_UPWARD);
}

START_TEST(tick_sets_and_checks_the_floating_point_mode) {
    test_world opened = open_cells();
    add_entity(&opened, "cell", ORIGIN);
    ((script *)opened.context)->on_update = round_upwards;
    fesetround(FE_DOWNWARD);
    assert_refused(cadre_world_update(opened.world, NULL, &error), "cell changed the floating");
    ck_assert_int_eq(fegetround(), FE_TONEAREST);
    close_world(&opened);
}

START_TEST(random_streams_differ_by_entity_and_tick) {
    test_world opened = open_cells();
    const cadre_entity ids[] = {add_entity(&opened, "cell", ORIGIN),
                                add_entity(&opened, "cell", ORIGIN)};
    uint64_t rolls[20];
    for (int i = 0; i < 20; i++) {
        run_ticks(&opened, i % 2 == 0);
        rolls[i] = ((cell *)state_of(&opened, ids[i % 2]))->dice;
        for (int k = 0; k < i; k++) {
            ck_assert(rolls[k] != rolls[i]);
        }
    }
    close_world(&opened);
}

START_TEST(types_run_by_after_and_then_by_name) {
    const cadre_entity_vtable a = {CADRE_STATELESS_TYPE("a"), .after = CADRE_NAMES("c", "absent")};
    const cadre_entity_vtable b = {CADRE_STATELESS_TYPE("b")}, d = {CADRE_STATELESS_TYPE("d")};
    cadre_entity_vtable c = {CADRE_STATELESS_TYPE("c")};
    test_world opened = OPEN_WORLD(.entity_types = CADRE_LIST(&d, &a, &c, &b));
    for (uint32_t i = 0; i < 4; i++) {
        ck_assert_int_eq(cadre_world_type(opened.world, i)->state->name[0], "bcad"[i]);
    }
    add_entity(&opened, "d", ORIGIN);
    run_ticks(&opened, 1);
    c.after = CADRE_NAMES("a");
    assert_refused(cadre_world_open(opened.registry, &(cadre_world_header){0}, &error),
                   "a after c");
    close_world(&opened);
}

START_TEST(counters_add_up_in_order_of_name) {
    test_world opened = open_cells();
    cadre_count(EDITOR(opened), "shots", 2);
    cadre_count(EDITOR(opened), "hits", 0);
    cadre_count(EDITOR(opened), "shots", 3);
    ck_assert_str_eq(cadre_world_counter(opened.world, 0)->name, "hits");
    ck_assert_int_eq(cadre_world_counter(opened.world, 1)->value, 5);
    ck_assert_ptr_null(cadre_world_counter(opened.world, 2));
    close_world(&opened);
}

void add_entity_tests(Suite *suite) {
    add_test(suite, stale_id_never_reaches_the_entity_that_reuses_its_index);
    add_test(suite, spawn_gives_an_id_at_once_and_takes_effect_at_the_commit);
    add_test(suite, message_is_matched_by_name_field_by_field_and_precedes_death);
    add_test(suite, endless_exchange_of_messages_is_stopped_and_named);
    add_test(suite, each_entity_thinks_once_a_tick_whenever_the_slices_run);
    add_test(suite, think_may_not_change_the_world);
    add_test(suite, tick_sets_and_checks_the_floating_point_mode);
    add_test(suite, random_streams_differ_by_entity_and_tick);
    add_test(suite, types_run_by_after_and_then_by_name);
    add_test(suite, counters_add_up_in_order_of_name);
}
