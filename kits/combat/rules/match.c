// The rules: two teams, a point for each enemy who dies, and rounds to a score or a time limit.
#include "skirmish.h"

static const cadre_field fields[] = {
    CADRE_FIELD(match, team_size, .initial = "8", .min = 1, .max = MAX_TEAM_SIZE),
    CADRE_FIELD(match, score_limit, .initial = "30", .min = 1, .max = 1e9,
                .doc = "The score that wins a round"),
    CADRE_FIELD(match, round_time, .initial = "300", .min = 1, .max = 86400,
                .doc = "Seconds after which the higher score wins"),
    CADRE_FIELD(match, break_time, .initial = "7", .min = 0, .max = 86400,
                .doc = "Seconds between rounds"),
    CADRE_FIELD(match, soldier_prefab, .initial = "soldier", .refers_to = CADRE_REFERS_TO_PREFAB,
                .doc = "Gets a `team` and a `controller`"),
    CADRE_FIELD(match, mind_prefab, .refers_to = CADRE_REFERS_TO_PREFAB,
                .doc = "Spawned for each soldier, with him as its `body`; empty for no AI"),

    CADRE_ARRAY_FIELD(match, scores),
    CADRE_ARRAY_FIELD(match, wins),
    CADRE_FIELD(match, round),
    CADRE_FIELD(match, over),
    CADRE_FIELD(match, clock),
    CADRE_FIELD(match, winner),
    CADRE_ARRAY_FIELD(match, bases),
    CADRE_ARRAY_FIELD(match, base_yaws, .doc = "The way to face there"),
    CADRE_ARRAY_FIELD(match, deployed, .doc = "Soldiers so far, who take spawn points in turn"),
    CADRE_LIST_FIELD(match, roster, .doc = "Every soldier; the teams alternate"),
};

typedef struct recruit {
    int32_t team;
    cadre_controller controller;
} recruit;

static const cadre_field recruit_fields[] = {CADRE_FIELD(recruit, team),
                                             CADRE_FIELD(recruit, controller)};
static const cadre_layout recruit_layout = CADRE_LAYOUT("recruit", recruit, recruit_fields);

typedef struct mind {
    cadre_entity body;
} mind;

static const cadre_field mind_fields[] = {CADRE_FIELD(mind, body)};
static const cadre_layout mind_layout = CADRE_LAYOUT("mind", mind, mind_fields);

/// True if it has every field that the match gives it.
static bool takes(const cadre_tick *tick, cadre_entity entity, const cadre_layout *layout,
                  void *scratch) {
    return cadre_read(tick, entity, layout, scratch) == layout->field_count;
}

// The first soldiers belong to the players. Each has a mind too, which drives him while his player
// is away. False if a prefab will not do.
static bool enlist(const cadre_tick *tick, cadre_entity id, match *self, cadre_random *random) {
    const skirmish_context *context = tick->self;
    uint32_t number = self->roster.count++;
    bool playable = number < CADRE_MAX_PLAYERS;
    recruit values = {.team = (int32_t)(number % COMBAT_TEAMS),
                      .controller.players = playable ? 1u << number : 0};
    combat_deploy start = spawning_next_place(tick, self, values.team, random);
    cadre_spawn_desc desc = {.prefab = self->soldier_prefab,
                             .name = playable ? context->player_names[number] : (cadre_name){0},
                             .position = start.place,
                             .rotation = cadre_quat_yaw_pitch(start.yaw, 0),
                             .layout = &recruit_layout,
                             .values = &values};
    cadre_entity soldier = self->soldier_prefab.hash ? cadre_spawn(tick, desc) : (cadre_entity){0};
    self->roster.items[number] = soldier;
    if (!takes(tick, soldier, &recruit_layout, &values)) {
        cadre_reject(tick, id, "soldier_prefab",
                     "it must name a soldier, or another type with a `team` and a `controller`");
        return false;
    }
    mind driver = {soldier};
    desc =
        (cadre_spawn_desc){.prefab = self->mind_prefab, .layout = &mind_layout, .values = &driver};
    if (self->mind_prefab.hash && !takes(tick, cadre_spawn(tick, desc), &mind_layout, &driver)) {
        cadre_reject(tick, id, "mind_prefab",
                     "it must name a mind, or another type with a `body`, or be empty for no AI");
        return false;
    }
    return true;
}

