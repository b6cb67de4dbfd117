// The gltf plugin: reads glTF 2.0 files into models.
#include "steps.h"

#include <cadre/plugin.h>

typedef struct context {
    const cadre_host *host;
} context;

typedef struct owned_model {
    cadre_model model;
    pool memory; ///< Includes this struct.
} owned_model;

static bool read_all(reader *r) {
    bool (*const steps[])(reader *) = {
        read_container, check_extensions, list_files,     prepare_buffers, read_nodes,
        read_bones,     read_clips,       read_materials, read_parts,      decode_textures,
#ifdef WITH_LODS
        add_lods,
#endif
    };
    for (uint32_t i = 0; i < CADRE_COUNT(steps); i++) {
        if (!steps[i](r) || r->failed) {
            return false;
        }
    }
    return true;
}

static const cadre_model *read_model(const context *self, const char *path, bool is_for_drawing,
                                     cadre_error *error) {
    reader r = {.host = self->host, .path = path, .error = error, .is_for_drawing = is_for_drawing};
    r.root = (item){.reader = &r, .index = CADRE_NO_INDEX};
    owned_model *owned = allocate(&r.root, FOR_MODEL, 1, sizeof *owned);
    const cadre_model *model = NULL;
    if (owned) {
        r.model = &owned->model;
        r.model->size = sizeof *r.model;
        if (read_all(&r)) {
            model = r.model;
            owned->memory = r.pools[FOR_MODEL];
            r.pools[FOR_MODEL] = (pool){0};
        }
    }
    json_decref(r.root.json);
    for (int life = 0; life < LIFETIME_COUNT; life++) {
        free_pool(r.host, &r.pools[life]);
    }
    return model;
}

static const cadre_model *read_whole(void *self, const char *path, cadre_error *error) {
    return read_model(self, path, true, error);
}

static const cadre_model *read_undrawn(void *self, const char *path, cadre_error *error) {
    return read_model(self, path, false, error);
}

static void release_model(void *self, const cadre_model *model) {
    if (model) {
        pool memory = ((const owned_model *)model)->memory;
        free_pool(((context *)self)->host, &memory);
    }
}

static bool open_plugin(void *self, const cadre_host *host, cadre_error *error) {
    (void)error;
    ((context *)self)->host = host;
    return true;
}

static const cadre_model_reader table = {.size = sizeof table,
                                         .read = read_whole,
                                         .release = release_model,
                                         .read_undrawn = read_undrawn};

CADRE_PLUGIN("gltf", "1.0.0", .context_size = sizeof(context),
             .provides = CADRE_PROVIDES({CADRE_MODEL_READER, &table}), .open = open_plugin)
