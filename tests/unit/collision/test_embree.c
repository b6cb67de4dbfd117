// Rays and sight lines against Embree's, on real levels.
#include "arena.h"

#include <stdlib.h>

#if __has_include(<embree3/rtcore.h>)
#include <embree3/rtcore.h>
#define HAS_EMBREE true

#define RAYS 20000

static RTCScene scene_of(RTCDevice device, const cadre_solid_level *level) {
    uint32_t corners = 3 * level->triangle_count;
    RTCGeometry mesh = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
    memcpy(rtcSetNewGeometryBuffer(mesh, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3,
                                   sizeof(cadre_vec3), corners),
           level->triangles, corners * sizeof(cadre_vec3));
    uint32_t *indices = rtcSetNewGeometryBuffer(mesh, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3,
                                                3 * sizeof *indices, level->triangle_count);
    for (uint32_t i = 0; i < corners; i++) {
        indices[i] = i;
    }
    rtcCommitGeometry(mesh);
    RTCScene scene = rtcNewScene(device);
    rtcSetSceneFlags(scene, RTC_SCENE_FLAG_ROBUST);
    rtcAttachGeometry(scene, mesh);
    rtcReleaseGeometry(mesh);
    rtcCommitScene(scene);
    return scene;
}

/// The ray's length if it hits nothing.
static float embree_distance(RTCScene scene, cadre_ray ray) {
    struct RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    struct RTCRayHit query = {.ray = {.org_x = ray.origin.x,
                                      .org_y = ray.origin.y,
                                      .org_z = ray.origin.z,
                                      .dir_x = ray.direction.x,
                                      .dir_y = ray.direction.y,
                                      .dir_z = ray.direction.z,
                                      .tfar = ray.length,
                                      .mask = UINT32_MAX},
                              .hit.geomID = RTC_INVALID_GEOMETRY_ID};
    rtcIntersect1(scene, &context, &query);
    return query.ray.tfar;
}

static void compare_on(const char *path) {
    arena *a = arena_create();
    arena_open_file(a, path);
    const cadre_collision *collision = &a->collision;
    const cadre_solid_level *level = NULL;
    assert_ok(level = collision->solid_level(collision->self, a->tick->level, &error));
    RTCDevice device = rtcNewDevice("threads=1");
    RTCScene scene = scene_of(device, level);
    int hits = 0;
    int differences = 0;
    for (int i = 0; i < RAYS; i++) {
        cadre_sight_line line = {.from = random_in(a, level->bounds)};
        line.to = random_in(a, level->bounds);
        cadre_ray ray = cadre_ray_between(line.from, line.to);
        cadre_hit hit = {.distance = ray.length};
        bool clear;
        hits += collision->cast_ray(collision->self, a->tick, NULL, &ray, &hit);
        collision->test_sight(collision->self, a->tick, NULL, &line, 1, &clear);
        float wanted = embree_distance(scene, ray);
        differences += fabsf(hit.distance - wanted) > 1e-3f || clear != (wanted == ray.length);
    }
    // Rounding decides a ray that grazes an outline.
    ck_assert_int_le(differences, 2);
    ck_assert_int_gt(hits, RAYS / 10);
    rtcReleaseScene(scene);
    rtcReleaseDevice(device);
    arena_destroy(a);
}
#else
#define HAS_EMBREE false

static void compare_on(const char *path) {
    ck_abort_msg("%s: there is no Embree", path);
}
#endif

START_TEST(rays_agree_with_embree) {
    compare_on(data_path("levels/dungeon.glb").text);
    compare_on(data_path("levels/zdm2.glb").text);
}

void add_embree_tests(Suite *suite) {
    if (HAS_EMBREE) {
        add_data_test(suite, rays_agree_with_embree);
    } else {
        add_test_if(suite, rays_agree_with_embree, false, "Embree is not installed");
    }
}
