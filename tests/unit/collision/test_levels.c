// What of a level is solid, how it is prepared, and characters that wander over real ones.
#include "arena.h"

#include <malloc.h>
#include <stdlib.h>

#define WALKERS 60
#define TICKS 200

static const cadre_solid_level *solid_level(const arena *a) {
    const cadre_solid_level *level = NULL;
    assert_ok(level = a->collision.solid_level(a->collision.self, a->tick->level, &error));
    return level;
}

START_TEST(only_sound_triangles_of_solid_nodes_count) {
    // The second triangle has no area, and the third is a coarser level of detail.
    const cadre_mesh_desc mesh = {.size = sizeof mesh,
                                  .vertex_count = 3,
                                  .index_count = 9,
                                  .indices = (uint32_t[]){0, 1, 2, 0, 1, 1, 0, 1, 2},
                                  .positions = (cadre_vec3[]){{0, 0, 0}, {0, 0, 1}, {1, 0, 0}},
                                  .lod_count = 2,
                                  .lods = (cadre_mesh_lod[]){{0, 6, 0}, {6, 3, 1}}};
    const cadre_node nodes[] = {
        {.parent = 1, .properties = "{\"solid\": true}"},
        {.parent = CADRE_NO_INDEX, .properties = "{\"solid\": false}"},
        {.parent = CADRE_NO_INDEX, .properties = "{\"solid\": 0}"},
        {.parent = CADRE_NO_INDEX, .properties = "{\"solid\": 1, \"paint\": {\"solid\": false}}"},
        {.parent = 3},
    };
    cadre_affine palette[5];
    cadre_part parts[5];
    for (uint32_t i = 0; i < 5; i++) {
        palette[i] = cadre_affine_of(
            (cadre_transform){{0, (float)i, 0}, {0, 0, 0, 1}, {i == 4 ? -2.0f : 1.0f, 1, 1}});
        parts[i] = (cadre_part){.node = i, .first_bone = i};
    }
    const cadre_model model = {.size = sizeof model,
                               .node_count = 5,
                               .part_count = 5,
                               .nodes = nodes,
                               .node_order = (uint32_t[]){1, 0, 2, 3, 4},
                               .rest_palette = palette,
                               .parts = parts,
                               .meshes = CADRE_LIST(&mesh)};
    arena *a = arena_create();
    arena_open_model(a, &model);
    const cadre_solid_level *level = solid_level(a);
    ck_assert_uint_eq(level->triangle_count, 2);
    assert_near(level->bounds.min, V(-2, 3, 0), 0);
    assert_near(level->bounds.max, V(1, 4, 1), 0);
    for (int i = 0; i < 2; i++) {
        const cadre_triangle *t = &level->triangles[i];
        ck_assert_float_gt(cadre_cross(cadre_sub(t->b, t->a), cadre_sub(t->c, t->a)).y, 0);
    }
    cadre_error error;
    ck_assert_uint_eq(
        a->collision.solid_level(a->collision.self, (cadre_asset){0}, &error)->triangle_count, 0);
    arena_destroy(a);
}

static void cast_down(void *data, uint32_t index, uint32_t worker) {
    (void)worker;
    arena *a = data;
    cadre_hit hit = {0};
    a->collision.cast_ray(a->collision.self, a->tick, NULL,
                          &(cadre_ray){V(50, (float)index, 40), V(0, -1, 0), 99}, &hit);
    a->triangles[ARENA_TRIANGLES - 1 - index].a = hit.point;
}

START_TEST(workers_may_be_the_first_to_use_a_level) {
    arena *a = arena_create();
    a->options.threads = 4;
    add_floor(a);
    add_clutter(a, 3000);
    arena_open(a);
    const cadre_host *host = cadre_registry_host(a->registry);
    host->run_jobs(host, cast_down, a, 32);
    for (uint32_t i = 0; i < 32; i++) {
        assert_near(a->triangles[ARENA_TRIANGLES - 1 - i].a, V(50, 0, 40), 1e-4f);
    }
    arena_destroy(a);
}

