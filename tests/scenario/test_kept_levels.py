"""A level that is left is kept, and is as it was on return."""
import json
import struct

import state_formats as formats
from host import HostTest

PORTER = r"""
#include <cadre/kept_levels.h>
#include <cadre/plugin.h>
#include <cadre/tables.h>

typedef struct { cadre_kept_levels levels; cadre_tables tables; } context;

typedef struct { uint32_t value; } note;
static const cadre_field note_fields[] = {CADRE_FIELD(note, value)};
static const cadre_table_desc notes = {CADRE_TABLE("notes", note, note_fields)};
static const cadre_table_desc diary = {CADRE_TABLE("diary", note, note_fields), .persistent = true};

typedef struct { MORE cadre_controller controller; uint32_t age; cadre_entity holder; } ager;
static const cadre_field clock_fields[] = {
    MORE_FIELDS CADRE_FIELD(ager, controller), CADRE_FIELD(ager, age), CADRE_FIELD(ager, holder)};

static void hang(const cadre_tick *tick, const cadre_batch *batch) {
    const context *self = tick->self;
    for (uint32_t i = 0; i < batch->count; i++) {
        cadre_entity id = batch->ids[i], holder = ((ager *)batch->states)[i].holder;
        cadre_count(tick, "spawned", 1);
        cadre_attach(tick, id, (cadre_attachment){holder, .position = {0, 2, 0}});
        cadre_take_over(tick, holder, id);
        cadre_destroy_with_parent(tick, id);
        ((note *)self->tables.put(tick, &notes, id, 7))->value = 1 + (uint32_t)tick->number;
    }
    ((note *)self->tables.put(tick, &notes, CADRE_NO_OWNER, tick->number))->value = 5;
    ((note *)self->tables.put(tick, &diary, CADRE_NO_OWNER, tick->number))->value = 6;
}

static void age(const cadre_tick *tick, const cadre_batch *batch) {
    for (uint32_t i = 0; i < batch->count; i++) {
        ((ager *)batch->states)[i].age++;
    }
}

// Every 5 ticks it goes to the next number of its route.
typedef struct {
    CADRE_LIST_OF(uint32_t, 8) route;
    cadre_asset next;
    cadre_entity friend;
    uint32_t at, forgets_at, changes_mind_at, arrivals;
    bool friend_is_here, first_is_kept;
} porter;
static const cadre_field fields[] = {
    CADRE_LIST_FIELD(porter, route), CADRE_FIELD(porter, next), CADRE_FIELD(porter, friend),
    CADRE_FIELD(porter, at), CADRE_FIELD(porter, forgets_at), CADRE_FIELD(porter, changes_mind_at),
    CADRE_FIELD(porter, arrivals), CADRE_FIELD(porter, friend_is_here),
    CADRE_FIELD(porter, first_is_kept)};

static void go(const cadre_tick *tick, const cadre_batch *batch) {
    const cadre_kept_levels *levels = &((context *)tick->self)->levels;
    porter *self = batch->states;
    if (tick->number == self->forgets_at) {
        cadre_count(tick, "forgotten", levels->forget(tick, 0) + levels->forget(tick, 0));
    }
    if (tick->number % 5 == 0 && tick->number / 5 <= self->route.count) {
        uint32_t to = self->route.items[tick->number / 5 - 1];
        levels->travel(tick, self->at, to, self->next);
        self->at = to;
    }
    if (tick->number == self->changes_mind_at) {
        cadre_change_level(tick, self->next);
    }
}

static void arrive(const cadre_tick *tick, const cadre_message *message) {
    porter *self = message->state;
    self->arrivals++;
    self->friend_is_here = cadre_exists(tick, self->friend);
    self->first_is_kept = ((context *)tick->self)->levels.is_kept(tick, 0);
}

static const cadre_entity_vtable porter_type = {
    CADRE_ENTITY_TYPE(porter, fields), .tags = CADRE_NAMES(CADRE_PERSISTENT), .update = go,
    .handlers = CADRE_HANDLERS({&cadre_level_entered, arrive})};
static const cadre_entity_vtable clock_type = {
    sizeof clock_type, CADRE_LAYOUT("clock", ager, clock_fields), .spawn = hang, .update = age};
CADRE_PLUGIN("porter", "1.0.0", .context_size = sizeof(context),
             .needs = CADRE_NEEDS(CADRE_NEED(context, levels, CADRE_KEPT_LEVELS),
                                  CADRE_NEED(context, tables, CADRE_TABLES)),
             .tables = CADRE_LIST(&notes, &diary),
             .entity_types = CADRE_LIST(&porter_type, &clock_type))
"""


