// Text as editors save it, and JSON as people write it.
#include "fixture.h"

#include "files/text_file.h"
#include "text/json_text.h"
#include "text/json_values.h"
#include "text/spelling.h"

#include <stdlib.h>
#include <unistd.h>

// clang-format off
#define BYTES(text) {text, sizeof(text) - 1}
// clang-format on

/// Each is a quote, U+00FC, U+1F600, a line end and a quote.
static const struct {
    const char *bytes;
    size_t size;
} encodings[] = {
    BYTES("\"\xc3\xbc\xf0\x9f\x98\x80\n\""),
    BYTES("\xef\xbb\xbf\"\xc3\xbc\xf0\x9f\x98\x80\r\n\""),
    BYTES("\"\xc3\xbc\xf0\x9f\x98\x80\r\""),
    BYTES("\xff\xfe\"\0\xfc\0\x3d\xd8\0\xde\r\0\n\0\"\0"),
    BYTES("\xfe\xff\0\"\0\xfc\xd8\x3d\xde\0\0\n\0\""),
    BYTES("\xff\xfe\0\0\"\0\0\0\xfc\0\0\0\0\xf6\x01\0\n\0\0\0\"\0\0\0"),
    BYTES("\0\0\xfe\xff\0\0\0\"\0\0\0\xfc\0\x01\xf6\0\0\0\0\n\0\0\0\""),
};

START_TEST(every_encoding_reads_as_the_same_text) {
    write_bytes("text", encodings[_i].bytes, encodings[_i].size);
    char *text = NULL;
    assert_ok(text = cadre_text_file_read("text", &error));
    ck_assert_str_eq(text, encodings[0].bytes);
    free(text);
}

START_TEST(a_file_that_is_not_text_is_refused) {
    write_bytes("binary", "glTF\2\0\0\0", 8);
    assert_refused(cadre_text_file_read("binary", &error), "binary: it has zero bytes");
    write_bytes("unmarked", "{\0}\0", 4);
    assert_refused(cadre_text_file_read("unmarked", &error), "without a byte-order mark");
    write_bytes("half", "\xff\xfe{\0\x3d\xd8}\0", 8);
    assert_refused(cadre_text_file_read("half", &error), "UTF-16 text is broken at byte 4");
    ck_assert_int_eq(truncate("binary", (CADRE_MAX_TEXT_FILE_MIB << 20) + 1), 0);
    assert_refused(cadre_text_file_read("binary", &error), "limit of 64 MiB");
}

START_TEST(comments_and_trailing_commas_are_ignored_outside_strings) {
    const char *text = "// \"open\n{/* a\nb */\"a//b\": [1, \"/*\\\",]\", /* , */ ], // \xff\n}";
    json_t *value = NULL;
    assert_ok(value = cadre_json_parse(text, "f", 1, &error));
    json_t *expected = json_pack("{s[is]}", "a//b", 1, "/*\",]");
    ck_assert(json_equal(value, expected));
    json_decref(value);
    json_decref(expected);
}

static const struct {
    const char *text, *words;
} mistakes[] = {
    {"/* one\ntwo */\n[1 2]", "f:3: "},
    {"[,]", "f:1: "},
    {"[1,,]", "f:1: "},
    {"{\"a\":,}", "f:1: "},
    {"[1]\n/* open", "f:2: this comment is never closed"},
    {" // nothing\n", "it is empty"},
    {"[NaN]", "near 'NaN'; a number must be finite"},
    {"[1e999]", "1e999"},
    {"[\"\\u0000\"]", "cannot hold the character"},
    {"{\"a key that is far too long to quote\": 1,\n\"a key that is far too long to quote\": 2}",
     "f:2: the key \"a key that is far too long to quote\" is given twice"},
    {"{\"speed\": 1,5}", "decimals take a point"},
    {"{'a': 1}", "double quotes"},
    {"[\"models\\crate.glb\"]", "use / in a path"},
    {"[\"t\xfcr\"]", "save the file as UTF-8"},
    {"[\"\x95\\\", \"a/*b\"]", "save the file as UTF-8"},
    {"[\"open\\", "f:1: "},
};

START_TEST(a_mistake_is_named_with_its_line) {
    assert_refused(cadre_json_parse(mistakes[_i].text, "f", 1, &error), mistakes[_i].words);
}

START_TEST(deep_nesting_is_refused) {
    char text[100000] = {0};
    memset(text, '[', sizeof text - 1);
    assert_refused(cadre_json_parse(text, "f", 7, &error), "f:7: nested deeper than the limit");
}

static const struct {
    const char *given, *meant;
} guesses[] = {
    {"porp", "prop"},
    {"PROP", "prop"},
    {"velocty", "velocity"},
    {"veloc", "velocity"},
    {"positoin", "position"},
    {"helicopter", ""},
    {"x", ""},
    {"", ""},
};

START_TEST(only_a_near_word_is_suggested) {
    cadre_spelling spelling = {.given = guesses[_i].given};
    for (const char *const *word = CADRE_NAMES("rotation", "position", "prop", "velocity", "y");
         *word; word++) {
        cadre_spelling_consider(&spelling, *word);
    }
    ck_assert_str_eq(spelling.nearest, guesses[_i].meant);
}

START_TEST(bytes_that_are_not_utf8_are_replaced_in_json) {
    json_t *value = cadre_json_text("\xc3\xbc \xfc \xc0\xaf \xed\xa0\x80");
    ck_assert_str_eq(json_string_value(value), "\u00fc \ufffd \ufffd\ufffd \ufffd\ufffd\ufffd");
    json_t *object = cadre_json_set(json_object(), "t\xfcr", value);
    ck_assert_ptr_eq(json_object_get(object, "t\ufffdr"), value);
    json_decref(object);
}

START_TEST(every_float_reads_back_from_its_json) {
    cadre_random random = {1};
    for (int i = 0; i < 2000; i++) {
        uint32_t bits = i ? (uint32_t)cadre_random_next(&random) : 0x7f7fffff;
        float number;
        memcpy(&number, &bits, sizeof number);
        json_t *value = cadre_json_float(number);
        ck_assert(isfinite(number) ? (float)json_real_value(value) == number
                                   : json_is_string(value));
        json_decref(value);
    }
}

void add_text_tests(Suite *suite) {
    add_loop_test(suite, every_encoding_reads_as_the_same_text, CADRE_COUNT(encodings));
    add_test(suite, a_file_that_is_not_text_is_refused);
    add_test(suite, comments_and_trailing_commas_are_ignored_outside_strings);
    add_loop_test(suite, a_mistake_is_named_with_its_line, CADRE_COUNT(mistakes));
    add_test(suite, deep_nesting_is_refused);
    add_loop_test(suite, only_a_near_word_is_suggested, CADRE_COUNT(guesses));
    add_test(suite, bytes_that_are_not_utf8_are_replaced_in_json);
    add_test(suite, every_float_reads_back_from_its_json);
}
