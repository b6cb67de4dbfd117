// Searching by name, type, tag, radius and ray, with either spatial plugin.
#include "kernel_tests.h"

typedef struct rock {
    cadre_shape shape;
} rock;

static const cadre_field rock_fields[] = {
    CADRE_FIELD(rock, shape, .initial = "{form: box, half: [1, 1, 1], layers: 1}")};
static const cadre_entity_vtable rock_type = {CADRE_ENTITY_TYPE(rock, rock_fields),
                                              .tags = CADRE_NAMES("cover")};
static const cadre_entity_vtable marker_type = {CADRE_STATELESS_TYPE("marker")};
static const cadre_plugin rocks = {CADRE_PLUGIN_HEAD("test", "1"),
                                   .entity_types = CADRE_LIST(&rock_type, &marker_type)};

static test_world open_rocks(const char *spatial) {
    return open_world_with(&rocks, (cadre_registry_options){0}, CADRE_NAMES(spatial));
}

static cadre_vec3 random_point(cadre_random *random, float reach) {
    float x = cadre_random_between(random, -reach, reach);
    float y = cadre_random_between(random, -reach, reach);
    return cadre_vec3_of(x, y, cadre_random_between(random, -reach, reach));
}

static void scatter_rocks(test_world *opened, cadre_random random, int count) {
    while (count--) {
        cadre_spawn_desc desc = {.prefab = cadre_name_of("rock"),
                                 .position = random_point(&random, 20)};
        desc.rotation = cadre_quat_facing(random_point(&random, 1));
        cadre_shape *shape = state_of(opened, cadre_spawn(EDITOR(*opened), desc));
        shape->form = count % 2 ? CADRE_FORM_BOX : CADRE_FORM_CAPSULE;
        shape->half = cadre_vec3_abs(random_point(&random, 2));
        shape->layers = 1u << count % 3;
    }
    commit(opened);
}

START_TEST(entities_are_found_by_name_type_and_tag) {
    test_world opened = open_rocks("spatial_bvh");
    cadre_spawn_desc named = {.prefab = cadre_name_of("marker"), .name = cadre_name_of("flag")};
    cadre_entity first = cadre_spawn(EDITOR(opened), named);
    cadre_entity second = cadre_spawn(EDITOR(opened), named);
    cadre_entity stone = add_entity(&opened, "rock", ORIGIN);
    cadre_entity found[4];
    ck_assert(cadre_entity_equal(cadre_find(EDITOR(opened), "flag"), first));
    ck_assert_uint_eq(cadre_search(EDITOR(opened), (cadre_query){.type = named.prefab}, found, 4),
                      2);
    ck_assert_uint_eq(cadre_search(EDITOR(opened), (cadre_query){.ignore = first}, found, 4), 2);
    ck_assert_uint_eq(
        cadre_search(EDITOR(opened), (cadre_query){.tag = cadre_name_of("cover")}, found, 4), 1);
    ck_assert(cadre_entity_equal(found[0], stone));
    cadre_destroy(EDITOR(opened), first);
    commit(&opened);
    ck_assert(cadre_entity_equal(cadre_find(EDITOR(opened), "flag"), second));
    ck_assert(cadre_entity_is_null(cadre_find(EDITOR(opened), "nobody")));
    close_world(&opened);
}

START_TEST(searches_see_the_positions_of_the_last_commit) {
    test_world opened = open_rocks("spatial_bvh");
    cadre_entity stone = add_entity(&opened, "rock", ORIGIN), found;
    cadre_query near_origin = {.centre = {3, 0, 0}, .radius = 2.01f};
    cadre_batch one;
    cadre_look_up(EDITOR(opened), stone, &one);
    one.positions->x = -0.1f;
    ck_assert_uint_eq(cadre_search(EDITOR(opened), near_origin, &found, 1), 1);
    commit(&opened);
    ck_assert_uint_eq(cadre_search(EDITOR(opened), near_origin, &found, 1), 0);
    one.scales->x = 2;
    commit(&opened);
    cadre_hit hit;
    cadre_ray ray = {{10, 0, 0}, {-1, 0, 0}, 100};
    ck_assert_uint_eq(cadre_search_ray(EDITOR(opened), (cadre_query){0}, ray, &hit, 1), 1);
    ck_assert(fabsf(hit.distance - 8.1f) < 1e-5f && hit.normal.x == 1);
    cadre_destroy(EDITOR(opened), stone);
    commit(&opened);
    ck_assert_uint_eq(cadre_search_ray(EDITOR(opened), (cadre_query){0}, ray, &hit, 1), 0);
    close_world(&opened);
}

