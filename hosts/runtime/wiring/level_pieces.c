// A level's pieces go through the same interface as a plugin's, so they are state like any other.
#include "level_pieces.h"

#include "assets/piece_list.h"

typedef struct placer {
    cadre_pieces pieces;
    const cadre_tick *editor;
} placer;

static void place(void *user, uint32_t index, const cadre_piece *piece) {
    const placer *self = user;
    cadre_place_piece(&self->pieces, self->editor, CADRE_NO_OWNER, CADRE_FIRST_FILE_PIECE + index,
                      *piece);
}

static void remove_from(const placer *self, uint64_t index) {
    cadre_cursor at = {.key = CADRE_FIRST_FILE_PIECE + index};
    cadre_piece piece;
    while (cadre_next_piece(&self->pieces, self->editor, &at, &piece) &&
           at.key < CADRE_FIRST_FILE_PIECE + CADRE_MAX_PIECES) {
        self->pieces.remove(self->pieces.self, self->editor, CADRE_NO_OWNER, at.key);
    }
}

bool cadre_place_level_pieces(cadre_world *world, cadre_asset_store *store, cadre_error *error) {
    const cadre_stored_asset *level =
        cadre_asset_store_find(store, cadre_world_header_of(world)->level);
    if (!level || !level->is_json_level) {
        return true;
    }
    placer self = {.editor = cadre_world_editor(world)};
    if (!cadre_registry_find(store->module->registry, CADRE_PIECES, &self.pieces,
                             sizeof self.pieces)) {
        return cadre_fail(error, "%s: no plugin provides %s", level->about.path, CADRE_PIECES);
    }
    remove_from(&self, json_array_size(json_object_get(level->document, "pieces")));
    return cadre_piece_list_read(store, level, place, &self, error);
}
