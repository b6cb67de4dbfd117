// Sorts keys along a Hilbert curve through their boxes' centres, in linear time and no new memory.
#include "tree.h"

#define AXIS_BITS 10
#define CELLS (1u << AXIS_BITS)

/// So few keys are tested faster than they are sorted.
#define FEW_KEYS (4 * GROUP)

/// Finite even for an infinite box, and small enough to subtract from another.
static cadre_vec3 centre_of(const cadre_box *box) {
    const cadre_vec3 limit = {1e18f, 1e18f, 1e18f};
    cadre_vec3 doubled = cadre_add(box->min, box->max);
    return cadre_vec3_min(cadre_vec3_max(doubled, cadre_scale(limit, -1)), limit);
}

/// The curve winds over the ground without a jump, which keeps leaves small. At each level of
/// detail it visits the lower half of a quadrant and then the upper.
static uint32_t place_on_curve(cadre_vec3 cell) {
    uint32_t x = (uint32_t)cell.x;
    uint32_t y = (uint32_t)cell.y;
    uint32_t z = (uint32_t)cell.z;
    uint32_t code = 0;
    for (int bit = AXIS_BITS - 1; bit >= 0; bit--) {
        uint32_t east = x >> bit & 1;
        uint32_t south = z >> bit & 1;
        code = code << 3 | east << 2 | (east ^ south) << 1 | (y >> bit & 1);
        // Within the first and last quadrants the curve is mirrored in a diagonal.
        uint32_t mirror = (x ^ z ^ (0 - east)) & (south - 1);
        x ^= mirror;
        z ^= mirror;
    }
    return code;
}

/// Writes each key's place on the curve. False if they are all in one spot.
static bool assign_codes(const cadre_box *boxes, const uint32_t *keys, uint32_t count,
                         uint32_t *code_of) {
    cadre_box range = cadre_box_empty();
    for (uint32_t i = 0; i < count; i++) {
        range = cadre_box_including(range, centre_of(&boxes[keys[i]]));
    }
    cadre_vec3 sides = cadre_sub(range.max, range.min);
    float longest = cadre_max(sides.x, cadre_max(sides.y, sides.z));
    if (longest < 1e-6f) {
        return false;
    }
    float scale = (CELLS - 1) / longest;
    for (uint32_t i = 0; i < count; i++) {
        cadre_vec3 cell = cadre_scale(cadre_sub(centre_of(&boxes[keys[i]]), range.min), scale);
        code_of[keys[i]] = place_on_curve(cell);
    }
    return true;
}

static void sort_by_code(uint32_t *keys, uint32_t *spare, uint32_t count, const uint32_t *code_of) {
    uint32_t starts[3][CELLS] = {0};
    for (uint32_t i = 0; i < count; i++) {
        spare[i] = keys[i];
        for (uint32_t digit = 0; digit < 3; digit++) {
            starts[digit][(code_of[keys[i]] >> digit * AXIS_BITS) % CELLS]++;
        }
    }
    for (uint32_t digit = 0; digit < 3; digit++) {
        uint32_t *start = starts[digit];
        for (uint32_t value = 0, total = 0; value < CELLS; value++) {
            total += start[value];
            start[value] = total - start[value];
        }
        const uint32_t *from = digit == 1 ? keys : spare;
        uint32_t *to = digit == 1 ? spare : keys;
        for (uint32_t i = 0; i < count; i++) {
            to[start[(code_of[from[i]] >> digit * AXIS_BITS) % CELLS]++] = from[i];
        }
    }
}

/// A crowd in one cell, as when a stray box stretches the grid, is sorted on a grid of its own.
static void sort_range(cadre_space *space, uint32_t *keys, uint32_t count) {
    uint32_t *code_of = space->slot_of;
    if (count <= FEW_KEYS || !assign_codes(space->boxes, keys, count, code_of)) {
        return;
    }
    sort_by_code(keys, space->sorting_slots, count, code_of);
    for (uint32_t first = 0, end = 0; first + FEW_KEYS < count; first = end) {
        uint32_t code = code_of[keys[first]];
        end = first + 1;
        if (code_of[keys[first + FEW_KEYS]] == code) {
            while (end < count && code_of[keys[end]] == code) {
                end++;
            }
            sort_range(space, &keys[first], end - first);
        }
    }
}

void tree_sort(cadre_space *space) {
    // Listed in the order of their keys, the boxes are read straight through.
    for (uint32_t key = 0, listed = 0; listed < space->count; key++) {
        space->slots[listed] = key;
        listed += space->slot_of[key] != NO_SLOT;
    }
    sort_range(space, space->slots, space->count);
}
