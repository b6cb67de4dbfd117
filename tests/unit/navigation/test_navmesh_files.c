// Navmesh files: fresh, stale, damaged and forged; and bakes that fail.
#include "box_level.h"
#include "walkers_world.h"

#include <rationed_memory.h>

#include <unistd.h>
#include <xxhash.h>

static box_level level;
static walkers_world scene;
static const cadre_navigation *const nav = &scene.navigation;
static cadre_error warning;
static uint8_t bytes[1 << 16];

static void note_warning(void *user, const char *plugin, uint32_t severity, const char *text) {
    (void)user, (void)plugin, (void)severity;
    cadre_fail(&warning, "%s", text);
}

static void open_level(cadre_registry_options options) {
    options.threads = 1;
    options.log = note_warning;
    warning.message[0] = 0;
    open_world(&scene, &options, scratch_path("yard.glb").text, &level.model);
}

static void make_yard(void) {
    start_level(&level, 8);
    add_block(&level, (cadre_vec3){-0.2f, 0, -2}, (cadre_vec3){0.2f, 2, 2});
}

static size_t read_file(void) {
    FILE *file = fopen(scratch_path("yard.navmesh").text, "rb");
    size_t size = fread(bytes, 1, sizeof bytes, file);
    fclose(file);
    return size;
}

static void write_file(const uint8_t *content, size_t size) {
    FILE *file = fopen(scratch_path("yard.navmesh").text, "wb");
    ck_assert_uint_eq(fwrite(content, 1, size, file), size);
    fclose(file);
}

static size_t bake_yard(void) {
    make_yard();
    open_level((cadre_registry_options){0});
    assert_ok(nav->bake(nav->self, scene.tick->level, NULL, NULL, &error));
    close_world(&scene);
    return read_file();
}

/// Opens the level afresh, and crosses it.
static cadre_path cross_yard(void) {
    open_level((cadre_registry_options){0});
    cadre_path path = find(&scene, (cadre_path_request){.from = {-3, 0, 0}, .to = {3, 0, 0}});
    close_world(&scene);
    return path;
}

static void assert_baked_again(const char *reason) {
    ck_assert_uint_eq(cross_yard().status, CADRE_PATH_COMPLETE);
    ck_assert_msg(strstr(warning.message, "yard.navmesh") && strstr(warning.message, reason), "%s",
                  warning.message);
}

static void forge(uint8_t *content, size_t size, size_t offset, uint32_t word) {
    memcpy(content + offset, &word, sizeof word);
    uint64_t checksum = XXH3_64bits(content + 16, size - 16);
    memcpy(content + 8, &checksum, sizeof checksum);
    write_file(content, size);
}

START_TEST(a_file_gives_the_same_paths_as_a_bake_at_load) {
    make_yard();
    cadre_path unbaked = cross_yard();
    ck_assert_str_eq(warning.message, "");
    bake_yard();
    ck_assert(unbaked.length > 7 && cross_yard().length == unbaked.length);
    ck_assert_str_eq(warning.message, "");
}

START_TEST(a_stale_file_is_named_and_left_alone) {
    size_t size = bake_yard();
    add_block(&level, (cadre_vec3){-0.2f, 0, -4}, (cadre_vec3){0.2f, 2, 0});
    assert_baked_again("the level has changed");
    ck_assert_uint_eq(read_file(), size);
    make_yard();
    forge(bytes, size, 20, 0x3f000000); // A radius of 0.5.
    assert_baked_again("other navigation settings");
    forge(bytes, size, 16, 2);
    assert_baked_again("version 2");
}

START_TEST(a_damaged_file_is_named) {
    size_t size = bake_yard();
    write_file(bytes, size - 1);
    assert_baked_again("bytes");
    write_file(bytes, 0);
    assert_baked_again("too short");
    bytes[size / 2] ^= 1;
    write_file(bytes, size);
    assert_baked_again("checksum");
    bytes[0] = 0;
    write_file(bytes, size);
    assert_baked_again("not a navmesh");
}

