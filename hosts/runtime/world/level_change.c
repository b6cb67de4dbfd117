// The change of level is the last step of a tick, so a replay, a rollback and a server need no code
// for it.
#include "level_change.h"

#include "kept_levels.h"
#include "keyed_tables.h"

typedef struct journey {
    cadre_asset level;
    bool keeps;
    uint64_t from, to; // The numbers of kept levels.
} journey;

typedef struct level_change {
    cadre_extension extension;
    const cadre_host *host;
    cadre_level_loader *loader;
    void *loader_user;

    // Within one tick
    bool wanted, running;
    journey next;
    char caller[256];
    CADRE_ARRAY(cadre_entity) marked, staying, leaving;
} level_change;

static bool stays(const cadre_tick *editor, cadre_entity entity, const bool *marked) {
    for (cadre_attachment link = {.parent = entity}; cadre_exists(editor, link.parent);) {
        if (marked[link.parent.index] || cadre_has_tag(editor, link.parent, CADRE_PERSISTENT)) {
            return true;
        }
        if (!cadre_attachment_of(editor, link.parent, &link)) {
            break;
        }
    }
    return false;
}

static bool sort_entities(level_change *self) {
    cadre_world *world = self->extension.world;
    const cadre_tick *editor = cadre_world_editor(world);
    bool *marked = cadre_allocate(self->host, cadre_world_header_of(world)->slots, sizeof *marked);
    bool fits = marked != NULL;
    for (uint32_t i = 0; fits && i < self->marked.count; i++) {
        if (cadre_exists(editor, self->marked.items[i])) {
            marked[self->marked.items[i].index] = true;
        }
    }
    self->staying.count = self->leaving.count = 0;
    for (uint32_t type = 0; cadre_world_type(world, type); type++) {
        const cadre_table *table = cadre_world_table(world, type);
        const cadre_entity *ids = table->columns[CADRE_COLUMN_ID].rows;
        for (uint32_t row = 0; fits && row < table->count; row++) {
            fits = stays(editor, ids[row], marked)
                       ? CADRE_APPEND(self->host, self->staying, ids[row])
                       : CADRE_APPEND(self->host, self->leaving, ids[row]);
        }
    }
    cadre_free(self->host, marked);
    return fits || cadre_world_fail(world, "out of memory");
}

// No `destroy` is called, or what the old level's entities drop and set off would enter the new.
static bool leave_level(level_change *self) {
    cadre_world *world = self->extension.world;
    if (!sort_entities(self)) {
        return false;
    }
    if (self->next.keeps &&
        !kept_levels_store(world, self->next.from, self->leaving.items, self->leaving.count)) {
        return false;
    }
    cadre_world_remove(world, self->leaving.items, self->leaving.count, self->next.keeps);
    keyed_tables_end_level(world);
    return true;
}

static bool fill_level(level_change *self, cadre_error *error) {
    cadre_world *world = self->extension.world;
    cadre_world_header *header = (cadre_world_header *)cadre_world_header_of(world);
    header->level_tick = header->tick;
    if (self->next.keeps && kept_levels_find(world, self->next.to, &header->level)) {
        return kept_levels_bring_back(world, self->next.to, error);
    }
    header->level = self->next.level;
    return !self->loader || self->loader(self->loader_user, error);
}

static void enter_level(level_change *self) {
    cadre_world *world = self->extension.world;
    cadre_level_entry entry = {.previous = cadre_world_header_of(world)->level};
    cadre_error error;
    if (!fill_level(self, &error)) {
        cadre_world_fail(world, "%s called %s: %s", self->caller,
                         self->next.keeps ? "travel" : "cadre_change_level", error.message);
    }
    for (uint32_t i = 0; i < self->staying.count; i++) {
        cadre_send(cadre_world_editor(world), self->staying.items[i], &cadre_level_entered, &entry);
    }
    if (!cadre_world_commit(world, NULL, &error)) {
        cadre_world_fail(world, "%s", error.message);
    }
}

static void drop_wishes(level_change *self) {
    self->wanted = false;
    self->marked.count = 0;
}

static void tick_ended(cadre_extension *extension, bool failed) {
    level_change *self = (level_change *)extension;
    self->running = self->wanted && !failed;
    if (self->running && leave_level(self)) {
        enter_level(self);
    }
    self->running = false;
    drop_wishes(self);
}

// A plugin that crashed may have left a tick unfinished.
static void jumped(cadre_extension *extension, bool untrusted) {
    (void)untrusted;
    drop_wishes((level_change *)extension);
}

static void close_change(cadre_extension *extension) {
    const level_change *self = (level_change *)extension;
    cadre_free(self->host, self->marked.items);
    cadre_free(self->host, self->staying.items);
    cadre_free(self->host, self->leaving.items);
}

static const cadre_extension_vtable vtable = {
    .tick_ended = tick_ended, .jumped = jumped, .close = close_change};

// What plugins call

static void ask(const cadre_tick *tick, const char *function, journey next) {
    if (cadre_tick_may_leave_level(tick, function)) {
        level_change *self = cadre_world_extension(cadre_world_of(tick), &vtable);
        self->wanted = true;
        self->next = next;
        cadre_tick_describe(tick, self->caller, sizeof self->caller);
    }
}

static void change_level(const cadre_tick *tick, cadre_asset level) {
    ask(tick, "cadre_change_level", (journey){.level = level});
}

static void keep(const cadre_tick *tick, cadre_entity entity) {
    level_change *self = cadre_world_extension(cadre_world_of(tick), &vtable);
    if (cadre_tick_may_leave_level(tick, "cadre_keep") &&
        !CADRE_APPEND(self->host, self->marked, entity)) {
        cadre_world_fail(self->extension.world, "out of memory");
    }
}

static void travel(const cadre_tick *tick, uint64_t from, uint64_t to, cadre_asset level) {
    if (kept_levels_are_enabled(cadre_world_of(tick))) {
        ask(tick, "travel", (journey){level, true, from, to});
    } else {
        cadre_tick_fail(tick, "called travel, but no plugin needs %s", CADRE_KEPT_LEVELS);
    }
}

static bool is_kept(const cadre_tick *tick, uint64_t number) {
    return kept_levels_find(cadre_world_of(tick), number, &(cadre_asset){0});
}

static bool forget(const cadre_tick *tick, uint64_t number) {
    return cadre_tick_may_leave_level(tick, "forget") &&
           kept_levels_forget(cadre_world_of(tick), number);
}

const cadre_kept_levels kept_levels_interface = {sizeof(cadre_kept_levels), NULL, travel, is_kept,
                                                 forget};

// What hosts call

bool level_change_add(cadre_world *world, cadre_error *error) {
    level_change *self = cadre_world_extend(world, &vtable, sizeof *self);
    if (!self) {
        return cadre_fail(error, "out of memory");
    }
    self->host = cadre_registry_host(cadre_world_registry(world));
    cadre_world_api_of(world)->change_level = change_level;
    cadre_world_api_of(world)->keep = keep;
    return true;
}

bool level_is_changing(const cadre_world *world) {
    const level_change *self = cadre_world_extension(world, &vtable);
    return self->running;
}

void cadre_world_set_level_loader(cadre_world *world, cadre_level_loader *loader, void *user) {
    level_change *self = cadre_world_extension(world, &vtable);
    self->loader = loader;
    self->loader_user = user;
}
