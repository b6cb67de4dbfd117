// The floor of any engine's tick: a loop over two arrays.
#include "../movers.h"

#include <stddef.h>

void plain_update(float *restrict positions, float *restrict velocities, uint32_t count, float dt) {
    for (size_t i = 0; i < (size_t)count * 3; i++) {
        move_and_bounce(&positions[i], &velocities[i], dt);
    }
}
