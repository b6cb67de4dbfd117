// The entity types that any game can use without writing code.
#pragma once

#include <cadre/plugin.h>

extern const cadre_entity_vtable prop_type;
extern const cadre_entity_vtable camera_type;
extern const cadre_representation_vtable camera_representation_vtable;
