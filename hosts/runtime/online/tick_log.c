// See tick_log.h.
#include "tick_log.h"

bool tick_log_init(tick_log *log, const cadre_world *world, cadre_error *error) {
    const cadre_world_header *header = cadre_world_header_of(world);
    *log = (tick_log){.tick = header->tick};
    uint32_t length = kept_ticks(header->rate) + STATE_TIME_LIMIT_SECONDS * header->rate;
    if (!tick_ring_init(&log->written, length, sizeof(cadre_bytes), error)) {
        return false;
    }
    tick_ring_add(&log->written, log->tick);
    for (uint32_t player = 0; player < CADRE_MAX_PLAYERS; player++) {
        cadre_world_last_input(world, player, &log->newest.inputs[player]);
    }
    return true;
}

void tick_log_free(tick_log *log) {
    for (uint32_t i = 0; i < log->written.length; i++) {
        cadre_bytes *written = tick_ring_place(&log->written, i);
        if (written->data) {
            cadre_bytes_free(written);
        }
    }
    tick_ring_free(&log->written);
}

bool tick_log_add(tick_log *log, const tick_record *record, cadre_error *error) {
    cadre_bytes *written = tick_ring_add(&log->written, ++log->tick);
    cadre_bytes_clear(written);
    tick_record_put(written, &log->newest, record);
    tick_record_copy(&log->newest, record);
    return cadre_bytes_are_sound(written, error);
}

bool tick_log_reaches_back_to(const tick_log *log, uint64_t tick) {
    return tick_ring_find(&log->written, tick) != NULL;
}

uint64_t tick_log_put(const tick_log *log, uint64_t first, cadre_bytes *bytes) {
    uint64_t tick = first;
    for (; tick <= log->tick; tick++) {
        const cadre_bytes *record = tick_ring_place(&log->written, tick);
        if (bytes->size + record->size > RECORDS_ROOM && tick > first) {
            break;
        }
        cadre_put(bytes, record->data, record->size);
    }
    return tick - first;
}
