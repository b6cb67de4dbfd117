// Checked access to the JSON. A value of the wrong kind or range records an error and gives the
// default. `get` functions accept an absent value, and `need` functions do not.
#pragma once

#include "reader.h"

bool has(const item *object, const char *key);

/// The object at a key, which may be absent.
item member(const item *object, const char *key);

/// Of the array at a key; 0 if it is absent.
uint32_t length_of(const item *object, const char *key);

/// The object at an index of that array.
item element(const item *object, const char *key, uint32_t index);

/// The same for the document's own arrays, such as "accessors".
item entry(reader *r, const char *table, uint32_t index);
uint32_t entry_count(reader *r, const char *table);

/// An index into one of the document's arrays. The default is CADRE_NO_INDEX.
uint32_t get_index(const item *object, const char *key, const char *table);
uint32_t need_index(const item *object, const char *key, const char *table);
uint32_t need_index_at(const item *object, const char *key, uint32_t position, const char *table);

uint32_t get_whole(const item *object, const char *key, uint32_t fallback);
uint32_t need_whole(const item *object, const char *key);
float get_number(const item *object, const char *key, float fallback);

/// Fills exactly `count` floats. False, leaving the defaults there, if the array is absent.
bool get_numbers(const item *object, const char *key, void *floats, uint32_t count);

bool get_flag(const item *object, const char *key);
const char *get_text(const item *object, const char *key, const char *fallback);

/// The position of a text in a list from CADRE_NAMES. The default is 0.
uint32_t get_choice(const item *object, const char *key, const char *const *choices);
