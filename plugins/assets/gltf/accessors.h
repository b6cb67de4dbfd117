// Typed arrays in buffers, in all their forms, read out as floats or as whole numbers.
#pragma once

#include "document.h"

typedef enum component_type {
    COMPONENT_INT8 = 5120,
    COMPONENT_UINT8 = 5121,
    COMPONENT_INT16 = 5122,
    COMPONENT_UINT16 = 5123,
    COMPONENT_UINT32 = 5125,
    COMPONENT_FLOAT = 5126,
} component_type;

typedef struct accessor {
    item place;
    const uint8_t *data; ///< Null if all is zero, but for sparse elements.
    uint32_t stride;
    uint32_t count;     ///< At least 1. It may be huge: hold it to a limit before allocating.
    uint32_t width;     ///< Components in an element.
    uint32_t component; ///< A component_type.
    bool normalized;
} accessor;

/// Opens the accessor that `key` names, whose elements must have `width` components. Only scalars,
/// vectors and 4x4 matrices have a use in glTF, and none of those has padding inside it.
bool open_accessor(const item *user, const char *key, uint32_t width, accessor *opened);

/// The same for colours, which have 3 components or 4.
bool open_colours(const item *user, const char *key, accessor *opened);

bool expect_count(const accessor *source, uint64_t count, const char *reason);

/// Refuses NaN, and numbers beyond MAX_MAGNITUDE.
bool read_floats(const accessor *source, void *floats);

/// Makes those zero with a warning instead, for data that only shading depends on.
bool read_shading_floats(const accessor *source, void *floats);

bool read_wholes(const accessor *source, uint32_t *wholes);
