// A world of test-local entity types, and the groups of the kernel's suite.
#pragma once

#include "harness.h"

#include <game/world.h>

typedef struct test_world {
    cadre_registry *registry;
    cadre_world *world;
    void *context; ///< Of the test's own plugin.
} test_world;

/// `plugins` names ours to load beside the test's own, or is null.
test_world open_world_with(const cadre_plugin *plugin, cadre_registry_options options,
                           const char *const *plugins);
void close_world(test_world *opened);

#define TEST_PLUGIN(...) (&(const cadre_plugin){CADRE_PLUGIN_HEAD("test", "1.0.0"), __VA_ARGS__})
#define OPEN_WORLD(...) open_world_with(TEST_PLUGIN(__VA_ARGS__), (cadre_registry_options){0}, NULL)

/// Spawns and commits.
cadre_entity add_entity(test_world *opened, const char *type, cadre_vec3 position);
void *state_of(test_world *opened, cadre_entity entity);
void commit(test_world *opened);
void run_ticks(test_world *opened, int count);

#define EDITOR(opened) cadre_world_editor((opened).world)
#define ORIGIN ((cadre_vec3){0, 0, 0})

void add_loader_tests(Suite *suite);
void add_field_tests(Suite *suite);
void add_entity_tests(Suite *suite);
void add_job_tests(Suite *suite);
void add_link_tests(Suite *suite);
void add_controller_tests(Suite *suite);
void add_search_tests(Suite *suite);
void add_state_tests(Suite *suite);
void add_representation_tests(Suite *suite);
void add_family_tests(Suite *suite);
void add_table_tests(Suite *suite);
void add_shared_field_tests(Suite *suite);
void add_piece_tests(Suite *suite);
