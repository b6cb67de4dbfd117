// Looking into a shared library that is loaded, and changing what it calls.
#pragma once

#include <os/shared_object.h>

typedef struct cadre_library_memory {
    uintptr_t base; ///< Added to an address in its file.
    uintptr_t end;
    uintptr_t code, code_end;
    const char *constants; ///< Its string literals are among these.
    size_t constants_size;
    uint8_t *statics; ///< All that it can write to.
    size_t statics_size;
} cadre_library_memory;

cadre_library_memory cadre_library_memory_of(const cadre_shared_object *library);

/// As memcpy, which a sanitizer would stop at the gaps between a library's variables.
void cadre_library_copy(void *target, const void *source, size_t size);

/// Gives the library's thread-local variables their first values again, on this thread.
void cadre_library_reset_thread_locals(const cadre_shared_object *library);

typedef void cadre_any_function(void);

/// Has a library call `stand_in` instead of a function that it imports, and returns what it called
/// before, or null. With a null library, does that to all that are loaded, but not to the program.
cadre_any_function *cadre_library_redirect(const cadre_shared_object *library, const char *name,
                                           cadre_any_function *stand_in);
