// The RepresentationManager: decides which Representations exist, and feeds the stage once a tick.
//
// It remembers what the stage shows under each index, and reconciles that with the world by id,
// type and spawn tick. After a tick it looks at the entities that came and went, and after a
// restore at all.
#include "representations.h"

#include "level_change.h"

#include "event_queue.h"

#include <cadre/stage.h>
#include <kernel/extension.h>

/// What the stage has under one index.
typedef struct shown {
    uint32_t generation, type, spawn_tick;
} shown;

typedef struct shown_type {
    cadre_stage_type on_stage;
    cadre_tick *reader;         // For the stage's calls of `pose`.
    const cadre_module *styled; // The plugin whose Representation it has.
} shown_type;

/// A plugin with view code.
typedef struct viewer {
    const cadre_module *module;
    cadre_tick *reader;
} viewer;

typedef struct arrival {
    cadre_entity entity;
    uint32_t type;
} arrival;

typedef struct manager {
    cadre_extension extension;
    const cadre_host *host;
    cadre_stage stage;
    cadre_tick *reader; // The stage's own.
    shown_type *types;
    uint32_t type_count;
    CADRE_ARRAY(viewer) viewers;
    CADRE_ARRAY(shown) shown;
    CADRE_ARRAY(arrival) came; // Since the last sync, like `went`.
    CADRE_ARRAY(cadre_entity) went;
    bool all_touched, synced;
    uint64_t level_tick;
    event_queue events;
} manager;

// What happens to the world

// Without syncs the lists would grow for ever.
static bool keeps_track(manager *self, uint32_t more) {
    uint32_t slots = cadre_world_header_of(self->extension.world)->slots;
    self->all_touched |= (uint64_t)self->came.count + self->went.count + more > 2 * (uint64_t)slots;
    return !self->all_touched;
}

static void admitted(cadre_extension *extension, uint32_t type, const cadre_entity *ids,
                     uint32_t count) {
    manager *self = (manager *)extension;
    for (uint32_t i = 0, listed = keeps_track(self, count) ? count : 0; i < listed; i++) {
        self->all_touched |= !CADRE_APPEND(self->host, self->came, (arrival){ids[i], type});
    }
}

static void removed(cadre_extension *extension, const cadre_entity *ids, uint32_t count) {
    manager *self = (manager *)extension;
    for (uint32_t i = 0, listed = keeps_track(self, count) ? count : 0; i < listed; i++) {
        self->all_touched |= !CADRE_APPEND(self->host, self->went, ids[i]);
    }
}

static void keep_event(cadre_extension *extension, const cadre_event *event) {
    manager *self = (manager *)extension;
    if (self->stage.event && !event_queue_push(self->host, &self->events, event)) {
        cadre_world_fail(extension->world, "out of memory");
    }
}

static void jumped(cadre_extension *extension, bool untrusted) {
    (void)untrusted;
    ((manager *)extension)->all_touched = true;
    if (!level_is_changing(extension->world)) {
        ((manager *)extension)->events.count = 0;
    }
}

static void close_manager(cadre_extension *extension) {
    manager *self = (manager *)extension;
    if (self->synced) {
        self->stage.clear(self->stage.self);
    }
    cadre_free(self->host, self->viewers.items);
    cadre_free(self->host, self->shown.items);
    cadre_free(self->host, self->came.items);
    cadre_free(self->host, self->went.items);
    cadre_free(self->host, self->events.items);
}

static const cadre_extension_vtable manager_vtable = {admitted, removed, keep_event,
                                                      .jumped = jumped, .close = close_manager};

static manager *manager_of(const cadre_world *world) {
    return cadre_world_extension(world, &manager_vtable);
}

// Taking in the plugins' view code

// A copy of a table that another build wrote, as long as this build's.
static void *copy_vtable(manager *self, const void *vtable, uint32_t size) {
    void *copy = cadre_world_allocate(self->extension.world, size);
    if (copy) {
        cadre_read_sized(copy, size, vtable);
    }
    return copy;
}

static bool declares_type(const cadre_plugin *plugin, const char *name) {
    for (size_t i = 0; plugin->entity_types && plugin->entity_types[i]; i++) {
        if (strcmp(plugin->entity_types[i]->state.name, name) == 0) {
            return true;
        }
    }
    return false;
}

