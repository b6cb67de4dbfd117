// Turns a JSON level's pieces into what <cadre/pieces.h> takes.
#include "piece_list.h"

#include "text/fields.h"

#include <cadre/scene.h>

typedef struct level_piece {
    cadre_asset model;
    cadre_vec3 position;
    cadre_quat rotation;
    cadre_vec3 scale;
    cadre_vec4 tint;
    bool solid, visible;
} level_piece;

static const cadre_field piece_fields[] = {
    CADRE_FIELD(level_piece, model, .doc = "A glTF file, FILE#NODE, or " CADRE_CUBE),
    CADRE_FIELD(level_piece, position, .min = -1e9, .max = 1e9, .doc = "In metres, with +Y up"),
    CADRE_FIELD(level_piece, rotation, .doc = "A quaternion: [x, y, z, w]"),
    CADRE_FIELD(level_piece, scale, .min = -1e6, .max = 1e6, .doc = "Along the piece's own axes"),
    CADRE_FIELD(level_piece, tint, .min = 0, .max = 1e6,
                .doc = "Multiplies its colour: linear [red, green, blue, alpha]"),
    CADRE_FIELD(level_piece, solid, .doc = "If false, nothing collides with it"),
    CADRE_FIELD(level_piece, visible, .doc = "If false, it is not drawn"),
};

const cadre_layout cadre_level_piece_layout = CADRE_LAYOUT("a piece", level_piece, piece_fields);

bool cadre_asset_is_built_in(const char *name) {
    return strcmp(name, CADRE_CUBE) == 0;
}

typedef struct piece_reader {
    cadre_asset_store *store;
    cadre_level_place level;
    json_t *models; ///< The assets by their written paths, since naming one asks the disk.
} piece_reader;

static bool load_model(void *user, const char *path, cadre_asset *asset, cadre_error *error) {
    piece_reader *self = user;
    const json_t *known = json_object_get(self->models, path);
    if (known) {
        asset->hash = (uint64_t)json_integer_value(known);
        return true;
    }
    const cadre_host *host = self->store->host;
    if (cadre_asset_is_built_in(path)) {
        asset->hash = host->intern(host, path).hash;
        return true;
    }
    cadre_path name = cadre_asset_name_in_level(self->store->folders, self->level, path);
    if (!cadre_asset_store_expect(self->store, name.text, true, error)) {
        return false;
    }
    asset->hash = cadre_name_of(name.text).hash;
    return json_object_set_new(self->models, path, json_integer((json_int_t)asset->hash)) == 0 ||
           cadre_fail(error, "out of memory");
}

static bool read_piece(piece_reader *self, const json_t *keys, cadre_piece *piece,
                       cadre_error *error) {
    cadre_field_reader reader = {.host = self->store->host, .user = self, .asset = load_model};
    level_piece written = {.rotation = {0, 0, 0, 1},
                           .scale = {1, 1, 1},
                           .tint = {1, 1, 1, 1},
                           .solid = true,
                           .visible = true};
    if (!cadre_record_read(&reader, &cadre_level_piece_layout, keys, &written, error)) {
        return false;
    }
    if (!written.model.hash) {
        return cadre_fail(error, "model: a piece needs one; \"%s\" is a box", CADRE_CUBE);
    }
    if (written.scale.x * written.scale.y * written.scale.z == 0) {
        return cadre_fail(error, "scale: it cannot be 0 along any axis");
    }
    cadre_vec4 tint = written.tint;
    *piece = (cadre_piece){
        .size = sizeof *piece,
        .scenery = !written.solid,
        // To <cadre/pieces.h>, a tint that is all zero would mean white.
        .hidden = !written.visible || tint.x + tint.y + tint.z + tint.w == 0,
        .model = written.model,
        .position = written.position,
        .rotation = written.rotation,
        .scale = written.scale,
        .tint = tint,
    };
    return true;
}

bool cadre_piece_list_read(cadre_asset_store *store, const cadre_stored_asset *level,
                           cadre_piece_visitor *visit, void *user, cadre_error *error) {
    const json_t *pieces = json_object_get(level->document, "pieces");
    if (json_array_size(pieces) > CADRE_MAX_PIECES) {
        return cadre_fail(error, "%s: pieces: more than the limit of %u", level->about.path,
                          CADRE_MAX_PIECES);
    }
    piece_reader self = {store, cadre_level_place_of(store->folders, level->about.name),
                         json_object()};
    bool sound = true;
    for (uint32_t i = 0; sound && i < json_array_size(pieces); i++) {
        cadre_piece piece;
        sound = read_piece(&self, json_array_get(pieces, i), &piece, error);
        if (!sound) {
            cadre_fail(error, "%s: pieces[%u].%s", level->about.path, i, error->message);
        } else if (visit) {
            visit(user, i, &piece);
        }
    }
    json_decref(self.models);
    return sound;
}
