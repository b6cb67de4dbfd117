"""A plugin's tables in saves, replays, migration, reloads, dump, diff and the sync test."""
import json
import struct

import state_formats as formats
from watched_game import WatchTest

# Each hero finds one more of an item on every tick, and every fifth tick loses another.
HEROES = r"""
#include <cadre/plugin.h>
#include <cadre/tables.h>

#include <time.h>

#ifndef MEMBERS
#define MEMBERS int32_t count; uint8_t wear; cadre_name maker;
#define FIELDS F(count), F(wear), F(maker)
#endif
#ifndef COUNT
#define COUNT count
#endif
#ifndef STEP
#define STEP
#endif
#ifndef TABLES
#define TABLES &bag
#endif

typedef struct { MEMBERS } stack;
#define F(...) CADRE_FIELD(stack, __VA_ARGS__)
static const cadre_field stack_fields[] = {FIELDS};
static const cadre_table_desc bag = {CADRE_TABLE("bag", stack, stack_fields)};
static const cadre_table_desc vault = {CADRE_TABLE("vault", stack, stack_fields)};

typedef struct { uint32_t age; } hero;
static const cadre_field fields[] = {CADRE_FIELD(hero, age)};
typedef struct { cadre_tables tables; const cadre_host *host; bool has_ticked; } context;

static void update(const cadre_tick *tick, const cadre_batch *batch) {
    context *self = tick->self;
    const cadre_tables *tables = &self->tables;
    for (uint32_t i = 0; i < batch->count; i++) {
        hero *me = (hero *)batch->states + i;
        cadre_entity id = batch->ids[i];
        me->age++;
#ifndef EMPTY_HANDED
        ((stack *)tables->put(tick, &bag, id, 3 - me->age % 4))->COUNT++;
        if (me->age % 5 == 0) {
            tables->remove(tick, &bag, id, 1);
        }
#endif
        STEP;
    }
#ifdef BUILD
    if (!self->has_ticked) {
        cadre_warn(self->host, "build %d ticks", BUILD);
    }
    self->has_ticked = true;
    nanosleep(&(struct timespec){.tv_nsec = 2000000}, NULL);
#endif
}

static bool start(void *self, const cadre_host *host, cadre_error *error) {
    ((context *)self)->host = host;
    return true;
}

static const cadre_entity_vtable type = {CADRE_ENTITY_TYPE(hero, fields), .update = update};
CADRE_PLUGIN("heroes", "1.0.0", .context_size = sizeof(context), .open = start,
             .needs = CADRE_NEEDS(CADRE_NEED(context, tables, CADRE_TABLES)),
             .entity_types = CADRE_LIST(&type), .tables = CADRE_LIST(TABLES))
"""

CHANGED = {"MEMBERS": "float luck; cadre_name maker; int64_t amount; uint8_t wear;",
           "FIELDS": 'F(luck, .initial = "2"), F(maker), F(amount, .renamed_from = "count"), '
                     'F(wear)', "COUNT": "amount"}
FEWER = {"MEMBERS": "int32_t count;", "FIELDS": "F(count)"}
ADDED = {"TABLES": "&bag, &vault",
         "STEP": "((stack *)tables->put(tick, &vault, CADRE_NO_OWNER, 9))->COUNT++"}
GONE = {"TABLES": "&vault", "EMPTY_HANDED": 1}


def bag_at(tick):
    counts = {}
    for age in range(1, tick + 1):
        counts[3 - age % 4] = counts.get(3 - age % 4, 0) + 1
        if age % 5 == 0:
            counts.pop(1, None)
    return sorted(counts.items())


class TableTest(WatchTest):
    def setUp(self):
        super().setUp()
        self.use()
        self.game({"type": "hero", "name": "ann"}, plugins=["heroes"])

    def use(self, **macros):
        flags = (f"-D{name}={value}" for name, value in macros.items())
        self.replace("heroes.so", self.build(*flags, source=HEROES))

    def rows(self, save, table="bag"):
        return self.ask("dump", save)["tables"][table]

    def counts(self, save, field="count"):
        return [(row["key"], row[field]) for row in self.rows(save)]

    def verdict(self, *arguments, status):
        done = self.call(*arguments, "--json")
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return json.loads(done.stdout)


