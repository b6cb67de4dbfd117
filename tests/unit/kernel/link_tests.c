// One entity updating another, and attachments in the simulation.
#include "kernel_tests.h"

typedef struct seat {
    cadre_entity mount;
    uint32_t updates;
    bool toggles;
} seat;

static const cadre_field seat_fields[] = {CADRE_FIELD(seat, mount), CADRE_FIELD(seat, updates),
                                          CADRE_FIELD(seat, toggles)};

// Turns on the spot, or sits a metre ahead of its mount by reading where that is now.
static void update(const cadre_tick *tick, const cadre_batch *batch) {
    seat *seats = batch->states;
    for (uint32_t i = 0; i < batch->count; i++) {
        seats[i].updates++;
        if (cadre_exists(tick, seats[i].mount)) {
            cadre_transform mount = cadre_locate(tick, seats[i].mount);
            batch->rotations[i] = mount.rotation;
            batch->positions[i] =
                cadre_add(mount.position, cadre_rotate(mount.rotation, cadre_vec3_of(0, 0, 1)));
        } else {
            batch->rotations[i] = cadre_quat_yaw_pitch(0.3f * (float)tick->number, 0);
        }
        if (seats[i].toggles && tick->number % 2) {
            cadre_take_over(tick, seats[i].mount, batch->ids[i]);
        } else if (seats[i].toggles) {
            cadre_give_back(tick, batch->ids[i]);
        }
    }
}

#define SEAT(name, ...)                                                                            \
    {                                                                                              \
        sizeof(cadre_entity_vtable), CADRE_LAYOUT(name, seat, seat_fields), .update = update,      \
                                                                            __VA_ARGS__            \
    }
static const cadre_entity_vtable early = SEAT("a", .parallel = true), late = SEAT("b", .doc = "");
static const cadre_plugin seats = {CADRE_PLUGIN_HEAD("test", "1"),
                                   .entity_types = CADRE_LIST(&early, &late)};

// Four entities of both types, in the `order`th of the 24 orders of spawning.
static test_world open_chain(int order, cadre_entity chain[4]) {
    test_world opened = open_world_with(&seats, (cadre_registry_options){0}, NULL);
    int left[] = {0, 1, 2, 3};
    for (int count = 4; count; order /= count--) {
        int picked = left[order % count];
        left[order % count] = left[count - 1];
        chain[picked] = add_entity(&opened, picked % 2 ? "a" : "b", ORIGIN);
    }
    return opened;
}

static void assert_chain_points_along(test_world *opened, const cadre_entity chain[4], float yaw) {
    for (int i = 1; i < 4; i++) {
        cadre_vec3 wanted = cadre_vec3_of((float)i * sinf(yaw), 0, (float)i * cosf(yaw));
        ck_assert_float_lt(cadre_distance(cadre_locate(EDITOR(*opened), chain[i]).position, wanted),
                           1e-5f);
    }
}

START_TEST(rider_is_updated_after_its_mount_in_any_order_of_spawning) {
    for (int order = 0; order < 24; order++) {
        cadre_entity chain[4];
        test_world opened = open_chain(order, chain);
        for (int i = 1; i < 4; i++) {
            ((seat *)state_of(&opened, chain[i]))->mount = chain[i - 1];
            ck_assert(cadre_take_over(EDITOR(opened), chain[i - 1], chain[i]));
        }
        ck_assert(!cadre_take_over(EDITOR(opened), chain[3], chain[0]));
        for (int tick = 1; tick <= 3; tick++) {
            run_ticks(&opened, 1);
            assert_chain_points_along(&opened, chain, 0.3f * (float)tick);
        }
        cadre_destroy(EDITOR(opened), chain[1]);
        run_ticks(&opened, 2);
        ck_assert(cadre_entity_is_null(cadre_updater_of(EDITOR(opened), chain[2])));
        ck_assert(cadre_entity_equal(cadre_updater_of(EDITOR(opened), chain[3]), chain[2]));
        for (int i = 0; i < 4; i += i ? 1 : 2) {
            ck_assert_uint_eq(((seat *)state_of(&opened, chain[i]))->updates, 5);
        }
        close_world(&opened);
    }
}

START_TEST(mounting_and_dismounting_never_skips_or_doubles_an_update) {
    for (int order = 0; order < 24; order++) {
        cadre_entity chain[4];
        test_world opened = open_chain(order, chain);
        *(seat *)state_of(&opened, chain[0]) = (seat){chain[1], .toggles = true};
        *(seat *)state_of(&opened, chain[2]) = (seat){chain[0], .toggles = true};
        run_ticks(&opened, 7);
        for (int i = 0; i < 4; i++) {
            ck_assert_uint_eq(((seat *)state_of(&opened, chain[i]))->updates, 7);
        }
        close_world(&opened);
    }
}

START_TEST(attached_entities_follow_in_the_same_tick_in_any_order_of_spawning) {
    for (int order = 0; order < 24; order++) {
        cadre_entity chain[4];
        test_world opened = open_chain(order, chain);
        for (int i = 1; i < 4; i++) {
            cadre_attachment ahead = {chain[i - 1], .position = {0, 0, 1}};
            ck_assert(cadre_attach(EDITOR(opened), chain[i], ahead));
        }
        ck_assert(!cadre_attach(EDITOR(opened), chain[0], (cadre_attachment){.parent = chain[3]}));
        ck_assert(!cadre_attach(EDITOR(opened), chain[0], (cadre_attachment){.parent = chain[0]}));
        run_ticks(&opened, 2);
        assert_chain_points_along(&opened, chain, 0.6f);
        cadre_detach(EDITOR(opened), chain[1]);
        cadre_destroy(EDITOR(opened), chain[2]);
        commit(&opened);
        cadre_attachment attachment;
        ck_assert(!cadre_attachment_of(EDITOR(opened), chain[1], &attachment));
        ck_assert(!cadre_attachment_of(EDITOR(opened), chain[3], &attachment));
        ck_assert_float_eq_tol(cadre_length(cadre_locate(EDITOR(opened), chain[3]).position), 3,
                               1e-5f);
        close_world(&opened);
    }
}

START_TEST(attached_rider_is_placed_before_its_update) {
    cadre_entity chain[4];
    test_world opened = open_chain(0, chain);
    // The third reads where the second is, which nothing but its attachment moves.
    ck_assert(cadre_attach(EDITOR(opened), chain[1],
                           (cadre_attachment){chain[0], .position = {0, 0, 1}}));
    for (int i = 1; i < 4; i++) {
        ((seat *)state_of(&opened, chain[i]))->mount = i > 1 ? chain[i - 1] : (cadre_entity){0};
        ck_assert(cadre_take_over(EDITOR(opened), chain[i - 1], chain[i]));
    }
    run_ticks(&opened, 2);
    assert_chain_points_along(&opened, chain, 0.6f);
    close_world(&opened);
}

void add_link_tests(Suite *suite) {
    add_test(suite, rider_is_updated_after_its_mount_in_any_order_of_spawning);
    add_test(suite, mounting_and_dismounting_never_skips_or_doubles_an_update);
    add_test(suite, attached_rider_is_placed_before_its_update);
    add_test(suite, attached_entities_follow_in_the_same_tick_in_any_order_of_spawning);
}
