// Every provider of the spatial interface against brute force, with and without SIMD.
#include <cadre/spatial.h>
#include <conform/spatial_oracle.h>
#include <harness.h>

#include <stdlib.h>

#define KEYS 3000
#define GUARD 0xfeedfaceu

static const struct {
    const char *plugin;
    bool scalar;
} providers[] = {{"spatial_bvh", false}, {"spatial_bvh", true}, {"spatial_grid", false}};

typedef struct heap {
    uint32_t calls;
    uint32_t fail_at; ///< The call that fails, or 0.
    int64_t bytes;
} heap;

/// A space, and a plain array that should hold the same.
typedef struct fixture {
    heap heap;
    cadre_registry *registry;
    cadre_spatial spatial;
    cadre_space *space;
    cadre_random random;
    cadre_box boxes[KEYS];
    bool present[KEYS];
} fixture;

/// Keeps each block's size in the 64 bytes before it.
static void *counting_reallocate(void *user, const char *plugin, void *block, uint64_t size) {
    heap *h = user;
    if (plugin && size && ++h->calls == h->fail_at) {
        return NULL;
    }
    uint64_t *old = block ? (uint64_t *)block - 8 : NULL;
    uint64_t *fresh = size ? aligned_alloc(64, (size + 127) / 64 * 64) : NULL;
    if (fresh) {
        *fresh = size;
        if (old) {
            memcpy(fresh + 8, block, *old < size ? *old : size);
        }
    }
    h->bytes += (int64_t)size - (int64_t)(old ? *old : 0);
    free(old);
    return fresh ? fresh + 8 : NULL;
}

static fixture *set_up(int provider) {
    fixture *f = calloc(1, sizeof *f);
    ck_assert_ptr_nonnull(f);
    cadre_registry_options options = {.threads = 1,
                                      .scalar = providers[provider].scalar,
                                      .user = &f->heap,
                                      .reallocate = counting_reallocate};
    f->registry = open_plugins(&options, CADRE_NAMES(providers[provider].plugin));
    ck_assert(cadre_registry_find(f->registry, CADRE_SPATIAL, &f->spatial, sizeof f->spatial));
    f->space = f->spatial.create(f->spatial.self);
    ck_assert_ptr_nonnull(f->space);
    return f;
}

static void tear_down(fixture *f) {
    f->spatial.destroy(f->space);
    cadre_registry_destroy(f->registry);
    ck_assert_int_eq(f->heap.bytes, 0);
    free(f);
}

static cadre_vec3 random_point(fixture *f, float low, float high) {
    float x = cadre_random_between(&f->random, low, high);
    float y = cadre_random_between(&f->random, low, high);
    return cadre_vec3_of(x, y, cadre_random_between(&f->random, low, high));
}

static cadre_box plain_box(fixture *f, float most_half) {
    cadre_vec3 centre = random_point(f, -100, 100);
    return cadre_box_around(centre, random_point(f, 0, most_half));
}

/// A plain box with some sides replaced by extreme values, which may make it invalid.
static cadre_box odd_box(fixture *f) {
    const float extremes[] = {0,       -0.0f,    1e-40f,   1e9f,      -1e9f,
                              FLT_MAX, -FLT_MAX, INFINITY, -INFINITY, NAN};
    cadre_box box = plain_box(f, cadre_random_below(&f->random, 2) ? 0 : 300);
    float sides[6];
    memcpy(sides, &box, sizeof box);
    for (uint32_t changes = cadre_random_below(&f->random, 5); changes > 0; changes--) {
        uint32_t side = cadre_random_below(&f->random, 6);
        sides[side] = extremes[cadre_random_below(&f->random, CADRE_COUNT(extremes))];
    }
    memcpy(&box, sides, sizeof box);
    return box;
}

static void place(fixture *f, uint32_t key, cadre_box box) {
    if (!f->spatial.place(f->space, &key, &box, 1)) {
        ck_abort_msg("key %u was not placed", key);
    }
    f->boxes[key] = box;
    f->present[key] = cadre_box_is_valid(box);
}

