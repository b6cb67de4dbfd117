// Plain C values as JSON. Each returns a new reference, or null if there is no memory.
#pragma once

#include <jansson.h>
#include <stdint.h>

/// Bytes that are not UTF-8 become U+FFFD. The null pointer becomes JSON's null.
json_t *cadre_json_text(const char *text);

/// A NaN or an infinity, which JSON cannot hold, becomes the text "NaN", "Infinity" or "-Infinity".
json_t *cadre_json_number(double value);

/// The same, with no more digits than it takes to read the float back.
json_t *cadre_json_float(float value);

json_t *cadre_json_floats(const float *values, uint32_t count);

/// Appends a new reference to an array. If either is null or there is no memory, it releases both
/// and returns null, so that a loop needs no checks.
json_t *cadre_json_append(json_t *array, json_t *item);

/// The same, for an object. The key is mended as by cadre_json_text.
json_t *cadre_json_set(json_t *object, const char *key, json_t *value);

/// A value on one line, each number with just the digits that read it back exactly. The caller
/// frees the text.
char *cadre_json_exact_text(json_t *value);

/// The bytes in the UTF-8 character at `text`; 0 if it is not one.
uint32_t cadre_utf8_length(const char *text);

/// The first byte of a text that is not UTF-8, or else its terminator.
const char *cadre_utf8_end(const char *text);
