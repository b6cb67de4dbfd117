#include "trace.h"

#include "wiring/name_texts.h"

#include "text/json_values.h"
#include <cadre/affine.h>
#include <os/output_file.h>

static const cadre_host *host_of(const frame_trace *trace) {
    return cadre_registry_host(cadre_game_registry(trace->game));
}

bool trace_open(frame_trace *trace, cadre_error *error) {
    if (!trace->path) {
        return true;
    }
    trace->file = cadre_output_open(trace->path, error);
    return trace->file != NULL;
}

bool trace_close(frame_trace *trace, cadre_error *error) {
    bool closed = !trace->file || cadre_output_close(trace->file, trace->path, error);
    cadre_free(host_of(trace), trace->names.items);
    *trace = (frame_trace){.game = trace->game};
    return closed;
}

/// An entity may be drawn after the world has lost it, so each name is remembered.
static bool find_name(frame_trace *trace, cadre_entity entity, cadre_name *name) {
    while (trace->names.count <= entity.index) {
        if (!CADRE_APPEND(host_of(trace), trace->names, (traced_name){0})) {
            return false;
        }
    }
    traced_name *remembered = &trace->names.items[entity.index];
    cadre_batch one;
    if (cadre_look_up(cadre_world_editor(cadre_game_world(trace->game)), entity, &one)) {
        *remembered = (traced_name){entity.generation, one.identities->name};
    }
    *name = remembered->generation == entity.generation ? remembered->name : (cadre_name){0};
    return true;
}

static json_t *vector_json(cadre_vec3 v) {
    return cadre_json_floats((const float[]){v.x, v.y, v.z}, 3);
}

static bool has_skin(const cadre_model *model) {
    for (uint32_t bone = 0; bone < model->bone_count; bone++) {
        if (model->bones[bone].joint) {
            return true;
        }
    }
    return false;
}

static json_t *joints_json(const frame_trace *trace, const cadre_drawn *drawn) {
    const cadre_assets *assets = cadre_game_assets(trace->game);
    const cadre_model *model = assets->model(assets->self, drawn->model);
    json_t *joints = json_object();
    if (!model) {
        return joints;
    }
    const cadre_affine *palette = drawn->palette ? drawn->palette : model->rest_palette;
    cadre_affine world = cadre_affine_of(drawn->transform);
    bool skinned = has_skin(model);
    for (uint32_t i = 0; i < model->node_count; i++) {
        const cadre_node *node = &model->nodes[i];
        bool wanted = *node->name && (!skinned || model->bones[node->bone].joint);
        if (wanted && !json_object_get(joints, node->name)) {
            cadre_vec3 origin = cadre_affine_column(&node->from_bone, 3);
            origin = cadre_affine_point(&world, cadre_affine_point(&palette[node->bone], origin));
            joints = cadre_json_set(joints, node->name, vector_json(origin));
        }
    }
    return joints;
}

static json_t *entity_json(const frame_trace *trace, cadre_name name, const cadre_drawn *drawn) {
    cadre_quat q = drawn->transform.rotation;
    if (!host_of(trace)->spell(host_of(trace), name)) {
        cadre_learn_names(trace->game);
    }
    return json_pack("{s:o, s:o, s:o, s:i, s:o}", "name",
                     cadre_json_text(host_of(trace)->spell(host_of(trace), name)), "position",
                     vector_json(drawn->transform.position), "rotation",
                     cadre_json_floats((const float[]){q.x, q.y, q.z, q.w}, 4), "lod",
                     (int)drawn->lod, "joints", joints_json(trace, drawn));
}

static json_t *view_json(frame_trace *trace, const cadre_view *view, uint32_t index) {
    uint32_t count = view->drawn_count(view->self, index);
    json_t *named = json_array();
    for (uint32_t i = 0; i < count && named; i++) {
        cadre_entity entity = view->drawn_entity(view->self, index, i);
        cadre_drawn drawn = {.size = sizeof drawn};
        cadre_name name;
        if (!find_name(trace, entity, &name)) {
            named = cadre_json_append(named, NULL);
        } else if (name.hash && view->describe_drawn(view->self, entity, &drawn)) {
            named = cadre_json_append(named, entity_json(trace, name, &drawn));
        }
    }
    return json_pack("{s:I, s:o}", "drawn_count", (json_int_t)count, "drawn", named);
}

bool trace_write_frame(frame_trace *trace, const cadre_view *view, uint32_t view_count,
                       const cadre_clock *clock, const frame_work *work, cadre_error *error) {
    if (!trace->file) {
        return true;
    }
    json_t *views = json_array();
    for (uint32_t i = 0; i < view_count; i++) {
        views = cadre_json_append(views, view_json(trace, view, i));
    }
    json_t *line = json_pack("{s:I, s:f, s:I, s:i, s:i, s:o}", "frame", (json_int_t)++trace->frames,
                             "time", (double)cadre_clock_ns(clock) / CADRE_NS_PER_SECOND, "tick",
                             (json_int_t)clock->tick, "updates", (int)work->updates, "thinks",
                             (int)work->thinks, "views", views);
    if (!line) {
        return cadre_fail(error, "%s: out of memory", trace->path);
    }
    json_dumpf(line, trace->file, JSON_REAL_PRECISION(15));
    json_decref(line);
    fputc('\n', trace->file);
    if (trace->is_followed) {
        fflush(trace->file);
    }
    return cadre_output_is_sound(trace->file, trace->path, error);
}