static void take_out(fixture *f, uint32_t key) {
    f->spatial.remove(f->space, &key, 1);
    f->present[key] = false;
}

static cadre_vec3 random_direction(fixture *f) {
    const cadre_vec3 straight[] = {{1, 0, 0}, {-0.0f, -1, 0}, {0, 0, -1}, {0.6f, 0, 0.8f}};
    uint32_t pick = cadre_random_below(&f->random, 12);
    return pick < 4 ? straight[pick] : cadre_normalize(random_point(f, -1, 1));
}

static space_query random_probe(fixture *f) {
    space_query p = {.kind = cadre_random_below(&f->random, 3)};
    p.box = cadre_random_below(&f->random, 4) ? plain_box(f, 60) : odd_box(f);
    p.plane_count = cadre_random_below(&f->random, CADRE_MAX_PLANES + 1);
    for (uint32_t i = 0; i < p.plane_count; i++) {
        p.planes[i].normal = random_direction(f);
        p.planes[i].offset = cadre_random_between(&f->random, -20, 90);
    }
    // From a box's corner, a ray along an axis runs within two of its faces.
    cadre_vec3 corner = f->boxes[cadre_random_below(&f->random, KEYS)].min;
    p.ray.origin = cadre_length(corner) < 500 ? corner : random_point(f, -120, 120);
    p.ray.direction = random_direction(f);
    p.ray.length = (float[]){0, 30, 200, INFINITY}[cadre_random_below(&f->random, 4)];
    return p;
}

static uint32_t ask(const fixture *f, const space_query *p, uint32_t *keys, uint32_t capacity) {
    return space_query_run(&f->spatial, f->space, p, keys, capacity);
}

static void check_probe(fixture *f, const space_query *p) {
    uint32_t keys[KEYS + 1];
    uint8_t times[KEYS] = {0};
    uint32_t found = ask(f, p, keys, KEYS);
    ck_assert_uint_le(found, KEYS);
    for (uint32_t i = 0; i < found; i++) {
        times[keys[i]]++;
    }
    for (uint32_t key = 0; key < KEYS; key++) {
        oracle_answer wanted = f->present[key] ? oracle_finds(p, f->boxes[key]) : ORACLE_NO;
        if (times[key] > 1 || (wanted != ORACLE_EITHER && times[key] != wanted)) {
            ck_abort_msg("query of kind %d found key %u %d times", p->kind, key, times[key]);
        }
    }
    uint32_t capacity = cadre_random_below(&f->random, found + 1);
    keys[capacity] = GUARD;
    uint32_t counted = ask(f, p, capacity ? keys : NULL, capacity);
    ck_assert(counted == found || (p->kind == QUERY_BOX && counted > capacity && counted < found));
    ck_assert_uint_eq(keys[capacity], GUARD);
    for (uint32_t i = 0; i < capacity; i++) {
        if (times[keys[i]]-- != 1) {
            ck_abort_msg("a short buffer got key %u, wrongly or twice", keys[i]);
        }
    }
}

static void refresh_and_check(fixture *f, int probes) {
    ck_assert(f->spatial.refresh(f->space));
    for (int i = 0; i < probes; i++) {
        space_query p = random_probe(f);
        check_probe(f, &p);
    }
}

static void change_at_random(fixture *f, uint32_t key_range, uint32_t odd_in_1000) {
    uint32_t key = cadre_random_below(&f->random, key_range);
    uint32_t action = cadre_random_below(&f->random, 10);
    if (cadre_random_below(&f->random, 1000) < odd_in_1000) {
        place(f, key, odd_box(f));
    } else if (action < 2) {
        take_out(f, key);
    } else if (action < 4 || !f->present[key]) {
        place(f, key, plain_box(f, 4));
    } else {
        cadre_vec3 step = random_point(f, -2, 2);
        place(f, key,
              (cadre_box){cadre_add(f->boxes[key].min, step), cadre_add(f->boxes[key].max, step)});
    }
}

