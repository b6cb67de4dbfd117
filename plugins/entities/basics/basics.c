#include "basics.h"

CADRE_PLUGIN("basics", "1.0.0", .entity_types = CADRE_LIST(&prop_type, &camera_type),
             .representations = CADRE_LIST(&camera_representation_vtable))
