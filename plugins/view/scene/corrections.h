// Smoothing after a rollback. The picture stays as it was, and the difference from the corrected
// state fades over the next ticks. It is added before the transform is buffered, so interpolation,
// bounds and attachments know nothing of it.
#pragma once

#include "representations.h"

/// Notes where an entity really is at the tick that is already shown. False if that is too far to
/// glide to.
bool correction_begin(view_context *view, representation *self, const cadre_transform *actual);

/// Lets a tick pass, and adds what is left of the difference to an entity's transform.
void correction_apply(const view_context *view, correction *self, cadre_transform *transform);
