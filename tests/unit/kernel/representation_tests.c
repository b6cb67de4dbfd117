// What the RepresentationManager tells a stage, which here only writes it down.
#include "kernel_tests.h"

#include <cadre/stage.h>

typedef struct diary {
    cadre_error text;
} diary;

#define NOTE(self, format, ...)                                                                    \
    cadre_fail(&((diary *)(self))->text, "%s" format " ", ((diary *)(self))->text.message,         \
               __VA_ARGS__)

static void begin(void *self, const cadre_tick *tick, uint32_t kind, const cadre_stage_link *links,
                  uint32_t link_count) {
    (void)tick, (void)links, (void)link_count;
    ((diary *)self)->text.message[0] = 0;
    NOTE(self, "%s", kind == CADRE_SYNC_JUMP ? "jump" : "step");
}

static bool add(void *self, const cadre_stage_type *type, cadre_entity entity) {
    return !NOTE(self, "+%s%u", type->name, entity.index);
}

static void snap(void *self, cadre_entity entity) {
    NOTE(self, "snap%u", entity.index);
}

static void show(void *self, const cadre_stage_type *type, const cadre_tick *tick,
                 const cadre_batch *batch) {
    (void)tick;
    NOTE(self, "%s*%u", type->name, batch->count);
}

static void hear(void *self, const cadre_event *event) {
    NOTE(self, "event%u@%g", event->source.index, (double)event->position.x);
}

static void take_away(void *self, cadre_entity entity) {
    NOTE(self, "-%u", entity.index);
}

static bool end(void *self, const cadre_tick *tick, cadre_error *error) {
    (void)self, (void)tick, (void)error;
    return true;
}

static void clear(void *self) {
    NOTE(self, "%s", "clear");
}

static const cadre_stage stage = {sizeof stage,        .begin = begin, .add = add,
                                  .snap = snap,        .sync = show,   .event = hear,
                                  .remove = take_away, .end = end,     .clear = clear};
static const cadre_entity_vtable a = {CADRE_STATELESS_TYPE("a")}, b = {CADRE_STATELESS_TYPE("b")};
static const cadre_plugin staged = {CADRE_PLUGIN_HEAD("test", "1"), .context_size = sizeof(diary),
                                    .provides = CADRE_PROVIDES({CADRE_STAGE, &stage}),
                                    .entity_types = CADRE_LIST(&a, &b)};

static const char *synced(test_world *opened) {
    assert_ok(cadre_world_sync(opened->world, CADRE_SYNC_STEP, &error));
    return ((diary *)opened->context)->text.message;
}

START_TEST(event_arrives_once_and_before_its_source_is_removed) {
    test_world opened = open_world_with(&staged, (cadre_registry_options){0}, NULL);
    cadre_entity first = add_entity(&opened, "a", cadre_vec3_of(7, 0, 0));
    cadre_entity second = add_entity(&opened, "a", ORIGIN);
    ck_assert_str_eq(synced(&opened), "jump +a0 +a1 a*2 ");
    cadre_emit(EDITOR(opened), first, "explosion");
    cadre_destroy(EDITOR(opened), first);
    cadre_snap(EDITOR(opened), second);
    add_entity(&opened, "b", ORIGIN);
    ck_assert_str_eq(synced(&opened), "step +b2 snap1 a*1 b*1 event0@7 -0 ");
    ck_assert_str_eq(synced(&opened), "step a*1 b*1 ");
    cadre_world_destroy(opened.world);
    ck_assert_str_eq(((diary *)opened.context)->text.message, "step a*1 b*1 clear ");
    cadre_registry_destroy(opened.registry);
}

START_TEST(restore_keeps_the_representations_that_still_match) {
    test_world opened = open_world_with(&staged, (cadre_registry_options){0}, NULL);
    cadre_entity victim = add_entity(&opened, "a", ORIGIN);
    cadre_snapshot snapshot = {0};
    assert_ok(cadre_world_snapshot(opened.world, &snapshot, &error));
    for (int i = 0; i < 4; i++) {
        add_entity(&opened, "a", ORIGIN);
    }
    cadre_destroy(EDITOR(opened), victim);
    commit(&opened);
    synced(&opened);
    cadre_emit(EDITOR(opened), victim, "from a future that will not happen");
    assert_ok(cadre_world_restore(opened.world, &snapshot, &error));
    add_entity(&opened, "a", ORIGIN); // The same entity as before.
    add_entity(&opened, "b", ORIGIN); // The same id, of another type.
    run_ticks(&opened, 1);
    add_entity(&opened, "a", ORIGIN); // The same id and type, at another tick.
    ck_assert_str_eq(synced(&opened), "step +a0 -3 +a3 -2 +b2 a*3 b*1 -4 ");
    cadre_snapshot_free(&snapshot);
    close_world(&opened);
}

void add_representation_tests(Suite *suite) {
    add_test(suite, event_arrives_once_and_before_its_source_is_removed);
    add_test(suite, restore_keeps_the_representations_that_still_match);
}