static void churn(int provider, uint32_t odd_in_1000) {
    const uint32_t key_ranges[] = {1, 9, 20, 70, 600, KEYS};
    for (uint32_t size = 0; size < CADRE_COUNT(key_ranges); size++) {
        fixture *f = set_up(provider);
        f->random.state = size;
        for (int round = 0; round < 60; round++) {
            uint32_t most = round % 8 == 1 ? 2 * key_ranges[size] : key_ranges[size] / 20 + 3;
            for (uint32_t n = cadre_random_below(&f->random, most); n > 0; n--) {
                change_at_random(f, key_ranges[size], odd_in_1000);
            }
            refresh_and_check(f, 8);
        }
        tear_down(f);
    }
}

START_TEST(random_changes_agree_with_brute_force) {
    churn(_i, 0);
}

START_TEST(degenerate_and_huge_boxes_agree_with_brute_force) {
    churn(_i, 10);
    churn(_i, 600);
}

START_TEST(space_can_grow_one_by_one_and_be_emptied) {
    fixture *f = set_up(_i);
    for (int pass = 0; pass < 2; pass++) {
        refresh_and_check(f, 9);
        for (uint32_t key = 0; key < 600; key++) {
            place(f, key, plain_box(f, 20));
            refresh_and_check(f, 1);
        }
        for (uint32_t key = 0; key < 600; key++) {
            take_out(f, key * 7 % 600);
            refresh_and_check(f, 1);
        }
    }
    f->spatial.remove(f->space, (uint32_t[]){KEYS * 100, UINT32_MAX}, 2);
    refresh_and_check(f, 9);
    tear_down(f);
}

START_TEST(crowd_in_one_spot_beside_a_stray_box_is_found) {
    fixture *f = set_up(_i);
    for (uint32_t key = 1; key < KEYS; key++) {
        place(f, key, key % 2 ? (cadre_box){{1, 1, 1}, {2, 2, 2}} : plain_box(f, 1));
    }
    place(f, 0, (cadre_box){{1e15f, 0, 0}, {1e15f, 1, 1}});
    refresh_and_check(f, 100);
    tear_down(f);
}

static uint64_t sum_of_answer(const fixture *f, const space_query *p) {
    uint32_t keys[KEYS];
    uint64_t sum = 0;
    for (uint32_t i = ask(f, p, keys, KEYS); i > 0; i--) {
        sum += cadre_random_next(&(cadre_random){keys[i - 1]});
    }
    return sum;
}

START_TEST(providers_agree_even_where_rounding_decides) {
    fixture *pair[] = {set_up(0), set_up(_i + 1)};
    uint64_t sums[2] = {0, 0};
    for (int side = 0; side < 2; side++) {
        fixture *f = pair[side];
        for (int n = 0; n < 2 * KEYS; n++) {
            change_at_random(f, KEYS, 5);
        }
        ck_assert(f->spatial.refresh(f->space));
        for (int n = 0; n < 1000; n++) {
            space_query p = random_probe(f);
            p.planes[0].offset = -cadre_dot(p.planes[0].normal, p.ray.origin);
            sums[side] += sum_of_answer(f, &p);
        }
        tear_down(f);
    }
    ck_assert_uint_eq(sums[0], sums[1]);
}

START_TEST(last_of_a_repeated_key_wins) {
    fixture *f = set_up(_i);
    const cadre_box boxes[] = {{{0, 0, 0}, {1, 1, 1}}, {{5, 5, 5}, {6, 6, 6}}};
    ck_assert(f->spatial.place(f->space, (uint32_t[]){7, 7}, boxes, 2));
    ck_assert(f->spatial.refresh(f->space));
    ck_assert_uint_eq(f->spatial.query_box(f->space, &boxes[0], NULL, 0), 0);
    ck_assert_uint_eq(f->spatial.query_box(f->space, &boxes[1], NULL, 0), 1);
    tear_down(f);
}

