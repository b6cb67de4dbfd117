// Everything that is built is a piece: most are tinted cubes, a bridge is a mesh that is made here,
// and the bottom of the chasm is a height field.
#include "dungeon.h"

#define BOTTOM (-9.0f)

enum {
    ARCH_MESH = 1,
    CHASM_MESH,
    ARCH_SLICES = 11,
    CHASM_POINTS = 45,
};

/// No two stones have quite the same colour.
static void lay(mason *work, cadre_piece piece, float shade) {
    const dungeon *game = work->tick->self;
    cadre_vec3 colour =
        cadre_scale(work->stone, shade * cadre_random_between(&work->random, 0.8f, 1.15f));
    piece.model.hash = piece.mesh ? 0 : cadre_name_of(CADRE_CUBE).hash;
    piece.tint = (cadre_vec4){colour.x, colour.y, colour.z, 1};
    cadre_place_piece(&game->pieces, work->tick, work->owner, work->next_key++, piece);
}

static cadre_piece block_under(cadre_vec3 top, cadre_vec3 size) {
    return (cadre_piece){.position = cadre_add_scaled(top, UP, -size.y / 2), .scale = size};
}

static cadre_quat heading(cadre_vec3 from, cadre_vec3 to) {
    return cadre_quat_facing((cadre_vec3){to.x - from.x, 0, to.z - from.z});
}

void lay_tile(mason *work, cadre_vec3 middle) {
    lay(work, block_under(middle, (cadre_vec3){TILE, middle.y - BOTTOM, TILE}), 0.35f);
    for (int i = 0; i < 4; i++) {
        cadre_vec3 offset = {i & 1 ? 0.5f : -0.5f, 0.02f, i & 2 ? 0.5f : -0.5f};
        cadre_piece flag = block_under(cadre_add(middle, offset), (cadre_vec3){0.94f, 0.1f, 0.94f});
        flag.scenery = true;
        lay(work, flag, 0.8f);
    }
}

void lay_stairwell(mason *work, cadre_vec3 middle) {
    for (int i = 0; i < 5; i++) {
        cadre_vec3 top = cadre_add(middle, (cadre_vec3){0, -0.2f, 0.8f});
        top = cadre_add_scaled(top, (cadre_vec3){0, -0.22f, -0.4f}, (float)i);
        lay(work, block_under(top, (cadre_vec3){TILE, top.y - BOTTOM, 0.4f}),
            1.4f / (float)(1 + i * i));
    }
}

/// Three courses of stones, each shifted by half a stone against the one below.
void lay_wall(mason *work, cadre_vec3 from, cadre_vec3 to) {
    float length = cadre_distance(from, to);
    for (int course = 1; course <= 3; course++) {
        float shift = course == 2 ? 0.5f : 0;
        for (int i = 0; (float)i - shift < length; i++) {
            float start = cadre_max((float)i - shift, 0);
            float stop = cadre_min((float)i + 1 - shift, length);
            cadre_vec3 top = cadre_vec3_lerp(from, to, (start + stop) / 2 / length);
            float width = cadre_random_between(&work->random, 0.62f, 0.78f);
            cadre_piece stone = block_under(cadre_add_scaled(top, UP, 0.45f * (float)course),
                                            (cadre_vec3){width, 0.45f, stop - start});
            stone.rotation = heading(from, to);
            lay(work, stone, 1);
        }
    }
}

void lay_pillar(mason *work, cadre_vec3 foot, float height) {
    cadre_vec3 top = cadre_add_scaled(foot, UP, height);
    lay(work, block_under(top, (cadre_vec3){1, top.y - BOTTOM, 1}), 0.7f);
    lay(work, block_under(cadre_add_scaled(top, UP, 0.2f), (cadre_vec3){1.2f, 0.2f, 1.2f}), 1.2f);
}

/// A deck, and on each side a parapet of the same shape.
static void lay_with_parapets(mason *work, cadre_piece deck) {
    cadre_vec3 side = cadre_rotate(deck.rotation, (cadre_vec3){TILE / 2 + 0.2f, 0, 0});
    cadre_piece parapet = deck;
    parapet.scale.x = 0.4f;
    lay(work, deck, 1.1f);
    for (int i = -1; i <= 1; i += 2) {
        parapet.position =
            cadre_add_scaled(cadre_add_scaled(deck.position, side, (float)i), UP, 0.7f);
        lay(work, parapet, 0.7f);
    }
}

