// Shared with the fuzzer, so it does without Check.
#pragma once

#include <cadre/model.h>

/// Aborts unless all that <cadre/model.h> and <cadre/mesh.h> promise is so.
void check_invariants(const cadre_model *model);