/// Collision may make only so many more allocations.
static void *rationed_reallocate(void *user, const char *plugin, void *block, uint64_t size) {
    int *ration = user;
    if (size && plugin && !strcmp(plugin, "collision") && (*ration)-- <= 0) {
        return NULL;
    }
    void *fresh = size ? aligned_alloc(64, (size + 63) / 64 * 64) : NULL;
    if (fresh && block) {
        size_t old_size = malloc_usable_size(block);
        memcpy(fresh, block, old_size < size ? old_size : size);
    }
    free(block);
    return fresh;
}

START_TEST(character_waits_while_there_is_no_memory_for_its_level) {
    int ration = 1000;
    arena *a = arena_create();
    a->options.user = &ration;
    a->options.reallocate = rationed_reallocate;
    add_floor(a);
    add_clutter(a, 300);
    arena_open(a);
    for (int allowed = 0; allowed < 8; allowed++) {
        ration = allowed;
        assert_refused(a->collision.solid_level(a->collision.self, a->tick->level, &error),
                       "memory");
    }
    cadre_mover mover = {.position = {50, 1, 40}};
    step_mover(a, &mover, 1, 0);
    assert_near(mover.position, V(50, 1, 40), 0);
    ration = 1000;
    solid_level(a);
    ration = 0;
    for (int tick = 0; tick < 20; tick++) {
        step_mover(a, &mover, 0, 0);
    }
    assert_near(mover.position, V(50, 0, 40), 0.002f);
    ck_assert_int_eq(ration, 0);
    arena_destroy(a);
}

// Random walks

static cadre_capsule body_of(const cadre_mover *mover) {
    cadre_vec3 p = mover->position;
    return (cadre_capsule){V(p.x, p.y + 0.35f, p.z), V(p.x, p.y + 1.45f, p.z), 0.35f};
}

static bool is_inside_something(const arena *a, const cadre_mover *mover) {
    cadre_capsule body = body_of(mover);
    return a->collision.overlap(a->collision.self, a->tick, NULL, &body, &(cadre_hit){0});
}

/// Just above any triangle at all, so some begin on roofs, in cracks and inside walls.
static cadre_mover drop_in(arena *a, const cadre_solid_level *level) {
    const cadre_triangle *t =
        &level->triangles[cadre_random_below(&a->random, level->triangle_count)];
    return (cadre_mover){
        .position = cadre_add(cadre_scale(cadre_add(cadre_add(t->a, t->b), t->c), 1.0f / 3),
                              V(0, 0.3f, 0))};
}

/// Whether a free body's centre went straight through a triangle. A step or a corner is cut by no
/// more than the radius, which a short move cannot use up.
static bool crossed_a_surface(const arena *a, cadre_vec3 from, cadre_vec3 to) {
    cadre_ray path =
        cadre_ray_between(cadre_add(from, V(0, 0.9f, 0)), cadre_add(to, V(0, 0.9f, 0)));
    cadre_hit hit;
    bool is_short = fabsf(path.direction.y) > 0.9f || path.length < 0.7f;
    return is_short && a->collision.cast_ray(a->collision.self, a->tick, NULL, &path, &hit);
}

static void wander(arena *a, cadre_mover mover, float lowest, int *grounded_ticks) {
    cadre_vec3 wish = {0, 0, 0};
    bool is_free = !is_inside_something(a, &mover);
    int hovering = 0;
    for (int tick = 0; tick < TICKS && mover.position.y > lowest; tick++) {
        if (cadre_random_below(&a->random, 12) == 0) {
            wish = cadre_scale(random_direction(a), cadre_random_between(&a->random, 0, 9));
        }
        if (mover.grounded && cadre_random_below(&a->random, 40) == 0) {
            mover.velocity.y = 5;
        }
        cadre_vec3 from = mover.position;
        step_mover(a, &mover, wish.x, wish.z);
        bool stays_free = !is_inside_something(a, &mover);
        bool hovers = !mover.grounded && cadre_distance(from, mover.position) < 0.002f;
        hovering = hovers ? hovering + 1 : 0;
        if (is_free &&
            (!stays_free || hovering > 10 || crossed_a_surface(a, from, mover.position))) {
            ck_abort_msg("%s from (%.9g, %.9g, %.9g), wishing for (%.9g, %.9g)",
                         !stays_free ? "sank in"
                         : hovers    ? "hung in the air"
                                     : "passed through",
                         (double)from.x, (double)from.y, (double)from.z, (double)wish.x,
                         (double)wish.z);
        }
        is_free = stays_free;
        *grounded_ticks += mover.grounded && is_free;
    }
}

