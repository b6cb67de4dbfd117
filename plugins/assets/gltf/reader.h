// The state of reading one file: its memory, its first error, and the model so far.
//
// Errors stick. After the first, every accessor of the document returns its default and every
// allocation fails, so a step may read several values and then check `failed` once.
#pragma once

#include "allowance.h"
#include "ceilings.h"

#include <cadre/affine.h>
#include <cadre/host.h>
#include <cadre/model.h>

#include <jansson.h>

#define MAX_WARNINGS 20

typedef struct reader reader;

/// A value in the document, and the way to it for messages. It must not outlive its parent.
typedef struct item {
    reader *reader;
    json_t *json; ///< Null if it is absent.
    const struct item *parent;
    const char *key;
    uint32_t index; ///< In the array at `key`, or CADRE_NO_INDEX.
} item;

typedef struct bytes {
    const uint8_t *data;
    uint64_t size;
} bytes;

/// Blocks that are freed together.
typedef CADRE_ARRAY(void *) pool;

typedef enum lifetime {
    FOR_MODEL,
    FOR_READING,
    FOR_STEP, ///< Until end_step.
    LIFETIME_COUNT,
} lifetime;

typedef struct skin {
    uint32_t first_bone, joint_count;
} skin;

struct reader {
    const cadre_host *host;
    const char *path;
    cadre_error *error;
    bool failed;
    bool is_for_drawing; ///< Otherwise it gets no pixels and no levels of detail.
    bool is_hashed;      ///< Every file has joined the hash, and is only read again from now on.
    uint32_t warning_count;
    pool pools[LIFETIME_COUNT];
    uint32_t last_discarded; ///< An index into the pool of the model.

    item root;
    bytes binary_chunk;
    bytes *buffers, *views; ///< Each is loaded when it is first used.

    cadre_model *model;
    cadre_node *nodes;
    cadre_bone *bones;
    const cadre_material_desc **materials;
    cadre_texture_desc **textures;
    struct known_image *images;
    bool *in_scene; ///< For each node.
    skin *skins;

    /// Running totals, held to the ceilings.
    uint64_t decoded_bytes, vertex_count, index_count, key_numbers, simplified_triangles;
};

/// Records "PATH: place.key: cause", unless there is an error already. `key` may be null.
CADRE_PRINTF(3) void record_error(const item *place, const char *key, const char *format, ...);

/// The same, as an expression that is false.
#define refuse(...) (record_error(__VA_ARGS__), false)

CADRE_PRINTF(3) void warn(const item *place, const char *key, const char *format, ...);

/// Refuses an amount above its limit. `what` is a plural noun.
bool within_limit(const item *place, const char *key, uint64_t amount, uint64_t limit,
                  const char *what);

/// Refuses bytes that would take the model past MAX_DECODED_BYTES.
bool can_afford(const item *place, uint64_t size);

/// All that it can still afford, for a library's working memory.
allowance allowance_left(const item *place);

/// As can_afford, and counts them for good.
bool charge(const item *place, uint64_t size);

/// A zeroed array, or null after an error.
void *allocate(const item *place, lifetime life, uint64_t count, uint32_t element_size);

/// Takes over a block of the host's, without counting it. Null, having freed it, after an error.
void *adopt_block(const item *place, lifetime life, void *block);

/// Frees a block of the model early. It is quickest for blocks in the order of their allocation.
void discard(reader *r, const void *block, uint64_t size);

const char *keep_text(const item *place, const char *text);
void end_step(reader *r);
void free_pool(const cadre_host *host, pool *blocks);

/// False for NaN too.
static inline bool is_moderate(float number) {
    return fabsf(number) <= MAX_MAGNITUDE;
}

static inline bool vector_is_moderate(cadre_vec3 v) {
    return is_moderate(v.x) && is_moderate(v.y) && is_moderate(v.z);
}

/// From glTF's 16 numbers, column by column.
static inline cadre_affine affine_from_columns(const float *numbers) {
    cadre_affine matrix;
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 4; column++) {
            matrix.m[row][column] = numbers[column * 4 + row];
        }
    }
    return matrix;
}