void lay_stairs(mason *work, cadre_vec3 from, cadre_vec3 to) {
    const int steps = 10;
    float run = cadre_length((cadre_vec3){to.x - from.x, 0, to.z - from.z}) / (float)steps;
    for (int i = 0; i < steps; i++) {
        cadre_vec3 top = cadre_vec3_lerp(from, to, ((float)i + 0.5f) / (float)steps);
        cadre_piece step = block_under(top, (cadre_vec3){TILE, 2.5f, run});
        step.rotation = heading(from, to);
        lay_with_parapets(work, step);
    }
}

/// One unit wide and long, so that each bridge can stretch it.
static void make_arch(const cadre_tick *tick) {
    cadre_vec3 points[ARCH_SLICES][4];
    uint32_t indices[(ARCH_SLICES - 1) * 4][6];
    for (uint32_t i = 0; i < ARCH_SLICES; i++) {
        float z = (float)i / (ARCH_SLICES - 1);
        float bend = (2 * z - 1) * (2 * z - 1);
        float top = 0.8f * (1 - bend);
        float bottom = top - 1 - 3 * bend * bend;
        const cadre_vec3 slice[] = {
            {0.5f, top, z}, {-0.5f, top, z}, {-0.5f, bottom, z}, {0.5f, bottom, z}};
        memcpy(points[i], slice, sizeof slice);
    }
    for (uint32_t a = 0; a < CADRE_COUNT(indices); a++) {
        uint32_t b = a / 4 * 4 + (a + 1) % 4;
        memcpy(indices[a], (uint32_t[]){a, b, b + 4, a, b + 4, a + 4}, sizeof indices[a]);
    }
    cadre_set_mesh(&((const dungeon *)tick->self)->pieces, tick, ARCH_MESH,
                   (cadre_piece_mesh){.vertex_count = ARCH_SLICES * 4,
                                      .index_count = CADRE_COUNT(indices) * 6,
                                      .positions = (const cadre_vec3 *)points,
                                      .indices = (const uint32_t *)indices});
}

void lay_bridge(mason *work, cadre_vec3 from, cadre_vec3 to) {
    make_arch(work->tick);
    lay_with_parapets(work, (cadre_piece){.mesh = ARCH_MESH,
                                          .position = from,
                                          .rotation = heading(from, to),
                                          .scale = {TILE, 1, cadre_distance(from, to)}});
}

/// Dark rock, with lava wherever it is low.
void lay_chasm(mason *work) {
    const dungeon *game = work->tick->self;
    float heights[CHASM_POINTS * CHASM_POINTS];
    cadre_vec4 colours[CHASM_POINTS * CHASM_POINTS];
    float phase = cadre_random_between(&work->random, 0, CADRE_TAU);
    for (uint32_t i = 0; i < CADRE_COUNT(heights); i++) {
        uint32_t row = i / CHASM_POINTS;
        float river =
            cadre_sin(0.5f * (float)row + 2 * cadre_sin(phase + 0.4f * (float)(i % CHASM_POINTS)));
        heights[i] =
            cadre_max(fabsf(river) * 3 - cadre_random_between(&work->random, 0.5f, 1.7f), 0);
        colours[i] = heights[i] > 0 ? (cadre_vec4){0.012f, 0.009f, 0.01f, 1}
                                    : (cadre_vec4){1, 0.12f, 0.005f, 1};
    }
    cadre_set_height_field(&game->pieces, work->tick, CHASM_MESH,
                           (cadre_height_field){.columns = CHASM_POINTS,
                                                .rows = CHASM_POINTS,
                                                .spacing = TILE,
                                                .heights = heights,
                                                .colours = colours});
    cadre_place_piece(&game->pieces, work->tick, work->owner, work->next_key++,
                      (cadre_piece){.mesh = CHASM_MESH,
                                    .scenery = true,
                                    .position = {-CHASM_POINTS, BOTTOM, -CHASM_POINTS - 5},
                                    .tint = {5, 5, 5, 1}});
}
