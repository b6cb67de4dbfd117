// Finds a time among a curve's keys, evaluates it, and bounds how far it can move.
#include "curve.h"

#include <string.h>

static bool is_cubic(const curve *self) {
    return self->interpolation == CADRE_INTERPOLATE_CUBIC;
}

/// A cubic key's tangents lie `width` floats before and after its value.
static const float *value_of(const curve *self, uint32_t key) {
    size_t index = is_cubic(self) ? (size_t)key * 3 + 1 : key;
    return self->values + index * self->width;
}

static bool never_changes(const curve *self) {
    if (self->key_count == 1 || is_cubic(self)) {
        return self->key_count == 1;
    }
    size_t rest = (size_t)(self->key_count - 1) * self->width;
    return memcmp(self->values, self->values + self->width, rest * sizeof(float)) == 0;
}

curve curve_of(const cadre_channel *channel, uint32_t slot, uint32_t width) {
    curve made = {.times = channel->times,
                  .values = channel->values,
                  .key_count = channel->key_count,
                  .slot = slot,
                  .width = width,
                  .target = (uint8_t)channel->target,
                  .interpolation = (uint8_t)channel->interpolation};
    if (never_changes(&made)) {
        made.values = value_of(&made, 0);
        made.key_count = 1;
        made.interpolation = CADRE_INTERPOLATE_STEP;
    }
    return made;
}

cursor curve_seek(const curve *self, float time) {
    const float *times = self->times;
    uint32_t last = self->key_count - 1;
    if (time >= times[last]) {
        return (cursor){times, self->key_count, last, last, 0};
    }
    if (time < times[0]) {
        return (cursor){times, self->key_count, 0, 0, 0};
    }
    uint32_t key = 0;
    for (uint32_t left = last; left > 1; left -= left / 2) {
        key += times[key + left / 2] <= time ? left / 2 : 0;
    }
    float fraction = (time - times[key]) / (times[key + 1] - times[key]);
    return (cursor){times, self->key_count, key, key + 1, fraction};
}

/// One float of the four Bezier control points from a cubic key to the next.
static void control_points(const curve *self, uint32_t key, uint32_t component, float points[4]) {
    const float *from = value_of(self, key) + component;
    const float *to = value_of(self, key + 1) + component;
    float third = (self->times[key + 1] - self->times[key]) / 3;
    points[0] = *from;
    points[1] = *from + *(from + self->width) * third;
    points[2] = *to - *(to - self->width) * third;
    points[3] = *to;
}

float curve_component(const curve *self, const cursor *at, uint32_t component) {
    float from = value_of(self, at->key)[component];
    if (self->interpolation == CADRE_INTERPOLATE_STEP || at->key == at->next) {
        return from;
    }
    float t = at->fraction;
    if (!is_cubic(self)) {
        return cadre_lerp(from, value_of(self, at->next)[component], t);
    }
    float p[4];
    control_points(self, at->key, component, p);
    float s = 1 - t;
    return s * s * (s * p[0] + 3 * t * p[1]) + t * t * (3 * s * p[2] + t * p[3]);
}

/// The control points as vectors; w is 0 for a position or scale.
static void control_polygon(const curve *self, uint32_t key, cadre_quat points[4]) {
    float columns[4][4] = {{0}};
    for (uint32_t component = 0; component < self->width; component++) {
        control_points(self, key, component, columns[component]);
    }
    for (int i = 0; i < 4; i++) {
        points[i] = (cadre_quat){columns[0][i], columns[1][i], columns[2][i], columns[3][i]};
    }
}

static cadre_quat vector_of(const curve *self, uint32_t key) {
    const float *value = value_of(self, key);
    return (cadre_quat){value[0], value[1], value[2], self->width == 4 ? value[3] : 0};
}

cadre_box curve_range(const curve *self) {
    cadre_box range = cadre_box_empty();
    for (uint32_t key = 0; key < self->key_count; key++) {
        cadre_quat points[4] = {vector_of(self, key)};
        bool bends = is_cubic(self) && key + 1 < self->key_count;
        if (bends) {
            control_polygon(self, key, points);
        }
        for (int i = 0; i < (bends ? 3 : 1); i++) {
            range = cadre_box_including(range, (cadre_vec3){points[i].x, points[i].y, points[i].z});
        }
    }
    return range;
}

static float distance(cadre_quat a, cadre_quat b) {
    cadre_quat step = {a.x - b.x, a.y - b.y, a.z - b.z, a.w - b.w};
    return sqrtf(cadre_quat_dot(step, step));
}

/// The greatest speed from a cubic key to the next, with that whole span as the unit of time.
static float cubic_speed(const curve *self, uint32_t key) {
    cadre_quat p[4];
    control_polygon(self, key, p);
    float speed =
        3 * cadre_max(distance(p[0], p[1]), cadre_max(distance(p[1], p[2]), distance(p[2], p[3])));
    if (self->target != CADRE_CHANNEL_ROTATION) {
        return speed;
    }
    // Normalising speeds a curve up where it passes near zero.
    cadre_quat middle = cadre_quat_normalize(
        (cadre_quat){p[0].x + p[3].x, p[0].y + p[3].y, p[0].z + p[3].z, p[0].w + p[3].w});
    float shortest = FLT_MAX;
    for (int i = 0; i < 4; i++) {
        shortest = cadre_min(shortest, cadre_quat_dot(p[i], middle));
    }
    return 2 * speed / cadre_max(shortest, 1e-12f);
}

static float segment_speed(const curve *self, uint32_t key) {
    if (is_cubic(self)) {
        return cubic_speed(self, key);
    }
    cadre_quat a = vector_of(self, key);
    cadre_quat b = vector_of(self, key + 1);
    if (self->target != CADRE_CHANNEL_ROTATION) {
        return distance(a, b);
    }
    // A quarter circle is 1.111 times its chord, and a rotation turns twice as far as its
    // quaternion.
    float chord = cadre_min(distance(a, b), distance(a, (cadre_quat){-b.x, -b.y, -b.z, -b.w}));
    return 2.25f * chord;
}

float curve_travel(const curve *self, float from, float to) {
    float travel = 0;
    for (uint32_t key = curve_seek(self, from).key;
         key + 1 < self->key_count && self->times[key] <= to; key++) {
        float start = self->times[key];
        float end = self->times[key + 1];
        bool jumps = self->interpolation == CADRE_INTERPOLATE_STEP || start == end;
        float share = jumps ? (end <= to ? 1.0f : 0.0f)
                            : (cadre_min(end, to) - cadre_max(start, from)) / (end - start);
        travel += share > 0 ? share * segment_speed(self, key) : 0;
    }
    return travel;
}
