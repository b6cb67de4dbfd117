// Frames the records of saves and replays, and checks them.
#include "records.h"

#include <string.h>
#include <xxhash.h>

#define FIRST_OPTIONAL_KIND 64

static uint32_t checksum_of(uint32_t kind, cadre_reader content) {
    return (uint32_t)XXH3_64bits_withSeed(content.data, content.size, kind);
}

void record_put(cadre_bytes *bytes, record_kind kind, cadre_reader content) {
    uint32_t checksum = checksum_of(kind, content);
    cadre_put_number(bytes, kind);
    cadre_put_number(bytes, content.size);
    cadre_put(bytes, content.data, content.size);
    cadre_put(bytes, &checksum, sizeof checksum);
    bytes->failed |= content.failed;
}

bool record_take(cadre_reader *reader, uint32_t *kind, cadre_reader *content) {
    *kind = (uint32_t)cadre_take_number(reader, UINT32_MAX);
    *content = cadre_take_part(reader, cadre_take_number(reader, SIZE_MAX));
    uint32_t checksum = checksum_of(*kind, *content);
    const uint8_t *written = cadre_take(reader, sizeof checksum);
    return written && memcmp(written, &checksum, sizeof checksum) == 0;
}

bool may_skip_kind(uint32_t kind, cadre_error *error) {
    return kind >= FIRST_OPTIONAL_KIND ||
           cadre_fail(error, "it needs a later version of Cadre, which knows parts of kind %u",
                      kind);
}
