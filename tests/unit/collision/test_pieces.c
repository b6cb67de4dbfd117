// Pieces collide as the same triangles would in a level, however they came to be there.
#include "arena.h"

#include <cadre/pieces.h>

#define HEAP 1
#define FIELD 2
#define SIDE 70

static cadre_pieces pieces;

static arena *open_with_pieces(void) {
    arena *a = arena_create();
    arena_open(a);
    cadre_registry_find(a->registry, CADRE_PIECES, &pieces, sizeof pieces);
    return a;
}

static void set_mesh(const arena *a, uint64_t key, const arena *source) {
    static uint32_t indices[3 * ARENA_TRIANGLES];
    uint32_t count = 3 * source->triangle_count;
    for (uint32_t i = 0; i < count; i++) {
        indices[i] = i;
    }
    cadre_set_mesh(&pieces, a->tick, key,
                   (cadre_piece_mesh){.vertex_count = count,
                                      .index_count = count,
                                      .positions = &source->triangles[0].a,
                                      .indices = indices});
}

static void set_cube(const arena *a, uint64_t key) {
    arena *cube = arena_create();
    add_block(cube, V(0, 0, 0), V(1, 1, 1));
    set_mesh(a, key, cube);
    arena_destroy(cube);
}

static void place(const arena *a, uint64_t key, cadre_piece piece) {
    cadre_place_piece(&pieces, a->tick, CADRE_NO_OWNER, key, piece);
}

/// The height of the static world, or -1.
static float top_at(const arena *a, float x, float z) {
    cadre_hit hit;
    cadre_ray down = {{x, 20, z}, {0, -1, 0}, INFINITY};
    return a->collision.cast_ray_level(a->collision.self, a->tick->level, &down, &hit) ? hit.point.y
                                                                                       : -1;
}

static void assert_same_answers(arena *a, const arena *twin) {
    const cadre_collision *ours = &a->collision;
    const cadre_collision *theirs = &twin->collision;
    int hits = 0;
    for (int i = 0; i < 600; i++) {
        cadre_vec3 from = random_in(a, (cadre_box){{-12, -12, -12}, {12, 12, 12}});
        cadre_vec3 motion = cadre_scale(random_direction(a), i % 2 ? 20 : 3);
        cadre_ray ray = cadre_ray_between(from, cadre_add(from, motion));
        cadre_hit found = {0}, wanted = {0};
        bool struck = theirs->cast_ray(theirs->self, twin->tick, NULL, &ray, &wanted);
        ck_assert(ours->cast_ray(ours->self, a->tick, NULL, &ray, &found) == struck);
        ck_assert_float_eq_tol(found.distance, wanted.distance, 1e-5f);
        bool clear;
        cadre_sight_line line = {.from = from, .to = cadre_add(from, motion)};
        ck_assert_uint_eq(ours->test_sight(ours->self, a->tick, NULL, &line, 1, &clear), !struck);
        cadre_capsule capsule = {from, cadre_add(from, V(0, 0.5f, 0)), 0.2f};
        ck_assert(ours->sweep(ours->self, a->tick, NULL, &capsule, motion, &found) ==
                  theirs->sweep(theirs->self, twin->tick, NULL, &capsule, motion, &wanted));
        ck_assert_float_eq_tol(found.distance, wanted.distance, 1e-5f);
        hits += struck;
    }
    ck_assert_int_gt(hits, 30);
}

START_TEST(turned_scaled_and_mirrored_pieces_answer_as_their_triangles_do) {
    arena *heap = arena_create();
    add_clutter(heap, 150);
    arena *a = open_with_pieces();
    set_mesh(a, HEAP, heap);
    arena *twin = arena_create();
    for (uint64_t key = 0; key < 20; key++) {
        cadre_transform at = {random_in(a, (cadre_box){{-8, -8, -8}, {8, 8, 8}}),
                              cadre_quat_about(random_direction(a), (float)key),
                              random_in(a, (cadre_box){{0.3f, 0.3f, 0.3f}, {1, 1, 1}})};
        at.scale.x *= key % 3 ? 1 : -1;
        place(a, key,
              (cadre_piece){.mesh = HEAP,
                            .position = at.position,
                            .rotation = at.rotation,
                            .scale = at.scale,
                            .scenery = key == 7});
        cadre_piece stored;
        cadre_find_piece(&pieces, a->tick, CADRE_NO_OWNER, key, &stored);
        at.rotation = stored.rotation;
        cadre_affine frame = cadre_affine_of(at);
        for (uint32_t i = 0; key != 7 && key % 5 && i < heap->triangle_count; i++) {
            const cadre_triangle *t = &heap->triangles[i];
            add_triangle(twin, cadre_affine_point(&frame, t->a), cadre_affine_point(&frame, t->b),
                         cadre_affine_point(&frame, t->c));
        }
    }
    commit(a);
    for (uint64_t key = 0; key < 20; key += 5) {
        pieces.remove(pieces.self, a->tick, CADRE_NO_OWNER, key);
    }
    commit(a);
    arena_open(twin);
    assert_same_answers(a, twin);
    arena_destroy(heap);
    arena_destroy(twin);
    arena_destroy(a);
}

