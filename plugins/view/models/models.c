// The table of models: those from files, and those that plugins define at run time.
#include "models/models.h"

#include "models/defined_model.h"
#include "storage/memory.h"

#include <inttypes.h>

static bool fits_halves(const cadre_model *model, float diameter) {
    bool fits = diameter > 0.05f && diameter < 1000;
    for (uint32_t i = 0; fits && i < model->bone_count; i++) {
        const cadre_affine *bone = &model->rest_palette[i];
        fits = cadre_length(cadre_affine_column(bone, 3)) < 4 * diameter;
        for (int axis = 0; fits && axis < 3; axis++) {
            float scale = cadre_length(cadre_affine_column(bone, axis));
            fits = scale > 1.0f / 128 && scale < 1000;
        }
    }
    return fits;
}

static void describe(model_entry *entry, const cadre_model *model) {
    entry->model = model;
    entry->bounds = model ? model->bounds : (cadre_box){{0, 0, 0}, {0, 0, 0}};
    entry->diameter = cadre_distance(entry->bounds.min, entry->bounds.max);
    entry->fits_halves = model && fits_halves(model, entry->diameter);
    entry->has_lods = false;
    entry->deforms = model && model->weight_count;
    for (uint32_t i = model ? model->part_count : 0; i-- > 0;) {
        const cadre_part *part = &model->parts[i];
        entry->has_lods |= model->meshes[part->mesh]->lod_count > 1;
        entry->deforms |= part->joint_count > 0;
        entry->shared_bone = part->joint_count ? part->first_bone : entry->shared_bone;
    }
}

/// MODEL_NOTHING if there is no memory.
static uint32_t add_entry(model_table *table, cadre_asset asset, const cadre_model *model) {
    uint32_t index = table->entries.count;
    model_entry *entry = cadre_allocate(table->host, 1, sizeof *entry);
    if (!entry || !CADRE_RESERVE(table->host, table->entries, index + 1) ||
        !key_map_add(table->host, &table->by_asset, asset.hash, index)) {
        cadre_free(table->host, entry);
        return MODEL_NOTHING;
    }
    entry->asset = asset;
    entry->index = index;
    describe(entry, model);
    table->entries.items[table->entries.count++] = entry;
    return index;
}

uint32_t models_find(model_table *table, cadre_asset asset) {
    uint32_t index = key_map_find(&table->by_asset, asset.hash);
    if (index != NOT_FOUND) {
        return index;
    }
    return add_entry(table, asset,
                     asset.hash ? table->assets->model(table->assets->self, asset) : NULL);
}

/// As models_find, but without making the host search its folders for a name that is no file.
static model_entry *entry_to_define(model_table *table, cadre_asset asset) {
    bool known = key_map_find(&table->by_asset, asset.hash) != NOT_FOUND ||
                 table->assets->is_loaded(table->assets->self, asset);
    return model_at(table, known ? models_find(table, asset) : add_entry(table, asset, NULL));
}

static bool set_definition(model_table *table, model_entry *entry,
                           const cadre_definition *definition) {
    if (!entry->defined) {
        entry->defined = cadre_allocate(table->host, 1, sizeof *entry->defined);
        if (!entry->defined) {
            return false;
        }
    }
    model_unload(table->host, table->renderer, entry);
    bool made = defined_model_set(table->host, entry->defined, definition);
    describe(entry, made ? &entry->defined->model : NULL);
    return made;
}

bool models_add_built_in(model_table *table, const char *name, const cadre_definition *definition) {
    uint32_t index = add_entry(table, (cadre_asset){cadre_name_of(name).hash}, NULL);
    return index != MODEL_NOTHING && set_definition(table, model_at(table, index), definition);
}

bool models_define(model_table *table, cadre_asset asset, const cadre_definition *definition) {
    model_entry *entry = entry_to_define(table, asset);
    const cadre_mesh_desc *mesh = definition->mesh;
    if (entry->index < BUILT_IN_MODELS || (entry->model && !entry->defined)) {
        cadre_warn(table->host, "cadre_define needs a name that no other model has");
        return false;
    }
    if (mesh && (!mesh->vertex_count || !mesh->positions || (mesh->lod_count && !mesh->lods))) {
        cadre_warn(table->host, "cadre_define needs a mesh with positions, and every level of "
                                "detail that it counts");
        return false;
    }
    cadre_box before = entry->bounds;
    bool made = set_definition(table, entry, definition);
    table->resized |= memcmp(&before, &entry->bounds, sizeof before) != 0;
    return made;
}

