// Compares the colours and textures at two places on a mesh.
#include "paint.h"

/// Colours look alike if no channel differs by more than this, on a display's scale of 0 to 1.
#define ALIKE 0.1f

static float blend(float a, float b, float c, cadre_vec3 weights) {
    return a * weights.x + b * weights.y + c * weights.z;
}

/// The square root is close enough to a display's curve.
static float channel_at(const cadre_vec4 *colours, const painted_spot *spot, int channel) {
    float values[3][4];
    for (int i = 0; i < 3; i++) {
        memcpy(values[i], &colours[spot->vertices[i]], sizeof values[i]);
    }
    float value = blend(values[0][channel], values[1][channel], values[2][channel], spot->weights);
    return sqrtf(cadre_max(value, 0));
}

static bool colours_are_alike(const cadre_vec4 *colours, const painted_spot *a,
                              const painted_spot *b) {
    for (int channel = 0; channel < 4; channel++) {
        if (fabsf(channel_at(colours, a, channel) - channel_at(colours, b, channel)) > ALIKE) {
            return false;
        }
    }
    return true;
}

static cadre_vec2 uv_at(const cadre_vec2 *uvs, const painted_spot *spot) {
    cadre_vec2 a = uvs[spot->vertices[0]], b = uvs[spot->vertices[1]], c = uvs[spot->vertices[2]];
    return (cadre_vec2){blend(a.x, b.x, c.x, spot->weights), blend(a.y, b.y, c.y, spot->weights)};
}

static float uv_distance(cadre_vec2 a, cadre_vec2 b) {
    return cadre_length(cadre_vec3_of(a.x - b.x, a.y - b.y, 0));
}

/// How fast a triangle's UVs change for each unit of length.
static float uv_density(const simplification *s, const cadre_vec2 *uvs, const uint32_t *vertices,
                        const uint32_t *positions) {
    float in_texture = 0, in_space = FLT_MIN;
    for (int i = 0; i < 3; i++) {
        int next = (i + 1) % 3;
        in_texture += uv_distance(uvs[vertices[i]], uvs[vertices[next]]);
        in_space +=
            cadre_distance(s->mesh->positions[positions[i]], s->mesh->positions[positions[next]]);
    }
    return in_texture / in_space;
}

static uint32_t wrap(float coordinate, uint8_t mode, uint32_t side) {
    if (mode == CADRE_WRAP_REPEAT) {
        coordinate -= floorf(coordinate);
    } else if (mode == CADRE_WRAP_MIRROR) {
        coordinate = 1 - fabsf(coordinate - 2 * floorf(coordinate / 2) - 1);
    }
    return coordinate > 0 ? (uint32_t)cadre_min(coordinate * (float)side, (float)side - 1) : 0;
}

static const uint8_t *texel_at(const simplification *s, const cadre_map *map, cadre_vec2 uv) {
    const float(*m)[3] = map->transform;
    if (m[0][0] != 0 || m[0][1] != 0 || m[1][0] != 0 || m[1][1] != 0) {
        uv = (cadre_vec2){m[0][0] * uv.x + m[0][1] * uv.y + m[0][2],
                          m[1][0] * uv.x + m[1][1] * uv.y + m[1][2]};
    }
    const cadre_texture_desc *texture = s->place->reader->textures[map->texture.id - 1];
    size_t row = wrap(uv.y, map->wrap_v, texture->height);
    return texture->pixels + 4 * (row * texture->width + wrap(uv.x, map->wrap_u, texture->width));
}

static bool texels_are_alike(const simplification *s, int uv_set, cadre_vec2 one,
                             cadre_vec2 other) {
    for (const cadre_map *map = s->material->maps; map < s->material->maps + CADRE_MAP_COUNT;
         map++) {
        if (!map->texture.id || map->uv_set != uv_set) {
            continue;
        }
        const uint8_t *a = texel_at(s, map, one), *b = texel_at(s, map, other);
        for (int channel = 0; channel < 4; channel++) {
            if (fabsf((float)(a[channel] - b[channel])) > 255 * ALIKE) {
                return false;
            }
        }
    }
    return true;
}

float distance_to_paint(const simplification *s, const painted_spot *wanted,
                        const painted_spot *found, const uint32_t *positions, float near_enough) {
    if (s->mesh->colours && !colours_are_alike(s->mesh->colours, wanted, found)) {
        return INFINITY;
    }
    float farthest = 0;
    for (int set = 0; set < 2; set++) {
        if (!s->uvs[set]) {
            continue;
        }
        cadre_vec2 one = uv_at(s->uvs[set], wanted), other = uv_at(s->uvs[set], found);
        float density = uv_density(s, s->uvs[set], found->vertices, positions);
        float shift = uv_distance(one, other) / cadre_max(density, FLT_MIN);
        if (shift > near_enough && !texels_are_alike(s, set, one, other)) {
            farthest = cadre_max(shift, farthest);
        }
    }
    return farthest;
}
