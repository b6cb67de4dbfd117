// Reads UTF-8 text one character at a time.
#pragma once

#include <stdint.h>

/// Returns the length in bytes of the character that a text begins with, and writes its code point.
/// Returns 0, writing nothing, if the bytes there are not UTF-8. It never reads past a terminator.
static inline uint32_t cadre_utf8_read(const char *text, uint32_t *code_point) {
    static const uint32_t lowest[] = {0, 0, 0x80, 0x800, 0x10000};
    uint32_t first = (uint8_t)text[0];
    if (first < 0x80) {
        *code_point = first;
        return 1;
    }
    if (first < 0xc0 || first > 0xf4) {
        return 0;
    }
    uint32_t length = first < 0xe0 ? 2 : first < 0xf0 ? 3 : 4;
    uint32_t code = first & (0x7fu >> length);
    for (uint32_t i = 1; i < length; i++) {
        if (((uint8_t)text[i] & 0xc0) != 0x80) {
            return 0;
        }
        code = code << 6 | ((uint8_t)text[i] & 0x3f);
    }
    if (code < lowest[length] || code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff)) {
        return 0;
    }
    *code_point = code;
    return length;
}