START_TEST(invalid_boxes_are_never_found) {
    fixture *f = set_up(_i);
    const cadre_box everywhere = {{-INFINITY, -INFINITY, -INFINITY},
                                  {INFINITY, INFINITY, INFINITY}};
    place(f, 0, everywhere);
    place(f, 1, (cadre_box){{0, NAN, 0}, {1, 1, 1}});
    place(f, 2, (cadre_box){{0, 0, 2}, {1, 1, 1}});
    place(f, 3, (cadre_box){{INFINITY, 0, 0}, {INFINITY, 1, 1}});
    ck_assert(f->spatial.refresh(f->space));
    ck_assert_uint_eq(f->spatial.query_box(f->space, &everywhere, NULL, 0), 1);
    tear_down(f);
}

START_TEST(ray_with_a_nan_finds_nothing) {
    fixture *f = set_up(_i);
    place(f, 0, (cadre_box){{-1, -1, -1}, {1, 1, 1}});
    ck_assert(f->spatial.refresh(f->space));
    const cadre_ray rays[] = {
        {{NAN, 0, 0}, {1, 0, 0}, 5}, {{0, 0, 0}, {1, NAN, 0}, 5}, {{0, 0, 0}, {1, 0, 0}, NAN}};
    for (uint32_t i = 0; i < CADRE_COUNT(rays); i++) {
        ck_assert_uint_eq(f->spatial.query_ray(f->space, &rays[i], NULL, 0), 0);
    }
    tear_down(f);
}

START_TEST(steady_ticks_allocate_nothing) {
    fixture *f = set_up(_i);
    for (uint32_t key = 0; key < KEYS; key++) {
        place(f, key, plain_box(f, 4));
    }
    refresh_and_check(f, 1);
    uint32_t calls = f->heap.calls;
    for (int tick = 0; tick < 100; tick++) {
        for (int n = 0; n < 1000; n++) {
            change_at_random(f, KEYS, 1);
        }
        refresh_and_check(f, 1);
    }
    ck_assert_uint_eq(f->heap.calls, calls);
    tear_down(f);
}

START_TEST(space_is_usable_after_any_failed_allocation) {
    for (uint32_t failing = 1; failing < 12; failing++) {
        fixture *f = set_up(_i);
        f->heap.fail_at = f->heap.calls + failing;
        uint32_t refusals = 0;
        for (uint32_t key = 0; key < KEYS; key++) {
            f->boxes[key] = plain_box(f, 4);
            f->present[key] = f->spatial.place(f->space, &key, &f->boxes[key], 1);
            refusals += !f->present[key];
        }
        ck_assert_uint_eq(refusals, 1);
        refresh_and_check(f, 6);
        tear_down(f);
    }
}

START_TEST(hierarchy_takes_at_most_46_bytes_a_box) {
    fixture *f = set_up(0);
    int64_t before = f->heap.bytes;
    for (uint32_t key = 0; key < 200000; key++) {
        cadre_box box = plain_box(f, 1);
        bool placed = f->spatial.place(f->space, &key, &box, 1);
        if (!placed || (key > 50000 && f->heap.bytes - before > 46 * (int64_t)key)) {
            ck_abort_msg("%u boxes take %lld bytes", key, (long long)(f->heap.bytes - before));
        }
    }
    tear_down(f);
}

void add_tests(Suite *suite) {
    int count = (int)CADRE_COUNT(providers);
    add_loop_test(suite, random_changes_agree_with_brute_force, count);
    add_loop_test(suite, degenerate_and_huge_boxes_agree_with_brute_force, count);
    add_loop_test(suite, space_can_grow_one_by_one_and_be_emptied, count);
    add_loop_test(suite, crowd_in_one_spot_beside_a_stray_box_is_found, count);
    add_loop_test(suite, providers_agree_even_where_rounding_decides, count - 1);
    add_loop_test(suite, last_of_a_repeated_key_wins, count);
    add_loop_test(suite, invalid_boxes_are_never_found, count);
    add_loop_test(suite, ray_with_a_nan_finds_nothing, count);
    add_loop_test(suite, steady_ticks_allocate_nothing, count);
    add_loop_test(suite, space_is_usable_after_any_failed_allocation, count);
    add_test(suite, hierarchy_takes_at_most_46_bytes_a_box);
}
