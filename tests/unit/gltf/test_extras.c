// Any valid JSON may stand in `extras`, and in an extension that is not read.
#include "fixture.h"

/// A value as a file has it, and as a node's properties then have it.
static const char *const values[][2] = {
    {"9223372036854775807", "9223372036854775807"},
    {"18446744073709551615", "\"18446744073709551615\""},
    {"[-9223372036854775809,1e309,-1.5E+999,2]",
     "[\"-9223372036854775809\",\"1e309\",\"-1.5E+999\",2]"},
    {"[1e-999,1e999]", "[0.0,\"1e999\"]"},
    {"\"padded\\u0000\"", "\"padded\xef\xbf\xbd\""},
    {"{\"\\u0000\":1}", "{\"\xef\xbf\xbd\":1}"},
    {"\"\\uDC00\\ud83d\\ud83d\\ude00\"", "\"\xef\xbf\xbd\xef\xbf\xbd\xf0\x9f\x98\x80\""},
    {"[\"\\\\u0000 \\\" 1e999\",1e999]", "[\"\\\\u0000 \\\" 1e999\",\"1e999\"]"},
    {"{\"a\":1,\"a\":null}", "{\"a\":null}"},
};

/// Each @ stands for the value.
static const char document[] =
    "{'asset': {'version': '2.0', 'extras': @}, 'extras': @, 'extensions': {'EXT_ids': @},"
    " 'scenes': [{'nodes': [0, 1], 'extras': @}],"
    " 'nodes': [{'mesh': 0, 'extras': {'value': @}}, {'extras': [@]}],"
    " 'meshes': [{'extras': @, 'primitives': [{'attributes': {'POSITION': 0}, 'material': 0,"
    "                                          'extras': @}]}],"
    " 'materials': [{'extras': @, 'pbrMetallicRoughness': {'extras': @}}],"
    " 'accessors': [{'type': 'VEC3', 'componentType': 5126, 'count': 3, 'extras': @}]}";

static test_path write_document(const char *pattern, const char *value) {
    char text[2048] = "";
    size_t length = 0;
    for (const char *letter = pattern; *letter; letter++) {
        const char plain[] = {*letter == '\'' ? '"' : *letter, '\0'};
        length += (size_t)sprintf(text + length, "%s", *letter == '@' ? value : plain);
    }
    return write_file("extras.gltf", text, length);
}

START_TEST(any_value_loads_and_gives_properties_that_a_strict_parser_reads) {
    fixture *f = open_fixture();
    const cadre_model *model = load_file(f, write_document(document, values[_i][0]).text);
    char expected[256];
    snprintf(expected, sizeof expected, "{\"value\":%s}", values[_i][1]);
    ck_assert_str_eq(model->nodes[0].properties, expected);
    ck_assert_ptr_null(model->nodes[1].properties);
    close_fixture(f);
}
END_TEST

START_TEST(what_is_no_json_and_a_huge_number_that_matters_are_still_refused) {
    const char *const files[][2] = {
        {"{'asset': {'version': '2.0'}, 'nodes': [{'scale': [1, @, 1]}]}", "scale[1]: must be a"},
        {"{'extras': @,\n 'asset': 1e}", "JSON line 2"},
        {"{'extras': [@, '\\u00", "JSON line 1"},
        {"{'extras': [@, '\\", "JSON line 1"},
        {"{'extras': [@, 'T\xfcr']}", "this is not UTF-8 text"},
    };
    fixture *f = open_fixture();
    for (uint32_t i = 0; i < CADRE_COUNT(files); i++) {
        assert_refused(try_file(f, write_document(files[i][0], "1e999").text, &error), files[i][1]);
    }
    close_fixture(f);
}
END_TEST

void add_extras_tests(Suite *suite) {
    add_loop_test(suite, any_value_loads_and_gives_properties_that_a_strict_parser_reads,
                  CADRE_COUNT(values));
    add_test(suite, what_is_no_json_and_a_huge_number_that_matters_are_still_refused);
}