class Saves(TableTest):
    def load(self, ticks=0):
        done = self.call("run", "game.json", "--headless", "--ticks", ticks, "--load", "a.save",
                         "--save", "b.save")
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stderr

    def test_a_loaded_game_goes_on_with_the_same_hash(self):
        self.game({"type": "hero", "count": 700}, plugins=["heroes"])
        self.play("game.json", 7, "--save", "a.save")
        self.assertEqual(self.load(9), "")
        self.assertEqual(self.ask("dump", "b.save")["hash"], self.play("game.json", 16)["hash"])

    def test_dump_lists_the_rows_by_owner_and_key_and_spells_their_names(self):
        self.use(STEP="((stack *)tables->put(tick, &bag, CADRE_NO_OWNER, UINT64_MAX))->maker = "
                      'self->host->intern(self->host, "smith")')
        self.play("game.json", 4, "--save", "a.save")
        shared, *own = self.rows("a.save")
        self.assertEqual(shared, {"owner": None, "key": str(2**64 - 1), "count": 0, "wear": 0,
                                  "maker": "smith"})
        self.assertEqual([(row["owner"], row["key"]) for row in own],
                         [([0, 1], key) for key in range(4)])
        self.assertIn("bag (0:1, key 2)\n  count: 1\n  wear: 0\n", self.succeed("dump", "a.save"))

    def test_another_program_can_compute_the_hash(self):
        self.game({"type": "hero", "count": 700}, plugins=["heroes"])
        summary = self.play("game.json", 6, "--save", "a.save")
        _, _, ((_, state), _) = formats.read_file((self.folder / "a.save").read_bytes())
        sections = formats.read_state(state)
        tables, stated = formats.read_tables(sections)
        self.assertEqual({stated, formats.hash_of(tables)}, {int(summary["hash"], 16)})
        self.assertIn((formats.KEYED, b""), sections)
        self.assertEqual(tables["bag"][0][1][:24], struct.pack("<IIQ8x", 0, 1, 2))

    def test_a_row_that_is_there_twice_or_has_no_owner_is_refused(self):
        self.play("game.json", 4, "--save", "a.save")
        magic, version, ((kind, state), end) = formats.read_file(
            (self.folder / "a.save").read_bytes())
        for wrong in (0, 1, 3), (5, 1, 2):
            sections = [(section, content.replace(struct.pack("<IIQ8x", 0, 1, 2),
                                                  struct.pack("<IIQ8x", *wrong)))
                        for section, content in formats.read_state(state)]
            self.write("bad.save", formats.write_file(
                magic, version, [(kind, formats.write_state(sections)), end]))
            self.refuse("run", "game.json", "--headless", "--ticks", 1, "--load", "bad.save",
                        saying=["bad.save: bag[", "used twice, or its owner is no entity"])

    def test_fields_follow_their_names(self):
        self.play("game.json", 9, "--save", "a.save")
        self.use(**CHANGED)
        self.assertEqual(self.load(), "")
        self.assertEqual(self.counts("b.save", "amount"), bag_at(9))
        self.assertEqual({row["luck"] for row in self.rows("b.save")}, {2})
        self.use(**FEWER)
        self.assertIn("bag.wear is gone", self.load())
        self.assertEqual(self.counts("b.save"), bag_at(9))

    def test_a_new_table_starts_empty_and_one_that_is_gone_is_named(self):
        self.play("game.json", 9, "--save", "a.save")
        self.use(**ADDED)
        self.assertEqual(self.load(2), "")
        self.assertEqual((self.counts("b.save"), self.rows("b.save", "vault")[0]["count"]),
                         (bag_at(11), 2))
        self.use(**GONE)
        self.assertIn("the table bag is gone, and its 4 rows were dropped", self.load())

    def test_rows_whose_plugin_is_missing_are_refused(self):
        self.use(STEP=ADDED["STEP"] + "; cadre_destroy(tick, id)", TABLES=ADDED["TABLES"])
        self.play("game.json", 2, "--save", "a.save")
        self.refuse("run", self.game(), "--headless", "--ticks", 1, "--load", "a.save",
                    saying="1 row of the table vault, but this game lacks the plugin heroes")


