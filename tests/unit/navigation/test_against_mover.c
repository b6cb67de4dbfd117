// The navmesh says neither more nor less than where the character mover can walk, on seeded levels
// of turned walls, ramps, stairs, decks and obstacles, for walkers of several sizes.
#include "box_level.h"
#include "walkers_world.h"

#define AT(x, y, z) cadre_vec3_of(x, y, z)
#define SEEDS ((int)CADRE_COUNT(seeds))

/// The later ones have a ramp whose side is just low enough to step on, or a gap that is just too
/// narrow.
static const int seeds[] = {0, 1, 2, 3, 4, 5, 57, 107, 174};

static const walker_size sizes[] = {
    {0.35f, 1.8f, 0.4f, 0.8f}, {0.2f, 0.8f, 0.15f, 0.6f}, {0.7f, 2.6f, 0.5f, 0.7f}};

static box_level level;
static walkers_world scene;
static const cadre_navigation *const nav = &scene.navigation;
static cadre_random dice;

static float roll(float low, float high) {
    return cadre_random_between(&dice, low, high);
}

/// Levels grow with the walker, so that each size meets as many tight places.
static float unit(void) {
    return scene.size.radius / 0.35f;
}

static cadre_transform any_site(void) {
    float x = roll(-5.5f, 5.5f) * unit();
    float z = roll(-5.5f, 5.5f) * unit();
    return (cadre_transform){{x, 0, z}, cadre_quat_yaw_pitch(roll(0, CADRE_TAU), 0), {1, 1, 1}};
}

static void add_box_at(cadre_transform site, cadre_vec3 centre, cadre_vec3 half, float tilt) {
    add_box(&level, cadre_add(site.position, cadre_rotate(site.rotation, centre)), half,
            cadre_quat_mul(site.rotation, cadre_quat_about(AT(0, 0, 1), tilt)));
}

static void add_doorway(cadre_transform site) {
    float gap = roll(0.8f, 1.8f) * scene.size.radius;
    float lintel = roll(0.8f, 1.3f) * scene.size.height;
    cadre_vec3 half = {unit(), scene.size.height, 0.1f};
    add_box_at(site, AT(-gap - half.x, half.y, 0), half, 0);
    add_box_at(site, AT(gap + half.x, half.y, 0), half, 0);
    add_box_at(site, AT(0, lintel + 0.1f, 0), AT(gap, 0.1f, 0.1f), 0);
}

static void add_ramp_to_deck(cadre_transform site) {
    float angle = roll(0.4f, 1.2f) * scene.size.max_slope;
    float rise = roll(0.3f, 1.4f) * scene.size.height;
    float run = rise / tanf(angle);
    add_box_at(site, AT(-run / 2, rise / 2 - 0.02f, 0),
               AT(hypotf(run, rise) / 2, 0.02f, 1.2f * unit()), angle);
    add_box_at(site, AT(1.5f * unit(), rise - 0.05f, 0), AT(1.5f * unit(), 0.05f, 1.5f * unit()),
               0);
}

static void add_stairs(cadre_transform site) {
    float rise = roll(0.3f, 1.3f) * scene.size.step_height;
    float tread = roll(0.3f, 0.8f) * unit();
    for (int i = 0; i < 4; i++) {
        float top = rise * (float)(i + 1);
        add_box_at(site, AT(tread * (float)i, top / 2, 0), AT(tread / 2, top / 2, unit()), 0);
    }
}

static void add_crate(cadre_transform site) {
    float length = roll(0.2f, 1.2f) * unit();
    cadre_shape shape = {.form = roll(0, 1) < 0.7f ? CADRE_FORM_BOX : CADRE_FORM_CAPSULE,
                         .solid = true,
                         .blocks_paths = true,
                         .half = {0.4f * unit(), 4 * scene.size.height, length}};
    add_obstacle(&scene, shape, site.position, site.rotation);
}

static void open_seeded_level(int seed) {
    dice = (cadre_random){(uint64_t)seed};
    scene.size = sizes[seed % CADRE_COUNT(sizes)];
    start_level(&level, 14 * unit());
    for (int i = 0; i < 2; i++) {
        add_doorway(any_site());
        add_ramp_to_deck(any_site());
        add_stairs(any_site());
    }
    cadre_transform boulder = any_site();
    add_box_at(boulder, AT(0, 0, 0), AT(unit(), unit(), unit()), roll(0, 1.5f));
    open_world(&scene, NULL, scratch_path("level").text, &level.model);
    for (int i = 0; i < 3; i++) {
        add_crate(any_site());
    }
}

static cadre_mover mover_of(walker_size size, cadre_vec3 feet) {
    // A path's points are on the floor, which a round foot on a slope or by a step cannot reach.
    feet.y += cadre_min(size.step_height, 0.1f * size.radius);
    return (cadre_mover){.radius = size.radius,
                         .height = size.height,
                         .step_height = size.step_height,
                         .max_slope = size.max_slope,
                         .position = feet,
                         .grounded = true};
}

START_TEST(the_mover_follows_every_path) {
    open_seeded_level(seeds[_i]);
    for (int i = 0; i < 40; i++) {
        cadre_vec3 from = any_point(&scene, 1, &dice);
        cadre_path path =
            find(&scene, (cadre_path_request){.from = from, .to = any_point(&scene, 1, &dice)});
        cadre_mover mover = mover_of(scene.size, from);
        ck_assert_msg(follow(&scene, path, &mover),
                      "seed %d: the path from %g %g %g stopped at %g %g %g", seeds[_i], from.x,
                      from.y, from.z, mover.position.x, mover.position.y, mover.position.z);
    }
    close_world(&scene);
}

