// Children that are listed or die with their parent, and random streams that outlast a tick.
#include "kernel_tests.h"

static const cadre_entity_vtable thing_type = {CADRE_STATELESS_TYPE("thing")};
static const cadre_plugin plugin = {CADRE_PLUGIN_HEAD("test", "1"),
                                    .entity_types = CADRE_LIST(&thing_type)};

static test_world open_things(cadre_entity *things, int count) {
    test_world opened = open_world_with(&plugin, (cadre_registry_options){0}, NULL);
    for (int i = 0; i < count; i++) {
        things[i] = add_entity(&opened, "thing", ORIGIN);
    }
    return opened;
}

static void attach(test_world *opened, cadre_entity child, cadre_entity parent) {
    ck_assert(cadre_attach(EDITOR(*opened), child, (cadre_attachment){.parent = parent}));
}

START_TEST(children_are_listed_in_id_order) {
    cadre_entity things[5], found[5];
    test_world opened = open_things(things, 5);
    attach(&opened, things[4], things[2]);
    attach(&opened, things[0], things[2]);
    attach(&opened, things[3], things[2]);
    attach(&opened, things[1], things[0]);
    commit(&opened);
    cadre_detach(EDITOR(opened), things[3]);
    ck_assert_uint_eq(cadre_children(EDITOR(opened), things[2], found, 5), 2);
    ck_assert(cadre_entity_equal(found[0], things[0]) && cadre_entity_equal(found[1], things[4]));
    ck_assert_uint_eq(cadre_children(EDITOR(opened), things[2], found, 1), 1);
    ck_assert_uint_eq(cadre_children(EDITOR(opened), things[4], found, 5), 0);
    close_world(&opened);
}

// A chain longer than a commit has rounds, with one child that only follows and one that leaves.
START_TEST(a_chain_of_dependants_dies_in_one_commit) {
    cadre_entity things[102];
    test_world opened = open_things(things, 102);
    ck_assert(!cadre_destroy_with_parent(EDITOR(opened), things[0]));
    for (int i = 0; i < 100; i++) {
        attach(&opened, things[i], things[i + 1]);
        ck_assert(i == 0 || cadre_destroy_with_parent(EDITOR(opened), things[i]));
    }
    attach(&opened, things[101], things[100]);
    cadre_destroy_with_parent(EDITOR(opened), things[101]);
    cadre_detach(EDITOR(opened), things[101]);
    cadre_destroy(EDITOR(opened), things[100]);
    commit(&opened);
    ck_assert_uint_eq(cadre_world_entity_count(opened.world), 2);
    ck_assert(cadre_exists(EDITOR(opened), things[0]) && cadre_exists(EDITOR(opened), things[101]));
    close_world(&opened);
}

START_TEST(a_keyed_stream_is_the_same_in_every_tick) {
    test_world opened = open_things(NULL, 0);
    uint64_t first = cadre_random_of(EDITOR(opened), 4).state;
    run_ticks(&opened, 3);
    ck_assert_uint_eq(cadre_random_of(EDITOR(opened), 4).state, first);
    ck_assert_uint_ne(cadre_random_of(EDITOR(opened), 5).state, first);
    cadre_world_destroy(opened.world);
    cadre_world_header reseeded = {.seed = 2};
    assert_ok(opened.world = cadre_world_open(opened.registry, &reseeded, &error));
    ck_assert_uint_ne(cadre_random_of(EDITOR(opened), 4).state, first);
    close_world(&opened);
}

void add_family_tests(Suite *suite) {
    add_test(suite, children_are_listed_in_id_order);
    add_test(suite, a_chain_of_dependants_dies_in_one_commit);
    add_test(suite, a_keyed_stream_is_the_same_in_every_tick);
}
