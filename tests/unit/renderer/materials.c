// What colour a material makes a surface: its maps, its factors and its alpha.
#include "fixture.h"

/// Red and green above, blue and white below.
static const uint8_t four_colours[] = {255, 0, 0,   255, 0,   255, 0,   255,
                                       0,   0, 255, 255, 255, 255, 255, 255};

static void show_only(fixture *s, cadre_mesh mesh, cadre_material_desc material) {
    clear(s);
    show(s, mesh, add_material(s, material), at(0, 0, 0, 1));
    shoot(s);
}

static cadre_map one_pixel(fixture *s, uint8_t red, uint8_t green, uint8_t blue, bool linear) {
    return (cadre_map){.texture = add_texture(s, 1, 1, (uint8_t[]){red, green, blue, 255}, linear)};
}

START_TEST(base_colour_is_the_product_of_factor_map_and_vertex_colour) {
    cadre_vec4 colour = {1, 0.5f, 1, 1}, colours[] = {colour, colour, colour, colour};
    fixture *s = open_fixture(false);
    cadre_mesh_desc desc = square();
    desc.colours = colours;
    cadre_mesh mesh = add_mesh(s, desc);
    cadre_material_desc material = unlit(0.25f, 1, 1);
    material.maps[CADRE_MAP_BASE_COLOUR] = one_pixel(s, 255, 255, (uint8_t)srgb_of(0.1f), false);
    show_only(s, mesh, material);
    assert_colour(pixel(s, 32, 32), 0.25f, 0.5f, 0.1f);
    material.maps[CADRE_MAP_BASE_COLOUR] = one_pixel(s, 255, 255, 51, true);
    show_only(s, mesh, material);
    assert_colour(pixel(s, 32, 32), 0.25f, 0.5f, 0.2f);
    close_fixture(s);
}
END_TEST

START_TEST(a_map_has_its_own_uv_set_transform_wrap_and_filter) {
    static const cadre_vec2 upside_down[] = {{0, 0}, {1, 0}, {1, 1}, {0, 1}};
    fixture *s = open_fixture(false);
    cadre_mesh_desc desc = square();
    desc.uvs[1] = upside_down;
    cadre_mesh mesh = add_mesh(s, desc);
    cadre_material_desc material = unlit(1, 1, 1);
    cadre_map *map = &material.maps[CADRE_MAP_BASE_COLOUR];
    *map = (cadre_map){.texture = add_texture(s, 2, 2, four_colours, false), .nearest = true};
    show_only(s, mesh, material);
    assert_colour(pixel(s, 31, 31), 1, 0, 0);
    assert_colour(pixel(s, 32, 31), 0, 1, 0);
    assert_colour(pixel(s, 31, 32), 0, 0, 1);

    map->uv_set = 1;
    show_only(s, mesh, material);
    assert_colour(pixel(s, 31, 31), 0, 0, 1);

    // The top row then reads u = 1.25 and 1.75.
    *map = (cadre_map){map->texture, .nearest = true, .transform = {{1, 0, 1}, {0, 1, 0}}};
    static const float reds[][2] = {
        [CADRE_WRAP_REPEAT] = {1, 0}, [CADRE_WRAP_CLAMP] = {0, 0}, [CADRE_WRAP_MIRROR] = {0, 1}};
    for (map->wrap_u = 0; map->wrap_u < 3; map->wrap_u++) {
        show_only(s, mesh, material);
        assert_colour(pixel(s, 16, 16), reds[map->wrap_u][0], 1 - reds[map->wrap_u][0], 0);
        assert_colour(pixel(s, 48, 16), reds[map->wrap_u][1], 1 - reds[map->wrap_u][1], 0);
    }

    // Every pixel reads halfway between red and green, in a row that only clamping makes the top.
    *map = (cadre_map){map->texture, .wrap_v = CADRE_WRAP_CLAMP,
                       .transform = {{0, 0, 0.5f}, {0, 0, -0.25f}}};
    show_only(s, mesh, material);
    assert_colour(pixel(s, 48, 48), 0.5f, 0.5f, 0);
    close_fixture(s);
}
END_TEST

