// Checked access to the JSON.
#include "document.h"

#include <inttypes.h>

static item value_at(const item *object, const char *key) {
    json_t *json = object->reader->failed ? NULL : json_object_get(object->json, key);
    return (item){object->reader, json_is_null(json) ? NULL : json, object, key, CADRE_NO_INDEX};
}

static item value_in_array(const item *object, const char *key, uint32_t index) {
    item value = value_at(object, key);
    value.json = json_array_get(value.json, index);
    value.index = index;
    return value;
}

/// Whether the value is there, and of the right kind.
static bool expect(const item *value, bool right_kind, const char *kind) {
    return value->json && (right_kind || refuse(value, NULL, "must be %s", kind));
}

static item as_object(item value) {
    if (!expect(&value, json_is_object(value.json), "an object")) {
        value.json = NULL;
    }
    return value;
}

static bool as_whole(const item *value, uint32_t *whole) {
    double number = json_number_value(value->json);
    bool valid = json_is_number(value->json) && number >= 0 && number < UINT32_MAX &&
                 number == floor(number);
    if (!expect(value, valid, "a whole number from 0 to 4294967294")) {
        return false;
    }
    *whole = (uint32_t)number;
    return true;
}

static float as_number(const item *value, float fallback) {
    double number = json_number_value(value->json);
    bool valid = json_is_number(value->json) && fabs(number) <= MAX_MAGNITUDE;
    return expect(value, valid, "a number within the limit of 1e15") ? (float)number : fallback;
}

static uint32_t as_index(const item *value, const char *table) {
    uint32_t index;
    if (!as_whole(value, &index)) {
        return CADRE_NO_INDEX;
    }
    uint32_t count = entry_count(value->reader, table);
    if (index >= count) {
        record_error(value, NULL, "there is no %s[%" PRIu32 "]: the file has %" PRIu32, table,
                     index, count);
        return CADRE_NO_INDEX;
    }
    return index;
}

static void require(const item *object, const char *key) {
    if (!has(object, key)) {
        record_error(object, key, "is missing");
    }
}

bool has(const item *object, const char *key) {
    return value_at(object, key).json != NULL;
}

item member(const item *object, const char *key) {
    return as_object(value_at(object, key));
}

uint32_t length_of(const item *object, const char *key) {
    item value = value_at(object, key);
    expect(&value, json_is_array(value.json), "an array");
    return (uint32_t)json_array_size(value.json);
}

item element(const item *object, const char *key, uint32_t index) {
    return as_object(value_in_array(object, key, index));
}

item entry(reader *r, const char *table, uint32_t index) {
    return element(&r->root, table, index);
}

uint32_t entry_count(reader *r, const char *table) {
    return length_of(&r->root, table);
}

uint32_t get_index(const item *object, const char *key, const char *table) {
    item value = value_at(object, key);
    return as_index(&value, table);
}

uint32_t need_index(const item *object, const char *key, const char *table) {
    require(object, key);
    return get_index(object, key, table);
}

uint32_t need_index_at(const item *object, const char *key, uint32_t position, const char *table) {
    item value = value_in_array(object, key, position);
    return as_index(&value, table);
}

uint32_t get_whole(const item *object, const char *key, uint32_t fallback) {
    item value = value_at(object, key);
    as_whole(&value, &fallback);
    return fallback;
}

uint32_t need_whole(const item *object, const char *key) {
    require(object, key);
    return get_whole(object, key, 0);
}

float get_number(const item *object, const char *key, float fallback) {
    item value = value_at(object, key);
    return as_number(&value, fallback);
}

bool get_numbers(const item *object, const char *key, void *floats, uint32_t count) {
    if (!has(object, key)) {
        return false;
    }
    if (length_of(object, key) != count) {
        return refuse(object, key, "must have %" PRIu32 " numbers", count);
    }
    for (uint32_t i = 0; i < count; i++) {
        item value = value_in_array(object, key, i);
        float number = as_number(&value, 0);
        memcpy((char *)floats + i * sizeof number, &number, sizeof number);
    }
    return !object->reader->failed;
}

bool get_flag(const item *object, const char *key) {
    item value = value_at(object, key);
    return expect(&value, json_is_boolean(value.json), "true or false") && json_is_true(value.json);
}

const char *get_text(const item *object, const char *key, const char *fallback) {
    item value = value_at(object, key);
    bool present = expect(&value, json_is_string(value.json), "a string");
    return present ? json_string_value(value.json) : fallback;
}

uint32_t get_choice(const item *object, const char *key, const char *const *choices) {
    const char *text = get_text(object, key, choices[0]);
    for (uint32_t i = 0; choices[i]; i++) {
        if (strcmp(text, choices[i]) == 0) {
            return i;
        }
    }
    record_error(object, key, "\"%.80s\" is not one of glTF's values", text);
    return 0;
}
