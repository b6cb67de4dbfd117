// The pieces of the static world, as state and as their followers see them.
#include "kernel_tests.h"

#include <cadre/pieces.h>
#include <cadre/scene.h>

enum {
    KEYS = 400
};

static const cadre_entity_vtable hut_type = {CADRE_STATELESS_TYPE("hut")};
static const cadre_plugin builder = {
    CADRE_PLUGIN_HEAD("test", "1"), .context_size = sizeof(cadre_pieces),
    .needs = CADRE_NEEDS({CADRE_PIECES, 0, sizeof(cadre_pieces), false}),
    .entity_types = CADRE_LIST(&hut_type)};

/// It knows of the pieces through `changes` alone.
typedef struct site {
    test_world opened;
    const cadre_pieces *pieces;
    uint64_t since;
    uint32_t count, visits;
    uint64_t keys[KEYS];
    cadre_box bounds[KEYS];
} site;

static void open_site(site *self) {
    *self = (site){
        .opened = open_world_with(&builder, (cadre_registry_options){0}, CADRE_NAMES("pieces"))};
    self->pieces = self->opened.context;
}

static const cadre_standing_piece *standing(const site *self, uint32_t slot) {
    return self->pieces->standing(self->pieces->self, slot);
}

static void note_slot(void *user, uint32_t slot) {
    site *self = user;
    self->keys[slot] = standing(self, slot)->id.key;
    self->bounds[slot] = standing(self, slot)->bounds;
    self->visits++;
}

/// Returns how many slots had changed.
static uint32_t follow(site *self) {
    self->visits = 0;
    self->count = self->pieces->changes(self->pieces->self, &self->since, note_slot, self);
    return self->visits;
}

static cadre_piece cube_at(float x) {
    return (cadre_piece){.model = {cadre_name_of(CADRE_CUBE).hash}, .position = {x, 0, 0}};
}

static void place(site *self, uint64_t key, cadre_piece piece) {
    cadre_place_piece(self->pieces, EDITOR(self->opened), CADRE_NO_OWNER, key, piece);
}

START_TEST(a_follower_sees_every_change_and_restore) {
    site self;
    open_site(&self);
    cadre_random random = {9};
    cadre_snapshot snapshot = {0};
    float places[KEYS] = {0}, kept[KEYS];
    for (int round = 0; round < 120; round++) {
        for (int i = 0; i < (round % 10 ? 3 : 300); i++) {
            uint32_t key = cadre_random_below(&random, KEYS);
            places[key] = (float)cadre_random_below(&random, 4);
            if (places[key] != 0) {
                place(&self, key, cube_at(places[key]));
            } else {
                self.pieces->remove(self.pieces->self, EDITOR(self.opened), CADRE_NO_OWNER, key);
            }
        }
        commit(&self.opened);
        if (round % 14 == 0) {
            assert_ok(cadre_world_snapshot(self.opened.world, &snapshot, &error));
            memcpy(kept, places, sizeof kept);
        } else if (round % 5 == 0) {
            assert_ok(cadre_world_restore(self.opened.world, &snapshot, &error));
            memcpy(places, kept, sizeof kept);
        }
        follow(&self);
        float seen[KEYS] = {0};
        for (uint32_t slot = 0; slot < self.count; slot++) {
            seen[self.keys[slot]] += self.bounds[slot].max.x - 0.5f;
        }
        ck_assert_mem_eq(seen, places, sizeof seen);
    }
    cadre_snapshot_free(&snapshot);
    close_world(&self.opened);
}

START_TEST(only_the_piece_that_changed_is_shown_again) {
    site self;
    open_site(&self);
    cadre_entity hut = add_entity(&self.opened, "hut", ORIGIN);
    for (uint32_t key = 0; key < KEYS - 1; key++) {
        place(&self, key, cube_at(1));
    }
    cadre_place_piece(self.pieces, EDITOR(self.opened), hut, 0, cube_at(5));
    ck_assert_uint_eq(follow(&self), 0);
    commit(&self.opened);
    ck_assert_uint_eq(follow(&self), KEYS);
    cadre_piece piece;
    ck_assert(cadre_find_piece(self.pieces, EDITOR(self.opened), CADRE_NO_OWNER, 7, &piece));
    place(&self, 8, piece);
    piece.scale.y = 6;
    place(&self, 7, piece);
    cadre_destroy(EDITOR(self.opened), hut);
    commit(&self.opened);
    ck_assert_uint_eq(follow(&self), 1);
    ck_assert(self.count == KEYS - 1 && self.bounds[7].max.y == 3);
    close_world(&self.opened);
}