START_TEST(a_fine_chequer_shrinks_to_half_its_light) {
    enum {
        WIDTH = 512,
        HEIGHT = 256
    };
    static uint8_t chequer[HEIGHT][WIDTH][4];
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        memset(chequer[i / WIDTH][i % WIDTH], (i / WIDTH + i) % 2 ? 255 : 0, 4);
    }
    fixture *s = open_fixture(_i);
    cadre_material_desc material = unlit(1, 1, 1);
    material.maps[CADRE_MAP_BASE_COLOUR].texture =
        add_texture(s, WIDTH, HEIGHT, &chequer[0][0][0], false);
    show(s, add_mesh(s, square()), add_material(s, material), at(0, 0, 0, 0.77f));
    shoot(s);
    for (int i = 16; i < 48; i++) {
        assert_grey(pixel(s, i, 7 + i), 0.5f);
    }
    close_fixture(s);
}
END_TEST

START_TEST(a_normal_map_leans_right_with_red_and_up_with_green) {
    cadre_vec4 along = {1, 0, 0, 1}, tangents[] = {along, along, along, along};
    fixture *s = open_fixture(false);
    cadre_mesh_desc desc = square();
    desc.tangents = _i == 0 ? tangents : NULL;
    desc.normals = _i == 2 ? NULL : desc.normals;
    cadre_mesh mesh = add_mesh(s, desc);
    cadre_material_desc material = matte();
    material.double_sided = true;
    // The normal (2, 3, 6) / 7.
    material.maps[CADRE_MAP_NORMAL] = one_pixel(s, 164, 182, 237, true);
    cadre_environment *light = &s->views[0].environment;
    *light = (cadre_environment){.to_sun = {1, 0, 0}, .sun_colour = {0.7f, 0.7f, 0.7f}};
    show_only(s, mesh, material);
    assert_grey(pixel(s, 32, 32), 0.2f);
    light->to_sun = (cadre_vec3){0, 1, 0};
    shoot(s);
    assert_grey(pixel(s, 32, 32), 0.3f);

    // A mirror in x turns the lean to the left, and leaves up alone.
    s->instances[0].world.m[0][0] = -1;
    s->opaque[0].flags = CADRE_DRAW_MIRRORED;
    light->to_sun = (cadre_vec3){-0.6f, 0.8f, 0};
    shoot(s);
    assert_grey(pixel(s, 32, 32), 0.6f * 0.2f + 0.8f * 0.3f);

    // From behind, the whole normal is reversed.
    s->instances[0].world.m[2][2] = -1;
    s->opaque[0].flags = 0;
    light->to_sun = (cadre_vec3){0.6f, -0.8f, 0};
    shoot(s);
    assert_grey(pixel(s, 32, 32), 0.6f * 0.2f + 0.8f * 0.3f);

    material.normal_scale = 0;
    light->to_sun = (cadre_vec3){0, 0, 1};
    show_only(s, mesh, material);
    assert_grey(pixel(s, 32, 32), 0.7f);
    close_fixture(s);
}
END_TEST

START_TEST(occlusion_dims_the_sky_only_and_emission_adds) {
    fixture *s = open_fixture(_i);
    cadre_vec3 red = {0.4f, 0, 0};
    s->views[0].environment = (cadre_environment){{0, 0, 1}, {0, 0.4f, 0}, red, red, red, 0};
    cadre_material_desc material = matte();
    material.maps[CADRE_MAP_OCCLUSION] = one_pixel(s, 0, 255, 255, true);
    material.occlusion_strength = 0.75f;
    material.maps[CADRE_MAP_EMISSIVE] = one_pixel(s, 0, 0, 51, true);
    material.emissive = (cadre_vec3){3, 3, 3};
    show_only(s, add_mesh(s, square()), material);
    assert_colour(pixel(s, 32, 32), 0.1f, 0.4f, 0.6f);
    close_fixture(s);
}
END_TEST

START_TEST(metal_shows_the_sky_in_its_own_colour) {
    fixture *s = open_fixture(_i);
    cadre_vec3 grey = {0.6f, 0.6f, 0.6f};
    s->views[0].environment = (cadre_environment){.zenith = grey, .horizon = grey, .ground = grey};
    cadre_mesh mesh = add_mesh(s, square());
    cadre_material_desc gold = matte();
    gold.base_colour = (cadre_vec4){1, 0.75f, 0.25f, 1};
    gold.metallic = 1;
    for (int rough = 0; rough < 2; rough++) {
        gold.roughness = (float)rough;
        show_only(s, mesh, gold);
        assert_colour(pixel(s, 32, 32), 0.6f, 0.45f, 0.15f);
    }
    close_fixture(s);
}
END_TEST

