// The suite of pictures: frames built by hand, whose pixels are known by construction.
#include "studio.h"

void add_tests(Suite *suite) {
    add_geometry_tests(suite);
    add_material_tests(suite);
    add_light_tests(suite);
    add_view_tests(suite);
}
