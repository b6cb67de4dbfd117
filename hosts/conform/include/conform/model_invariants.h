// What every model promises its users, whatever file it came from.
#pragma once

#include <cadre/model.h>

/// Gives `refuse` the first condition that does not hold, and aborts if that returns.
void model_check_invariants(const cadre_model *model, void (*refuse)(const char *condition));
