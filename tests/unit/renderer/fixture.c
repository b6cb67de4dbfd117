// A renderer under test, the things that tests draw, and how they read the picture.
#include "fixture.h"

#include <malloc.h>
#include <stb_image_write.h>
#include <stdlib.h>
#include <unistd.h>

// Synchronisation validation leaks, and LeakSanitizer cannot see past operator new to name it. None
// of our own code in these programs is C++.
// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
const char *__lsan_default_suppressions(void);
const char *__lsan_default_suppressions(void) {
    return "leak:libstdc++.so\n";
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

static void switch_validation_on(void) {
    test_path settings = scratch_path("vk_layer_settings.txt");
    FILE *file = fopen(settings.text, "w");
    ck_assert_ptr_nonnull(file);
    fprintf(file, "khronos_validation.debug_action = VK_DBG_LAYER_ACTION_LOG_MSG\n"
                  "khronos_validation.report_flags = info,warn,perf,error\n"
                  "khronos_validation.enables = "
                  "VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT,"
                  "VALIDATION_CHECK_ENABLE_SYNCHRONIZATION_VALIDATION_QUEUE_SUBMIT\n"
                  "khronos_validation.log_filename = stdout\n");
    fclose(file);
    // A log file of the layer's own would be emptied by each new instance.
    ck_assert_ptr_nonnull(freopen(scratch_path("validation.log").text, "a", stdout));
    setenv("VK_LAYER_SETTINGS_PATH", settings.text, true);
    setenv("VK_INSTANCE_LAYERS", "VK_LAYER_KHRONOS_validation", true);
    setenv("CADRE_GL_DEBUG", "1", true);
    setenv("XDG_CACHE_HOME", scratch_path("cache").text, true);
    setenv("MESA_SHADER_CACHE_DIR", build_path("tests/unit/renderer").text, true);
}

static void assert_validation_silent(void) {
    fflush(stdout);
    FILE *log = fopen(scratch_path("validation.log").text, "r");
    ck_assert_ptr_nonnull(log);
    bool synchronisation = false;
    for (char line[2000]; fgets(line, sizeof line, log);) {
        synchronisation = synchronisation || strstr(line, "ENABLE_SYNCHRONIZATION_VALIDATION");
        ck_assert_msg(!strstr(line, "Validation Error") && !strstr(line, " Warning: ["), "%s",
                      line);
    }
    fclose(log);
    ck_assert_msg(synchronisation, "the validation layers did not run; are they installed?");
}

static void *count_and_reallocate(void *user, const char *plugin, void *block, uint64_t size) {
    fixture *s = user;
    if (!size) {
        free(block);
        return NULL;
    }
    if (plugin && ++s->allocations == s->failing) {
        return NULL;
    }
    void *moved = aligned_alloc(64, (size + 63) / 64 * 64);
    if (moved && block) {
        size_t old_size = malloc_usable_size(block);
        memcpy(moved, block, old_size < size ? old_size : size);
        free(block);
    }
    return moved;
}

static void hear(void *user, const char *plugin, uint32_t severity, const char *text) {
    (void)plugin;
    fixture *s = user;
    s->debugging = s->debugging || strstr(text, "debug output is on");
    if (severity != CADRE_LOG_NOTE && !s->warning[0]) {
        snprintf(s->warning, sizeof s->warning, "%s", text);
    }
}

fixture *load_fixture(const char *plugin) {
    fixture *s = calloc(1, sizeof *s);
    ck_assert_ptr_nonnull(s);
    switch_validation_on();
    cadre_registry_options options = {
        .threads = 1, .user = s, .log = hear, .reallocate = count_and_reallocate};
    s->registry = open_plugins(&options, CADRE_NAMES(plugin));
    ck_assert(cadre_registry_find(s->registry, CADRE_RENDERER, &s->renderer, sizeof s->renderer));
    for (int i = 0; i < FIXTURE_VIEWS; i++) {
        s->view_list[i] = &s->views[i];
    }
    s->views[0] = (cadre_render_view){
        .size = sizeof s->views[0],
        .camera = {{0, 0, 5}, {0, 0, 0, 1}, .height = 2, .near_plane = 0.05f, .far_plane = 2000},
        .environment.to_sun = {0, 0, 1},
        .casters = s->casters,
        .opaque = s->opaque,
        .blended = s->blended,
    };
    s->frame = (cadre_frame){
        .size = sizeof s->frame, .view_count = 1, .views = s->view_list, .instances = s->instances};
    resize(s, 64, 64);
    return s;
}

bool try_to_start(fixture *s, cadre_error *error) {
    s->target.size = sizeof s->target;
    return s->renderer.start(s->renderer.self, &s->target, error);
}

void start_fixture(fixture *s, const cadre_window *window, bool best_quality) {
    s->target.window = window;
    s->target.best_quality = best_quality;
    assert_ok(try_to_start(s, &error));
}

cadre_renderer_info describe(const fixture *s) {
    cadre_renderer_info info = {.size = sizeof info};
    s->renderer.describe(s->renderer.self, &info);
    return info;
}

fixture *open_fixture(bool best_quality) {
    fixture *s = load_fixture(tested_renderer);
    start_fixture(s, NULL, best_quality);
    return s;
}

void close_fixture(fixture *s) {
    bool vulkan = s->renderer.window_kind == CADRE_WINDOW_VULKAN;
    s->renderer.stop(s->renderer.self);
    cadre_registry_destroy(s->registry);
    ck_assert_str_eq(s->warning, "");
    ck_assert(s->debugging == (s->renderer.window_kind == CADRE_WINDOW_OPENGL));
    free(s);
    if (vulkan) {
        assert_validation_silent();
    }
}

void resize(fixture *s, uint32_t width, uint32_t height) {
    s->frame.width = width;
    s->frame.height = height;
    s->views[0].viewport = (cadre_rectangle){0, 0, (float)width, (float)height};
}

void split_in_four(fixture *s) {
    float xs[] = {0, floorf((float)s->frame.width / 2), (float)s->frame.width};
    float ys[] = {0, floorf((float)s->frame.height / 2), (float)s->frame.height};
    for (int i = 0; i < 4; i++) {
        int x = i % 2, y = i / 2;
        s->views[i] = s->views[0];
        s->views[i].viewport =
            (cadre_rectangle){xs[x], ys[y], xs[x + 1] - xs[x], ys[y + 1] - ys[y]};
    }
    s->frame.view_count = 4;
}

cadre_mesh_desc square(void) {
    static const cadre_vec3 positions[] = {{-1, -1, 0}, {1, -1, 0}, {1, 1, 0}, {-1, 1, 0}};
    static const cadre_vec3 normals[] = {{0, 0, 1}, {0, 0, 1}, {0, 0, 1}, {0, 0, 1}};
    static const cadre_vec2 uvs[] = {{0, 1}, {1, 1}, {1, 0}, {0, 0}};
    static const uint32_t indices[] = {0, 1, 2, 0, 2, 3};
    return (cadre_mesh_desc){.size = sizeof(cadre_mesh_desc),
                             .vertex_count = 4,
                             .index_count = 6,
                             .indices = indices,
                             .positions = positions,
                             .normals = normals,
                             .uvs = {uvs}};
}

cadre_material_desc matte(void) {
    return (cadre_material_desc){.size = sizeof(cadre_material_desc),
                                 .base_colour = {1, 1, 1, 1},
                                 .roughness = 1,
                                 .normal_scale = 1,
                                 .occlusion_strength = 1,
                                 .alpha_cutoff = 0.5f};
}

cadre_material_desc unlit(float red, float green, float blue) {
    cadre_material_desc desc = matte();
    desc.base_colour = (cadre_vec4){red, green, blue, 1};
    desc.unlit = true;
    return desc;
}

cadre_mesh add_mesh(fixture *s, cadre_mesh_desc desc) {
    cadre_mesh made;
    assert_ok((made = s->renderer.create_mesh(s->renderer.self, &desc, &error)).id);
    return made;
}

cadre_material add_material(fixture *s, cadre_material_desc desc) {
    cadre_material made;
    assert_ok((made = s->renderer.create_material(s->renderer.self, &desc, &error)).id);
    return made;
}

cadre_texture add_texture(fixture *s, uint32_t width, uint32_t height, const uint8_t *pixels,
                          bool linear) {
    cadre_texture_desc desc = {sizeof desc, width, height, pixels, linear};
    cadre_texture made;
    assert_ok((made = s->renderer.create_texture(s->renderer.self, &desc, &error)).id);
    return made;
}

cadre_affine at(float x, float y, float z, float scale) {
    return (cadre_affine){{{scale, 0, 0, x}, {0, scale, 0, y}, {0, 0, scale, z}}};
}

static cadre_draw *add_draw(fixture *s, cadre_draw *draw, cadre_mesh mesh, cadre_material material,
                            cadre_affine world) {
    *draw = (cadre_draw){mesh, material, .first_instance = s->frame.instance_count,
                         .instance_count = 1};
    s->instances[s->frame.instance_count++] =
        (cadre_instance){.world = world, .tint = {65535, 65535, 65535, 65535}};
    return draw;
}

cadre_draw *show(fixture *s, cadre_mesh mesh, cadre_material material, cadre_affine world) {
    return add_draw(s, &s->opaque[s->views[0].opaque_count++], mesh, material, world);
}

cadre_draw *show_blended(fixture *s, cadre_mesh mesh, cadre_material material, cadre_affine world) {
    return add_draw(s, &s->blended[s->views[0].blended_count++], mesh, material, world);
}

void clear(fixture *s) {
    s->views[0].caster_count = s->views[0].opaque_count = s->views[0].blended_count = 0;
    s->frame.instance_count = 0;
}

void shoot(fixture *s) {
    ck_assert_uint_le(s->frame.width * s->frame.height, FIXTURE_PIXELS);
    assert_ok(s->renderer.capture(s->renderer.self, &s->frame, s->pixels, &error));
    const char *folder = getenv("CADRE_TEST_PICTURES");
    if (folder && s->frame.width && s->frame.height) {
        test_path path;
        snprintf(path.text, sizeof path.text, "%s/%s-%d.png", folder, tcase_name(), (int)getpid());
        stbi_write_png(path.text, (int)s->frame.width, (int)s->frame.height, 4, s->pixels, 0);
    }
}

void draw(fixture *s) {
    assert_ok(s->renderer.draw(s->renderer.self, &s->frame, &error));
}

void prepare_a_square(fixture *s) {
    s->views[0].shadow_camera =
        (cadre_camera){{0, 0, 9}, {0, 0, 0, 1}, .height = 4, .far_plane = 20};
    s->casters[0] =
        *show(s, add_mesh(s, square()), add_material(s, unlit(0, 1, 0)), at(0, 0, 0, 1));
    s->renderer.prepare(s->renderer.self, s->casters, 1);
}

void draw_the_square_every_way(fixture *s) {
    static const cadre_line line = {{0, 0, 1}, {1, 1, 1}, {1, 1, 1, 1}};
    static const cadre_quad quad = {.area = {0, 0, 9, 9}, .colour = {1, 1, 1, 1}};
    cadre_render_view *view = &s->views[0];
    view->lines = &line;
    view->quads = &quad;
    view->line_count = view->quad_count = 1;
    for (uint32_t way = 0; way < 4; way++) {
        view->caster_count = way % 2;
        s->opaque[0].flags = way / 2 ? CADRE_DRAW_FADED : 0;
        draw(s);
    }
}

void show_green_square(fixture *s) {
    clear(s);
    show(s, add_mesh(s, square()), add_material(s, unlit(0, 1, 0)), at(0, 0, 0, 1));
}

void assert_draws_green(fixture *s) {
    show_green_square(s);
    shoot(s);
    assert_colour(pixel(s, 32, 32), 0, 1, 0);
}

const uint8_t *pixel(const fixture *s, int x, int y) {
    ck_assert(x >= 0 && y >= 0 && x < (int)s->frame.width && y < (int)s->frame.height);
    return &s->pixels[(y * s->frame.width + x) * 4];
}

const uint8_t *pixel_at(const fixture *s, float x, float y, float z) {
    cadre_rectangle area = s->views[0].viewport;
    cadre_matrix matrix = cadre_camera_matrix(&s->views[0].camera, area.width / area.height);
    cadre_vec4 clip = cadre_matrix_point(&matrix, (cadre_vec3){x, y, z});
    return pixel(s, (int)(area.x + area.width * (1 + clip.x / clip.w) / 2),
                 (int)(area.y + area.height * (1 - clip.y / clip.w) / 2));
}

int srgb_of(float linear) {
    double encoded = linear < 0.0031308 ? 12.92 * linear : 1.055 * pow(linear, 1 / 2.4) - 0.055;
    return (int)lround(255 * encoded);
}

bool shows(const uint8_t *seen, float red, float green, float blue) {
    // A rough surface's reflection takes a few hundredths of its light.
    enum {
        TOLERANCE = 4
    };
    return abs(seen[0] - srgb_of(red)) <= TOLERANCE && abs(seen[1] - srgb_of(green)) <= TOLERANCE &&
           abs(seen[2] - srgb_of(blue)) <= TOLERANCE && seen[3] == 255;
}

void add_drawing_tests(Suite *suite) {
    add_geometry_tests(suite);
    add_material_tests(suite);
    add_light_tests(suite);
    add_view_tests(suite);
    add_handle_tests(suite);
    add_lifetime_tests(suite);
}