START_TEST(roughness_is_green_and_metalness_blue) {
    fixture *s = open_fixture(false);
    s->views[0].environment.sun_colour = (cadre_vec3){0.2f, 0.2f, 0.2f};
    cadre_material_desc material = matte();
    material.metallic = 1;
    material.maps[CADRE_MAP_METALLIC_ROUGHNESS] = one_pixel(s, 0, 153, 255, true);
    show_only(s, add_mesh(s, square()), material);
    // Head on, GGX gives a white metal 1 / (4 roughness^4) of a white matte surface's light, and
    // later bounces 0.6 roughness^2.
    assert_grey(pixel(s, 32, 32), 0.2f * (1 / (4 * powf(0.6f, 4)) + 0.6f * powf(0.6f, 2)));
    close_fixture(s);
}
END_TEST

START_TEST(alpha_is_ignored_cut_blended_added_or_faded) {
    static const struct {
        uint32_t mode, flags;
        float alpha, red, blue;
    } cases[] = {
        {CADRE_ALPHA_OPAQUE, 0, 0.25f, 0.8f, 0},
        {CADRE_ALPHA_MASK, 0, 0.49f, 0, 0.6f},
        {CADRE_ALPHA_MASK, 0, 0.5f, 0.8f, 0},
        {CADRE_ALPHA_BLEND, 0, 0.5f, 0.2f, 0.45f},
        {CADRE_ALPHA_ADD, 0, 0.5f, 0.2f, 0.6f},
        {CADRE_ALPHA_OPAQUE, CADRE_DRAW_FADED, 0.1f, 0.4f, 0.3f},
        {CADRE_ALPHA_MASK, CADRE_DRAW_FADED, 0.6f, 0.4f, 0.3f},
    };
    fixture *s = open_fixture(_i);
    cadre_mesh mesh = add_mesh(s, square());
    cadre_material behind = add_material(s, unlit(0, 0, 0.6f));
    for (uint32_t i = 0; i < CADRE_COUNT(cases); i++) {
        cadre_material_desc front = unlit(0.8f, 0, 0);
        front.alpha_mode = cases[i].mode;
        front.base_colour.w = cases[i].alpha;
        clear(s);
        show(s, mesh, behind, at(0, 0, 0, 1));
        show(s, mesh, behind, at(1, 0, 2, 0.5f));
        show_blended(s, mesh, add_material(s, front), at(0, 0, 1, 1))->flags = cases[i].flags;
        s->instances[2].tint[3] = 32768;
        shoot(s);
        assert_colour(pixel(s, 20, 32), cases[i].red, 0, cases[i].blue);
        assert_colour(pixel(s, 60, 32), 0, 0, 0.6f);
    }
    close_fixture(s);
}
END_TEST

/// Columns of red and green, in pairs, so that the first mipmap has them too.
static cadre_texture add_stripes(fixture *s) {
    static uint8_t stripes[4][256][4];
    for (int i = 0; i < 4 * 256; i++) {
        uint8_t *texel = stripes[i / 256][i % 256];
        texel[i / 2 % 2] = texel[3] = 255;
    }
    return add_texture(s, 256, 4, &stripes[0][0][0], false);
}

/// The pixels of a row that are neither pure red nor pure green. The square's diagonal is left out,
/// since two triangles share its pixel.
static int count_mixed(const fixture *s) {
    int mixed = 0;
    for (int x = 0; x < 48; x++) {
        mixed += !shows(pixel(s, x, 4), 1, 0, 0) && !shows(pixel(s, x, 4), 0, 1, 0);
    }
    return mixed;
}

START_TEST(a_map_that_shrinks_is_filtered_as_its_flags_say) {
    enum {
        MIN = CADRE_FILTER_MIN_NEAREST,
        MIP = CADRE_FILTER_MIP_NEAREST,
        FLAT = CADRE_FILTER_NO_MIPMAPS,
        MAG = CADRE_FILTER_MAG_NEAREST
    };
    static const struct {
        uint8_t flags;
        float texels_per_pixel;
        int least_mixed, most_mixed;
    } cases[] = {
        {MIN | FLAT, 5.3f, 0, 0},   {MIN | FLAT | MAG, 5.3f, 0, 0},
        {MIN | FLAT, 0.3f, 16, 32}, {FLAT, 5.3f, 16, 32},
        {FLAT | MAG, 5.3f, 16, 32}, {FLAT | MAG, 0.3f, 0, 0},
        {MIN | MIP, 2.3f, 0, 0},    {MIN | MIP, 5.3f, 48, 48},
        {MIP, 2.3f, 32, 48},        {MIN | MAG, 1.7f, 0, 0},
        {MIN, 3.3f, 48, 48},        {0, 5.3f, 48, 48},
    };
    fixture *s = open_fixture(_i);
    cadre_mesh mesh = add_mesh(s, square());
    cadre_texture stripes = add_stripes(s);
    cadre_material_desc material = unlit(1, 1, 1);
    for (uint32_t i = 0; i < CADRE_COUNT(cases); i++) {
        material.maps[CADRE_MAP_BASE_COLOUR] =
            (cadre_map){stripes, .nearest = cases[i].flags,
                        .transform = {{cases[i].texels_per_pixel / 4, 0, 0}, {0, 1, 0}}};
        show_only(s, mesh, material);
        int mixed = count_mixed(s);
        ck_assert_msg(mixed >= cases[i].least_mixed && mixed <= cases[i].most_mixed,
                      "case %u has %d mixed pixels", i, mixed);
    }
    close_fixture(s);
}
END_TEST