uint32_t models_use_generated(model_table *table, uint64_t key, const cadre_model *geometry,
                              cadre_asset material) {
    model_entry *entry = entry_to_define(table, (cadre_asset){key});
    if (entry->index == MODEL_NOTHING) {
        return MODEL_NOTHING;
    }
    entry->generated = true;
    entry->users++;
    if (entry->model && entry->content_hash == geometry->content_hash) {
        return entry->index;
    }
    model_entry *lender = model_at(table, models_find(table, material));
    entry->lender = lender->model && lender->model->part_count ? lender : NULL;
    const cadre_model *paint = entry->lender ? lender->model : geometry;
    cadre_definition definition = {sizeof definition, geometry->meshes[0],
                                   paint->materials[paint->parts[0].material], NULL};
    set_definition(table, entry, &definition);
    entry->content_hash = geometry->content_hash;
    return entry->index;
}

void models_release_generated(model_table *table, uint32_t index) {
    model_entry *entry = model_at(table, index);
    if (index != MODEL_NOTHING && --entry->users == 0) {
        model_unload(table->host, table->renderer, entry);
        defined_model_free(table->host, entry->defined);
        entry->defined = NULL;
        describe(entry, NULL);
    }
}

const cadre_rig *model_rig(model_table *table, model_entry *entry) {
    const cadre_model *model = entry->model;
    if (entry->rig || !model || entry->defined) {
        return entry->rig;
    }
    const cadre_rig *rig = table->animation->rig(table->animation->self, entry->asset);
    if (!rig) {
        note_out_of_memory(table->host);
        return NULL;
    }
    entry->clip_motions = cadre_allocate(table->host, model->clip_count, sizeof(clip_motion));
    if (!entry->clip_motions) {
        return NULL;
    }
    for (uint32_t i = 0; i < model->clip_count; i++) {
        entry->clip_motions[i] = clip_motion_of(model, &model->clips[i]);
    }
    entry->rig = rig;
    return rig;
}

void models_upload_new(model_table *table) {
    if (!table->renderer->create_mesh) {
        return;
    }
    const cadre_assets *assets = table->assets;
    for (cadre_asset loaded; (loaded = assets->loaded_model(assets->self, table->next_loaded)).hash;
         table->next_loaded++) {
        models_find(table, loaded);
    }
    while (table->next_upload < table->entries.count) {
        model_upload(table->host, table->renderer, model_at(table, table->next_upload++));
    }
}

void models_report_missing(model_table *table) {
    while (table->next_checked < table->entries.count) {
        const model_entry *entry = model_at(table, table->next_checked++);
        if (entry->model || entry->defined || entry->generated || !entry->asset.hash) {
            continue;
        }
        const char *name = table->host->spell(table->host, (cadre_name){entry->asset.hash});
        char hash[24];
        snprintf(hash, sizeof hash, "#%016" PRIx64, entry->asset.hash);
        cadre_warn(table->host,
                   "%s is not drawn: it is neither a model file of the game nor made by "
                   "cadre_define",
                   name ? name : hash);
    }
}

void models_unload(model_table *table) {
    table->next_upload = 0;
    for (uint32_t i = 0; i < table->entries.count; i++) {
        model_unload(table->host, table->renderer, model_at(table, i));
    }
}

void models_free(model_table *table) {
    for (uint32_t i = 0; i < table->entries.count; i++) {
        model_entry *entry = model_at(table, i);
        model_unload(table->host, table->renderer, entry);
        cadre_free(table->host, entry->clip_motions);
        defined_model_free(table->host, entry->defined);
        cadre_free(table->host, entry);
    }
    cadre_free(table->host, table->entries.items);
    key_map_free(table->host, &table->by_asset);
}
