// JSON as people write it, with comments and trailing commas.
#pragma once

#include <cadre/error.h>

#include <jansson.h>

#define CADRE_MAX_JSON_VALUES (1u << 23) ///< Each may take a hundred times its text in memory.

/// Parses one value of any type; a key given twice is an error. The text begins on line `line` of
/// `file`. Null on failure, with a message that begins "FILE:LINE:", or "FILE:" if `line` is 0.
json_t *cadre_json_parse(const char *text, const char *file, uint32_t line, cadre_error *error);

/// Fails with "expected WANTED, not VALUE".
bool cadre_json_refuse(const json_t *value, const char *wanted, cadre_error *error);