enum {
    BLADES = 24,
    BLADE_CORNERS = 3 * BLADES
};

/// Upright triangles a twentieth of a pixel wide. Each one's second corner is the odd one out, so
/// whatever differs there changes very quickly across the blade.
static cadre_mesh_desc blades(void) {
    static cadre_vec3 positions[BLADE_CORNERS];
    static uint32_t indices[BLADE_CORNERS];
    for (uint32_t i = 0; i < BLADE_CORNERS; i++) {
        uint32_t blade = i / 3;
        float x = -0.9f + 0.0713f * (float)blade;
        const cadre_vec3 corners[] = {{x, -1, 0}, {x + 0.0016f, -1, 0}, {x + 0.05f, 1, 0}};
        positions[i] = corners[i % 3];
        indices[i] = i;
    }
    return (cadre_mesh_desc){sizeof(cadre_mesh_desc), CADRE_TRIANGLES, BLADE_CORNERS,
                             BLADE_CORNERS,           indices,         .positions = positions};
}

static int brightest(const fixture *s, int channel) {
    int most = 0;
    for (int i = 0; i < 64 * 64; i++) {
        most = s->pixels[4 * i + channel] > most ? s->pixels[4 * i + channel] : most;
    }
    return most;
}

START_TEST(multisampling_shows_nothing_that_a_thin_triangle_does_not_have) {
    static const uint8_t green_beside_red[] = {0, 255, 0, 255, 255, 0, 0, 255};
    cadre_vec4 colours[BLADE_CORNERS];
    cadre_vec3 normals[BLADE_CORNERS];
    cadre_vec2 uvs[BLADE_CORNERS];
    for (int i = 0; i < BLADE_CORNERS; i++) {
        bool odd = i % 3 == 1;
        colours[i] = (cadre_vec4){odd ? 0.05f : 0, 1, 0, 1};
        normals[i] = odd ? (cadre_vec3){0, 0, 1} : (cadre_vec3){-0.6f, 0, 0.8f};
        uvs[i] = (cadre_vec2){odd ? 0.4f : 0.1f, 0.5f};
    }
    fixture *s = open_fixture(true);

    // A blade covers one of a pixel's four samples at most.
    cadre_mesh_desc desc = blades();
    desc.colours = colours;
    show_only(s, add_mesh(s, desc), unlit(1, 1, 1));
    ck_assert_int_gt(brightest(s, 1), 50);
    ck_assert_int_le(brightest(s, 0), srgb_of(0.05f / 4) + 1);

    desc = blades();
    desc.uvs[0] = uvs;
    cadre_material_desc material = unlit(1, 1, 1);
    material.maps[CADRE_MAP_BASE_COLOUR] =
        (cadre_map){add_texture(s, 2, 1, green_beside_red, false),
                    .nearest = CADRE_FILTER_MIN_NEAREST | CADRE_FILTER_NO_MIPMAPS};
    show_only(s, add_mesh(s, desc), material);
    ck_assert_int_gt(brightest(s, 1), 50);
    ck_assert_int_eq(brightest(s, 0), 0);

    // No normal of a blade faces this sun.
    desc = blades();
    desc.normals = normals;
    s->views[0].environment = (cadre_environment){.to_sun = {1, 0, 0}, .sun_colour = {1, 1, 1}};
    show_only(s, add_mesh(s, desc), matte());
    ck_assert_int_le(brightest(s, 0), 1);
    close_fixture(s);
}
END_TEST

