// Loads the shim, whose soname then answers whoever asks for the Vulkan loader.
#include "shim.h"

#include <harness.h>

#include <dlfcn.h>

shim *load_shim(void) {
    void *library = dlopen(build_path("tests/unit/renderer/vulkan_shim.so").text, RTLD_NOW);
    ck_assert_msg(library, "%s", dlerror());
    return dlsym(library, "shim_state");
}
