// TrueType text on the overlay.
#include "fixture.h"

typedef struct writer {
    void (*write)(const cadre_scene *scene);
} writer;

static void draw(const cadre_scene *scene, void *state) {
    (void)state;
    const writer *self = scene->self;
    if (self->write) {
        self->write(scene);
    }
}

static const cadre_presenter_vtable presenter = {sizeof presenter, .draw = draw};
static const cadre_plugin writer_plugin = {CADRE_PLUGIN_HEAD("writer", "1.0.0"),
                                           .context_size = sizeof(writer),
                                           .presenters = CADRE_LIST(&presenter)};

static const cadre_render_view *write_once(fixture *s, void (*write)(const cadre_scene *)) {
    *(writer *)s->plugin = (writer){write};
    show(s, 0.5f);
    *(writer *)s->plugin = (writer){NULL};
    return s->frame->views[0];
}

static void write_aligned(const cadre_scene *scene) {
    cadre_vec2 one = cadre_measure_text(scene, "H", 40),
               block = cadre_measure_text(scene, "HHHH\nH", 40);
    ck_assert(one.x > 15 && one.x < 35 && one.y == 40);
    ck_assert(fabsf(block.x - 4 * one.x) < 1e-3f && block.y == 80);
    ck_assert_float_eq(cadre_measure_text(scene, "\xc3\xa9", 40).x,
                       cadre_measure_text(scene, "e", 40).x);
    ck_assert_float_gt(cadre_measure_text(scene, "\xf0\x9f", 40).x, 0);
    cadre_draw_text(scene, (cadre_text_style){.x = 100, .y = 100, .height = 40}, "H");
    cadre_draw_text(
        scene,
        (cadre_text_style){
            .x = 100 + block.x, .y = 180, .height = 40, .align = CADRE_ALIGN_BOTTOM_RIGHT},
        "%s\n H", "HHHH");
}

START_TEST(text_is_measured_and_aligned) {
    fixture *s = fixture_open((fixture_options){.plugin = &writer_plugin});
    start(s);
    skip_uploads(s);
    const cadre_render_view *view = write_once(s, write_aligned);
    const cadre_quad *quads = view->quads;
    ck_assert_uint_eq(view->quad_count, 6);
    ck_assert(quads[0].area.x >= 100 && quads[0].area.y >= 100 &&
              quads[0].area.y + quads[0].area.height <= 140);
    ck_assert(!memcmp(&quads[0], &quads[1], sizeof *quads));
    ck_assert(quads[5].area.x == quads[4].area.x && quads[5].area.y == quads[4].area.y + 40);
    write_once(s, write_aligned);
    ck_assert_uint_eq(s->textures, 1);
    fixture_close(s);
}

static void write_every_alphabet(const cadre_scene *scene) {
    for (int code_point = 0xc0; code_point < 0x500; code_point++) {
        cadre_draw_text(scene, (cadre_text_style){.height = 10}, "%c%c", 0xc0 | code_point >> 6,
                        0x80 | (code_point & 63));
    }
}

START_TEST(a_full_atlas_starts_again_and_old_textures_are_destroyed) {
    fixture *s = fixture_open((fixture_options){.plugin = &writer_plugin});
    start(s);
    skip_uploads(s);
    const cadre_render_view *view = write_once(s, write_every_alphabet);
    ck_assert(view->quad_count > 1000 && s->destroyed == 0);
    for (uint32_t i = 0; i < view->quad_count; i++) {
        const cadre_quad *quad = &view->quads[i];
        ck_assert(quad->uv.x + quad->uv.width <= 1 && quad->uv.y + quad->uv.height <= 1);
    }
    show(s, 0.5f);
    ck_assert_uint_eq(s->destroyed, s->textures - 1);
    fixture_close(s);
}

START_TEST(only_a_notice_that_warns_is_red) {
    fixture *s = fixture_open((fixture_options){0});
    start(s);
    s->request.notice = "Saved";
    ck_assert_float_eq(show(s, 0)->quads[0].colour.x, 0);
    s->request.notice_warns = true;
    ck_assert_float_gt(show(s, 0)->quads[0].colour.x, 0.1f);
    fixture_close(s);
}

START_TEST(a_long_notice_wraps_within_the_screen) {
    fixture *s = fixture_open((fixture_options){0});
    start(s);
    s->request.width = 100;
    s->request.notice = "abcdefghijklmnopqrstuvwxyz";
    const cadre_frame *frame = show(s, 0);
    ck_assert_uint_eq(frame->quad_count, 1 + 26);
    for (uint32_t i = 0; i < frame->quad_count; i++) {
        const cadre_quad *quad = &frame->quads[i];
        ck_assert(quad->area.x + quad->area.width <= 100 &&
                  quad->area.y + quad->area.height <= HEIGHT);
    }
    fixture_close(s);
}

START_TEST(a_file_that_is_no_font_is_one_warning) {
    fixture *s = fixture_open((fixture_options){0});
    const cadre_module *view = cadre_registry_named(s->registry, "view");
    cadre_asset file = {view->host.intern(&view->host, source_path("meson.build").text).hash};
    for (uint32_t i = 0; i < view->settings->field_count; i++) {
        if (!strcmp(view->settings->fields[i].name, "font")) {
            memcpy((char *)view->context + view->settings->fields[i].offset, &file, sizeof file);
        }
    }
    start(s);
    s->request.text = "A";
    show(s, 0);
    ck_assert_uint_eq(show(s, 0)->quad_count, 2);
    ck_assert_uint_eq(s->warnings, 1);
    ck_assert_ptr_nonnull(strstr(s->warning, "meson.build: cannot be read as a TrueType font"));
    fixture_close(s);
}

void add_text_tests(Suite *suite) {
    add_test(suite, text_is_measured_and_aligned);
    add_test(suite, a_full_atlas_starts_again_and_old_textures_are_destroyed);
    add_test(suite, only_a_notice_that_warns_is_red);
    add_test(suite, a_long_notice_wraps_within_the_screen);
    add_test(suite, a_file_that_is_no_font_is_one_warning);
}