// A Representation of a type that is not loaded is ignored, like that of a stock type which a game
// has replaced. Of two, another plugin's replaces the type's own, which is how a mod restyles it.
static bool add_representation(manager *self, const viewer *from,
                               const cadre_representation_vtable *declared, cadre_error *error) {
    const cadre_representation_vtable *vtable = copy_vtable(self, declared, sizeof *vtable);
    if (!vtable || !vtable->type) {
        return cadre_fail(error, vtable ? "a Representation has no size or type" : "out of memory");
    }
    const cadre_prefab *named =
        cadre_world_prefab(self->extension.world, cadre_name_of(vtable->type));
    if (!named) {
        return true;
    }
    shown_type *type = &self->types[named->type];
    const cadre_module *owner = cadre_world_type(self->extension.world, named->type)->module;
    if (from->module != owner && declares_type(&from->module->library.plugin, vtable->type)) {
        return true;
    }
    if (type->styled && type->styled != owner && from->module == owner) {
        return true;
    }
    if (type->styled && (type->styled != owner || from->module == owner)) {
        return cadre_fail(error, "type %s already has a Representation, from plugin %s",
                          vtable->type, type->styled->library.plugin.name);
    }
    type->styled = from->module;
    type->on_stage.representation = vtable;
    type->on_stage.representation_context = from->module->context;
    type->on_stage.representation_tick = from->reader;
    return true;
}

static bool add_viewer(manager *self, const cadre_module *module, cadre_error *error) {
    const cadre_plugin *plugin = &module->library.plugin;
    viewer added = {module, cadre_world_add_reader(self->extension.world, module, "its view code")};
    if (!added.reader || !CADRE_APPEND(self->host, self->viewers, added)) {
        return cadre_fail(error, "out of memory");
    }
    for (size_t i = 0; plugin->representations && plugin->representations[i]; i++) {
        if (!add_representation(self, &added, plugin->representations[i], error)) {
            return cadre_fail(error, "plugin %s: %s", plugin->name, error->message);
        }
    }
    return true;
}

static bool add_types(manager *self) {
    cadre_world *world = self->extension.world;
    while (cadre_world_type(world, self->type_count)) {
        self->type_count++;
    }
    self->types = cadre_world_allocate(world, self->type_count * sizeof *self->types);
    for (uint32_t i = 0; self->types && i < self->type_count; i++) {
        const cadre_type_info *info = cadre_world_type(world, i);
        self->types[i].on_stage = (cadre_stage_type){sizeof(cadre_stage_type), i, info->state->name,
                                                     info->state->size, .pose = info->vtable->pose};
        self->types[i].reader = cadre_world_add_reader(world, info->module, info->state->name);
        if (!self->types[i].reader) {
            return false;
        }
    }
    return self->types != NULL;
}

bool representations_add(cadre_world *world, cadre_error *error) {
    const cadre_registry *registry = cadre_world_registry(world);
    manager *self = cadre_world_extend(world, &manager_vtable, sizeof *self);
    if (!self) {
        return cadre_fail(error, "out of memory");
    }
    self->host = cadre_registry_host(registry);
    self->all_touched = true;
    cadre_registry_find(registry, CADRE_STAGE, &self->stage, sizeof self->stage);
    self->reader = cadre_world_add_reader(world, NULL, "the stage");
    if (!self->reader || !add_types(self)) {
        return cadre_fail(error, "out of memory");
    }
    const cadre_module *module;
    for (uint32_t i = 0; (module = cadre_registry_module(registry, i)); i++) {
        const cadre_plugin *plugin = &module->library.plugin;
        bool has_view_code = module->open && (plugin->representations || plugin->presenters);
        if (has_view_code && !add_viewer(self, module, error)) {
            return false;
        }
    }
    return true;
}

static bool add_presenters(manager *self, const viewer *from, cadre_error *error) {
    const cadre_plugin *plugin = &from->module->library.plugin;
    for (size_t i = 0; plugin->presenters && plugin->presenters[i]; i++) {
        cadre_stage_presenter *presenter =
            cadre_world_allocate(self->extension.world, sizeof *presenter);
        const cadre_presenter_vtable *vtable =
            copy_vtable(self, plugin->presenters[i], sizeof *vtable);
        if (!presenter || !vtable) {
            return cadre_fail(error, "out of memory");
        }
        *presenter = (cadre_stage_presenter){sizeof *presenter, plugin->name, vtable,
                                             from->module->context, from->reader};
        if (!self->stage.add_presenter(self->stage.self, presenter, error)) {
            return false;
        }
    }
    return true;
}

// The sync

static void hide(manager *self, uint32_t index) {
    shown *current = &self->shown.items[index];
    if (current->generation) {
        self->stage.remove(self->stage.self, (cadre_entity){index, current->generation});
        *current = (shown){0};
    }
}

static bool show(manager *self, cadre_entity entity, uint32_t type,
                 const cadre_identity *identity) {
    shown wanted = {entity.generation, type, (uint32_t)identity->spawn_tick};
    if (memcmp(&self->shown.items[entity.index], &wanted, sizeof wanted) == 0) {
        return true;
    }
    hide(self, entity.index);
    if (!self->stage.add(self->stage.self, &self->types[type].on_stage, entity)) {
        return cadre_world_fail(self->extension.world, "out of memory for a Representation");
    }
    self->shown.items[entity.index] = wanted;
    return true;
}

