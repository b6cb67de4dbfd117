#include "kernel_tests.h"

test_world open_world_with(const cadre_plugin *plugin, cadre_registry_options options,
                           const char *const *plugins) {
    test_world opened = {.registry = load_plugins(&options, plugins)};
    cadre_module *module = NULL;
    assert_ok(module = cadre_registry_add(opened.registry, plugin, &error));
    assert_ok(cadre_registry_open(opened.registry, &error));
    cadre_world_header start = {.seed = 1};
    assert_ok(opened.world = cadre_world_open(opened.registry, &start, &error));
    opened.context = module ? module->context : NULL;
    return opened;
}

void close_world(test_world *opened) {
    cadre_world_destroy(opened->world);
    cadre_registry_destroy(opened->registry);
}

void commit(test_world *opened) {
    assert_ok(cadre_world_commit(opened->world, NULL, &error));
}

cadre_entity add_entity(test_world *opened, const char *type, cadre_vec3 position) {
    cadre_entity entity = cadre_spawn(
        EDITOR(*opened), (cadre_spawn_desc){.prefab = cadre_name_of(type), .position = position});
    commit(opened);
    return entity;
}

void *state_of(test_world *opened, cadre_entity entity) {
    cadre_batch one;
    ck_assert(cadre_look_up(EDITOR(*opened), entity, &one));
    return one.states;
}

void run_ticks(test_world *opened, int count) {
    while (count--) {
        assert_ok(cadre_world_update(opened->world, NULL, &error));
    }
}

void add_tests(Suite *suite) {
    add_loader_tests(suite);
    add_field_tests(suite);
    add_entity_tests(suite);
    add_link_tests(suite);
    add_controller_tests(suite);
    add_search_tests(suite);
    add_state_tests(suite);
    add_representation_tests(suite);
    add_family_tests(suite);
    add_table_tests(suite);
    add_shared_field_tests(suite);
    add_piece_tests(suite);
    add_job_tests(suite);
}
