// What the files of saves and replays share: their first bytes, and reading them from disk.
#pragma once

#include <game/bytes.h>
#include <os/output_file.h>

typedef struct state_format {
    cadre_file_kind kind;
    uint32_t version;
} state_format;

extern const state_format cadre_save_format;
extern const state_format cadre_replay_format;

void state_file_put_head(cadre_bytes *bytes, const state_format *format);

/// Whether a file can be read and begins as this format does.
bool state_file_is(const char *path, const state_format *format);

/// Reads a whole file into `bytes`, and gives what follows its magic and version.
bool state_file_read(const char *path, const state_format *format, cadre_bytes *bytes,
                     cadre_reader *body, cadre_error *error);
