// See corrections.h.
#include "context.h"

static bool is_visible(const correction *self) {
    const float millimetre = 0.001f;
    cadre_vec3 axis = {self->turn.x, self->turn.y, self->turn.z};
    return cadre_length(self->shift) > millimetre || 2 * cadre_length(axis) > millimetre;
}

bool correction_begin(view_context *view, representation *self, const cadre_transform *actual) {
    const cadre_transform *shown = &self->buffers[self->current];
    correction difference = {
        .shift = cadre_sub(shown->position, actual->position),
        .turn = cadre_quat_mul(shown->rotation, cadre_quat_inverse(actual->rotation)),
    };
    if (!(cadre_length(difference.shift) <= view->settings.correction_limit)) {
        return false;
    }
    difference.active = is_visible(&difference);
    extras *extra = difference.active || self->extras ? representation_extend(view, self) : NULL;
    if (extra) {
        extra->correction = difference;
    }
    return true;
}

void correction_apply(const view_context *view, correction *self, cadre_transform *transform) {
    float left = expf(-view->sync.dt / cadre_max(view->settings.correction_time, 1e-6f));
    self->shift = cadre_scale(self->shift, left);
    self->turn = cadre_quat_slerp(cadre_quat_identity(), self->turn, left);
    self->active = is_visible(self);
    if (self->active) {
        transform->position = cadre_add(transform->position, self->shift);
        transform->rotation = cadre_quat_mul(self->turn, transform->rotation);
    }
}
