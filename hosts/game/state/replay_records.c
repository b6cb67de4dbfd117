// Frames the records of a replay, and checks them.
#include "replay_records.h"

#include <string.h>
#include <xxhash.h>

static uint32_t checksum_of(record_kind kind, cadre_reader content) {
    return (uint32_t)XXH3_64bits_withSeed(content.data, content.size, kind);
}

void replay_put_record(cadre_bytes *bytes, record_kind kind, cadre_reader content) {
    uint32_t checksum = checksum_of(kind, content);
    cadre_put_number(bytes, kind);
    cadre_put_number(bytes, content.size);
    cadre_put(bytes, content.data, content.size);
    cadre_put(bytes, &checksum, sizeof checksum);
    bytes->failed |= content.failed;
}

bool replay_take_record(cadre_reader *reader, record_kind *kind, cadre_reader *content) {
    *kind = (record_kind)cadre_take_number(reader, RECORD_END);
    *content = cadre_take_part(reader, cadre_take_number(reader, SIZE_MAX));
    uint32_t checksum = checksum_of(*kind, *content);
    const uint8_t *written = cadre_take(reader, sizeof checksum);
    return written && memcmp(written, &checksum, sizeof checksum) == 0;
}
