// A fingerprint: a named hash of each thing besides the state that decides how a game goes on. It
// is the same on any machine, in any folder, and with any compiler, renderer or controls.
#pragma once

#include <game/bytes.h>
#include <game/game.h>
#include <game/report.h>

typedef enum cadre_fingerprint_part {
    CADRE_FINGERPRINT_GAME = 1 << 0,    ///< The keys of its files, and what --set changed.
    CADRE_FINGERPRINT_PLUGINS = 1 << 1, ///< Versions, field tables, actions and commands.
    CADRE_FINGERPRINT_ASSETS = 1 << 2,  ///< The content of all but sounds and pictures.
    /// Keyed tables, and plugins that have only those or a step. Release 1.0 noted none.
    CADRE_FINGERPRINT_TABLES = 1 << 3,
    CADRE_FINGERPRINT_ALL = 15,
} cadre_fingerprint_part;

/// Appends it to `bytes`.
bool cadre_fingerprint_write(const cadre_game *game, cadre_bytes *bytes, cadre_error *error);

/// Adds a line to the report for each thing in the chosen parts that is otherwise in this game:
/// "the asset village.glb differs", "the plugin jeep is missing here". The fingerprint is
/// untrusted; an asset that it names is loaded only from the game's own folders. Fails only if the
/// fingerprint is damaged or there is no memory.
bool cadre_fingerprint_check(cadre_game *game, cadre_reader fingerprint, uint32_t parts,
                             cadre_report *report, cadre_error *error);

/// Whether its game had exactly this list of --set values.
bool cadre_fingerprint_has_sets(cadre_reader fingerprint, const json_t *sets);
