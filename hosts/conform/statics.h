// The writable data of the library under test.
#pragma once

#include "trial.h"

#include <os/library_memory.h>

typedef struct statics_image {
    const cadre_shared_object *library;
    cadre_library_memory memory;
    uint8_t *bytes;
} statics_image;

statics_image statics_take(const cadre_shared_object *library);

bool statics_have_changed(const statics_image *image);

/// Thread-local variables get their first values.
void statics_put_back(const statics_image *image);
