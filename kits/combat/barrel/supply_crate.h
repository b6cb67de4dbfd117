#pragma once

#include <cadre/entity.h>

extern const cadre_entity_vtable supply_crate_type;
