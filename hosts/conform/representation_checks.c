// Whether view code leaves the game alone, keeps to its bounds, and outlasts its entity.
#include "call_hook.h"
#include "declarations.h"
#include "guarded_memory.h"
#include "twins.h"

#include <cadre/scene.h>
#include <cadre/stage.h>

#include <inttypes.h>

/// Each loan takes a few of the system's mappings, of which a process has some 65,000.
#define MOST_LENT 300

// The hash

/// Holds the view back from the tick, to see the state on both sides of it.
static void tick_and_watch_the_view(fixture *self) {
    cadre_view view = self->view;
    cadre_error error;
    self->view = (cadre_view){0};
    random_play_busy_tick(self);
    self->view = view;
    uint64_t hash = cadre_world_hash(self->world);
    conform_require(fixture_show(self, CADRE_SYNC_STEP, NULL, &error), &error);
    if (cadre_world_hash(self->world) != hash) {
        conform_fail("showing tick %" PRIu64 " changes the state",
                     cadre_world_header_of(self->world)->tick);
    }
}

// Standing in for `sync` and `draw`

/// Follows each Representation's own state.
typedef struct footnote {
    const cadre_representation_vtable *vtable;
    cadre_asset model;
    uint32_t options; ///< The view's, which `reach` can follow only from the next `sync` on.
} footnote;

static struct {
    const fixture *fixture;
    cadre_representation_vtable *own; ///< As the plugin declared them.
    uint32_t count;
    size_t footnote_offset;
    bool lends, forbids_writes, measures;
    // The `draw` that is running.
    const cadre_scene_api *views;
    const cadre_representation *drawing;
} spy;

static footnote *footnote_of(const cadre_representation *self) {
    return (footnote *)((char *)self->state + spy.footnote_offset);
}

static void spy_on_sync(const cadre_scene *scene, cadre_representation *self,
                        const cadre_tick *tick, const cadre_batch *entity) {
    cadre_name type = tick->api->type_of(tick, self->entity);
    const cadre_representation_vtable *vtable = spy.own;
    while (vtable < spy.own + spy.count - 1 && !cadre_name_is(type, vtable->type)) {
        vtable++;
    }
    *footnote_of(self) = (footnote){vtable, *entity->models, scene->options};
    if (!vtable->sync) {
        return;
    }
    if (spy.lends) {
        uint32_t index = population_type_named(spy.fixture, vtable->type);
        entity = hook_lend_batch(entity, cadre_world_type(spy.fixture->world, index)->state,
                                 spy.forbids_writes);
    }
    conform_calling("Representation's sync", vtable->type);
    vtable->sync(scene, self, tick, entity);
    conform_calling(NULL, NULL);
    if (spy.lends && !spy.forbids_writes) {
        guarded_take_back();
    }
}

/// How far a model's corners are from its origin. Without a model, the unit cube's.
static float radius_of(cadre_asset asset, cadre_vec3 scale) {
    const cadre_assets *assets = cadre_game_assets(spy.fixture->game);
    const cadre_model *model = assets->model(assets->self, asset);
    cadre_vec3 corner = {0.5f, 0.5f, 0.5f};
    if (model) {
        corner =
            cadre_vec3_max(cadre_vec3_abs(model->bounds.min), cadre_vec3_abs(model->bounds.max));
    }
    return cadre_length(cadre_mul(corner, scale));
}

/// The view culls by a box of `reach` to every side, joined to the bounds of the entity's model.
static void expect_within_reach(const char *what, cadre_vec3 point, float extent) {
    const cadre_representation *self = spy.drawing;
    const footnote *note = footnote_of(self);
    cadre_vec3 away = cadre_vec3_abs(cadre_sub(point, self->transform.position));
    float distance = cadre_max(away.x, cadre_max(away.y, away.z)) + extent;
    float allowed =
        cadre_max(self->reach, self->gone ? 0 : radius_of(note->model, self->transform.scale));
    if (distance > allowed * 1.01f + 0.01f) {
        conform_fail(
            "the Representation of %s draws %s %g m from its entity, and its `reach` is %g",
            note->vtable->type, what, (double)distance, (double)self->reach);
    }
}