static cadre_batch entities_of(const manager *self, uint32_t type) {
    const cadre_table *table = cadre_world_table(self->extension.world, type);
    return table->count ? cadre_table_batch(table, 0, table->count) : (cadre_batch){0};
}

static bool show_the_living(manager *self) {
    bool all_shown = true;
    for (uint32_t type = 0; self->all_touched && type < self->type_count; type++) {
        cadre_batch all = entities_of(self, type);
        for (uint32_t i = 0; i < all.count; i++) {
            all_shown &= show(self, all.ids[i], type, &all.identities[i]);
        }
    }
    for (uint32_t i = 0; !self->all_touched && i < self->came.count; i++) {
        const arrival *came = &self->came.items[i];
        cadre_batch one;
        if (cadre_look_up(self->reader, came->entity, &one)) {
            all_shown &= show(self, came->entity, came->type, one.identities);
        }
    }
    return all_shown;
}

static void hide_the_dead(manager *self) {
    uint32_t count = self->all_touched ? self->shown.count : self->went.count;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t index = self->all_touched ? i : self->went.items[i].index;
        if (!cadre_exists(self->reader,
                          (cadre_entity){index, self->shown.items[index].generation})) {
            hide(self, index);
        }
    }
}

static void pass_on_snaps(const manager *self) {
    for (const queued_event *item = NULL; (item = event_queue_next(&self->events, item));) {
        if (!item->dropped && !item->event.name.hash &&
            cadre_exists(self->reader, item->event.source)) {
            self->stage.snap(self->stage.self, item->event.source);
        }
    }
}

static void pass_on_events(const manager *self) {
    for (const queued_event *item = NULL; (item = event_queue_next(&self->events, item));) {
        if (!item->dropped && item->event.name.hash) {
            self->stage.event(self->stage.self, &item->event);
        }
    }
}

static bool prepare_sync(manager *self, cadre_error *error) {
    bool first = !self->synced;
    self->synced = true;
    cadre_reader_refresh(self->reader);
    for (uint32_t i = 0; i < self->type_count; i++) {
        cadre_reader_refresh(self->types[i].reader);
    }
    for (uint32_t i = 0; i < self->viewers.count; i++) {
        cadre_reader_refresh(self->viewers.items[i].reader);
        if (first && !add_presenters(self, &self->viewers.items[i], error)) {
            return false;
        }
    }
    uint32_t slots = cadre_world_header_of(self->extension.world)->slots;
    if (!CADRE_RESERVE(self->host, self->shown, slots)) {
        return cadre_fail(error, "out of memory");
    }
    while (self->shown.count < slots) {
        self->shown.items[self->shown.count++] = (shown){0};
    }
    return true;
}

bool cadre_world_sync(cadre_world *world, uint32_t kind, cadre_error *error) {
    manager *self = manager_of(world);
    const cadre_stage *stage = &self->stage;
    if (!stage->begin) {
        return true;
    }
    uint64_t level_tick = cadre_world_header_of(world)->level_tick;
    kind = self->synced && self->level_tick == level_tick ? kind : CADRE_SYNC_JUMP;
    self->level_tick = level_tick;
    if (!prepare_sync(self, error)) {
        return false;
    }
    const cadre_table *links = cadre_world_attachments(world);
    stage->begin(stage->self, self->reader, kind, links->columns[0].rows, links->count);
    bool all_shown = show_the_living(self);
    pass_on_snaps(self);
    for (uint32_t i = 0; all_shown && i < self->type_count; i++) {
        cadre_batch batch = entities_of(self, i);
        if (batch.count) {
            stage->sync(stage->self, &self->types[i].on_stage, self->types[i].reader, &batch);
        }
    }
    pass_on_events(self);
    hide_the_dead(self);
    self->all_touched = !all_shown;
    self->came.count = self->went.count = self->events.count = 0;
    bool ended = stage->end(stage->self, self->reader, error);
    return cadre_world_succeeded(world, error) && ended;
}

void cadre_world_renew_representations(cadre_world *world) {
    manager *self = manager_of(world);
    for (uint32_t i = 0; i < self->shown.count; i++) {
        self->shown.items[i].type = UINT32_MAX;
    }
    self->all_touched = true;
}

void cadre_world_drop_events(cadre_world *world) {
    manager_of(world)->events.count = 0;
}

void cadre_world_peek_events(const cadre_world *world, cadre_event_visitor *visit, void *user) {
    const event_queue *events = &manager_of(world)->events;
    for (const queued_event *item = NULL; (item = event_queue_next(events, item));) {
        if (!item->sifted) {
            visit(user, &item->event);
        }
    }
}

void cadre_world_sift_events(cadre_world *world, cadre_event_sieve *keep, void *user) {
    const event_queue *events = &manager_of(world)->events;
    for (queued_event *item = NULL; (item = event_queue_next(events, item));) {
        if (!item->sifted) {
            item->dropped = !keep(user, &item->event);
            item->sifted = true;
        }
    }
}
