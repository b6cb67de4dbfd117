// Copies and compares the writable data of the library under test.
#include "statics.h"

statics_image statics_take(const cadre_shared_object *library) {
    statics_image image = {library, cadre_library_memory_of(library), NULL};
    image.bytes = conform_allocate(1, image.memory.statics_size);
    cadre_library_copy(image.bytes, image.memory.statics, image.memory.statics_size);
    return image;
}

__attribute__((no_sanitize("address"))) bool statics_have_changed(const statics_image *image) {
    for (size_t i = 0; i < image->memory.statics_size; i++) {
        if (((const volatile uint8_t *)image->memory.statics)[i] != image->bytes[i]) {
            return true;
        }
    }
    return false;
}

void statics_put_back(const statics_image *image) {
    cadre_library_copy(image->memory.statics, image->bytes, image->memory.statics_size);
    cadre_library_reset_thread_locals(image->library);
}