/// However a cube is turned, it extends by half its shortest side in every direction.
static void measure_model(const cadre_scene *scene, const cadre_model_draw *given) {
    cadre_model_draw draw;
    cadre_read_sized(&draw, sizeof draw, given);
    cadre_vec3 sides = cadre_vec3_abs(draw.scale);
    float side = cadre_dot(sides, sides) ? cadre_min(sides.x, cadre_min(sides.y, sides.z)) : 1;
    expect_within_reach("a model", draw.position, draw.model.hash ? 0 : side / 2);
    spy.views->model(scene, given);
}

static void measure_line(const cadre_scene *scene, const cadre_line *line) {
    expect_within_reach("a line", line->from, 0);
    expect_within_reach("a line", line->to, 0);
    spy.views->line(scene, line);
}

static void measure_beam(const cadre_scene *scene, const cadre_line *line, float width) {
    expect_within_reach("a beam", line->from, 0);
    expect_within_reach("a beam", line->to, 0);
    spy.views->beam(scene, line, width);
}

static void measure_burst(const cadre_scene *scene, const cadre_burst *burst) {
    expect_within_reach("a burst", burst->position, 0);
    spy.views->burst(scene, burst);
}

static void measure_light(const cadre_scene *scene, const cadre_light *light) {
    expect_within_reach("a light", light->position, 0);
    spy.views->light(scene, light);
}

// The scene cannot be copied, since the view finds itself from its address.
static void spy_on_draw(const cadre_scene *scene, cadre_representation *self) {
    const cadre_representation_vtable *vtable = footnote_of(self)->vtable;
    cadre_scene_api measuring = *scene->api;
    measuring.model = measure_model;
    measuring.line = measure_line;
    measuring.beam = measure_beam;
    measuring.burst = measure_burst;
    measuring.light = measure_light;
    spy.views = scene->api;
    spy.drawing = self;
    bool measures = spy.measures && footnote_of(self)->options == scene->options;
    ((cadre_scene *)scene)->api = measures ? &measuring : spy.views;
    conform_calling(self->gone ? "Representation's draw, after the death,"
                               : "Representation's draw",
                    vtable->type);
    vtable->draw(scene, self);
    conform_calling(NULL, NULL);
    ((cadre_scene *)scene)->api = spy.views;
}

static void install_spy(cadre_module *module) {
    cadre_plugin *plugin = &module->library.plugin;
    cadre_representation_vtable vtable;
    for (spy.count = 0; declared_representation(plugin, spy.count, &vtable); spy.count++) {
        size_t rounded = ((size_t)vtable.state_size + 15) / 16 * 16;
        spy.footnote_offset = rounded > spy.footnote_offset ? rounded : spy.footnote_offset;
    }
    spy.own = conform_allocate(spy.count, sizeof vtable);
    cadre_representation_vtable *stand_ins = conform_allocate(spy.count, sizeof vtable);
    const cadre_representation_vtable **list = conform_allocate(spy.count + 1, sizeof *list);
    for (uint32_t i = 0; i < spy.count; i++) {
        declared_representation(plugin, i, &spy.own[i]);
        stand_ins[i] = spy.own[i];
        stand_ins[i].size = sizeof vtable;
        stand_ins[i].state_size = (uint32_t)(spy.footnote_offset + sizeof(footnote));
        stand_ins[i].sync = spy_on_sync;
        stand_ins[i].draw = spy.own[i].draw ? spy_on_draw : NULL;
        list[i] = &stand_ins[i];
    }
    plugin->representations = list;
}

static void open_with_spy(fixture *self, const conform_trial *trial) {
    spy.fixture = self;
    fixture_open(self, trial, (fixture_options){.alter = install_spy});
    for (uint32_t i = 0; i < spy.count; i++) {
        if (population_type_named(self, spy.own[i].type) == UINT32_MAX) {
            conform_note("no plugin here supplies the type %s, so its Representation was not tried",
                         spy.own[i].type);
        }
    }
}

