// A provider of pieces, against a plain array of what has been placed.
#include "provider.h"

#include <cadre/pieces.h>

#define INTERFACE CADRE_PIECES

enum {
    KEYS = 24,
    ROUNDS = 30,
};

/// The x of the piece with each key, or 0 if there is none.
typedef struct placed {
    float x[KEYS];
} placed;

typedef struct bench {
    fixture fixture;
    cadre_pieces pieces;
    cadre_asset model;
    placed placed;
    uint64_t since;
    cadre_standing_piece mirror[KEYS]; ///< Kept up to date by `changes` alone.
} bench;

static void change_some(bench *self, cadre_random *random) {
    const cadre_pieces *table = &self->pieces;
    const cadre_tick *tick = cadre_world_editor(self->fixture.world);
    for (uint32_t i = 0; i < 5; i++) {
        uint32_t key = cadre_random_below(random, KEYS);
        float *x = &self->placed.x[key];
        if (cadre_random_below(random, 3)) {
            *x = cadre_random_between(random, 1, 9);
            cadre_piece piece = {sizeof piece, .model = self->model, .position = {*x, 0, 0}};
            CALL(*table, place, table->self, tick, CADRE_NO_OWNER, key, &piece);
        } else {
            EXPECT(CALL(*table, remove, table->self, tick, CADRE_NO_OWNER, key) == (*x != 0),
                   "it is wrong about whether there was a piece to remove");
            *x = 0;
        }
    }
    provider_commit(&self->fixture);
}

static void judge_rounds(const conform_trial *trial, void (*judge)(bench *self)) {
    bench self = {0};
    cadre_error error;
    provider_open(&self.fixture, trial, INTERFACE, &self.pieces, sizeof self.pieces);
    conform_require(cadre_game_load_model(self.fixture.game, SAMPLE_RIG, &self.model, &error),
                    &error);
    cadre_random random = fixture_random(&self.fixture, "pieces", 0);
    cadre_snapshot snapshot = {0};
    placed then = {0};
    for (uint32_t round = 0; round < ROUNDS; round++) {
        change_some(&self, &random);
        if (round % 5 == 0) {
            conform_require(cadre_world_snapshot(self.fixture.world, &snapshot, &error), &error);
            then = self.placed;
        } else if (round % 5 == 3) {
            conform_require(cadre_world_restore(self.fixture.world, &snapshot, &error), &error);
            self.placed = then;
        }
        judge(&self);
    }
}

static void judge_state(bench *self) {
    const cadre_tick *tick = cadre_world_editor(self->fixture.world);
    for (uint32_t key = 0; key < KEYS; key++) {
        cadre_piece piece = {.size = sizeof piece};
        bool found = CALL(self->pieces, find, self->pieces.self, tick, CADRE_NO_OWNER, key, &piece);
        provider_expect_near("the x of a piece, or 0 for none,", found ? piece.position.x : 0,
                             self->placed.x[key], 0);
    }
}

static void copy_slot(void *user, uint32_t slot) {
    bench *self = user;
    const cadre_standing_piece *standing = self->pieces.standing(self->pieces.self, slot);
    if (standing && slot < KEYS) {
        self->mirror[slot] = *standing;
    }
}

static void judge_changes(bench *self) {
    uint32_t count = CALL(self->pieces, changes, self->pieces.self, &self->since, copy_slot, self);
    placed mirrored = {0};
    EXPECT(count <= KEYS, "it has %u slots for at most %d pieces", count, KEYS);
    for (uint32_t slot = 0; slot < count; slot++) {
        mirrored.x[self->mirror[slot].id.key % KEYS] = self->mirror[slot].piece.position.x;
    }
    for (uint32_t key = 0; key < KEYS; key++) {
        provider_expect_near("by its changes alone, the x of a piece, or 0 for none,",
                             mirrored.x[key], self->placed.x[key], 0);
    }
}

static void check_state(const conform_trial *trial) {
    judge_rounds(trial, judge_state);
}

static void check_changes(const conform_trial *trial) {
    judge_rounds(trial, judge_changes);
}

const conform_check pieces_checks[] = {
    {"pieces.state", "A piece is found as it was last placed, also after a rollback.",
     "Keep the pieces in a table of <cadre/tables.h>, and answer `find` from that.", ASPECT_PIECES,
     CADRE_NAMES("plugin.runs"), .run = check_state},
    {"pieces.changes", "`changes` shows every slot whose piece has changed, moved or come back.",
     "Mark a slot whenever the table's own `changes` shows its row, in `refresh`.", ASPECT_PIECES,
     CADRE_NAMES("pieces.state"), .run = check_changes},
    {0},
};
