// A collapse has one history, whatever runs it and however often it is rolled back.
#include "rationed_memory.h"
#include "scene.h"

enum {
    TICKS = 75,
    HEAPS = 3,
    HEAP_SIZE = 50
};

/// Heaps that fall, joints, a compound, a character and a lift, and sleepers that are hit later.
static void build_collapse(scene *self) {
    add_quad(&self->level, V(-40, 0, -40), V(0, 0, 80), V(80, 0, 0));
    scene_open(self);
    cadre_random chance = {2};
    cadre_entity last = {0};
    for (int i = 0; i < HEAPS * HEAP_SIZE; i++) {
        int heap = i / HEAP_SIZE;
        float x = cadre_random_between(&chance, -1.5f, 1.5f) + 12 * (float)heap;
        cadre_vec3 place = V(x, 1 + 0.45f * (float)(i % HEAP_SIZE), (float)(i % 3));
        cadre_entity part =
            i % 3 ? spawn_box(self, place, V(0.4f, 0.5f, 0.3f)) : spawn_ball(self, place, 0.4f);
        rigid_in(self, part)->restitution = i % 5 ? 0 : 0.5f;
        rigid_in(self, part)->reports = i % 7 == 0;
        if (i % 10 == 5) {
            cadre_join(editor(self), place,
                       (cadre_joint_setup){(uint8_t)(i / 10 % 5), .a = part, .b = last,
                                           .breaking_force = 900});
        } else if (i % 10 == 8) {
            rigid_in(self, part)->part_of = last;
        }
        last = part;
    }
    for (int i = 0; i < 4; i++) {
        spawn_box(self, V(-15, 0.5f + (float)i, 0), V(0.5f, 0.5f, 0.5f));
    }
    cadre_entity solid = spawn(self, "lift", V(-15, 0.6f, -7));
    ((lift *)batch_of(self, solid).states)->velocity = V(0, 0, 2);
    cadre_entity hero = spawn(self, "walker", V(-6, 0, 1));
    ((walker *)batch_of(self, hero).states)->wish = V(2, 0, 0);
    commit(self);
}

static uint64_t step(scene *self) {
    if (cadre_world_header_of(self->world)->tick % 20 == 19) {
        cadre_destroy(editor(self),
                      (cadre_entity){(uint32_t)cadre_world_header_of(self->world)->tick, 1});
    }
    assert_ok(cadre_world_update(self->world, NULL, &error));
    return cadre_world_hash(self->world);
}

static uint64_t hash_of_positions(const scene *self) {
    uint64_t hash = 0;
    for (uint32_t i = 0; i < cadre_world_header_of(self->world)->slots; i++) {
        cadre_vec3 position = cadre_locate(editor(self), (cadre_entity){i, 1}).position;
        uint32_t bits[3];
        memcpy(bits, &position, sizeof bits);
        hash =
            cadre_random_branch((cadre_random){hash}, ((uint64_t)bits[0] << 32 | bits[1]) + bits[2])
                .state;
    }
    return hash;
}

START_TEST(threads_vectors_and_rollbacks_change_nothing) {
    static scene plain;
    static scene other = {.options = {.threads = 4}};
    plain.options.scalar = true;
    build_collapse(&plain);
    build_collapse(&other);
    cadre_snapshot snapshots[3] = {0};
    uint64_t hashes[TICKS];
    for (uint32_t tick = 0; tick < TICKS; tick++) {
        hashes[tick] = step(&plain);
        assert_ok(cadre_world_snapshot(other.world, &snapshots[tick % 3], &error));
        ck_assert_msg(step(&other) == hashes[tick], "tick %u differs", tick);
        uint32_t back = tick % 4 == 3 ? tick - 2 : tick;
        assert_ok(cadre_world_restore(other.world, &snapshots[back % 3], &error));
        for (; back <= tick; back++) {
            ck_assert_msg(step(&other) == hashes[back], "tick %u differs after a rollback", back);
        }
    }
    // The same in every build, on every processor.
    ck_assert_uint_eq(hash_of_positions(&plain), UINT64_C(680772072241004409));
    for (int i = 0; i < 3; i++) {
        cadre_snapshot_free(&snapshots[i]);
    }
    scene_close(&plain);
    scene_close(&other);
}

START_TEST(a_wall_that_comes_back_into_play_survives_a_rollback) {
    static scene s;
    scene_open(&s);
    cadre_entity wall = spawn_floor(&s);
    ((cadre_shape *)batch_of(&s, wall).states)->form = CADRE_FORM_NONE;
    run_for(&s, 1);
    ((cadre_shape *)batch_of(&s, wall).states)->form = CADRE_FORM_BOX;
    cadre_snapshot before = {0};
    assert_ok(cadre_world_snapshot(s.world, &before, &error));
    uint64_t hash = step(&s);
    assert_ok(cadre_world_restore(s.world, &before, &error));
    ck_assert_uint_eq(step(&s), hash);
    cadre_snapshot_free(&before);
    scene_close(&s);
}

START_TEST(any_allocation_of_a_step_may_fail) {
    bool survived = false;
    for (int allowed = 0; !survived; allowed++) {
        static scene s;
        test_memory memory = {0};
        s = (scene){.options = rationed(&memory)};
        add_quad(&s.level, V(-9, 0, -9), V(0, 0, 18), V(18, 0, 0));
        scene_open(&s);
        cadre_entity box = spawn(&s, "listener", V(0, 0.5f, 0));
        spawn(&s, "lift", V(1, 0.5f, 0));
        cadre_join(editor(&s), V(0, 1, 0),
                   (cadre_joint_setup){.a = box, .b = spawn_ball(&s, V(0, 1.5f, 0), 0.5f)});
        commit(&s);
        memory.refuse = memory.requests + (uint32_t)allowed + 1;
        cadre_error failure = {""};
        survived = true;
        for (int tick = 0; survived && tick < 12; tick++) {
            survived = cadre_world_update(s.world, NULL, &failure);
        }
        ck_assert_msg(survived || strstr(failure.message, "out of memory"), "%s", failure.message);
        ck_assert(allowed > 20 || !survived);
        scene_close(&s);
        ck_assert_int_eq(memory.blocks, 0);
    }
}

void add_state_tests(Suite *suite) {
    add_test(suite, threads_vectors_and_rollbacks_change_nothing);
    add_test(suite, a_wall_that_comes_back_into_play_survives_a_rollback);
    add_test(suite, any_allocation_of_a_step_may_fail);
}
