// Gives a model to the renderer, and again to every new renderer.
#include "models/upload.h"

static void warn_refused(const cadre_host *host, const model_entry *entry, const char *what,
                         uint32_t index, const cadre_error *error) {
    const char *name = host->spell(host, (cadre_name){entry->asset.hash});
    cadre_warn(host, "%s: %s %u is not drawn: %s", name ? name : "a defined model", what, index,
               error->message);
}

static cadre_material upload_material(const cadre_renderer *renderer, const model_entry *entry,
                                      uint32_t index, cadre_error *error) {
    const model_entry *lender = entry->lender;
    if (lender) {
        return lender->materials[lender->model->parts[0].material];
    }
    cadre_material_desc material = *entry->model->materials[index];
    for (int slot = 0; slot < CADRE_MAP_COUNT; slot++) {
        cadre_texture *texture = &material.maps[slot].texture;
        bool present = texture->id && texture->id <= entry->model->texture_count;
        *texture = present ? entry->textures[texture->id - 1] : (cadre_texture){0};
    }
    return renderer->create_material(renderer->self, &material, error);
}

static void prepare_draws(const cadre_renderer *renderer, const model_entry *entry) {
    for (uint32_t i = 0; renderer->prepare && i < entry->model->part_count; i++) {
        cadre_draw draw = model_part_draw(entry, &entry->model->parts[i]);
        if (draw.mesh.id && draw.material.id) {
            renderer->prepare(renderer->self, &draw, 1);
        }
    }
}

static void upload(const cadre_host *host, const cadre_renderer *renderer, model_entry *entry) {
    const cadre_model *model = entry->model;
    if (entry->uploaded || !model || !renderer->create_mesh) {
        return;
    }
    entry->meshes = cadre_allocate(host, model->mesh_count, sizeof(cadre_mesh));
    entry->materials = cadre_allocate(host, model->material_count, sizeof(cadre_material));
    entry->textures = cadre_allocate(host, model->texture_count, sizeof(cadre_texture));
    if (!entry->meshes || !entry->materials || !entry->textures) {
        model_unload(host, renderer, entry);
        return;
    }
    entry->uploaded = true;
    cadre_error error;
    for (uint32_t i = 0; i < model->texture_count; i++) {
        entry->textures[i] = renderer->create_texture(renderer->self, model->textures[i], &error);
        if (!entry->textures[i].id) {
            warn_refused(host, entry, "texture", i, &error);
        }
    }
    for (uint32_t i = 0; i < model->material_count; i++) {
        entry->materials[i] = upload_material(renderer, entry, i, &error);
        if (!entry->materials[i].id) {
            warn_refused(host, entry, "material", i, &error);
        }
    }
    for (uint32_t i = 0; i < model->mesh_count; i++) {
        entry->meshes[i] = renderer->create_mesh(renderer->self, model->meshes[i], &error);
        if (!entry->meshes[i].id) {
            warn_refused(host, entry, "mesh", i, &error);
        }
    }
    prepare_draws(renderer, entry);
}

void model_upload(const cadre_host *host, const cadre_renderer *renderer, model_entry *entry) {
    if (entry->lender) {
        upload(host, renderer, entry->lender);
    }
    if (!entry->lender || entry->lender->uploaded) {
        upload(host, renderer, entry);
    }
}

void model_unload(const cadre_host *host, const cadre_renderer *renderer, model_entry *entry) {
    if (entry->uploaded && renderer->destroy_mesh) {
        for (uint32_t i = 0; i < entry->model->mesh_count; i++) {
            renderer->destroy_mesh(renderer->self, entry->meshes[i]);
        }
        for (uint32_t i = 0; !entry->lender && i < entry->model->material_count; i++) {
            renderer->destroy_material(renderer->self, entry->materials[i]);
        }
        for (uint32_t i = 0; i < entry->model->texture_count; i++) {
            renderer->destroy_texture(renderer->self, entry->textures[i]);
        }
    }
    cadre_free(host, entry->meshes);
    cadre_free(host, entry->materials);
    cadre_free(host, entry->textures);
    entry->meshes = NULL;
    entry->materials = NULL;
    entry->textures = NULL;
    entry->uploaded = false;
}