static void start_round(const cadre_tick *tick, cadre_entity id, match *self) {
    self->round++;
    self->over = false;
    self->winner = COMBAT_NO_TEAM;
    self->clock = self->round_time;
    self->scores[0] = self->scores[1] = 0;
    cadre_emit(tick, id, "round_start");
}

static void end_round(const cadre_tick *tick, cadre_entity id, match *self) {
    self->over = true;
    self->clock = self->break_time;
    if (self->scores[0] != self->scores[1]) {
        self->winner = self->scores[1] > self->scores[0];
        self->wins[self->winner]++;
    }
    cadre_emit_at(tick, id, cadre_locate(tick, id).position, &combat_round_end_event,
                  &(combat_round_end){self->winner});
}

static void deploy(const cadre_tick *tick, match *self, cadre_entity soldier, int32_t team) {
    cadre_random random = cadre_random_for(tick, soldier);
    combat_deploy order = spawning_next_place(tick, self, team, &random);
    cadre_send(tick, soldier, &combat_deploy_message, &order);
}

static void spawn(const cadre_tick *tick, const cadre_batch *batch) {
    static const char *const counters[] = {"shots",    "hits",  "kills",       "mounts",
                                           "grenades", "paths", "cover_taken", "fell_out"};
    for (uint32_t i = 0; i < CADRE_COUNT(counters); i++) {
        cadre_count(tick, counters[i], 0);
    }
    for (uint32_t i = 0; i < batch->count; i++) {
        match *self = (match *)batch->states + i;
        const char *problem = spawning_find_bases(tick, self);
        if (problem) {
            cadre_reject(tick, batch->ids[i], "bases", problem);
            continue;
        }
        cadre_random random = cadre_random_for(tick, batch->ids[i]);
        uint32_t soldiers = COMBAT_TEAMS * self->team_size;
        bool enlisting = true;
        while (enlisting && self->roster.count < soldiers &&
               self->roster.count < CADRE_COUNT(self->roster.items)) {
            enlisting = enlist(tick, batch->ids[i], self, &random);
        }
        start_round(tick, batch->ids[i], self);
    }
}

static void update(const cadre_tick *tick, const cadre_batch *batch) {
    for (uint32_t i = 0; i < batch->count; i++) {
        match *self = (match *)batch->states + i;
        self->clock = cadre_max(self->clock - tick->dt, 0);
        bool won = self->scores[0] >= self->score_limit || self->scores[1] >= self->score_limit;
        if (!self->over && (won || self->clock == 0)) {
            end_round(tick, batch->ids[i], self);
        } else if (self->over && self->clock == 0) {
            start_round(tick, batch->ids[i], self);
            for (uint32_t number = 0; number < self->roster.count; number++) {
                deploy(tick, self, self->roster.items[number], (int32_t)(number % COMBAT_TEAMS));
            }
        }
    }
}

static bool is_team(int32_t team) {
    return team >= 0 && team < COMBAT_TEAMS;
}

static void score(const cadre_tick *tick, const cadre_message *message) {
    match *self = message->state;
    const combat_casualty *casualty = message->payload;
    cadre_count(tick, "kills", !cadre_entity_is_null(casualty->killer));
    if (!self->over && is_team(casualty->team)) {
        self->scores[1 - casualty->team]++;
    }
}

static void respawn(const cadre_tick *tick, const cadre_message *message) {
    const combat_casualty *casualty = message->payload;
    if (is_team(casualty->team)) {
        deploy(tick, message->state, casualty->victim, casualty->team);
    }
}

const cadre_entity_vtable match_type = {
    CADRE_ENTITY_TYPE(match, fields),
    .doc = "Spawns two teams, keeps the score, and runs the rounds",
    .tags = CADRE_NAMES(COMBAT_MATCH),
    .after = CADRE_NAMES("spawn_point"), // So that its `spawn` finds them.
    .spawn = spawn,
    .update = update,
    .handlers = CADRE_HANDLERS({&combat_casualty_message, score}, {&combat_ready_message, respawn}),
};
