// A curve is one channel of a clip, prepared for sampling. Its keys stay in the model.
#pragma once

#include <cadre/affine.h>
#include <cadre/model.h>

typedef struct curve {
    const float *times; ///< Curves with equal times mostly share this pointer.
    const float *values;
    uint32_t key_count; ///< 1 for a curve that never changes.
    uint32_t slot;
    uint32_t width;        ///< Floats to a value.
    uint8_t target;        ///< A cadre_channel_target.
    uint8_t interpolation; ///< A cadre_interpolation.
} curve;

/// Where a time falls among a curve's keys. Outside them, `key` and `next` are the same.
typedef struct cursor {
    const float *times;
    uint32_t key_count;
    uint32_t key, next;
    float fraction;
} cursor;

curve curve_of(const cadre_channel *channel, uint32_t slot, uint32_t width);

cursor curve_seek(const curve *self, float time);

/// One float of the value at a cursor. A linear rotation needs slerp instead.
float curve_component(const curve *self, const cursor *at, uint32_t component);

/// Holds every value of a position or scale.
cadre_box curve_range(const curve *self);

/// At least the length of the path that a position or scale covers between two times, or the angle
/// that a rotation turns through.
float curve_travel(const curve *self, float from, float to);
