// Walks a record's names, and loads or looks for what each one refers to.
#include "name_checks.h"

#include "text/fields.h"

#include <inttypes.h>

typedef struct inspection {
    cadre_name_checker *checker;
    const cadre_host *host;
    const cadre_layout *layout;
    const uint8_t *record;
    bool required;
    cadre_name_scope scope;
} inspection;

/// A plugin's initial value may not suit this game, which need not use it. Many entities share that
/// value, so it is reported once.
static void warn_once(const inspection *self, const cadre_field *field, const cadre_error *cause) {
    cadre_error line;
    cadre_fail(&line, "%s: the initial %s of %s: %s", cadre_game_files_name(self->checker->files),
               field->name, self->layout->name, cause->message);
    if (!json_object_get(self->checker->warnings, line.message)) {
        json_object_set_new_nocheck(self->checker->warnings, line.message, json_null());
        cadre_warn(self->host, "%s", line.message);
    }
}

static cadre_name name_at(const uint8_t *record, size_t offset) {
    cadre_name name;
    memcpy(&name, record + offset, sizeof name);
    return name;
}

// Assets

static bool load_asset(void *user, const cadre_field *field, size_t offset, cadre_error *error) {
    const inspection *self = user;
    if (field->kind != CADRE_KIND_ASSET || !name_at(self->record, offset).hash) {
        return true;
    }
    const char *name = self->host->spell(self->host, name_at(self->record, offset));
    if (!name) {
        return cadre_fail(error, "out of memory");
    }
    if (cadre_asset_store_expect(self->checker->store, name, false, error)) {
        return true;
    }
    if (self->required) {
        return false;
    }
    warn_once(self, field, error);
    return true;
}

bool cadre_load_record_assets(cadre_name_checker *checker, const cadre_layout *layout,
                              const void *record, bool required, cadre_error *error) {
    inspection self = {checker, checker->store->host, layout, record, .required = required};
    return cadre_record_visit(layout, record, load_asset, &self, error);
}

// Prefabs, clips and joints

static bool check_prefab(const cadre_definitions *definitions, const char *name,
                         cadre_error *error) {
    if (cadre_definitions_find_prefab(definitions, name)) {
        return true;
    }
    cadre_spelling spelling = {.given = name};
    cadre_definitions_consider_prefabs(definitions, &spelling);
    return cadre_fail(error, "no prefab or type \"%s\"%s", name, cadre_spelling_hint(&spelling));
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

static cadre_asset model_for(const inspection *self, const cadre_field *field) {
    switch (field->refers_to) {
    case CADRE_REFERS_TO_PREFAB:
        return (cadre_asset){0};
    case CADRE_REFERS_TO_PARENT_JOINT:
        return self->scope.parent_model;
    default:
        return self->scope.model;
    }
}

/// A prefab may yet be given a model, and an entity a parent.
static bool check_without_model(const inspection *self, const cadre_field *field, const char *name,
                                cadre_error *error) {
    if (field->refers_to == CADRE_REFERS_TO_PARENT_JOINT) {
        return !self->scope.has_parent ||
               cadre_fail(error, "what it is attached to has no model, and so no \"%s\"", name);
    }
    return !self->scope.is_entity || cadre_fail(error, "it has no model, and so no \"%s\"", name);
}

static bool look_for(const inspection *self, const cadre_field *field, const cadre_model *model,
                     const char *name, cadre_error *error) {
    if (field->refers_to == CADRE_REFERS_TO_PREFAB) {
        return check_prefab(self->scope.definitions, name, error);
    }
    uint32_t clip;
    if (field->refers_to == CADRE_REFERS_TO_CLIP ? cadre_model_find_clip(model, name, &clip, error)
                                                 : check_joint(model, name, error)) {
        return true;
    }
    const char *file = self->host->spell(self->host, (cadre_name){model_for(self, field).hash});
    return cadre_fail(error, "%s has %s", file, error->message);
}

static bool check_name(void *user, const cadre_field *field, size_t offset, cadre_error *error) {
    const inspection *self = user;
    if (field->kind != CADRE_KIND_NAME || field->refers_to == CADRE_REFERS_TO_ANYTHING) {
        return true;
    }
    cadre_name name = name_at(self->record, offset);
    const char *text = name.hash ? self->host->spell(self->host, name) : NULL;
    if (!text) {
        return true;
    }
    bool is_initial = self->scope.initial && name_at(self->scope.initial, offset).hash == name.hash;
    const cadre_assets *assets = self->checker->assets;
    cadre_asset asset = model_for(self, field);
    const cadre_model *model = assets->model(assets->self, asset);
    if (!model && field->refers_to != CADRE_REFERS_TO_PREFAB) {
        return is_initial || check_without_model(self, field, text, error);
    }
    // A search goes through every name, and a great many records may ask for the same one.
    char key[96];
    snprintf(key, sizeof key, "%" PRIx64 " %zx %" PRIx64 " %" PRIx64,
             cadre_name_of(self->layout->name).hash, offset, asset.hash, name.hash);
    if (json_object_get(self->checker->settled, key)) {
        return true;
    }
    if (!look_for(self, field, model, text, error)) {
        if (!is_initial) {
            return false;
        }
        warn_once(self, field, error);
    }
    json_object_set_new_nocheck(self->checker->settled, key, json_null());
    return true;
}

bool cadre_check_record_names(cadre_name_checker *checker, const cadre_layout *layout,
                              const void *record, cadre_name_scope scope, cadre_error *error) {
    inspection self = {checker, checker->store->host, layout, record, .scope = scope};
    return cadre_record_visit(layout, record, check_name, &self, error);
}

bool cadre_check_definition_names(cadre_name_checker *checker, const cadre_definition *definition,
                                  cadre_name_scope scope, cadre_error *error) {
    const cadre_layout *layout = cadre_definitions_layout(scope.definitions, definition);
    scope.initial = scope.definitions->types->items[definition->prefab.type]->prefab.state;
    return cadre_check_record_names(checker, layout, definition->prefab.state, scope, error) ||
           cadre_definition_blame(definition, error);
}
