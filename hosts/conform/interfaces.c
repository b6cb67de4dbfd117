// The engine's own interfaces: their sizes, their slots and their suites.
#include "interfaces.h"

#include <cadre/ai.h>
#include <cadre/animation.h>
#include <cadre/assets.h>
#include <cadre/audio.h>
#include <cadre/collision.h>
#include <cadre/navigation.h>
#include <cadre/pieces.h>
#include <cadre/platform.h>
#include <cadre/search.h>
#include <cadre/spatial.h>
#include <cadre/stage.h>
#include <cadre/transport.h>
#include <cadre/view.h>

// clang-format off
#define SLOT(member) {#member, offsetof(TABLE, member)}
#define SLOTS(...) {__VA_ARGS__, {NULL, 0}}

#define TABLE cadre_spatial
static const interface_slot spatial_slots[] = SLOTS(
    SLOT(create), SLOT(destroy), SLOT(place), SLOT(remove), SLOT(refresh), SLOT(query_box),
    SLOT(query_planes), SLOT(query_ray));
#undef TABLE
#define TABLE cadre_renderer
static const interface_slot renderer_slots[] = SLOTS(
    SLOT(start), SLOT(stop), SLOT(describe), SLOT(create_mesh), SLOT(create_texture),
    SLOT(create_material), SLOT(destroy_mesh), SLOT(destroy_texture), SLOT(destroy_material),
    SLOT(draw));
#undef TABLE
#define TABLE cadre_animation
static const interface_slot animation_slots[] = SLOTS(
    SLOT(rig), SLOT(find_clip), SLOT(find_node), SLOT(sample), SLOT(sample_node), SLOT(bounds));
#undef TABLE
#define TABLE cadre_audio
static const interface_slot audio_slots[] = SLOTS(
    SLOT(load), SLOT(play), SLOT(loop));
#undef TABLE
#define TABLE cadre_collision
static const interface_slot collision_slots[] = SLOTS(
    SLOT(cast_ray), SLOT(test_sight), SLOT(sweep), SLOT(overlap), SLOT(move), SLOT(cast_ray_level),
    SLOT(sweep_level), SLOT(solid_level));
#undef TABLE
#define TABLE cadre_model_reader
static const interface_slot model_reader_slots[] = SLOTS(
    SLOT(read), SLOT(release));
#undef TABLE
#define TABLE cadre_navigation
static const interface_slot navigation_slots[] = SLOTS(
    SLOT(find_path), SLOT(walk), SLOT(nearest), SLOT(region), SLOT(random_point),
    SLOT(random_point_near), SLOT(spread_points), SLOT(polygon), SLOT(prepare), SLOT(bake));
#undef TABLE
#define TABLE cadre_platform
static const interface_slot platform_slots[] = SLOTS(
    SLOT(open_window), SLOT(close_window), SLOT(describe_window), SLOT(next_event),
    SLOT(capture_mouse), SLOT(set_fullscreen));
#undef TABLE
#define TABLE cadre_stage
static const interface_slot stage_slots[] = SLOTS(
    SLOT(add_presenter), SLOT(begin), SLOT(add), SLOT(snap), SLOT(sync), SLOT(event), SLOT(remove),
    SLOT(end), SLOT(clear));
#undef TABLE
#define TABLE cadre_view
static const interface_slot view_slots[] = SLOTS(
    SLOT(use_renderer), SLOT(compose), SLOT(drawn_count), SLOT(drawn_entity), SLOT(describe_drawn),
    SLOT(count), SLOT(release));
#undef TABLE
#define TABLE cadre_searcher
static const interface_slot searcher_slots[] = SLOTS(
    SLOT(refresh), SLOT(clear), SLOT(in_range), SLOT(on_ray), SLOT(body));
#undef TABLE
#define TABLE cadre_pieces
static const interface_slot pieces_slots[] = SLOTS(
    SLOT(place), SLOT(remove), SLOT(set_mesh), SLOT(set_height_field), SLOT(set_height),
    SLOT(remove_mesh), SLOT(find), SLOT(next), SLOT(height), SLOT(standing), SLOT(changes));
#undef TABLE
#define TABLE cadre_transport
static const interface_slot transport_slots[] = SLOTS(
    SLOT(listen), SLOT(connect), SLOT(next_event), SLOT(send), SLOT(flush), SLOT(disconnect),
    SLOT(stop), SLOT(count), SLOT(now_ns));
#undef TABLE
// clang-format on

/// Navigation's answers need be the same only for the same navmesh, which it bakes with libm.
static const known_interface known_interfaces[] = {
    {CADRE_AI, sizeof(cadre_ai), ASPECT_AI, false, NULL},
    {CADRE_ANIMATION, sizeof(cadre_animation), ASPECT_ANIMATION, true, animation_slots},
    {CADRE_AUDIO, sizeof(cadre_audio), ASPECT_AUDIO, false, audio_slots},
    {CADRE_COLLISION, sizeof(cadre_collision), ASPECT_COLLISION, true, collision_slots},
    {CADRE_MODEL_READER, sizeof(cadre_model_reader), ASPECT_MODEL_READER, false,
     model_reader_slots},
    {CADRE_NAVIGATION, sizeof(cadre_navigation), ASPECT_NAVIGATION, false, navigation_slots},
    {CADRE_PIECES, sizeof(cadre_pieces), ASPECT_PIECES, true, pieces_slots},
    {CADRE_PLATFORM, sizeof(cadre_platform), ASPECT_PLATFORM, false, platform_slots},
    {CADRE_RENDERER, sizeof(cadre_renderer), ASPECT_RENDERER, false, renderer_slots},
    {CADRE_SEARCHER, sizeof(cadre_searcher), ASPECT_SEARCHER, true, searcher_slots},
    {CADRE_SPATIAL, sizeof(cadre_spatial), ASPECT_SPATIAL, false, spatial_slots},
    {CADRE_STAGE, sizeof(cadre_stage), 0, false, stage_slots},
    {CADRE_TRANSPORT, sizeof(cadre_transport), ASPECT_TRANSPORT, false, transport_slots},
    {CADRE_VIEW, sizeof(cadre_view), ASPECT_VIEW, false, view_slots},
};

known_interface interface_named(const char *name) {
    for (uint32_t i = 0; i < CADRE_COUNT(known_interfaces); i++) {
        if (strcmp(known_interfaces[i].name, name) == 0) {
            return known_interfaces[i];
        }
    }
    return (known_interface){0};
}

uintptr_t interface_function(const cadre_offer *offer, const interface_slot *slot) {
    uintptr_t function = 0;
    if (offer->table && slot->offset + sizeof function <= *(const uint32_t *)offer->table) {
        memcpy(&function, (const char *)offer->table + slot->offset, sizeof function);
    }
    return function;
}