START_TEST(a_forged_file_is_refused_or_harmless) {
    size_t size = bake_yard();
    const uint32_t words[] = {0, 1, 5, 7, UINT32_MAX, 0x7f800000, 0x49000000, 0xc0400000};
    static uint8_t forged[sizeof bytes];
    cadre_random random = {(uint64_t)_i};
    int refused = 0;
    for (int round = 0; round < 100; round++) {
        memcpy(forged, bytes, size);
        forge(forged, size, 16 + 4 * (size_t)cadre_random_below(&random, (uint32_t)(size - 16) / 4),
              words[cadre_random_below(&random, CADRE_COUNT(words))]);
        open_level((cadre_registry_options){0});
        add_obstacle(&scene,
                     (cadre_shape){CADRE_FORM_BOX, .blocks_paths = true, .half = {0.3f, 1, 0.3f}},
                     (cadre_vec3){2, 1, 1}, cadre_quat_identity());
        cadre_vec3 ends[4] = {{0}};
        nav->spread_points(nav->self, scene.tick, 1, ends, 4);
        for (int i = 0; i < 4; i++) {
            cadre_path path = find(
                &scene, (cadre_path_request){.from = ends[i], .to = any_point(&scene, 1, &random)});
            ck_assert(isfinite(path.length));
        }
        refused += warning.message[0] != 0;
        close_world(&scene);
    }
    ck_assert(refused > 10 && refused < 90);
}

static bool cancel(void *user, float done) {
    *(float *)user = done;
    return false;
}

START_TEST(a_failed_bake_keeps_the_old_file) {
    size_t size = bake_yard();
    start_level(&level, 20);
    open_level((cadre_registry_options){0});
    float done = 0;
    assert_refused(nav->bake(nav->self, scene.tick->level, cancel, &done, &error),
                   "yard.glb: the bake was cancelled");
    ck_assert(done > 0 && done < 1);
    close_world(&scene);
    const struct {
        float side;
        const char *reason;
    } levels[] = {{0.5f, "no floor"}, {9000, "too large"}};
    for (uint32_t i = 0; i < CADRE_COUNT(levels); i++) {
        start_level(&level, levels[i].side);
        open_level((cadre_registry_options){0});
        assert_refused(nav->bake(nav->self, scene.tick->level, NULL, NULL, &error),
                       levels[i].reason);
        close_world(&scene);
    }
    ck_assert_uint_eq(read_file(), size);
    ck_assert_uint_eq(cross_yard().status, CADRE_PATH_OFF_MESH);
    ck_assert(strstr(warning.message, "yard.glb: no navmesh: 9000 m by 9000 m"));
}

START_TEST(running_out_of_memory_is_reported_and_leaks_nothing) {
    bake_yard();
    if (_i) {
        unlink(scratch_path("yard.navmesh").text);
    }
    bool refused = true;
    for (uint32_t request = 1; refused; request++) {
        test_memory memory = {0};
        open_level(rationed(&memory));
        memory.refuse = memory.requests + request;
        cadre_error error;
        bool prepared = nav->prepare(nav->self, scene.tick->level, &error);
        refused = memory.requests >= memory.refuse;
        ck_assert(prepared || (refused && strstr(error.message, "memory")));
        close_world(&scene);
        ck_assert_int_eq(memory.blocks, 0);
    }
}

void add_tests(Suite *suite) {
    add_test(suite, a_file_gives_the_same_paths_as_a_bake_at_load);
    add_test(suite, a_stale_file_is_named_and_left_alone);
    add_test(suite, a_damaged_file_is_named);
    add_loop_test(suite, a_forged_file_is_refused_or_harmless, 2);
    add_test(suite, a_failed_bake_keeps_the_old_file);
    add_loop_test(suite, running_out_of_memory_is_reported_and_leaks_nothing, 2);
}
