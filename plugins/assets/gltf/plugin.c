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
    return read_container(r) && check_extensions(r) && prepare_buffers(r) && read_nodes(r) &&
           read_bones(r) && read_clips(r) && read_materials(r) && read_parts(r) && !r->failed;
}

static const cadre_model *read_model(void *self, const char *path, cadre_error *error) {
    reader r = {.host = ((context *)self)->host, .path = path, .error = error};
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

static const cadre_model_reader table = {
    .size = sizeof table, .read = read_model, .release = release_model};

CADRE_PLUGIN("gltf", "1.0.0", .context_size = sizeof(context),
             .provides = CADRE_PROVIDES({CADRE_MODEL_READER, &table}), .open = open_plugin)
