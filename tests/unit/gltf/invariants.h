// Ends a test or a fuzzer whose model breaks a promise.
#pragma once

#include <conform/model_invariants.h>

static inline void print_broken_promise(const char *condition) {
    fprintf(stderr, "not so: %s\n", condition);
}

static inline void check_invariants(const cadre_model *model) {
    model_check_invariants(model, print_broken_promise);
}