static void wander_over(const char *path) {
    arena *a = arena_create();
    arena_open_file(a, path);
    const cadre_solid_level *level = solid_level(a);
    int grounded_ticks = 0;
    for (int walker = 0; walker < WALKERS; walker++) {
        wander(a, drop_in(a, level), level->bounds.min.y - 2, &grounded_ticks);
    }
    ck_assert_int_gt(grounded_ticks, WALKERS * TICKS / 10);
    arena_destroy(a);
}

START_TEST(wanderers_never_sink_in_pass_through_or_hang_in_the_air) {
    const char *const levels[] = {"levels/collision-world.glb", "levels/dungeon.glb",
                                  "levels/nav_test.glb", "levels/zdm2.glb"};
    for (uint32_t i = 0; i < CADRE_COUNT(levels); i++) {
        wander_over(data_path(levels[i]).text);
    }
}

START_TEST(wanderers_stay_sound_in_a_heap_of_triangles) {
    arena *a = arena_create();
    add_floor(a);
    add_clutter(a, 3000);
    arena_open(a);
    int grounded_ticks = 0;
    for (int walker = 0; walker < WALKERS; walker++) {
        wander(a, drop_in(a, solid_level(a)), -12, &grounded_ticks);
    }
    ck_assert_int_gt(grounded_ticks, WALKERS * TICKS / 10);
    arena_destroy(a);
}

/// The hash is our own output, and holds only that every compiler and processor gives the same.
START_TEST(walk_has_the_same_bits_in_every_build) {
    arena *a = arena_create();
    a->options.scalar = _i;
    add_floor(a);
    add_clutter(a, 1500);
    arena_open(a);
    add_person(a, V(1, 0, 1));
    cadre_shape plank = {.form = CADRE_FORM_BOX, .solid = true, .half = {3, 0.2f, 1}};
    add_body(a, plank, V(-2, 0.2f, 0), cadre_quat_yaw_pitch(1, 0.3f));
    cadre_mover mover = {.position = {0, 11, 0}};
    cadre_random hash = {0};
    cadre_vec3 goal = {0, 0, 0};
    for (int tick = 0; tick < 600; tick++) {
        goal = tick % 20 ? goal : cadre_scale(random_direction(a), 6);
        step_mover(a, &mover, goal.x - mover.position.x, goal.z - mover.position.z);
        cadre_hit hit = {0};
        cadre_ray ray = {body_of(&mover).b, random_direction(a), 30};
        a->collision.cast_ray(a->collision.self, a->tick, NULL, &ray, &hit);
        const float values[] = {mover.position.x, mover.position.y, mover.position.z, hit.distance};
        uint64_t words[2];
        memcpy(words, values, sizeof words);
        hash = cadre_random_branch(cadre_random_branch(hash, words[0]), words[1]);
    }
    ck_assert_uint_eq(hash.state, 3490196968213378985u);
    arena_destroy(a);
}

void add_level_tests(Suite *suite) {
    add_test(suite, only_sound_triangles_of_solid_nodes_count);
    add_test(suite, workers_may_be_the_first_to_use_a_level);
    add_test(suite, character_waits_while_there_is_no_memory_for_its_level);
    add_data_test(suite, wanderers_never_sink_in_pass_through_or_hang_in_the_air);
    add_loop_test(suite, walk_has_the_same_bits_in_every_build, 2);
    add_test(suite, wanderers_stay_sound_in_a_heap_of_triangles);
}
