// Models. An input is a file, or else JSON, a zero and binary data, which become a GLB here so that
// its lengths agree. What is read must keep every promise of <cadre/model.h>, and is then posed.
#include "../unit/gltf/invariants.h"
#include "fuzz.h"

#include <cadre/animation.h>

static cadre_registry *registry;
static const cadre_model *model;

static const cadre_model *current_model(void *self, cadre_asset asset) {
    (void)self, (void)asset;
    return model;
}

static const cadre_assets assets = {.size = sizeof assets, .model = current_model};
static const cadre_plugin assets_plugin = {CADRE_PLUGIN_HEAD("assets", "1.0.0"),
                                           .provides = CADRE_PROVIDES({CADRE_ASSETS, &assets})};

/// The other seeds are the models that the unit tests make.
void fuzz_start(void) {
    cadre_registry_options options = fuzz_registry_options();
    fuzz_must(registry = cadre_registry_create(&options, &error));
    fuzz_must(
        cadre_registry_add(registry, &assets_plugin, &error) &&
        cadre_registry_load(registry, fuzz_scratch_path("plugins/gltf.so").text, &error) &&
        cadre_registry_load(registry, fuzz_scratch_path("plugins/animation.so").text, &error));
    fuzz_add_seed_file(fuzz_source_path("tests/fuzz/yard/yard.gltf").text);
    fuzz_add_seed_file(fuzz_source_path("examples/skirmish/models/rifle.glb").text);
}

static fuzz_path write_model(cadre_reader input) {
    const uint8_t *zero =
        input.size && input.data[0] == '{' ? memchr(input.data, 0, input.size) : 0;
    if (!zero) {
        return fuzz_write("input.glb", input);
    }
    uint32_t size = (uint32_t)input.size, length = (uint32_t)(zero - input.data);
    cadre_bytes file = {0};
    cadre_put(&file, (uint32_t[]){0x46546c67, 2, size + 27, length, 0x4e4f534a}, 20);
    cadre_put(&file, input.data, length);
    cadre_put(&file, (uint32_t[]){size - length - 1, 0x004e4942}, 8);
    cadre_put(&file, zero + 1, size - length - 1);
    fuzz_path path = fuzz_write("input.glb", cadre_reader_of(&file));
    cadre_bytes_free(&file);
    return path;
}

static void pose_model(void) {
    cadre_animation animation;
    cadre_module *module =
        cadre_registry_find(registry, CADRE_ANIMATION, &animation, sizeof animation);
    const cadre_rig *rig = animation.rig(animation.self, (cadre_asset){1});
    cadre_affine *palette = calloc(model->bone_count + 1, sizeof *palette);
    float *weights = calloc(model->weight_count + 1, sizeof *weights);
    for (uint32_t i = 0; rig && palette && weights && i < model->clip_count && i < 3; i++) {
        cadre_pose pose = {0};
        cadre_name clip = cadre_name_of((char[]){(char)('0' + i), 0});
        cadre_pose_add_layer(&pose, (cadre_layer){.clip = clip, .time = 0.7, .weight = 1});
        animation.sample(rig, &pose, palette, weights);
        animation.sample_node(rig, &pose, model->node_count - 1);
        animation.bounds(rig, &pose);
    }
    free(palette);
    free(weights);
    cadre_registry_close(module);
}

void fuzz_try(cadre_reader input) {
    fuzz_must(cadre_registry_open(registry, &error));
    cadre_model_reader reader;
    cadre_registry_find(registry, CADRE_MODEL_READER, &reader, sizeof reader);
    fuzz_path path = write_model(input);
    cadre_error error = {{0}};
    model = reader.read(reader.self, path.text, &error);
    if (model) {
        check_invariants(model);
        pose_model();
        reader.release(reader.self, model);
    } else {
        fuzz_expect_named(&error, path.text);
    }
}
