// Smoothing after a rollback. The picture stays as it was, and the difference from the corrected
// state fades over the next ticks. It is added before the transform is buffered, so interpolation,
// bounds and attachments know nothing of it.
#pragma once

#include "entities/representations.h"

/// Notes where an entity really is at the tick that is already shown. False if that is more than
/// `limit` metres from where it is drawn.
bool correction_begin(representation_table *table, representation *self,
                      const cadre_transform *actual, float limit);

/// Lets a tick pass, and adds what is left of the difference to an entity's transform.
void correction_apply(correction *self, float dt, float fade_time, cadre_transform *transform);