START_TEST(spatial_plugin_never_changes_a_result) {
    test_world worlds[] = {open_rocks("spatial_grid"), open_rocks("spatial_bvh")};
    cadre_random random = {5};
    uint32_t total = 0;
    for (int i = 0; i < 2; i++) {
        scatter_rocks(&worlds[i], random, 1500);
    }
    for (uint32_t round = 0; round < 300; round++) {
        cadre_query query = {.layers = round % 4, .centre = random_point(&random, 20)};
        query.radius = round % 50 ? 5 : 60;
        cadre_ray ray = {query.centre, cadre_normalize(random_point(&random, 1)), 30};
        cadre_entity found[2][8] = {0};
        cadre_hit hits[2][3] = {0};
        for (int i = 0; i < 2; i++) {
            total += cadre_search(EDITOR(worlds[i]), query, found[i], 8);
            total += cadre_search_ray(EDITOR(worlds[i]), query, ray, hits[i], 3);
            cadre_destroy(EDITOR(worlds[i]), found[i][0]);
            commit(&worlds[i]);
        }
        ck_assert_mem_eq(found[0], found[1], sizeof found[0]);
        ck_assert_mem_eq(hits[0], hits[1], sizeof hits[0]);
    }
    ck_assert_uint_gt(total, 3000);
    close_world(&worlds[0]);
    close_world(&worlds[1]);
}

// Steps along the ray by the distance to the nearest shape, which never passes through one.
static float march(const cadre_body *bodies, int count, cadre_ray ray) {
    float travelled = 0, nearest = 1;
    while (travelled < ray.length && nearest > 1e-5f) {
        nearest = FLT_MAX;
        for (int i = 0; i < count; i++) {
            cadre_vec3 point = cadre_add_scaled(ray.origin, ray.direction, travelled);
            nearest = cadre_min(nearest, cadre_body_distance(&bodies[i], point));
        }
        travelled += nearest;
    }
    return cadre_min(travelled, ray.length);
}

START_TEST(ray_hits_where_marching_along_it_does) {
    test_world opened = open_rocks("spatial_bvh");
    cadre_random random = {9};
    cadre_body bodies[300];
    scatter_rocks(&opened, random, 300);
    for (uint32_t i = 0; i < 300; i++) {
        ck_assert(cadre_body_of(EDITOR(opened), (cadre_entity){i, 1}, &bodies[i]));
    }
    int hits = 0;
    for (int round = 0; round < 300; round++) {
        cadre_ray ray = {random_point(&random, 20), .length = 25};
        ray.direction = cadre_normalize(random_point(&random, 1));
        cadre_hit hit = {.distance = ray.length};
        hits += (int)cadre_search_ray(EDITOR(opened), (cadre_query){0}, ray, &hit, 1);
        ck_assert_float_eq_tol(hit.distance, march(bodies, 300, ray), 2e-3f);
        ck_assert_float_le(cadre_dot(hit.normal, ray.direction), 0);
    }
    ck_assert_int_gt(hits, 50);
    close_world(&opened);
}

START_TEST(solid_search_ignores_what_the_ignored_entity_carries) {
    test_world opened = open_rocks("spatial_bvh");
    cadre_entity pile[4];
    for (int i = 0; i < 4; i++) {
        pile[i] = add_entity(&opened, "rock", ORIGIN);
        ((cadre_shape *)state_of(&opened, pile[i]))->solid = true;
        ck_assert(!i ||
                  cadre_attach(EDITOR(opened), pile[i], (cadre_attachment){.parent = pile[i - 1]}));
    }
    commit(&opened);
    cadre_entity found[4];
    cadre_query query = {.ignore = pile[1], .radius = 1};
    ck_assert_uint_eq(cadre_search(EDITOR(opened), query, found, 4), 3);
    query.solid = true;
    ck_assert_uint_eq(cadre_search(EDITOR(opened), query, found, 4), 1);
    ck_assert(cadre_entity_equal(found[0], pile[0]));
    close_world(&opened);
}

void add_search_tests(Suite *suite) {
    add_test(suite, entities_are_found_by_name_type_and_tag);
    add_test(suite, searches_see_the_positions_of_the_last_commit);
    add_test(suite, solid_search_ignores_what_the_ignored_entity_carries);
    add_test(suite, spatial_plugin_never_changes_a_result);
    add_test(suite, ray_hits_where_marching_along_it_does);
}
