// Materials, images and the URIs that lead to them.
#include "fixture.h"

#include <stb_image_write.h>
#include <sys/stat.h>

static const uint8_t pixels[] = {255, 0, 0, 255, 0, 0, 255, 128};

static void add_image_view(void *f, void *data, int size) {
    set(f, "images/0", "{'bufferView': %d}", add_view(f, data, (size_t)size));
}

void add_texture(fixture *f) {
    stbi_write_png_to_func(add_image_view, f, 1, 2, 4, pixels, 0);
    set(f, "textures", "[{'source': 0}]");
    set(f, "materials/0/pbrMetallicRoughness/baseColorTexture/index", "0");
    set(f, PRIMITIVE "material", "0");
}

START_TEST(a_primitive_without_a_material_gets_the_default) {
    fixture *f = open_fixture();
    set(f, "materials", "[{'name': 'unused'}]");
    const cadre_model *model = load_document(f);
    ck_assert_uint_eq(model->parts[0].material, 1);
    const cadre_material_desc *material = model->materials[1];
    assert_floats(&material->base_colour, 1, 1, 1, 1, 0, 0, 0, 1, 1, 1, 1, 0.5f);
    ck_assert(material->alpha_mode == CADRE_ALPHA_OPAQUE && !material->double_sided);
    close_fixture(f);
}
END_TEST

START_TEST(material_factors_and_extensions_are_read) {
    fixture *f = open_fixture();
    set(f, "extensionsRequired",
        "['KHR_materials_unlit', 'KHR_materials_emissive_strength', 'KHR_lights_punctual']");
    set(f, "materials/0",
        "{'alphaMode': 'MASK', 'alphaCutoff': 0.25, 'doubleSided': true,"
        " 'emissiveFactor': [1, 0.5, 0], 'pbrMetallicRoughness':"
        " {'baseColorFactor': [0.1, 0.2, 0.3, 0.4], 'metallicFactor': 0, 'roughnessFactor': 0.7},"
        " 'extensions': {'KHR_materials_unlit': {},"
        " 'KHR_materials_emissive_strength': {'emissiveStrength': 4}}}");
    set(f, "materials/1/extensions/KHR_materials_pbrSpecularGlossiness",
        "{'diffuseFactor': [1, 0, 0, 1], 'glossinessFactor': 0.25}");
    const cadre_material_desc *const *materials = load_document(f)->materials;
    assert_floats(&materials[0]->base_colour, 0.1f, 0.2f, 0.3f, 0.4f, 4, 2, 0, 0, 0.7f, 1, 1,
                  0.25f);
    ck_assert(materials[0]->unlit && materials[0]->double_sided && !materials[1]->unlit);
    ck_assert_uint_eq(materials[0]->alpha_mode, CADRE_ALPHA_MASK);
    assert_floats(&materials[1]->base_colour, 1, 0, 0, 1, 0, 0, 0, 0, 0.75f);
    close_fixture(f);
}
END_TEST

START_TEST(a_map_has_its_sampler_and_transform) {
    fixture *f = open_fixture();
    add_texture(f);
    set(f, "samplers", "[{'wrapS': 33071, 'wrapT': 33648, 'magFilter': 9728}]");
    set(f, "textures/0/sampler", "0");
    set(f, "materials/0/pbrMetallicRoughness/baseColorTexture/extensions/KHR_texture_transform",
        "{'offset': [5, 6], 'scale': [2, 3], 'rotation': 1.57079633, 'texCoord': 1}");
    const cadre_map *map = &load_document(f)->materials[0]->maps[CADRE_MAP_BASE_COLOUR];
    ck_assert(map->wrap_u == CADRE_WRAP_CLAMP && map->wrap_v == CADRE_WRAP_MIRROR);
    ck_assert(map->nearest && map->uv_set == 1);
    // Anticlockwise with v pointing down: +u turns into -v.
    assert_floats(map->transform, 0, 3, 5, -2, 0, 6);
    close_fixture(f);
}
END_TEST