static void check_hash(const conform_trial *trial) {
    fixture self;
    guarded_set_message("a Representation changes the state");
    spy.lends = spy.forbids_writes = true;
    open_with_spy(&self, trial);
    random_play_begin_busy(&self);
    for (uint32_t tick = 0; tick < 20; tick++) {
        spy.lends = tick % 4 == 0 && cadre_world_entity_count(self.world) < MOST_LENT;
        tick_and_watch_the_view(&self);
    }
    fixture_close(&self);
    twins_expect_same(trial, &busy_scenario, VARY_VIEW);
}

// Bounds

/// With default values and a player's input: a random field may well put a waypoint a mile off.
static void check_bounds(const conform_trial *trial) {
    fixture self;
    cadre_error error;
    cadre_random random = {trial->options->seed};
    spy.measures = true;
    open_with_spy(&self, trial);
    conform_require(population_fill(&self, 8, &error), &error);
    for (uint32_t tick = 0; tick < 4 * CADRE_DEFAULT_TICK_RATE; tick++) {
        population_cull(&self, &random, 60);
        random_play_ticks(&self, 1);
    }
}

// Death

/// An event that it has never heard of reaches each Representation as its entity dies.
static void kill_some(fixture *self, cadre_random *random, uint32_t odds) {
    const cadre_tick *editor = cadre_world_editor(self->world);
    entity_sample living = population_sample(self);
    for (uint32_t i = 0; i < living.count; i++) {
        if (cadre_random_below(random, odds) == 0) {
            cadre_emit(editor, living.ids[i], UNHEARD_OF);
            cadre_destroy(editor, living.ids[i]);
        }
    }
}

static void check_death(const conform_trial *trial) {
    fixture self;
    cadre_error error;
    cadre_snapshot start = {0};
    cadre_random random = {trial->options->seed};
    guarded_set_message(
        "a Representation reads its entity outside `sync`, through a pointer that it kept");
    spy.lends = true;
    open_with_spy(&self, trial);
    conform_require(population_fill(&self, 8, &error) &&
                        cadre_world_snapshot(self.world, &start, &error),
                    &error);
    // Deaths before the first sync, among the living, and of all; then they are all back again.
    for (uint32_t round = 0; round < 2; round++) {
        for (uint32_t odds = 8; odds > 0; odds--) {
            kill_some(&self, &random, odds);
            random_play_ticks(&self, 1);
        }
        random_play_ticks(&self, round ? 2 * CADRE_DEFAULT_TICK_RATE : 1);
        conform_require(cadre_world_restore(self.world, &start, &error) &&
                            fixture_show(&self, CADRE_SYNC_JUMP, NULL, &error),
                        &error);
    }
    kill_some(&self, &random, 2);
    random_play_ticks(&self, 1);
    cadre_snapshot_free(&start);
    fixture_close(&self);
}

const conform_check representation_checks[] = {
    {"representation.hash", "Representations, presenters and poses never change the game.",
     "Write only to the Representation and its own state: never through the batch or "
     "cadre_look_up, nor to anything in the context that an entity type reads.",
     ASPECT_VIEW_CODE, CADRE_NAMES("plugin.two_worlds", "entity.processes"), .run = check_hash},
    {"representation.bounds", "A Representation's `draw` stays within `reach` of its entity.",
     "Set self->reach, in `create` or `sync`, to the farthest that it draws. What lies beyond "
     "vanishes whenever the entity is out of sight.",
     ASPECT_REPRESENTATIONS, CADRE_NAMES("plugin.runs"), .run = check_bounds},
    {"representation.death", "View code survives the death of any entity, its own included.",
     "Copy what it needs in `sync`, and keep no pointer to an entity. Test self->gone, an event's "
     "payload, and what cadre_look_up and cadre_shown return.",
     ASPECT_VIEW_CODE, CADRE_NAMES("plugin.runs"), .provokes = true, .run = check_death},
    {0},
};
