// Text files as editors save them.
#pragma once

#include <cadre/error.h>

#include <jansson.h>

#define CADRE_MAX_TEXT_FILE_MIB 64u

/// A file's text, with "\n" ending its lines and no byte-order mark. A mark of UTF-16 or UTF-32 has
/// it converted to UTF-8; other bytes stay as they are. Free it with `free`. Null on failure, with
/// a message that begins with the path.
char *cadre_text_file_read(const char *path, cadre_error *error);

/// The same, parsed as by cadre_json_parse.
json_t *cadre_json_file_read(const char *path, cadre_error *error);
