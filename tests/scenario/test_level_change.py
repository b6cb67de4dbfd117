"""A plugin changes the level, and whatever keeps or repeats a game follows it."""
import json

from host import HostTest

TRAVELLER = r"""
#include <cadre/plugin.h>

typedef struct { cadre_asset to; uint64_t at; cadre_entity luggage; cadre_asset from; } traveller;
static const cadre_field fields[] = {
    CADRE_FIELD(traveller, to), CADRE_FIELD(traveller, at, .initial = "5"),
    CADRE_FIELD(traveller, luggage), CADRE_FIELD(traveller, from)};

static void go(const cadre_tick *tick, const cadre_batch *batch) {
    traveller *self = batch->states;
    if (tick->number == tick->level_tick + self->at) {
        cadre_change_level(tick, self->to);
        cadre_keep(tick, self->luggage);
        cadre_keep(tick, (cadre_entity){1 << 30, 1});
    }
}

static void arrive(const cadre_tick *tick, const cadre_message *message) {
    ((traveller *)message->state)->from = ((const cadre_level_entry *)message->payload)->previous;
    *message->batch->positions = cadre_locate(tick, cadre_find(tick, "door")).position;
    cadre_count(tick, "arrivals", 1);
}

static void burst(const cadre_tick *tick, const cadre_batch *batch) {
    cadre_count(tick, "bursts", batch->count);
}

static const cadre_entity_vtable type = {
    CADRE_ENTITY_TYPE(traveller, fields), .tags = CADRE_NAMES(CADRE_PERSISTENT), .spawn = go,
    .update = go, .handlers = CADRE_HANDLERS({&cadre_level_entered, arrive})};
static const cadre_entity_vtable bomb = {CADRE_STATELESS_TYPE("bomb"), .destroy = burst};
CADRE_PLUGIN("traveller", "1.0.0", .entity_types = CADRE_LIST(&type, &bomb))
"""


class LevelChange(HostTest):
    def setUp(self):
        super().setUp()
        self.compile_plugin("traveller", TRAVELLER)
        self.level("a.gltf", door=(1, {}), box=(2, {"velocity": [15, 0, 0]}), well=(3, {}),
                   bomb=(4, {"type": "bomb"}))
        self.level("b.gltf", door=(10, {}), box=(20, {}), tree=(30, {}))

    def level(self, file, **entities):
        nodes = [{"name": name, "translation": [x, 0, 0], "extras": {"type": "prop", **fields}}
                 for name, (x, fields) in entities.items()]
        self.write(file, json.dumps({"asset": {"version": "2.0"}, "scene": 0, "nodes": nodes,
                                     "scenes": [{"nodes": list(range(len(nodes)))}]}))

    def journey(self, *entities, levels=("b.gltf",), **fields):
        return self.game({"type": "traveller", "name": "me", "to": "b.gltf", **fields}, *entities,
                         plugins=["basics", "traveller"], level="a.gltf", levels=levels)

    def state(self, game, ticks, *flags):
        self.summary = self.play(game, ticks, "--save", "end.save", *flags)
        entities = self.ask("dump", "end.save")["entities"]
        found = {entity["name"]: entity["fields"] for entity in entities}
        self.assertEqual(len(found), len(entities))
        return found

    def test_the_new_level_replaces_the_old_at_the_end_of_the_tick(self):
        game = self.journey()
        self.assertEqual(set(self.state(game, 4)), {"me", "door", "box", "well", "bomb"})
        after = self.state(game, 5)
        self.assertEqual({name: fields["position"][0] for name, fields in after.items()},
                         {"me": 10, "door": 10, "box": 20, "tree": 30})
        self.assertEqual(after["me"]["from"], "a.gltf")
        self.assertEqual(self.summary["counters"], {"arrivals": 1})

    def test_a_kept_entity_and_its_attachments_take_the_place_of_their_namesakes(self):
        game = self.journey({"type": "prop", "name": "lid", "attach_to": "box"},
                            {"type": "prop", "name": "cart", "velocity": [15, 0, 0]}, luggage="box")
        before, after = self.state(game, 4), self.state(game, 6)
        for name, x in ("box", 8), ("lid", 8), ("cart", 1):
            self.assertAlmostEqual(after[name]["position"][0], x, places=4)
        self.assertEqual(after["lid"]["spawn_tick"], before["lid"]["spawn_tick"])

    def test_overrides_apply_in_the_levels_that_have_the_name(self):
        game = self.journey({"name": "tree", "scale": [2, 2, 2]}, {"name": "well", "count": 0})
        after = self.state(game, 5, "--set", "door.scale=[3,3,3]")
        self.assertEqual((after["tree"]["scale"], after["door"]["scale"]), ([2] * 3, [3] * 3))

    def test_a_level_can_restart_and_the_first_can_be_returned_to(self):
        self.state(self.journey(), 15)
        self.assertEqual((self.summary["counters"], self.summary["entities"]), ({"arrivals": 3}, 4))
        self.assertIn("well", self.state(self.journey(to="a.gltf"), 5, "--level", "b.gltf"))

    def test_the_view_jumps(self):
        frames = self.trace(self.journey(luggage="box"), 5, "--fps", 60)
        box = [each for each in frames[-1]["views"][0]["drawn"] if each["name"] == "box"]
        self.assertAlmostEqual(box[0]["position"][0], 7, places=4)

    def test_saves_replays_and_the_sync_test_follow(self):
        game = self.journey({"type": "prop", "count": 3, "scatter": [9, 9, 9]}, luggage="box")
        straight = self.play(game, 12, "--synctest", "--record", "a.replay", "--seed", 7)["hash"]
        self.assertEqual(self.ask("replay", "a.replay", "--verify")["hash"], straight)
        for tick in 4, 5, 6:
            self.play(game, tick, "--save", "a.save", "--seed", 7)
            self.assertEqual(self.play(game, 12 - tick, "--load", "a.save")["hash"], straight)

    def test_faults_in_a_later_level_show_at_the_start(self):
        run = "--headless", "--ticks", 1
        self.refuse("run", self.journey(levels=["c.gltf"]), *run, saying="levels[0]")
        self.level("b.gltf", door=(0, {"velocty": 1}))
        self.refuse("run", self.journey(), *run, saying=["b.gltf: door", "velocty"])

    def test_a_change_to_an_unlisted_level_or_during_set_up_is_refused(self):
        run = "--headless", "--ticks", 9
        self.refuse("run", self.journey(levels=[]), *run, saying=["tick 5", "b.gltf", "not listed"])
        self.refuse("run", self.journey(at=0), *run, saying="being set up")
