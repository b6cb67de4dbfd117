// A growing buffer to write into, and a checked reader.
#include <game/bytes.h>

#include <stdlib.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the formats hold memory as it is");

static bool grow(cadre_bytes *bytes, size_t size) {
    size_t capacity = bytes->size + size + bytes->capacity / 2 + 64;
    uint8_t *data = size < SIZE_MAX / 4 ? realloc(bytes->data, capacity) : NULL;
    if (data) {
        bytes->data = data;
        bytes->capacity = capacity;
    }
    return data != NULL;
}

uint8_t *cadre_bytes_extend(cadre_bytes *bytes, size_t size) {
    bool fits = bytes->data && size <= bytes->capacity - bytes->size;
    if (bytes->failed || !(fits || grow(bytes, size))) {
        bytes->failed = true;
        return NULL;
    }
    bytes->size += size;
    return bytes->data + bytes->size - size;
}

void cadre_put(cadre_bytes *bytes, const void *data, size_t size) {
    uint8_t *room = cadre_bytes_extend(bytes, size);
    if (room && size) {
        memcpy(room, data, size);
    }
}

void cadre_put_u64(cadre_bytes *bytes, uint64_t value) {
    cadre_put(bytes, &value, sizeof value);
}

void cadre_put_number(cadre_bytes *bytes, uint64_t value) {
    do {
        uint8_t byte = (value & 0x7f) | (value > 0x7f ? 0x80 : 0);
        cadre_put(bytes, &byte, 1);
        value >>= 7;
    } while (value);
}

void cadre_put_text(cadre_bytes *bytes, const char *text) {
    cadre_put(bytes, text ? text : "", text ? strlen(text) + 1 : 1);
}

void cadre_bytes_clear(cadre_bytes *bytes) {
    bytes->size = 0;
    bytes->failed = false;
}

void cadre_bytes_free(cadre_bytes *bytes) {
    free(bytes->data);
    *bytes = (cadre_bytes){0};
}

const uint8_t *cadre_take(cadre_reader *reader, uint64_t size) {
    if (reader->failed || !reader->data || size > reader->size) {
        *reader = (cadre_reader){.failed = true};
        return NULL;
    }
    reader->data += size;
    reader->size -= size;
    return reader->data - size;
}

cadre_reader cadre_take_part(cadre_reader *reader, uint64_t size) {
    const uint8_t *data = cadre_take(reader, size);
    return (cadre_reader){data, data ? size : 0, !data};
}

uint64_t cadre_take_u64(cadre_reader *reader) {
    uint64_t value = 0;
    const uint8_t *data = cadre_take(reader, sizeof value);
    if (data) {
        memcpy(&value, data, sizeof value);
    }
    return value;
}

uint64_t cadre_take_number(cadre_reader *reader, uint64_t most) {
    uint64_t value = 0;
    const uint8_t *byte;
    for (uint32_t shift = 0; (byte = cadre_take(reader, 1)) && (shift < 63 || *byte < 2);
         shift += 7) {
        value |= (uint64_t)(*byte & 0x7f) << shift;
        if (*byte < 0x80 && value <= most) {
            return value;
        }
        if (*byte < 0x80) {
            break;
        }
    }
    *reader = (cadre_reader){.failed = true};
    return 0;
}

const char *cadre_take_text(cadre_reader *reader) {
    size_t length = reader->size ? strnlen((const char *)reader->data, reader->size) : 0;
    const uint8_t *text = cadre_take(reader, length + 1);
    return text ? (const char *)text : "";
}
