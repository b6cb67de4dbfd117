// What a record's assets and names refer to: files, clips, joints and prefabs.
#include "open_game.h"

typedef struct inspection {
    cadre_game *game;
    const cadre_layout *layout;
    const uint8_t *record;
    bool required;
    cadre_referents referents;
} inspection;

/// A plugin's initial value may not suit this game, which need not use it. Many entities share that
/// value, so it is reported once.
static bool warn_once(const inspection *self, const cadre_field *field, const cadre_error *cause) {
    cadre_game *game = self->game;
    cadre_error line;
    cadre_fail(&line, "%s: the initial %s of %s: %s", cadre_game_file(game), field->name,
               self->layout->name, cause->message);
    if (!json_object_get(game->warnings, line.message)) {
        json_object_set_new_nocheck(game->warnings, line.message, json_null());
        cadre_warn(game->host, "%s", line.message);
    }
    return true;
}

static cadre_name name_at(const uint8_t *record, size_t offset) {
    cadre_name name;
    memcpy(&name, record + offset, sizeof name);
    return name;
}

static bool load_asset(void *user, const cadre_field *field, size_t offset, cadre_error *error) {
    const inspection *self = user;
    cadre_game *game = self->game;
    if (field->kind != CADRE_KIND_ASSET || !name_at(self->record, offset).hash) {
        return true;
    }
    const char *name = game->host->spell(game->host, name_at(self->record, offset));
    if (!name) {
        return cadre_fail(error, "out of memory");
    }
    return cadre_asset_store_add(&game->catalogue, name, NULL, false, error) ||
           (!self->required && warn_once(self, field, error));
}

bool cadre_game_load_assets(cadre_game *game, const cadre_layout *layout, const void *record,
                            bool required, cadre_error *error) {
    inspection self = {.game = game, .layout = layout, .record = record, .required = required};
    return cadre_record_visit(layout, record, load_asset, &self, error);
}

void cadre_game_consider_prefabs(const cadre_game *game, cadre_spelling *spelling) {
    for (uint32_t i = 0; i < game->prefabs.count; i++) {
        cadre_spelling_consider(spelling, game->prefabs.items[i]->name);
    }
    const cadre_type_info *type;
    for (uint32_t i = 0; (type = cadre_world_type(game->world, i)); i++) {
        cadre_spelling_consider(spelling, type->state->name);
    }
}

static bool check_prefab(const cadre_game *game, const char *name, cadre_error *error) {
    if (cadre_definition_list_find(&game->prefabs, name) ||
        cadre_world_prefab(game->world, cadre_name_of(name))) {
        return true;
    }
    cadre_spelling spelling = {.given = name};
    cadre_game_consider_prefabs(game, &spelling);
    return cadre_fail(error, "no prefab or type \"%s\"%s", name, cadre_spelling_hint(&spelling));
}

bool cadre_model_find_clip(const cadre_model *model, const char *clip, uint32_t *index,
                           cadre_error *error) {
    uint32_t numbered = CADRE_NO_INDEX;
    for (*index = 0; *index < model->clip_count; ++*index) {
        char digits[16];
        snprintf(digits, sizeof digits, "%u", *index);
        if (strcmp(model->clips[*index].name, clip) == 0) {
            return true;
        }
        numbered = strcmp(digits, clip) == 0 ? *index : numbered;
    }
    if (numbered != CADRE_NO_INDEX) {
        *index = numbered;
        return true;
    }
    cadre_spelling spelling = {.given = clip};
    for (uint32_t i = 0; i < model->clip_count; i++) {
        cadre_spelling_consider(&spelling, model->clips[i].name);
    }
    if (spelling.nearest[0]) {
        return cadre_fail(error, "no clip \"%s\"%s", clip, cadre_spelling_hint(&spelling));
    }
    return cadre_fail(error, "no clip \"%s\" among its %u, which cadre inspect lists", clip,
                      model->clip_count);
}

static bool check_joint(const cadre_model *model, const char *joint, cadre_error *error) {
    for (uint32_t i = 0; i < model->node_count; i++) {
        if (strcmp(model->nodes[i].name, joint) == 0) {
            return true;
        }
    }
    cadre_spelling spelling = {.given = joint};
    for (uint32_t i = 0; i < model->node_count; i++) {
        cadre_spelling_consider(&spelling, model->nodes[i].name);
    }
    const char *hint = cadre_spelling_hint(&spelling);
    return cadre_fail(error, "no joint \"%s\"%s", joint,
                      *hint ? hint : "; cadre inspect lists them");
}

static bool check_in_model(const inspection *self, uint32_t referent, const char *name,
                           bool is_initial, cadre_error *error) {
    const cadre_assets *assets = &self->game->assets;
    bool of_parent = referent == CADRE_REFERS_TO_PARENT_JOINT;
    cadre_asset asset = of_parent ? self->referents.parent_model : self->referents.model;
    const cadre_model *model = assets->model(assets->self, asset);
    if (!model) {
        bool is_known = of_parent ? self->referents.has_parent : self->referents.is_entity;
        return is_initial || !is_known ||
               cadre_fail(error, "%s has no model, and so no \"%s\"",
                          of_parent ? "what it is attached to" : "it", name);
    }
    uint32_t clip;
    bool found = referent == CADRE_REFERS_TO_CLIP ? cadre_model_find_clip(model, name, &clip, error)
                                                  : check_joint(model, name, error);
    const cadre_host *host = self->game->host;
    return found || cadre_fail(error, "%s has %s", host->spell(host, (cadre_name){asset.hash}),
                               error->message);
}

static bool check_referent(void *user, const cadre_field *field, size_t offset,
                           cadre_error *error) {
    const inspection *self = user;
    const cadre_host *host = self->game->host;
    if (field->kind != CADRE_KIND_NAME || field->refers_to == CADRE_REFERS_TO_ANYTHING) {
        return true;
    }
    cadre_name name = name_at(self->record, offset);
    const char *text = name.hash ? host->spell(host, name) : NULL;
    if (!text) {
        return true;
    }
    const uint8_t *initial = self->referents.initial;
    bool is_initial = initial && name_at(initial, offset).hash == name.hash;
    bool found = field->refers_to == CADRE_REFERS_TO_PREFAB
                     ? check_prefab(self->game, text, error)
                     : check_in_model(self, field->refers_to, text, is_initial, error);
    return found || (is_initial && warn_once(self, field, error));
}

bool cadre_game_check_referents(cadre_game *game, const cadre_layout *layout, const void *record,
                                cadre_referents referents, cadre_error *error) {
    inspection self = {.game = game, .layout = layout, .record = record, .referents = referents};
    return cadre_record_visit(layout, record, check_referent, &self, error);
}