START_TEST(each_min_filter_has_its_flags) {
    // The names of glTF's filters say what to do within a mipmap, and then between mipmaps.
    const int filters[][2] = {{9728, CADRE_FILTER_MIN_NEAREST | CADRE_FILTER_NO_MIPMAPS},
                              {9729, CADRE_FILTER_NO_MIPMAPS},
                              {9984, CADRE_FILTER_MIN_NEAREST | CADRE_FILTER_MIP_NEAREST},
                              {9985, CADRE_FILTER_MIP_NEAREST},
                              {9986, CADRE_FILTER_MIN_NEAREST},
                              {9987, 0}};
    fixture *f = open_fixture();
    add_texture(f);
    set(f, "textures/0/sampler", "0");
    for (uint32_t i = 0; i < CADRE_COUNT(filters); i++) {
        set(f, "samplers", "[{'minFilter': %d}]", filters[i][0]);
        ck_assert_int_eq(load_document(f)->materials[0]->maps[0].nearest, filters[i][1]);
    }
    close_fixture(f);
}
END_TEST

START_TEST(every_file_that_a_model_names_is_listed_even_if_it_is_missing_or_unused) {
    fixture *f = open_fixture();
    add_texture(f);
    set(f, "images", "[{'uri': 'skin.png'}, {'uri': 'data:,'}, {'uri': 'spare%%20skin.webp'}]");
    set(f, "buffers/1", "{'uri': 'clips.bin', 'byteLength': 4}");
    f->undrawn = _i;
    const cadre_model_file *file = load_document(f)->files;
    for (const char *const *name = CADRE_NAMES("spare skin.webp", "skin.png", "clips.bin"); *name;
         name++, file = file->next) {
        ck_assert_pstr_eq(file ? file->path : NULL, scratch_path(*name).text);
    }
    ck_assert_ptr_null(file);
    close_fixture(f);
}
END_TEST

START_TEST(an_image_used_as_colour_and_as_data_is_two_textures) {
    fixture *f = open_fixture();
    add_texture(f);
    set(f, "textures/1/source", "0");
    set(f, "materials/0/pbrMetallicRoughness/metallicRoughnessTexture/index", "0");
    set(f, "materials/0/occlusionTexture", "{'index': 1, 'strength': 0.5}");
    set(f, "materials/0/emissiveTexture/index", "1");
    const cadre_model *model = load_document(f);
    ck_assert_uint_eq(model->texture_count, 2);
    for (int i = 0; i < 2; i++) {
        ck_assert(model->textures[i]->width == 1 && model->textures[i]->height == 2);
        ck_assert_mem_eq(model->textures[i]->pixels, pixels, sizeof pixels);
    }
    ck_assert_float_eq(model->materials[0]->occlusion_strength, 0.5f);
    close_fixture(f);
}
END_TEST

static const char *const spellings[] = {
    "my maps/caf\xc3\xa9 5%.jpg", "my%20maps/caf%C3%a9%205%25.jpg", "my maps\\\\caf\xc3\xa9 5%.jpg",
    "./my%20maps%5Ccaf\xc3\xa9 5%.jpg"};

START_TEST(a_jpeg_beside_the_model_is_found_and_hashed) {
    fixture *f = open_fixture();
    add_texture(f);
    set(f, "images/0", "{'uri': '%s'}", spellings[_i]);
    mkdir(scratch_path("my maps").text, 0700);
    test_path path = scratch_path(spellings[0]);
    stbi_write_jpg(path.text, 1, 1, 3, (const uint8_t[]){200, 100, 50}, 100);
    const uint8_t *pixel = load_document(f)->textures[0]->pixels;
    assert_near((const float[]){pixel[0], pixel[1], pixel[2], pixel[3]},
                ARRAY(float, 200, 100, 50, 255), 2, __LINE__);
    uint64_t hash = f->model->content_hash;
    ck_assert_uint_eq(load_document(f)->content_hash, hash);
    stbi_write_jpg(path.text, 1, 1, 3, pixels, 100);
    ck_assert_uint_ne(load_document(f)->content_hash, hash);
    close_fixture(f);
}
END_TEST

