// Every kind of field, from JSON and back.
#include "fixture.h"

#include "text/fields.h"

#include <stdlib.h>

static const struct {
    const char *field, *given, *stored;
} values[] = {
    {"flag", "true", "true"},
    {"i8", "-128", "-128"},
    {"u32", "4294967295.0", "4294967295"},
    {"i64", "-9007199254740993", "-9007199254740993"},
    {"u64", "'18446744073709551615'", "'18446744073709551615'"},
    {"stance", "'prone'", "'prone'"},
    {"stance", "4", "'prone'"},
    {"percent", "100", "100"},
    {"f32", "16777217", "16777216.0"},
    {"f64", "1e300", "1e300"},
    {"share", "0.1", "0.1"},
    {"share", "0.9", "0.9"},
    {"v2", "[1, 5E-1]", "[1.0, 0.5]"},
    {"v4", "[1, 2, 3, 4]", "[1.0, 2.0, 3.0, 4.0]"},
    {"aim", "[0, 3, 0, 4]", "[0.0, 0.6, 0.0, 0.8]"},
    {"aim", "[3e38, 0, 0, 0]", "[1.0, 0.0, 0.0, 0.0]"},
    {"rotation", "[0, 0, 1e-30, 0]", "[0.0, 0.0, 1.0, 0.0]"},
    {"word", "'t\\u00fcr'", "'t\u00fcr'"},
    {"word", "'#00000000000000ff'", "'#00000000000000ff'"},
    {"hand", "null", "null"},
    {"ammunition", "'prop'", "'prop'"},
    {"sound", "'./sounds/../bell.wav'", "'bell.wav'"},
    {"label", "'7 bytes'", "'7 bytes'"},
    {"pair", "[1, -2]", "[1, -2]"},
    {"home", "{'side': 3}", "{'guard': null, 'wait': 2.0, 'side': 3}"},
    {"route", "[{}, {'wait': 0}]",
     "[{'guard': null, 'wait': 2.0, 'side': -1}, {'guard': null, 'wait': 0.0, 'side': -1}]"},
};

static void write_specimen(const char *field, const char *value) {
    char keys[512];
    snprintf(keys, sizeof keys, "'entities': [{'type': 'specimen', 'name': 'a', '%s': %s}]", field,
             value);
    write_game(keys);
}

START_TEST(a_value_is_stored_in_its_field) {
    write_specimen(values[_i].field, values[_i].given);
    cadre_game *game = open_game((cadre_game_options){0});
    assert_field(game, "a", values[_i].field, values[_i].stored);
    cadre_game_close(game);
}

static const struct {
    const char *field, *given, *words;
} wrong_values[] = {
    {"flag", "1", "game.json: entities[0].flag: expected true or false, not 1"},
    {"i8", "128", "i8: expected a whole number from -128 to 127, not 128"},
    {"u32", "-1", "u32: expected a whole number from 0 to 4294967295, not -1"},
    {"u32", "1.5", "not 1.5"},
    {"u64", "1e20", "from 0 to 18446744073709551615"},
    {"u64", "'18446744073709551616'", "u64: expected a number"},
    {"percent", "101", "from 0 to 100, not 101"},
    {"percent", "300", "from 0 to 100, not 300"},
    {"ratio", "1", "ratio: this field is now called 'percent'"},
    {"stance", "'porne'", "one of 'standing', 'prone', not the text 'porne'; did you mean 'prone'"},
    {"stance", "1", "stance: expected one of"},
    {"f32", "1e39", "f32: expected a number that a float can hold"},
    {"f32", "'1,5'", "leave the quotes out, and write decimals with a point"},
    {"f32", "null", "expected a number, not null"},
    {"share", "0.09", "expected a number from 0.1 to 0.9"},
    {"position", "[1, 2]", "position: expected [x, y, z], not [1, 2]"},
    {"position", "[1,5, 2, 3]", "decimals take a point"},
    {"v2", "[1, true]", "v2: expected a number, not true"},
    {"aim", "[0, 0, 0, 0]", "aim: a rotation cannot be all zero"},
    {"target", "3", "target: expected an entity"},
    {"word", "3", "word: expected a name"},
    {"ammunition", "'porp'", "ammunition: no prefab or type 'porp'; did you mean 'prop'"},
    {"label", "'8 bytes!'", "label: the text has 8 bytes, and the limit is 7"},
    {"pair", "[1]", "pair: expected 2 items, not 1"},
    {"pair", "[1, 40000]", "pair[1]: expected a whole number from -32768 to 32767"},
    {"home", "[]", "home: expected an object"},
    {"home", "{'wiat': 1}", "home.wiat: stop has no such field; did you mean 'wait'"},
    {"route", "[{}, {}, {}, {}]", "route: expected at most 3 items, not 4"},
    {"route", "[{}, {'side': 'left'}]", "entities[0].route[1].side: expected a number"},
    {"route", "[{'guard': 'b'}]", "entities[0].route[0].guard: no entity is named 'b'"},
    {"track", "{'clip': 'run'}", "track.clip: it has no model"},
    {"track", "{'clip': -1}", "track.clip: expected a clip"},
    {"Position", "[0, 0, 0]", "did you mean 'position'"},
    {"u32", "13", "game.json: entities[0].u32: it is unlucky"},
};

START_TEST(a_value_that_its_field_cannot_hold_is_refused) {
    write_specimen(wrong_values[_i].field, wrong_values[_i].given);
    assert_game_refused((cadre_game_options){0}, wrong_values[_i].words);
}

START_TEST(a_written_record_reads_back_bit_for_bit) {
    cadre_game *game = game_with(
        "'entities': [{'type': 'specimen', 'name': 'a', 'flag': true, 'stance': 'prone',"
        " 'u64': '9223372036854775809', 'f64': 0.1, 'f32': 0.3333333, 'aim': [1, 2, 3, 4],"
        " 'target': 'a', 'word': 'w', 'sound': 'bell.wav', 'label': 'l', 'pair': [1, 2],"
        " 'route': [{'guard': 'a'}], 'track': {'time': 1e-7}}]");
    const cadre_host *host = cadre_registry_host(cadre_game_registry(game));
    const cadre_world *world = cadre_game_world(game);
    const cadre_prefab *prefab = cadre_world_prefab(world, cadre_name_of("specimen"));
    const cadre_layout *layout = cadre_world_type(world, prefab->type)->state;
    const void *state = batch_of(game, "a").states;
    json_t *written = cadre_record_write(host, layout, state);
    void *copy = calloc(1, layout->size);
    assert_ok(
        cadre_record_read(&(cadre_field_reader){.host = host}, layout, written, copy, &error));
    ck_assert_mem_eq(copy, state, layout->size);
    free(copy);
    json_decref(written);
    cadre_game_close(game);
}

void add_field_tests(Suite *suite) {
    add_loop_test(suite, a_value_is_stored_in_its_field, CADRE_COUNT(values));
    add_loop_test(suite, a_value_that_its_field_cannot_hold_is_refused, CADRE_COUNT(wrong_values));
    add_test(suite, a_written_record_reads_back_bit_for_bit);
}