class KeptLevels(HostTest):
    def setUp(self):
        super().setUp()
        self.build()
        self.write("a.json", json.dumps({
            "pieces": [{"model": "cadre.cube", "position": [4, 0, 0]}],
            "entities": [{"type": "prop", "name": "tower", "velocity": [15, 0, 0]},
                         {"type": "clock", "name": "big", "holder": "tower"}]}))
        self.write("b.json", json.dumps({"entities": [{"type": "clock", "name": "small"}]}))

    def build(self, more="", more_fields=""):
        self.compile_plugin("porter", PORTER, f"-DMORE={more}",
                            f"-DMORE_FIELDS={more_fields}")

    def trip(self, *route, **fields):
        return self.game({"type": "porter", "name": "porter", "route": route, "next": "b.json",
                          **fields}, plugins=["basics", "./porter.so"], level="a.json",
                         levels=["b.json"])

    def dump(self, game, ticks, *flags):
        self.summary = self.play(game, ticks, "--save", "now.save", *flags)
        return self.ask("dump", "now.save")

    def entities(self, game, ticks, *flags):
        return {each["name"]: each["fields"] for each in self.dump(game, ticks, *flags)["entities"]}

    def test_a_level_returns_with_its_entities_ids_links_rows_and_pieces(self):
        before = self.dump(self.trip(), 7)
        after = self.dump(self.trip(1, 0), 12)  # Five of these ticks were spent elsewhere.
        self.assertEqual([each for each in after["entities"] if each["name"] != "porter"],
                         [each for each in before["entities"] if each["name"] != "porter"])
        for table in ("notes", "pieces.placed", "cadre.attachments", "cadre.riders",
                      "cadre.dependants"):
            self.assertTrue(before["tables"][table], table)
            self.assertCountEqual(after["tables"][table], before["tables"][table])
        self.assertEqual([row["key"] for row in after["tables"]["diary"]], [0, 5])
        self.assertEqual(after["tables"]["cadre.world"][0]["level"], "a.json")
        self.assertEqual(self.summary["counters"]["spawned"], 2)

    def test_a_reference_is_stale_while_its_level_waits_and_right_again_after(self):
        game = self.trip(1, 0, friend="tower")
        for ticks, away in (7, True), (12, False):
            porter = self.entities(game, ticks)["porter"]
            self.assertEqual((porter["friend_is_here"], porter["first_is_kept"]), (not away, away))
        self.assertEqual(porter["arrivals"], 2)

    def test_one_file_makes_many_levels(self):
        found = self.entities(self.trip(1, 1, 2, 3, 1), 26)
        self.assertEqual(found["small"]["age"], 5 + 5 + 1)
        self.assertEqual(self.summary["counters"]["spawned"], 4)

    def test_a_forgotten_level_starts_afresh_and_frees_its_ids(self):
        state = self.dump(self.trip(1, 0, forgets_at=7, friend="tower"), 12)
        found = {each["name"]: each["fields"] for each in state["entities"]}
        self.assertEqual((found["small"]["age"], found["porter"]["friend_is_here"]), (2, False))
        self.assertEqual(self.summary["counters"]["forgotten"], 1)
        self.assertEqual(state["tables"]["cadre.world"][0]["slots"], 4)
        self.assertEqual(state["tables"]["cadre.kept.pieces.placed"], [])

    def test_the_last_call_wins(self):
        self.assertEqual(self.dump(self.trip(1, changes_mind_at=5), 6)["tables"]["cadre.kept"], [])

    def test_saves_replays_and_rollback_follow(self):
        game = self.trip(1, 2, 0, 1, 0, forgets_at=22)
        straight = self.play(game, 30, "--record", "a.replay")["hash"]
        self.assertEqual(self.ask("replay", "a.replay", "--verify")["hash"], straight)
        self.assertEqual(self.play(game, 30, "--synctest")["hash"], straight)
        for tick in 5, 14, 23:
            self.play(game, tick, "--save", "a.save")
            self.assertEqual(self.play(game, 30 - tick, "--load", "a.save")["hash"], straight)

    def test_what_waits_is_migrated(self):
        game = self.trip(1, 0)
        self.play(game, 7, "--save", "a.save")
        self.build("uint64_t luck;", 'CADRE_FIELD(ager, luck, .initial = "9"),')
        big = self.entities(game, 3, "--load", "a.save")["big"]
        self.assertEqual((big["age"], big["luck"]), (5, 9))

    def test_a_save_whose_kept_ids_are_wrong_is_refused(self):
        game = self.trip(1, 0)
        self.play(game, 7, "--save", "a.save")
        magic, version, ((kind, state), end) = formats.read_file(
            (self.folder / "a.save").read_bytes())
        for wrong in (2, 1), (99, 1), (1, 0), (1, 2):
            sections = [(section, content.replace(struct.pack("<II3f", 1, 1, 5, 2, 0),
                                                  struct.pack("<II3f", *wrong, 5, 2, 0)))
                        for section, content in formats.read_state(state)]
            self.write("bad.save", formats.write_file(
                magic, version, [(kind, formats.write_state(sections)), end]))
            self.refuse("run", game, "--headless", "--ticks", 5, "--load", "bad.save",
                        saying=["bad.save: cadre.kept.", "is used twice, or is not in that level"])

    def test_a_save_names_the_kept_type_that_a_game_lacks(self):
        self.play(self.trip(1, 0), 7, "--save", "a.save")
        self.write("a.json", "{}")
        game = self.game(plugins=["./porter.so"], level="a.json", levels=["b.json"])
        self.refuse("run", game, "--headless", "--ticks", 1, "--load", "a.save",
                    saying="its kept levels have 1 entity of the type prop, which this game lacks")

    def test_a_game_that_keeps_none_has_no_tables_for_them(self):
        self.assertNotIn("cadre.kept", str(self.dump(self.game(), 1)))