/// Paths keep their radius from a drop, where the mover would still find a toehold.
static bool is_clear_of_drops(const cadre_mover *mover) {
    for (int i = 0; i < 16; i++) {
        cadre_vec2 way = cadre_sin_cos((float)i * CADRE_TAU / 16);
        cadre_ray down = {cadre_add_scaled(mover->position, AT(way.x, 1, way.y), mover->radius),
                          {0, -1, 0},
                          mover->radius + 0.9f * mover->step_height};
        cadre_hit hit;
        if (!scene.collision.cast_ray(scene.collision.self, scene.tick, NULL, &down, &hit) ||
            hit.normal.y < cosf(mover->max_slope)) {
            return false;
        }
    }
    return mover->grounded;
}

START_TEST(a_path_leads_wherever_a_slightly_bigger_mover_wanders) {
    open_seeded_level(seeds[_i]);
    walker_size size = scene.size;
    walker_size bigger = {1.2f * size.radius, 1.05f * size.height, 0.9f * size.step_height,
                          0.9f * size.max_slope};
    int checked = 0;
    for (int trip = 0; trip < 25; trip++) {
        cadre_mover mover = mover_of(bigger, any_point(&scene, 1, &dice));
        cadre_move(&scene.collision, scene.tick, &mover);
        cadre_vec3 from = mover.position;
        cadre_capsule body = {{from.x, from.y + bigger.radius, from.z},
                              {from.x, from.y + bigger.height - bigger.radius, from.z},
                              bigger.radius};
        cadre_hit hit;
        if (scene.collision.overlap(scene.collision.self, scene.tick, NULL, &body, &hit)) {
            continue;
        }
        cadre_vec2 way = {0, 0};
        for (int tick = 0; tick < 200 && is_clear_of_drops(&mover); tick++) {
            if (tick % 10 == 9) {
                cadre_vec3 to = mover.position;
                cadre_path path = find(&scene, (cadre_path_request){.from = from, .to = to});
                ck_assert_msg(path.status != CADRE_PATH_OFF_MESH &&
                                  cadre_distance(path.end, to) < bigger.radius,
                              "seed %d: no path from %g %g %g to %g %g %g", seeds[_i], from.x,
                              from.y, from.z, to.x, to.y, to.z);
                checked++;
            }
            way = tick % 50 ? way : cadre_sin_cos(roll(0, CADRE_TAU));
            mover.velocity = AT(way.x * 1.5f * unit(), -1, way.y * 1.5f * unit());
            cadre_move(&scene.collision, scene.tick, &mover);
        }
    }
    ck_assert_int_gt(checked, 40);
    close_world(&scene);
}

START_TEST(a_door_passes_by_its_width_however_it_is_turned) {
    scene.size = sizes[0];
    start_level(&level, 1);
    level.mesh.vertex_count = 0;
    cadre_transform sites[8];
    for (int i = 0; i < 8; i++) {
        sites[i] = (cadre_transform){{5.031f * (float)i, 0, 0},
                                     cadre_quat_yaw_pitch(0.11f * (float)i + 0.4f * (float)_i, 0),
                                     {1, 1, 1}};
        float gap = i % 4 ? 0.42f : 0.33f;
        add_box_at(sites[i], AT(0, -0.1f, 0), AT(1.5f, 0.1f, 1.7f), 0);
        add_box_at(sites[i], AT(-gap - 0.6f, 1.5f, 0), AT(0.6f, 1.5f, 0.1f), 0);
        add_box_at(sites[i], AT(gap + 0.6f, 1.5f, 0), AT(0.6f, 1.5f, 0.1f), 0);
    }
    open_world(&scene, NULL, scratch_path("level").text, &level.model);
    for (int i = 0; i < 8; i++) {
        cadre_vec3 step = cadre_rotate(sites[i].rotation, AT(0, 0, 1));
        cadre_path path =
            find(&scene, (cadre_path_request){.from = cadre_sub(sites[i].position, step),
                                              .to = cadre_add(sites[i].position, step)});
        ck_assert_uint_eq(path.status, i % 4 ? CADRE_PATH_COMPLETE : CADRE_PATH_PARTIAL);
    }
    close_world(&scene);
}

START_TEST(there_is_no_floor_inside_a_solid_but_there_is_in_a_room) {
    scene.size = sizes[0];
    start_level(&level, 20);
    const float bottoms[] = {-0.5f, 0, 0, 2.5f};
    add_box(&level, AT(0, bottoms[_i] + 2, 0), AT(4, 2, 3), cadre_quat_yaw_pitch(0.3f, 0));
    if (_i == 2) {
        // The block is open at its bottom, whose two triangles become copies of one point.
        memset(&level.positions[level.mesh.vertex_count - 24], 0, 6 * sizeof(cadre_vec3));
    }
    open_world(&scene, NULL, scratch_path("level").text, &level.model);
    cadre_floor_point found;
    ck_assert_int_eq(nav->nearest(nav->self, scene.tick, AT(0, 0, 0), 2, 0, &found), _i == 3);
    ck_assert(nav->nearest(nav->self, scene.tick, AT(0, bottoms[_i] + 4, 0), 0.1f, 0, &found));
    close_world(&scene);
}

void add_tests(Suite *suite) {
    add_loop_test(suite, the_mover_follows_every_path, SEEDS);
    add_loop_test(suite, a_path_leads_wherever_a_slightly_bigger_mover_wanders, SEEDS);
    add_loop_test(suite, a_door_passes_by_its_width_however_it_is_turned, 2);
    add_loop_test(suite, there_is_no_floor_inside_a_solid_but_there_is_in_a_room, 4);
}
