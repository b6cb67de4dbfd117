// Bytes from files and URIs. A file joins the model's content hash when it is first read.
#pragma once

#include "reader.h"

/// On failure these set `cause` and leave it to the caller to refuse or warn, except that passing a
/// limit or running out of memory is recorded as an error at once.
bool load_file(const item *place, const char *path, lifetime life, bytes *content,
               cadre_error *cause);
bool load_uri(const item *place, const char *uri, lifetime life, bytes *content,
              cadre_error *cause);

/// Whether a URI holds its data itself, instead of naming a file.
bool is_data_uri(const char *uri);