START_TEST(a_change_shows_from_its_commit_and_a_restore_takes_it_back) {
    arena *a = open_with_pieces();
    set_cube(a, HEAP);
    place(a, 1, (cadre_piece){.mesh = HEAP});
    place(a, 2, (cadre_piece){.mesh = HEAP, .position = {5, 2, 0}});
    ck_assert_float_eq(top_at(a, 0.5f, 0.5f), -1);
    commit(a);
    cadre_snapshot before = {0};
    assert_ok(cadre_world_snapshot(a->world, &before, &error));
    pieces.remove(pieces.self, a->tick, CADRE_NO_OWNER, 1);
    place(a, 2, (cadre_piece){.mesh = HEAP, .position = {9, 0, 0}});
    commit(a);
    ck_assert(top_at(a, 0.5f, 0.5f) == -1 && top_at(a, 5.5f, 0.5f) == -1 &&
              top_at(a, 9.5f, 0.5f) == 1);
    assert_near(a->collision.piece_bounds(a->collision.self).min, V(9, 0, 0), 1e-3f);
    assert_ok(cadre_world_restore(a->world, &before, &error));
    a->tick = cadre_world_editor(a->world);
    ck_assert(top_at(a, 0.5f, 0.5f) == 1 && top_at(a, 5.5f, 0.5f) == 3 &&
              top_at(a, 9.5f, 0.5f) == -1);
    cadre_snapshot_free(&before);
    arena_destroy(a);
}

START_TEST(a_hit_names_its_piece_among_thousands) {
    arena *a = open_with_pieces();
    set_cube(a, HEAP);
    for (uint64_t key = 0; key < 2500; key++) {
        uint64_t row = key / 50;
        place(a, key, (cadre_piece){.mesh = HEAP, .position = {(float)(key % 50), 0, (float)row}});
    }
    commit(a);
    const cadre_collision *collision = &a->collision;
    cadre_mover mover = {.position = {3.5f, 1.2f, 7.999f}, .grounded = true};
    step_mover(a, &mover, 0, 0);
    cadre_row_key piece;
    ck_assert(mover.grounded && collision->piece_hit(collision->self, &mover.ground, &piece));
    ck_assert_uint_eq(piece.key, 7 * 50 + 3);
    // This sweep's box holds more pieces than one search lists.
    cadre_hit hit;
    cadre_capsule ball = {V(0.5f, 5.5f, 0.5f), V(0.5f, 5.5f, 0.5f), 0.5f};
    ck_assert(collision->sweep(collision->self, a->tick, NULL, &ball, V(50, -5, 50), &hit));
    ck_assert(collision->piece_hit(collision->self, &hit, &piece) && piece.key == 40 * 50 + 40);
    ck_assert(!collision->piece_hit(collision->self, &(cadre_hit){.point = {3, 2, 3}}, &piece));
    arena_destroy(a);
}

static void include_box(void *user, const cadre_box *box) {
    *(cadre_box *)user = cadre_box_union(*(cadre_box *)user, *box);
}

START_TEST(digging_a_height_field_changes_one_patch_and_no_triangles_name) {
    arena *a = open_with_pieces();
    static float heights[SIDE * SIDE];
    cadre_set_height_field(
        &pieces, a->tick, FIELD,
        (cadre_height_field){.columns = SIDE, .rows = SIDE, .spacing = 1, .heights = heights});
    place(a, 9, (cadre_piece){.mesh = FIELD, .position = {100, 2, 0}});
    commit(a);
    const cadre_collision *collision = &a->collision;
    uint64_t since = 0;
    cadre_box changed = cadre_box_empty();
    collision->piece_changes(collision->self, &since, include_box, &changed);
    pieces.set_height(pieces.self, a->tick, FIELD, 40, 66, -2);
    commit(a);
    changed = cadre_box_empty();
    collision->piece_changes(collision->self, &since, include_box, &changed);
    assert_near(changed.min, V(132, 0, 64), 0.01f);
    assert_near(changed.max, V(164, 2, 69), 0.01f);
    ck_assert(top_at(a, 140, 66) == 0 && top_at(a, 140.5f, 66) == 1 &&
              top_at(a, 140.5f, 66.5f) == 2);

    cadre_static_triangle found[2];
    cadre_box box = {{140.2f, -5, 66.2f}, {140.8f, 5, 66.8f}};
    ck_assert_uint_eq(collision->triangles_in(collision->self, a->tick->level, &box, found, 1), 2);
    ck_assert_uint_eq(collision->triangles_in(collision->self, a->tick->level, &box, found, 2), 2);
    const cadre_standing_piece *piece = pieces.standing(pieces.self, found->slot);
    const cadre_mesh_desc *mesh = piece->model->meshes[0];
    for (uint32_t i = 0; i < 2; i++) {
        ck_assert(found[i].piece != 0 && piece->id.key == 9 &&
                  found[i].index == 2 * (66 * (SIDE - 1) + 40) + i);
        const uint32_t *corners = mesh->indices + (size_t)3 * found[i].index;
        cadre_vec3 drawn =
            cadre_add(mesh->positions[corners[0]],
                      cadre_add(mesh->positions[corners[1]], mesh->positions[corners[2]]));
        const cadre_triangle *t = &found[i].corners;
        assert_near(cadre_add(t->a, cadre_add(t->b, t->c)), cadre_add(drawn, V(300, 6, 0)), 0);
    }
    arena_destroy(a);
}

void add_piece_tests(Suite *suite) {
    add_test(suite, turned_scaled_and_mirrored_pieces_answer_as_their_triangles_do);
    add_test(suite, a_change_shows_from_its_commit_and_a_restore_takes_it_back);
    add_test(suite, a_hit_names_its_piece_among_thousands);
    add_test(suite, digging_a_height_field_changes_one_patch_and_no_triangles_name);
}
