// Embree's rtcOccluded1, on its best hierarchy and with its faster test that is not watertight.
#include "../bench.h"
#include "occluder.h"

#include <embree3/rtcore.h>
#include <stdlib.h>

struct embree_occluder {
    RTCDevice device;
    RTCScene scene;
};

static void fill_buffer(RTCGeometry mesh, enum RTCBufferType type, enum RTCFormat format,
                        const void *triples, size_t count) {
    memcpy(rtcSetNewGeometryBuffer(mesh, type, 0, format, 12, count), triples, 12 * count);
}

embree_occluder *embree_create(const cadre_vec3 *vertices, uint32_t vertex_count,
                               const uint32_t *indices, uint32_t triangle_count) {
    RTCDevice device = rtcNewDevice("threads=1");
    if (!device) {
        return NULL;
    }
    RTCGeometry mesh = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
    fill_buffer(mesh, RTC_BUFFER_TYPE_VERTEX, RTC_FORMAT_FLOAT3, vertices, vertex_count);
    fill_buffer(mesh, RTC_BUFFER_TYPE_INDEX, RTC_FORMAT_UINT3, indices, triangle_count);
    rtcCommitGeometry(mesh);
    embree_occluder *occluder = bench_allocate(1, sizeof *occluder);
    *occluder = (embree_occluder){device, rtcNewScene(device)};
    rtcSetSceneBuildQuality(occluder->scene, RTC_BUILD_QUALITY_HIGH);
    rtcAttachGeometry(occluder->scene, mesh);
    rtcReleaseGeometry(mesh);
    rtcCommitScene(occluder->scene);
    return occluder;
}

void embree_destroy(embree_occluder *occluder) {
    rtcReleaseScene(occluder->scene);
    rtcReleaseDevice(occluder->device);
    free(occluder);
}

void embree_test_sight(const embree_occluder *occluder, const cadre_sight_line *lines,
                       uint32_t count, bool *clear) {
    struct RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    for (uint32_t i = 0; i < count; i++) {
        cadre_vec3 from = lines[i].from;
        cadre_vec3 span = cadre_sub(lines[i].to, from);
        struct RTCRay ray = {from.x, from.y, from.z, 0,          span.x, span.y,
                             span.z, 0,      1,      UINT32_MAX, 0,      0};
        rtcOccluded1(occluder->scene, &context, &ray);
        clear[i] = ray.tfar >= 0;
    }
}