class Differences(TableTest):
    THEFT = "if (me->age == 23) tables->remove(tick, &bag, id, 2)"

    def test_diff_matches_rows_by_owner_and_key(self):
        self.play("game.json", 23, "--save", "a.save")
        self.use(STEP=self.THEFT + "; ((stack *)tables->put(tick, &bag, id, 3))->wear = 1")
        self.play("game.json", 23, "--save", "b.save")
        found = self.verdict("diff", "a.save", "b.save", status=1)["differences"]
        self.assertCountEqual([(d["entity"], d["field"] or "", d["values"]) for d in found],
                              [("bag (0:1, key 2)", "", ["present", "absent"]),
                               ("bag (0:1, key 3)", "wear", ["0", "1"])])

    def test_a_replay_can_be_sought_and_verifies_after_its_tables_have_changed(self):
        self.play("game.json", 200, "--record", "a.replay")
        self.succeed("replay", "a.replay", "--headless", "--seek", 177, "--ticks", 0,
                     "--save", "a.save")
        self.assertEqual(self.counts("a.save"), bag_at(177))
        for macros in {}, CHANGED, FEWER, ADDED, GONE:
            with self.subTest(macros):
                self.use(**macros)
                self.assertEqual(self.verdict("replay", "a.replay", "--verify", status=0)["ticks"],
                                 200)

    def test_a_replay_names_the_tick_at_which_a_row_differs(self):
        self.play("game.json", 40, "--record", "a.replay")
        for macros in {}, {**CHANGED, "TABLES": ADDED["TABLES"]}:
            self.use(STEP=self.THEFT, **macros)
            found = self.verdict("replay", "a.replay", "--verify", status=1)
            self.assertEqual((found["earliest_tick"], found["tick"]), (23, 23))
            self.assertEqual(found["differences"][0]["entity"], "bag (0:1, key 2)")


class SyncTest(TableTest):
    def fails(self, step):
        self.use(STEP=step, TABLES=ADDED["TABLES"])
        return self.verdict("run", "game.json", "--headless", "--ticks", 9, "--synctest", status=1)

    def test_sound_use_passes_unchanged(self):
        self.assertEqual(self.play("game.json", 30, "--synctest")["hash"],
                         self.play("game.json", 30)["hash"])

    def test_a_write_to_what_find_returned_is_named(self):
        found = self.fails("if (me->age == 1) tables->put(tick, &vault, id, 7);"
                           "if (me->age == 4) ((stack *)tables->find(tick, &vault, id, 7))->wear++")
        self.assertIn("did not get from put", found["cause"])
        self.assertEqual([(found["tick"], d["entity"], d["field"]) for d in found["differences"]],
                         [(4, "vault (0:1, key 7)", "wear")])

    def test_a_rows_padding_is_not_state(self):
        found = self.fails("stack *row = tables->put(tick, &bag, id, 2);"
                           "row->count += (&row->wear)[1]")
        self.assertIn("bytes that are not state", found["cause"])


class Reloads(TableTest):
    def test_rows_outlast_new_fields_a_new_table_and_a_crash(self):
        self.use(BUILD=1)
        self.watch()
        self.expect("build 1 ticks")
        self.use(BUILD=2, **CHANGED, **ADDED)
        self.expect("build 2 ticks")
        self.use(BUILD=3, STEP="*(volatile int *)8 = 1", **CHANGED)
        self.expect("gone back to the version before")
        self.expect("build 2 ticks")
        self.finish()
        self.assertEqual(self.counts("end.save", "amount"), bag_at(self.tick))
        self.assertGreater(self.rows("end.save", "vault")[0]["amount"], 0)
