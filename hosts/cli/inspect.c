// `cadre inspect`: what a model holds, and where the engine's own sampler puts it.
#include "output.h"

#include "assets/posed_bounds.h"
#include "text/json_values.h"
#include <cadre/affine.h>
#include <cadre/animation.h>
#include <game/game.h>

#include <inttypes.h>
#include <stdlib.h>

typedef struct posed_model {
    const char *path;
    const cadre_model *model;
    cadre_affine *palette;
    float *weights;
    cadre_box bounds;
} posed_model;

static bool sample(cadre_game *game, cadre_asset asset, const cli_arguments *arguments,
                   posed_model *posed, cadre_error *error) {
    const cadre_model *model = posed->model;
    const char *clip = cli_text(arguments, "--clip");
    cadre_pose pose = {0};
    uint32_t index;
    if (clip && !cadre_model_find_clip(model, clip, &index, error)) {
        return cadre_fail(error, "%s: %s", posed->path, error->message);
    }
    if (clip) {
        double time =
            fmin(fmax(cli_number(arguments, "--time", 0), 0), model->clips[index].duration);
        cadre_pose_add_layer(
            &pose, (cadre_layer){cadre_name_of(clip), .time = time, .weight = 1, .once = true});
    }
    cadre_animation animation;
    cadre_registry_find(cadre_game_registry(game), CADRE_ANIMATION, &animation, sizeof animation);
    const cadre_rig *rig = animation.rig(animation.self, asset);
    posed->palette = calloc(model->bone_count + 1, sizeof *posed->palette);
    posed->weights = calloc(model->weight_count + 1, sizeof *posed->weights);
    if (!rig || !posed->palette || !posed->weights) {
        return cadre_fail(error, "%s: out of memory", posed->path);
    }
    animation.sample(rig, &pose, posed->palette, posed->weights);
    posed->bounds = cadre_posed_bounds(model, posed->palette, posed->weights);
    return true;
}

static uint64_t count_triangles(const cadre_model *model) {
    uint64_t count = 0;
    for (uint32_t i = 0; i < model->part_count; i++) {
        const cadre_mesh_desc *mesh = model->meshes[model->parts[i].mesh];
        if (mesh->topology == CADRE_TRIANGLES) {
            count += (mesh->lod_count ? mesh->lods[0].index_count : mesh->index_count) / 3;
        }
    }
    return count;
}

static cadre_affine node_matrix(const posed_model *posed, uint32_t index) {
    const cadre_node *node = &posed->model->nodes[index];
    return cadre_affine_mul(&posed->palette[node->bone], &node->from_bone);
}

static bool is_joint(const cadre_model *model, uint32_t node) {
    for (uint32_t i = 0; i < model->bone_count; i++) {
        if (model->bones[i].joint && model->bones[i].node == node) {
            return true;
        }
    }
    return false;
}

static const char *material_name(const cadre_model *model, uint32_t index) {
    return model->materials[index]->name ? model->materials[index]->name : "";
}

static json_t *matrix_as_json(cadre_affine matrix) {
    float columns[16] = {[15] = 1};
    for (int column = 0; column < 4; column++) {
        for (int row = 0; row < 3; row++) {
            columns[4 * column + row] = matrix.m[row][column];
        }
    }
    return cadre_json_floats(columns, 16);
}

static json_t *as_json(const posed_model *posed) {
    const cadre_model *model = posed->model;
    json_t *clips = json_array();
    for (uint32_t i = 0; i < model->clip_count; i++) {
        clips = cadre_json_append(
            clips, json_pack("{so so}", "name", cadre_json_text(model->clips[i].name), "duration",
                             cadre_json_float(model->clips[i].duration)));
    }
    json_t *materials = json_array();
    for (uint32_t i = 0; i < model->material_count; i++) {
        materials = cadre_json_append(materials, cadre_json_text(material_name(model, i)));
    }
    json_t *joints = json_array();
    json_t *nodes = json_array();
    for (uint32_t i = 0; i < model->node_count; i++) {
        nodes = cadre_json_append(nodes, matrix_as_json(node_matrix(posed, i)));
        if (is_joint(model, i)) {
            joints = cadre_json_append(joints, cadre_json_text(model->nodes[i].name));
        }
    }
    cadre_vec3 min = posed->bounds.min;
    cadre_vec3 max = posed->bounds.max;
    json_t *bounds = cadre_json_floats((float[]){min.x, min.y, min.z, max.x, max.y, max.z}, 6);
    return json_pack("{sI so so so so so}", "triangles", (json_int_t)count_triangles(model),
                     "bounds", bounds, "clips", clips, "joints", joints, "materials", materials,
                     "nodes", nodes);
}

