// Copies JSON text, changing only the numbers and escapes that Jansson would refuse.
#include "json_repair.h"

#include <ctype.h>
#include <stdlib.h>

#define ESCAPE_LENGTH 6
#define NO_ESCAPE UINT32_MAX

/// The shortest number that overflows, with its comma, is `1e309,`. Quotes add two to those six.
#define MOST_GROWTH(size) ((size) / 3 + 2)

typedef struct repair {
    const uint8_t *next, *end;
    uint8_t *output;
} repair;

static void copy(repair *self, size_t length) {
    memcpy(self->output, self->next, length);
    self->output += length;
    self->next += length;
}

/// The value of a \uXXXX that begins this far ahead.
static uint32_t escape_at(const repair *self, size_t offset) {
    if ((size_t)(self->end - self->next) < offset + ESCAPE_LENGTH ||
        memcmp(self->next + offset, "\\u", 2) != 0) {
        return NO_ESCAPE;
    }
    char digits[5] = {0};
    memcpy(digits, self->next + offset + 2, 4);
    if (strspn(digits, "0123456789abcdefABCDEF") != 4) {
        return NO_ESCAPE;
    }
    return (uint32_t)strtoul(digits, NULL, 16);
}

static void copy_escape(repair *self) {
    uint32_t code = escape_at(self, 0);
    bool is_high = code >> 10 == 0xd800 >> 10, is_low = code >> 10 == 0xdc00 >> 10;
    if (is_high && escape_at(self, ESCAPE_LENGTH) >> 10 == 0xdc00 >> 10) {
        copy(self, 2 * ESCAPE_LENGTH);
    } else if (code == 0 || is_high || is_low) {
        copy(self, ESCAPE_LENGTH);
        memcpy(self->output - 4, (const char[]){'f', 'f', 'f', 'd'}, 4);
    } else {
        copy(self, self->end - self->next > 1 ? 2 : 1);
    }
}

static void copy_string(repair *self) {
    copy(self, 1);
    while (self->next < self->end && *self->next != '"') {
        if (*self->next == '\\') {
            copy_escape(self);
        } else {
            copy(self, 1);
        }
    }
    copy(self, self->next < self->end);
}

static void copy_number(repair *self) {
    size_t length = 0;
    while (self->next + length < self->end && self->next[length] &&
           strchr("0123456789+-.eE", self->next[length])) {
        length++;
    }
    json_error_t problem;
    json_t *number = json_loadb((const char *)self->next, length, JSON_DECODE_ANY, &problem);
    if (number || json_error_code(&problem) != json_error_numeric_overflow) {
        json_decref(number);
        copy(self, length);
        return;
    }
    *self->output++ = '"';
    copy(self, length);
    *self->output++ = '"';
}

bool repair_json(const item *place, bytes json, bytes *repaired) {
    uint8_t *text = allocate(place, FOR_STEP, json.size + MOST_GROWTH(json.size), 1);
    if (!text) {
        return false;
    }
    repair self = {json.data, json.data + json.size, text};
    while (self.next < self.end) {
        if (*self.next == '"') {
            copy_string(&self);
        } else if (*self.next == '-' || isdigit(*self.next)) {
            copy_number(&self);
        } else {
            copy(&self, 1);
        }
    }
    *repaired = (bytes){text, (uint64_t)(self.output - text)};
    return true;
}
