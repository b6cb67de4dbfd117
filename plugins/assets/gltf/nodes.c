// The node hierarchy: transforms, custom properties, morph weights and the default scene.
#include "steps.h"

#include <inttypes.h>

static cadre_transform split_matrix(const item *source, const float *numbers) {
    cadre_affine matrix = affine_from_columns(numbers);
    cadre_transform transform = cadre_transform_of(&matrix);
    cadre_affine rebuilt = cadre_affine_of(transform);
    for (int axis = 0; axis < 3; axis++) {
        cadre_vec3 given = cadre_affine_column(&matrix, axis);
        if (cadre_distance(given, cadre_affine_column(&rebuilt, axis)) >
            0.01f * cadre_length(given)) {
            warn(source, "matrix", "shears or flattens, which is lost: apply the transform first");
            break;
        }
    }
    return transform;
}

static cadre_transform read_transform(const item *source) {
    float numbers[16];
    if (get_numbers(source, "matrix", numbers, 16)) {
        return split_matrix(source, numbers);
    }
    cadre_transform transform = cadre_transform_identity();
    get_numbers(source, "translation", &transform.position, 3);
    get_numbers(source, "rotation", &transform.rotation, 4);
    get_numbers(source, "scale", &transform.scale, 3);
    transform.rotation = cadre_quat_normalize(transform.rotation);
    return transform;
}

static const char *read_properties(const item *source) {
    json_t *extras = json_object_get(source->json, "extras");
    if (!json_is_object(extras)) {
        return NULL;
    }
    size_t length = json_dumpb(extras, NULL, 0, JSON_COMPACT);
    char *text = allocate(source, FOR_MODEL, length + 1, 1);
    if (text && (length == 0 || json_dumpb(extras, text, length, JSON_COMPACT) != length)) {
        record_error(source, "extras", "out of memory");
    }
    return text;
}

static void adopt_children(reader *r, const item *source) {
    for (uint32_t i = 0; i < length_of(source, "children"); i++) {
        uint32_t child = need_index_at(source, "children", i, "nodes");
        if (r->failed) {
            return;
        }
        if (r->nodes[child].parent != CADRE_NO_INDEX) {
            record_error(source, "children", "nodes[%" PRIu32 "] already has a parent", child);
        }
        r->nodes[child].parent = source->index;
    }
}

/// Breadth first, so that depth costs no stack. What it does not reach hangs from a cycle.
static bool order_nodes(reader *r) {
    uint32_t total = r->model->node_count, count = 0;
    uint32_t *order = allocate(&r->root, FOR_MODEL, total, sizeof *order);
    bool *reached = allocate(&r->root, FOR_STEP, total, sizeof *reached);
    if (r->failed) {
        return false;
    }
    for (uint32_t node = 0; node < total; node++) {
        if (r->nodes[node].parent == CADRE_NO_INDEX) {
            order[count++] = node;
        }
    }
    for (uint32_t next = 0; next < count; next++) {
        item source = entry(r, "nodes", order[next]);
        reached[order[next]] = true;
        for (uint32_t i = 0; i < length_of(&source, "children"); i++) {
            order[count++] = need_index_at(&source, "children", i, "nodes");
        }
    }
    for (uint32_t node = 0; node < total; node++) {
        if (!reached[node]) {
            item source = entry(r, "nodes", node);
            return refuse(&source, NULL, "its ancestors form a cycle");
        }
    }
    r->model->node_order = order;
    return true;
}

/// A file without scenes shows all its nodes.
static bool mark_scene(reader *r) {
    uint32_t index = get_index(&r->root, "scene", "scenes");
    item scene = entry(r, "scenes", index == CADRE_NO_INDEX ? 0 : index);
    for (uint32_t i = 0; i < length_of(&scene, "nodes"); i++) {
        uint32_t root = need_index_at(&scene, "nodes", i, "nodes");
        if (r->failed) {
            return false;
        }
        r->in_scene[root] = true;
    }
    for (uint32_t i = 0; i < r->model->node_count; i++) {
        uint32_t index_of_node = r->model->node_order[i];
        cadre_node *node = &r->nodes[index_of_node];
        if (!scene.json || (node->parent != CADRE_NO_INDEX && r->in_scene[node->parent])) {
            r->in_scene[index_of_node] = true;
        }
        if (r->in_scene[index_of_node]) {
            item source = entry(r, "nodes", index_of_node);
            node->properties = read_properties(&source);
        }
    }
    return !r->failed;
}

static uint32_t count_morphs(const item *mesh) {
    uint32_t most = 0;
    for (uint32_t i = 0; i < length_of(mesh, "primitives"); i++) {
        item primitive = element(mesh, "primitives", i);
        uint32_t count = length_of(&primitive, "targets");
        within_limit(&primitive, "targets", count, MAX_MORPHS, "morph targets");
        most = count > most ? count : most;
    }
    return most;
}

static bool count_weights(reader *r) {
    uint32_t mesh_count = entry_count(r, "meshes");
    uint32_t *morph_counts = allocate(&r->root, FOR_STEP, mesh_count, sizeof *morph_counts);
    for (uint32_t i = 0; i < mesh_count && !r->failed; i++) {
        item mesh = entry(r, "meshes", i);
        morph_counts[i] = count_morphs(&mesh);
    }
    for (uint32_t i = 0; i < r->model->node_count && !r->failed; i++) {
        item source = entry(r, "nodes", i);
        uint32_t mesh = get_index(&source, "mesh", "meshes");
        r->nodes[i].first_weight = r->model->weight_count;
        r->nodes[i].weight_count = mesh == CADRE_NO_INDEX ? 0 : morph_counts[mesh];
        r->model->weight_count += r->nodes[i].weight_count;
        within_limit(&source, NULL, r->model->weight_count, MAX_WEIGHTS, "morph weights");
    }
    return !r->failed;
}

static bool read_weights(reader *r) {
    float *weights = allocate(&r->root, FOR_MODEL, r->model->weight_count, sizeof *weights);
    for (uint32_t i = 0; i < r->model->node_count && !r->failed; i++) {
        const cadre_node *node = &r->nodes[i];
        if (node->weight_count) {
            item source = entry(r, "nodes", i);
            item mesh = entry(r, "meshes", get_index(&source, "mesh", "meshes"));
            get_numbers(has(&source, "weights") ? &source : &mesh, "weights",
                        weights + node->first_weight, node->weight_count);
        }
    }
    r->model->rest_weights = weights;
    return !r->failed;
}

bool read_nodes(reader *r) {
    uint32_t count = entry_count(r, "nodes");
    within_limit(&r->root, "nodes", count, MAX_NODES, "nodes");
    r->nodes = allocate(&r->root, FOR_MODEL, count, sizeof *r->nodes);
    r->in_scene = allocate(&r->root, FOR_READING, count, sizeof *r->in_scene);
    if (r->failed) {
        return false;
    }
    r->model->nodes = r->nodes;
    r->model->node_count = count;
    for (uint32_t i = 0; i < count; i++) {
        r->nodes[i] = (cadre_node){.parent = CADRE_NO_INDEX, .bone = CADRE_NO_INDEX};
    }
    for (uint32_t i = 0; i < count && !r->failed; i++) {
        item source = entry(r, "nodes", i);
        r->nodes[i].name = keep_text(&source, get_text(&source, "name", ""));
        r->nodes[i].local = read_transform(&source);
        adopt_children(r, &source);
    }
    return !r->failed && order_nodes(r) && mark_scene(r) && count_weights(r) && read_weights(r);
}
