// The models that the view makes itself.
#pragma once

#include "models/models.h"

/// Fills an empty table's first entries. False if there is no memory.
bool models_define_built_in(model_table *table);
