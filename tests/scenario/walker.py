"""A small game whose plugin is rebuilt with other fields, other rules or a fault."""
from host import HostTest

# Each macro is a piece of C: STEP runs for each walker in the update, with `self` and `tick`.
WALKER = r"""
#include <cadre/plugin.h>
#include <cadre/scene.h>

#include <signal.h>
#include <stdlib.h>
#include <time.h>

#ifndef MEMBERS
#define MEMBERS int32_t steps; float energy; uint8_t mood;
#define FIELDS F(steps), F(energy), F(mood)
#endif
#ifndef STEP
#define STEP
#endif
#ifndef THINK
#define THINK
#endif
#ifndef DRAW
#define DRAW
#endif
#ifndef PARALLEL
#define PARALLEL false
#endif

typedef struct { MEMBERS } walker;
#define F(...) CADRE_FIELD(walker, __VA_ARGS__)
static const cadre_field fields[] = {FIELDS};

static int bottomless(volatile char *outer) {
    volatile char frame[1024] = {*outer};
    return bottomless(frame) + frame[1];
}

static void think(const cadre_tick *tick, const cadre_batch *batch) { THINK; }

static void update(const cadre_tick *tick, const cadre_batch *batch) {
    for (uint32_t i = 0; i < batch->count; i++) {
        walker *self = (walker *)batch->states + i;
        self->steps++;
        batch->positions[i].x += 0.25f;
        STEP;
    }
}

static void draw(const cadre_scene *scene, cadre_representation *self) { DRAW; }

static const cadre_entity_vtable type = {
    CADRE_ENTITY_TYPE(walker, fields), .tags = CADRE_NAMES(CADRE_CUBE), .parallel = PARALLEL,
    .think = think, .update = update};
static const cadre_representation_vtable look = {sizeof look, "walker", .draw = draw};
CADRE_PLUGIN("walkers", "1.0.0", .entity_types = CADRE_LIST(&type),
             .representations = CADRE_LIST(&look))
"""


class WalkerTest(HostTest):
    def build(self, **macros):
        self.compile_plugin("walkers", WALKER, *(f"-D{k}={v}" for k, v in macros.items()))

    def walker_game(self, *entities, **macros):
        self.build(**macros)
        return self.game({"type": "walker", "name": "wanda"}, *entities, plugins=["walkers"])

    def differ(self, *arguments):
        """Expects exit status 1, and returns what was printed."""
        done = self.call(*arguments)
        self.assertEqual(done.returncode, 1, done.stdout + done.stderr)
        return done.stdout
