// Buffer views, loaded and decompressed when they are first used.
#pragma once

#include "document.h"

/// The bytes of the view that an object's "bufferView" names, valid until the reading ends.
bool load_view(const item *user, bytes *content);
