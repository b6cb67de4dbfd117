// The null renderer, which only checks what it is given.
#include "fixture.h"

const char tested_renderer[] = "render_null";

START_TEST(the_null_renderer_asks_for_no_shadows_and_has_no_picture) {
    fixture *s = open_fixture(false);
    cadre_renderer_info info = {.size = sizeof info, .shadow_size = 9};
    s->renderer.describe(s->renderer.self, &info);
    ck_assert_uint_eq(info.shadow_size, 0);
    ck_assert(!s->renderer.capture && !s->renderer.wait);
    close_fixture(s);
}
END_TEST

void add_tests(Suite *suite) {
    add_handle_tests(suite);
    add_test(suite, the_null_renderer_asks_for_no_shadows_and_has_no_picture);
}
