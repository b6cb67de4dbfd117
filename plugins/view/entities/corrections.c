// Measures the difference that a rollback makes to an entity, and lets it fade.
#include "entities/corrections.h"

static bool is_visible(const correction *self) {
    const float millimetre = 0.001f;
    cadre_vec3 axis = {self->turn.x, self->turn.y, self->turn.z};
    return cadre_length(self->shift) > millimetre || 2 * cadre_length(axis) > millimetre;
}

bool correction_begin(representation_table *table, representation *self,
                      const cadre_transform *actual, float limit) {
    const cadre_transform *shown = &self->buffers[self->current];
    correction difference = {
        .shift = cadre_sub(shown->position, actual->position),
        .turn = cadre_quat_mul(shown->rotation, cadre_quat_inverse(actual->rotation)),
    };
    if (!(cadre_length(difference.shift) <= limit)) {
        return false;
    }
    difference.active = is_visible(&difference);
    extras *extra = difference.active || self->extras ? representation_extend(table, self) : NULL;
    if (extra) {
        extra->correction = difference;
    }
    return true;
}

void correction_apply(correction *self, float dt, float fade_time, cadre_transform *transform) {
    float left = expf(-dt / cadre_max(fade_time, 1e-6f));
    self->shift = cadre_scale(self->shift, left);
    self->turn = cadre_quat_slerp(cadre_quat_identity(), self->turn, left);
    self->active = is_visible(self);
    if (self->active) {
        transform->position = cadre_add(transform->position, self->shift);
        transform->rotation = cadre_quat_mul(self->turn, transform->rotation);
    }
}
