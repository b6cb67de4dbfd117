// The siege: sends the waves, takes the players' commands, and decides who has won.
#include "towers.h"

static const cadre_field wave_fields[] = {
    CADRE_FIELD(wave, attacker, .initial = "attacker", .refers_to = CADRE_REFERS_TO_PREFAB),
    CADRE_FIELD(wave, count, .initial = "1", .min = 1, .max = 1000),
    CADRE_FIELD(wave, wait, .initial = "12", .max = 3600, .doc = "Seconds before it begins"),
    CADRE_FIELD(wave, interval, .initial = "1", .max = 3600, .doc = "Seconds between attackers"),
    CADRE_FIELD(wave, toughness, .initial = "1", .min = 0.01, .max = 1000,
                .doc = "Multiplies their health"),
};
static const cadre_layout wave_layout = CADRE_LAYOUT("wave", wave, wave_fields);

static const cadre_field fields[] = {
    CADRE_FIELD(siege, controller),
    CADRE_LIST_FIELD(siege, waves, .layout = &wave_layout, .initial = "[{}]"),
    CADRE_FIELD(siege, endless, .doc = "Repeats its waves, takes no commands and cannot be lost"),
    CADRE_FIELD(siege, outcome,
                .enumerators = CADRE_ENUM({"undecided", UNDECIDED}, {"won", WON}, {"lost", LOST})),
    CADRE_FIELD(siege, gold, .initial = "130"),
    CADRE_FIELD(siege, lives, .initial = "20"),
    CADRE_FIELD(siege, wave),
    CADRE_FIELD(siege, to_spawn),
    CADRE_FIELD(siege, countdown),
    CADRE_FIELD(siege, roads),
    CADRE_LIST_FIELD(siege, queue, .doc = "The towers that wait for the builders, first to last"),
};

const cadre_layout call_wave_command = {.name = "call_wave"};

static void spawn(const cadre_tick *tick, const cadre_batch *batch) {
    siege *sieges = batch->states;
    for (uint32_t i = 0; i < batch->count; i++) {
        sieges[i].controller.players = sieges[i].endless ? 0 : EVERY_PLAYER;
        if (sieges[i].waves.count == 0) {
            cadre_reject(tick, batch->ids[i], "waves", "a siege needs at least one");
        } else {
            sieges[i].countdown = sieges[i].waves.items[0].wait;
        }
    }
}

/// The lairs take turns.
static void send_attacker(const cadre_tick *tick, siege *self) {
    const wave *current = &self->waves.items[(self->wave - 1) % self->waves.count];
    cadre_entity lairs[MAX_LAIRS];
    uint32_t lair_count = all_of(tick, "lair", lairs, MAX_LAIRS);
    self->to_spawn--;
    self->countdown =
        self->to_spawn ? current->interval : self->waves.items[self->wave % self->waves.count].wait;
    if (lair_count && current->attacker.hash) {
        cadre_vec3 from = cadre_locate(tick, lairs[self->to_spawn % lair_count]).position;
        cadre_entity sent =
            cadre_spawn(tick, (cadre_spawn_desc){.prefab = current->attacker, .position = from});
        attacker *foe = cadre_state(tick, sent, "attacker");
        if (foe) {
            foe->health *= current->toughness;
        }
    }
}

static void run_waves(const cadre_tick *tick, cadre_entity id, siege *self) {
    self->countdown = cadre_max(self->countdown - tick->dt, 0);
    if (self->countdown == 0 && !self->to_spawn &&
        (self->endless || self->wave < self->waves.count)) {
        self->to_spawn = self->waves.items[self->wave++ % self->waves.count].count;
        cadre_emit(tick, id, "wave");
    }
    if (self->countdown == 0 && self->to_spawn) {
        send_attacker(tick, self);
    }
}

static void judge(const cadre_tick *tick, cadre_entity id, siege *self) {
    if (self->lives == 0) {
        self->outcome = LOST;
        cadre_count(tick, "defeats", 1);
        cadre_emit(tick, id, "defeat");
    } else if (self->wave >= self->waves.count && !self->to_spawn &&
               cadre_entity_is_null(first_of(tick, "attacker"))) {
        self->outcome = WON;
        cadre_count(tick, "wins", 1);
        cadre_emit(tick, id, "victory");
        cadre_send(tick, first_of(tick, "campaign"), &victory_message, NULL);
    }
}

static void update(const cadre_tick *tick, const cadre_batch *batch) {
    siege *sieges = batch->states;
    for (uint32_t i = 0; i < batch->count; i++) {
        siege *self = &sieges[i];
        if (self->outcome == UNDECIDED && !self->endless) {
            judge(tick, batch->ids[i], self);
        }
        if (self->outcome == UNDECIDED && self->waves.count) {
            run_waves(tick, batch->ids[i], self);
            building_work(tick, self);
        }
    }
}

/// Pays a coin for each second that is given up.
static void call_wave(const cadre_tick *tick, const cadre_message *message) {
    (void)tick;
    siege *self = message->state;
    if (is_lull(self)) {
        self->gold += (uint32_t)cadre_clamp(self->countdown, 0, 3600);
        self->countdown = 0;
    }
}

const cadre_entity_vtable siege_type = {
    CADRE_ENTITY_TYPE(siege, fields),
    .doc = "The waves, gold and lives of one level",
    .spawn = spawn,
    .update = update,
    .handlers = CADRE_HANDLERS({&build_command, building_order},
                               {&upgrade_command, building_upgrade}, {&sell_command, building_sell},
                               {&call_wave_command, call_wave}, {&shut_gate_command, gate_shut}),
};

const cadre_entity_vtable lair_type = {CADRE_STATELESS_TYPE("lair"),
                                       .doc = "Where attackers come from"};
const cadre_entity_vtable castle_type = {CADRE_STATELESS_TYPE("castle"),
                                         .doc = "Where attackers go"};