START_TEST(lines_and_points_glow_and_need_tangents_for_a_normal_map) {
    // The centres of pixels (8, 16) and (40, 16).
    static const cadre_vec3 ends[] = {{-47 / 64.0f, 31 / 64.0f, 0}, {17 / 64.0f, 31 / 64.0f, 0}};
    fixture *s = open_fixture(false);
    s->views[0].environment.sun_colour = (cadre_vec3){0.5f, 0.5f, 0.5f};
    cadre_mesh_desc desc = square();
    desc.positions = ends;
    desc.vertex_count = desc.index_count = 2;
    desc.topology = _i ? CADRE_POINTS : CADRE_LINES;
    cadre_mesh with_normals = add_mesh(s, desc);
    desc.normals = NULL;
    cadre_mesh bare = add_mesh(s, desc);
    const uint8_t *seen = pixel(s, _i ? 40 : 24, 16);

    cadre_material_desc material = matte();
    material.base_colour = (cadre_vec4){0.4f, 0.2f, 0, 1};
    material.emissive = (cadre_vec3){0, 0.3f, 0.5f};
    show_only(s, bare, material);
    assert_colour(seen, 0.4f, 0.5f, 0.5f);
    material.maps[CADRE_MAP_EMISSIVE] = one_pixel(s, 0, 0, 102, true);
    material.maps[CADRE_MAP_NORMAL] = one_pixel(s, 255, 128, 160, true);
    show_only(s, bare, material);
    assert_colour(seen, 0.4f, 0.2f, 0.2f);
    show_only(s, with_normals, material);
    assert_colour(seen, 0.2f, 0.1f, 0.2f);
    material.unlit = true;
    show_only(s, bare, material);
    assert_colour(seen, 0.4f, 0.2f, 0);
    close_fixture(s);
}
END_TEST

START_TEST(multisampling_leaves_no_specks_on_the_edges_within_a_flat_face) {
    enum {
        SPOKES = 61
    };
    cadre_vec3 positions[SPOKES + 1] = {[SPOKES] = {0, 0, 0}};
    cadre_vec2 uvs[SPOKES + 1] = {[SPOKES] = {0, 0}};
    uint32_t indices[SPOKES][3];
    for (uint32_t i = 0; i < SPOKES; i++) {
        float angle = 2 * CADRE_PI * (float)i / SPOKES;
        positions[i] = (cadre_vec3){2 * cosf(angle), 2 * sinf(angle), 0};
        uvs[i] = (cadre_vec2){positions[i].x, -positions[i].y};
        memcpy(indices[i], (uint32_t[]){SPOKES, i, (i + 1) % SPOKES}, sizeof indices[i]);
    }
    fixture *s = open_fixture(true);
    s->views[0].environment =
        (cadre_environment){.to_sun = {0.6f, 0, 0.8f}, .sun_colour = {0.7f, 0.7f, 0.7f}};
    cadre_mesh_desc fan = {sizeof fan, CADRE_TRIANGLES,        SPOKES + 1,  3 * SPOKES,
                           indices[0], .positions = positions, .uvs = {uvs}};
    cadre_material_desc material = matte();
    // The normal (2, 3, 6) / 7. With no normals or tangents, both come from derivatives.
    material.maps[CADRE_MAP_NORMAL] = one_pixel(s, 164, 182, 237, true);
    show_only(s, add_mesh(s, fan), material);
    for (int i = 0; i < 64 * 64; i++) {
        assert_grey(pixel(s, i % 64, i / 64), 0.6f * 0.2f + 0.8f * 0.6f);
    }
    close_fixture(s);
}
END_TEST

void add_material_tests(Suite *suite) {
    add_test(suite, base_colour_is_the_product_of_factor_map_and_vertex_colour);
    add_test(suite, a_map_has_its_own_uv_set_transform_wrap_and_filter);
    add_loop_test(suite, a_fine_chequer_shrinks_to_half_its_light, 2);
    add_loop_test(suite, a_normal_map_leans_right_with_red_and_up_with_green, 3);
    add_loop_test(suite, occlusion_dims_the_sky_only_and_emission_adds, 2);
    add_loop_test(suite, metal_shows_the_sky_in_its_own_colour, 2);
    add_test(suite, roughness_is_green_and_metalness_blue);
    add_loop_test(suite, alpha_is_ignored_cut_blended_added_or_faded, 2);
    add_loop_test(suite, a_map_that_shrinks_is_filtered_as_its_flags_say, 2);
    add_test(suite, multisampling_shows_nothing_that_a_thin_triangle_does_not_have);
    add_loop_test(suite, lines_and_points_glow_and_need_tangents_for_a_normal_map, 2);
    add_test(suite, multisampling_leaves_no_specks_on_the_edges_within_a_flat_face);
}
