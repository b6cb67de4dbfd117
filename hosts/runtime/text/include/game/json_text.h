// JSON as people save it: in any Unicode encoding, with any line ends, comments and trailing
// commas.
#pragma once

#include <cadre/error.h>

#include <jansson.h>

#define CADRE_MAX_TEXT_FILE_SIZE (64u << 20)
#define CADRE_MAX_JSON_VALUES (1u << 23) ///< Each may take a hundred times its text in memory.

/// A file's text as UTF-8, with "\n" ending its lines and no byte-order mark. Free it with `free`.
/// Null on failure, with a message that begins with the path.
char *cadre_text_file_read(const char *path, cadre_error *error);

/// Parses one value of any type; a key given twice is an error. The text begins on line `line` of
/// `file`. Null on failure, with a message that begins "FILE:LINE:", or "FILE:" if `line` is 0.
json_t *cadre_json_parse(const char *text, const char *file, uint32_t line, cadre_error *error);

/// Fails with "expected WANTED, not VALUE".
bool cadre_json_refuse(const json_t *value, const char *wanted, cadre_error *error);
