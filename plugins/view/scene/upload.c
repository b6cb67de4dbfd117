// Gives a model to the renderer when it is first seen, and again to every new renderer.
#include "context.h"

static void warn_refused(const view_context *view, const model_entry *entry, const char *what,
                         uint32_t index, const cadre_error *error) {
    const char *name = view->host->spell(view->host, (cadre_name){entry->asset.hash});
    cadre_warn(view->host, "%s: %s %u is not drawn: %s", name ? name : "a defined model", what,
               index, error->message);
}

static cadre_material upload_material(const view_context *view, const model_entry *entry,
                                      uint32_t index, cadre_error *error) {
    cadre_material_desc material;
    cadre_read_sized(&material, sizeof material, entry->model->materials[index]);
    material.size = sizeof material;
    for (int slot = 0; slot < CADRE_MAP_COUNT; slot++) {
        cadre_texture *texture = &material.maps[slot].texture;
        bool present = texture->id && texture->id <= entry->model->texture_count;
        *texture = present ? entry->textures[texture->id - 1] : (cadre_texture){0};
    }
    return view->renderer.create_material(view->renderer.self, &material, error);
}

void model_upload(view_context *view, model_entry *entry) {
    const cadre_renderer *renderer = &view->renderer;
    const cadre_model *model = entry->model;
    if (entry->uploaded || !model || !renderer->create_mesh) {
        return;
    }
    entry->meshes = memory_allocate(&view->memory, model->mesh_count, sizeof(cadre_mesh));
    entry->materials =
        memory_allocate(&view->memory, model->material_count, sizeof(cadre_material));
    entry->textures = memory_allocate(&view->memory, model->texture_count, sizeof(cadre_texture));
    if (!entry->meshes || !entry->materials || !entry->textures) {
        model_unload(view, entry);
        return;
    }
    entry->uploaded = true;
    cadre_error error;
    for (uint32_t i = 0; i < model->texture_count; i++) {
        entry->textures[i] = renderer->create_texture(renderer->self, model->textures[i], &error);
        if (!entry->textures[i].id) {
            warn_refused(view, entry, "texture", i, &error);
        }
    }
    for (uint32_t i = 0; i < model->material_count; i++) {
        entry->materials[i] = upload_material(view, entry, i, &error);
        if (!entry->materials[i].id) {
            warn_refused(view, entry, "material", i, &error);
        }
    }
    for (uint32_t i = 0; i < model->mesh_count; i++) {
        entry->meshes[i] = renderer->create_mesh(renderer->self, model->meshes[i], &error);
        if (!entry->meshes[i].id) {
            warn_refused(view, entry, "mesh", i, &error);
        }
    }
}

void model_unload(view_context *view, model_entry *entry) {
    const cadre_renderer *renderer = &view->renderer;
    if (entry->uploaded && renderer->destroy_mesh) {
        for (uint32_t i = 0; i < entry->model->mesh_count; i++) {
            renderer->destroy_mesh(renderer->self, entry->meshes[i]);
        }
        for (uint32_t i = 0; i < entry->model->material_count; i++) {
            renderer->destroy_material(renderer->self, entry->materials[i]);
        }
        for (uint32_t i = 0; i < entry->model->texture_count; i++) {
            renderer->destroy_texture(renderer->self, entry->textures[i]);
        }
    }
    cadre_free(view->host, entry->meshes);
    cadre_free(view->host, entry->materials);
    cadre_free(view->host, entry->textures);
    entry->meshes = NULL;
    entry->materials = NULL;
    entry->textures = NULL;
    entry->uploaded = false;
}