static const char *shown(const char *name) {
    return *name ? name : "(no name)";
}

static void print_text(const posed_model *posed) {
    static const char *const alpha_modes[] = {"opaque", "masked", "blended", "added"};
    const cadre_model *model = posed->model;
    cadre_vec3 min = posed->bounds.min;
    cadre_vec3 max = posed->bounds.max;
    cli_print("%s", posed->path);
    cli_print("triangles: %" PRIu64, count_triangles(model));
    cli_print("bounds: [%g, %g, %g] to [%g, %g, %g]", min.x, min.y, min.z, max.x, max.y, max.z);
    cli_print("textures: %u", model->texture_count);
    cli_print("materials: %u", model->material_count);
    for (uint32_t i = 0; i < model->material_count; i++) {
        uint32_t mode = model->materials[i]->alpha_mode % CADRE_COUNT(alpha_modes);
        cli_print("%5u  %-32s %s", i, shown(material_name(model, i)), alpha_modes[mode]);
    }
    cli_print("clips: %u", model->clip_count);
    for (uint32_t i = 0; i < model->clip_count; i++) {
        cli_print("%5u  %-32s %.3f s", i, shown(model->clips[i].name), model->clips[i].duration);
    }
    cli_print("nodes: %u", model->node_count);
    for (uint32_t i = 0; i < model->node_count; i++) {
        const cadre_node *node = &model->nodes[i];
        cadre_affine matrix = node_matrix(posed, i);
        cli_print("%5u  %-32s %5s at [%.3f, %.3f, %.3f]%s%s", i, shown(node->name),
                  is_joint(model, i) ? "joint" : "", matrix.m[0][3], matrix.m[1][3], matrix.m[2][3],
                  node->properties ? " " : "", node->properties ? node->properties : "");
    }
}

static cli_status inspect_in(cadre_game *game, const cli_arguments *arguments, posed_model *posed,
                             cadre_error *error) {
    cadre_asset asset;
    if (!cadre_game_load_model(game, posed->path, &asset, error)) {
        return CLI_REFUSED;
    }
    const cadre_assets *assets = cadre_game_assets(game);
    posed->model = assets->model(assets->self, asset);
    if (!sample(game, asset, arguments, posed, error)) {
        return CLI_REFUSED;
    }
    if (cli_has(arguments, "--json")) {
        return cli_print_json(as_json(posed), error);
    }
    print_text(posed);
    return CLI_DONE;
}

static cli_status inspect(const cli_arguments *arguments, cadre_error *error) {
    if (cli_has(arguments, "--time") && !cli_has(arguments, "--clip")) {
        cadre_fail(error, "--time needs a --clip");
        return CLI_REFUSED;
    }
    cadre_game_options options = {
        .game = "inspect",
        .text = "{}",
        .whole_models = true,
        // Looking at a file must not load a plugin that happens to lie beside it.
        .installed_plugins_only = true,
        .registry = {.threads = 1, .log = cli_log},
    };
    cadre_game *game = cadre_game_open(&options, error);
    posed_model posed = {.path = cli_operand(arguments, 0)};
    cli_status status = game ? inspect_in(game, arguments, &posed, error) : CLI_REFUSED;
    free(posed.palette);
    free(posed.weights);
    cadre_game_close(game);
    return status;
}

const cli_command cli_inspect_command = {
    .name = "inspect",
    .operands = "MODEL",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "Lists a model's clips, joints and materials, and poses it",
    .example = "cadre inspect soldier.glb --clip run --time 0.25",
    .flags = CLI_FLAG_TABLES(CLI_FLAGS(
        {"--clip", CLI_TEXT, "CLIP", .help = "a clip's name or index; without one, the rest pose"},
        {"--time", CLI_NUMBER, "SECONDS", .help = "the time in that clip, clamped to its length"},
        {"--json", CLI_SWITCH, .help = "print JSON, with each node's world matrix"})),
    .run = inspect,
};