static const char *const unreadable_images[][2] = {
    {"absent.png", "images[0]: \"absent.png\": No such file"},
    {"Broken.PNG", "\"broken.png\" differs in letter case"},
    {"broken.png", "\"broken.png\": its header is damaged"},
    {"model.glb", "is neither PNG nor JPEG"},
    {"pipe", "is not a regular file"},
    {"C:\\\\maps\\\\a.png", "only paths relative to the model"},
    {"%2Fmaps/a.png", "only paths relative to the model"},
    {"data:image/png;base64,A*", "character 2 of the data is not base64"},
};

START_TEST(an_unreadable_image_warns_and_becomes_a_placeholder) {
    fixture *f = open_fixture();
    add_texture(f);
    write_file("broken.png", "\x89PNG\r\n\x1a\n....", 12);
    mkfifo(scratch_path("pipe").text, 0600);
    set(f, "images/0", "{'uri': '%s'}", unreadable_images[_i][0]);
    ck_assert_mem_eq(load_document(f)->textures[0]->pixels, "\xff\x00\xff\xff", 4);
    assert_warned(f, unreadable_images[_i][1]);
    close_fixture(f);
}
END_TEST

START_TEST(a_missing_normal_map_is_flat_even_if_it_is_also_a_colour) {
    fixture *f = open_fixture();
    add_texture(f);
    set(f, "images/0", "{'uri': 'absent.png'}");
    set(f, "materials/0/normalTexture", "{'index': 0, 'scale': 2}");
    const cadre_model *model = load_document(f);
    ck_assert_float_eq(model->materials[0]->normal_scale, 2);
    uint32_t id = model->materials[0]->maps[CADRE_MAP_NORMAL].texture.id;
    ck_assert_mem_eq(model->textures[id - 1]->pixels, "\x80\x80\xff\xff", 4);
    close_fixture(f);
}
END_TEST

START_TEST(an_oversized_image_is_refused_from_its_header) {
    fixture *f = open_fixture();
    uint8_t *png = f->binary + f->binary_size;
    add_texture(f);
    png[18] = 0x40; // The width, big-endian, becomes 16385.
    assert_refused(try_document(f, &error), "images[0]: 16385 pixels on a side are over the limit");
    close_fixture(f);
}
END_TEST

START_TEST(a_text_file_with_a_byte_order_mark_and_a_data_uri_loads) {
    const char text[] =
        "\xef\xbb\xbf\r\n{\"asset\": {\"version\": \"2.0\"}, \"nodes\": [{\"mesh\": 0}],"
        "\"meshes\": [{\"primitives\": [{\"mode\": 0, \"attributes\": {\"POSITION\": 0}}]}],"
        "\"accessors\": [{\"bufferView\": 0, \"type\": \"VEC3\", \"componentType\": 5121,"
        "\"count\": 1}], \"bufferViews\": [{\"buffer\": 0, \"byteOffset\": 1, \"byteLength\": 3}],"
        "\"buffers\": [{\"byteLength\": 4, \"uri\": \"data:;base64,+/9hYg==\"}]}";
    fixture *f = open_fixture();
    const cadre_model *model = load_file(f, write_file("a.gltf", text, sizeof text - 1).text);
    assert_floats(model->meshes[0]->positions, 255, 'a', 'b');
    close_fixture(f);
}
END_TEST

void add_material_tests(Suite *suite) {
    add_test(suite, a_primitive_without_a_material_gets_the_default);
    add_test(suite, material_factors_and_extensions_are_read);
    add_test(suite, a_map_has_its_sampler_and_transform);
    add_test(suite, each_min_filter_has_its_flags);
    add_loop_test(suite, every_file_that_a_model_names_is_listed_even_if_it_is_missing_or_unused,
                  2);
    add_test(suite, an_image_used_as_colour_and_as_data_is_two_textures);
    add_loop_test(suite, a_jpeg_beside_the_model_is_found_and_hashed, CADRE_COUNT(spellings));
    add_loop_test(suite, an_unreadable_image_warns_and_becomes_a_placeholder,
                  CADRE_COUNT(unreadable_images));
    add_test(suite, a_missing_normal_map_is_flat_even_if_it_is_also_a_colour);
    add_test(suite, an_oversized_image_is_refused_from_its_header);
    add_test(suite, a_text_file_with_a_byte_order_mark_and_a_data_uri_loads);
}