START_TEST(a_height_field_is_dug_and_rolled_back) {
    site self;
    open_site(&self);
    const cadre_tick *tick = EDITOR(self.opened);
    float heights[20 * 10] = {[21] = 1};
    place(&self, 1, (cadre_piece){.mesh = 5, .position = {100, 0, 0}});
    place(&self, 2, cube_at(0));
    commit(&self.opened);
    ck_assert(follow(&self) == 2 && !standing(&self, 0)->model);
    cadre_set_height_field(self.pieces, tick, 5,
                           (cadre_height_field){0, 20, 10, 2, .heights = heights});
    commit(&self.opened);
    ck_assert(follow(&self) == 1 && self.bounds[0].max.x == 138 && self.bounds[0].max.z == 18);
    const cadre_mesh_desc *mesh = standing(&self, 0)->model->meshes[0];
    ck_assert_uint_eq(mesh->index_count, 19 * 9 * 6);
    cadre_vec3 a = mesh->positions[mesh->indices[0]];
    ck_assert_float_gt(cadre_cross(cadre_sub(mesh->positions[mesh->indices[1]], a),
                                   cadre_sub(mesh->positions[mesh->indices[2]], a))
                           .y,
                       0);
    uint64_t content = standing(&self, 0)->model->content_hash;
    cadre_snapshot snapshot = {0};
    assert_ok(cadre_world_snapshot(self.opened.world, &snapshot, &error));
    self.pieces->set_height(self.pieces->self, tick, 5, 19, 9, -3);
    ck_assert_float_eq(self.pieces->height(self.pieces->self, tick, 5, 19, 9), -3);
    ck_assert_float_eq(self.pieces->height(self.pieces->self, tick, 5, 1, 1), 1);
    commit(&self.opened);
    ck_assert(follow(&self) == 1 && self.bounds[0].min.y == -3);
    ck_assert_uint_ne(standing(&self, 0)->model->content_hash, content);
    assert_ok(cadre_world_restore(self.opened.world, &snapshot, &error));
    ck_assert(follow(&self) == 1 && self.bounds[0].min.y == 0);
    ck_assert_uint_eq(standing(&self, 0)->model->content_hash, content);
    cadre_snapshot_free(&snapshot);
    close_world(&self.opened);
}

START_TEST(a_mesh_keeps_its_arrays_and_leaves_no_row_behind) {
    site self;
    open_site(&self);
    cadre_vec3 positions[99];
    cadre_vec4 colours[99];
    uint32_t indices[99];
    for (uint32_t i = 0; i < 99; i++) {
        positions[i] = cadre_vec3_of((float)i, (float)(i % 3), 0);
        colours[i] = (cadre_vec4){1, 0, (float)i / 99, 1};
        indices[i] = 98 - i;
    }
    cadre_set_mesh(self.pieces, EDITOR(self.opened), 3,
                   (cadre_piece_mesh){0, 99, 99, positions, indices, .colours = colours});
    place(&self, 1, (cadre_piece){.mesh = 3});
    commit(&self.opened);
    const cadre_mesh_desc *mesh = standing(&self, 0)->model->meshes[0];
    ck_assert_mem_eq(mesh->positions, positions, sizeof positions);
    ck_assert_mem_eq(mesh->colours, colours, sizeof colours);
    ck_assert_mem_eq(mesh->indices, indices, sizeof indices);
    ck_assert(self.pieces->remove_mesh(self.pieces->self, EDITOR(self.opened), 3));
    commit(&self.opened);
    ck_assert_ptr_null(standing(&self, 0)->model);
    const cadre_table *table;
    for (uint32_t i = 0; (table = cadre_world_table(self.opened.world, i)); i++) {
        bool numbers =
            !strcmp(table->name, "pieces.floats") || !strcmp(table->name, "pieces.indices");
        ck_assert(!numbers || !table->count);
    }
    close_world(&self.opened);
}

#define assert_stopped(change, words)                                                              \
    do {                                                                                           \
        change;                                                                                    \
        assert_refused(cadre_world_commit(self.opened.world, NULL, &error), words);                \
    } while (0)

START_TEST(bad_pieces_meshes_and_keys_are_refused_with_the_cause) {
    site self;
    open_site(&self);
    const cadre_tick *tick = EDITOR(self.opened);
    assert_stopped(place(&self, 4, cube_at(NAN)), "piece 4, but its position is not finite");
    assert_stopped(place(&self, 4, (cadre_piece){0}), "neither a model nor a mesh");
    assert_stopped(place(&self, 4, (cadre_piece){.model = {77}}), "is no model of this game");
    assert_stopped(place(&self, 4, (cadre_piece){.mesh = 1, .scale = {1, 0, 1}}), "its scale is 0");
    assert_stopped(place(&self, 4, (cadre_piece){.mesh = 1, .rotation = {NAN, 0, 0, 1}}),
                   "its rotation");
    cadre_vec3 corners[3] = {0};
    cadre_piece_mesh mesh = {0, 3, 3, corners, .indices = (uint32_t[]){0, 1, 2}};
    assert_stopped(cadre_set_mesh(self.pieces, tick, 0, mesh), "the key 0");
    corners[1].y = INFINITY;
    assert_stopped(cadre_set_mesh(self.pieces, tick, 9, mesh), "9, but positions[1] is not finite");
    mesh.vertex_count = 2;
    assert_stopped(cadre_set_mesh(self.pieces, tick, 9, mesh), "indices[2] is 2, and it has 2");
    mesh.index_count = 2;
    assert_stopped(cadre_set_mesh(self.pieces, tick, 9, mesh), "not three to a triangle");
    cadre_height_field field = {0, 65536, 65536, 1, .heights = &corners->x};
    assert_stopped(cadre_set_height_field(self.pieces, tick, 9, field), "not 65536 x 65536");
    assert_stopped(self.pieces->set_height(self.pieces->self, tick, 9, 0, 0, 1), "no height field");
    ck_assert_uint_eq(follow(&self), 0);
    close_world(&self.opened);
}

void add_piece_tests(Suite *suite) {
    add_test(suite, a_follower_sees_every_change_and_restore);
    add_test(suite, only_the_piece_that_changed_is_shown_again);
    add_test(suite, a_height_field_is_dug_and_rolled_back);
    add_test(suite, a_mesh_keeps_its_arrays_and_leaves_no_row_behind);
    add_test(suite, bad_pieces_meshes_and_keys_are_refused_with_the_cause);
}
