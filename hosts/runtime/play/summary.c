// The summary of a run: where the world ended, what it ran on, and how much work the view saved.
#include "parts.h"

#include "text/json_values.h"
#include <cadre/spatial.h>
#include <game/world.h>

#include <inttypes.h>

static json_t *count_json(uint64_t count) {
    return json_integer((json_int_t)count);
}

static json_t *counters_json(const cadre_world *world) {
    json_t *counters = json_object();
    const cadre_counter *counter;
    for (uint32_t i = 0; (counter = cadre_world_counter(world, i)); i++) {
        counters = cadre_json_set(counters, counter->name, json_integer(counter->value));
    }
    return counters;
}

static json_t *spatial_json(const cadre_registry *registry) {
    cadre_spatial table;
    const cadre_module *module = cadre_registry_find(registry, CADRE_SPATIAL, &table, sizeof table);
    const char *name = module ? module->library.plugin.name : NULL;
    const char *prefix = "spatial_";
    bool prefixed = name && strncmp(name, prefix, strlen(prefix)) == 0;
    return cadre_json_text(prefixed ? name + strlen(prefix) : name);
}

static json_t *view_json(const cadre_view *view) {
    cadre_view_counters totals = {.size = sizeof totals};
    view->count(view->self, &totals);
    const struct {
        const char *name;
        uint64_t total;
    } rows[] = {
        {"synced", totals.synced},
        {"unchanged", totals.unchanged},
        {"bounds_updates", totals.bounds_updates},
        {"drawn", totals.drawn},
        {"interpolated", totals.interpolated},
        {"poses_sampled", totals.poses_sampled},
        {"bones_blended", totals.bones_blended},
        {"instances", totals.instances},
        {"draws", totals.draws},
        {"triangles", totals.triangles},
    };
    json_t *counters = json_object();
    for (uint32_t i = 0; i < CADRE_COUNT(rows); i++) {
        counters = cadre_json_set(counters, rows[i].name, count_json(rows[i].total));
    }
    return counters;
}

json_t *cadre_play_summary(const cadre_game *game, const cadre_play *play) {
    const cadre_world *world = cadre_game_world(game);
    const cadre_registry *registry = cadre_game_registry(game);
    const cadre_host *host = cadre_registry_host(registry);
    char hash[17];
    snprintf(hash, sizeof hash, "%016" PRIx64, cadre_world_hash(world));

    json_t *summary = json_object();
    summary = cadre_json_set(summary, "ticks", count_json(cadre_world_header_of(world)->tick));
    summary = cadre_json_set(summary, "frames", count_json(play ? play->pacing.frames : 0));
    summary = cadre_json_set(summary, "entities", count_json(cadre_world_entity_count(world)));
    summary = cadre_json_set(summary, "hash", json_string(hash));
    summary = cadre_json_set(summary, "renderer",
                             cadre_json_text(play ? display_renderer_name(&play->display) : NULL));
    summary = cadre_json_set(summary, "spatial", spatial_json(registry));
    summary = cadre_json_set(summary, "threads", count_json(host->thread_count));
    summary = cadre_json_set(summary, "simd",
                             json_string(host->simd == CADRE_SIMD_AVX2 ? "avx2" : "scalar"));
    summary = cadre_json_set(summary, "counters", counters_json(world));
    if (play) {
        summary = cadre_json_set(summary, "early_updates", count_json(play->early_updates));
        summary = cadre_json_set(summary, "early_thinks", count_json(play->early_thinks));
        summary = cadre_json_set(summary, "view", view_json(&play->display.view));
    }
    return summary;
}
