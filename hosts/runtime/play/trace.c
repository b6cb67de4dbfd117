// The trace: a line of JSON for each frame, with the named entities as the renderer got them.
#include "session.h"

#include <game/json_values.h>
#include <os/output_file.h>

/// An entity may be drawn after the world has lost it, so each name is remembered.
static bool find_name(cadre_play *play, cadre_entity entity, cadre_name *name) {
    play_trace *trace = &play->trace;
    uint32_t known = trace->name_count;
    if (entity.index >= known) {
        if (!cadre_reserve(play->host, &trace->names, &trace->name_count,
                           (uint64_t)entity.index + 1, sizeof(traced_name))) {
            return false;
        }
        memset(trace->names + known, 0, (trace->name_count - known) * sizeof(traced_name));
    }
    traced_name *remembered = &trace->names[entity.index];
    cadre_batch one;
    if (cadre_look_up(cadre_world_editor(play_world(play)), entity, &one)) {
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

static json_t *joints_json(const cadre_play *play, const cadre_drawn *drawn) {
    const cadre_assets *assets = cadre_game_assets(play->game);
    const cadre_model *model = assets->model(assets->self, drawn->model);
    json_t *joints = json_object();
    if (!model) {
        return joints;
    }
    const cadre_affine *palette = drawn->palette ? drawn->palette : model->rest_palette;
    cadre_affine world = cadre_affine_of(drawn->transform);
    bool skinned = has_skin(model);
    for (const cadre_node *node = model->nodes; node < model->nodes + model->node_count; node++) {
        bool wanted = *node->name && (!skinned || model->bones[node->bone].joint);
        if (wanted && !json_object_get(joints, node->name)) {
            cadre_vec3 origin = cadre_affine_column(&node->from_bone, 3);
            origin = cadre_affine_point(&world, cadre_affine_point(&palette[node->bone], origin));
            joints = cadre_json_set(joints, node->name, vector_json(origin));
        }
    }
    return joints;
}

static json_t *entity_json(const cadre_play *play, cadre_name name, const cadre_drawn *drawn) {
    cadre_quat q = drawn->transform.rotation;
    return json_pack("{s:o, s:o, s:o, s:i, s:o}", "name",
                     cadre_json_text(play->host->spell(play->host, name)), "position",
                     vector_json(drawn->transform.position), "rotation",
                     cadre_json_floats((const float[]){q.x, q.y, q.z, q.w}, 4), "lod",
                     (int)drawn->lod, "joints", joints_json(play, drawn));
}

static json_t *view_json(cadre_play *play, uint32_t index) {
    const cadre_view *view = &play->display.view;
    uint32_t count = view->drawn_count(view->self, index);
    json_t *named = json_array();
    for (uint32_t i = 0; i < count && named; i++) {
        cadre_entity entity = view->drawn_entity(view->self, index, i);
        cadre_drawn drawn = {.size = sizeof drawn};
        cadre_name name;
        if (!find_name(play, entity, &name)) {
            named = cadre_json_append(named, NULL);
        } else if (name.hash && view->describe_drawn(view->self, entity, &drawn)) {
            named = cadre_json_append(named, entity_json(play, name, &drawn));
        }
    }
    return json_pack("{s:I, s:o}", "drawn_count", (json_int_t)count, "drawn", named);
}

bool trace_write_frame(cadre_play *play, cadre_error *error) {
    json_t *views = json_array();
    for (uint32_t i = 0; i < play->display.frame->view_count; i++) {
        views = cadre_json_append(views, view_json(play, i));
    }
    json_t *line =
        json_pack("{s:I, s:f, s:I, s:i, s:i, s:o}", "frame", (json_int_t)play->frames, "time",
                  (double)cadre_clock_ns(&play->clock) / CADRE_NS_PER_SECOND, "tick",
                  (json_int_t)play->clock.tick, "updates", (int)play->work.updates, "thinks",
                  (int)play->work.thinks, "views", views);
    if (!line) {
        return cadre_fail(error, "%s: out of memory", play->options.trace);
    }
    json_dumpf(line, play->trace.file, JSON_REAL_PRECISION(15));
    json_decref(line);
    fputc('\n', play->trace.file);
    if (play->display.window) {
        fflush(play->trace.file); // Someone may be following it live.
    }
    return cadre_output_is_sound(play->trace.file, play->options.trace, error);
}
