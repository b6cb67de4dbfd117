"""cadre diff and --synctest name the tick, the entity, the field and both values."""
import json

from host import needs_plugins
from pilot import PilotTest, action
from walker import WalkerTest

WANDA = r'walker "wanda" \(\d+:\d+\)'


class Diff(WalkerTest, PilotTest):
    def test_one_flipped_bit_is_named_in_saves_and_replays(self):
        flip = "if (tick->number == 9 && batch->identities[i].name.hash) self->energy += 0x1p-23f"
        for name, step in ("a", ""), ("b", flip):
            game = self.walker_game({"type": "walker", "count": 5},
                                    STEP=f"if (tick->number == 1) self->energy = 1; {step}")
            self.play(game, 20, "--save", f"{name}.save", "--record", f"{name}.replay",
                      "--record-states")
        named = rf"(?s)differ at tick %d\n.*  {WANDA}: energy: 1.0 against 1.0000001\n$"
        self.assertRegex(self.differ("diff", "a.replay", "b.replay"), named % 9)
        self.assertRegex(self.differ("diff", "a.save", "b.save"), named % 20)
        self.assertRegex(self.differ("diff", "a.save", "b.replay"), named % 20)
        self.assertRegex(self.differ("replay", "a.replay", "--verify"), named % 9)
        for pair in ("a.save", "a.save"), ("a.replay", "a.replay"), ("b.replay", "b.save"):
            self.assertEqual(self.ask("diff", *pair), {"differ": False})

    def test_another_input_is_named_as_the_cause(self):
        game = self.pilot_game()
        for name, time in ("a", 1), ("b", 2):
            self.play(game, 45, "--input", self.script(action(time, "move", 1)),
                      "--record", f"{name}.replay")
        found = json.loads(self.differ("diff", "a.replay", "b.replay", "--json"))
        self.assertEqual((found["tick"], found["cause"], found["compared_tick"]),
                         (15, "the input of player 0 differs: move", 45))

    def test_a_replay_that_ends_early_differs(self):
        game = self.walker_game()
        for ticks in 5, 8:
            self.play(game, ticks, "--record", f"{ticks}.replay")
        self.assertIn("5.replay ends at tick 5", self.differ("diff", "8.replay", "5.replay"))

    def test_an_entity_that_only_one_side_has_is_named(self):
        for name, step in ("a", ""), ("b", "cadre_destroy(tick, batch->ids[i])"):
            self.play(self.walker_game(STEP=step), 1, "--save", f"{name}.save")
        self.assertRegex(self.differ("diff", "a.save", "b.save"),
                         WANDA + ": present against absent")


class SyncTest(WalkerTest):
    def catch(self, tick, field, **macros):
        found = json.loads(self.differ("run", self.walker_game(**macros), "--headless", "--ticks",
                                       30, "--synctest", "--json", "--record", "a.replay"))
        self.assertEqual((found["tick"], found["differences"][0]["field"]), (tick, field))
        self.assertRegex(found["differences"][0]["entity"], WANDA)
        self.assertNotEqual(*found["differences"][0]["values"])
        return found["cause"]

    def test_a_static_is_caught(self):
        self.assertIn("static", self.catch(1, "steps", STEP="static int n; self->steps = ++n"))

    def test_a_static_that_changes_only_now_and_then_is_caught(self):
        self.catch(2, "mood", STEP="static int n; if (tick->number == 9) n = 1; self->mood = n")
        self.assertEqual(self.ask("replay", "a.replay", "--verify")["ticks"], 30)

    def test_rand_is_caught(self):
        self.catch(7, "energy", STEP="if (tick->number == 7) self->energy = rand()")

    def test_a_fine_clock_is_caught(self):
        self.catch(1, "steps", THINK="struct timespec now; clock_gettime(CLOCK_MONOTONIC, &now);"
                                     "((walker *)batch->states)->steps = now.tv_nsec")

    def test_a_clock_of_whole_seconds_is_caught_even_if_it_is_read_once(self):
        self.catch(29, "steps", STEP="if (tick->number == 29) self->steps = time(NULL) % 9999")

    def test_a_member_that_the_table_leaves_out_is_caught(self):
        cause = self.catch(1, "mood", MEMBERS="int32_t steps; uint8_t mood, grudge;",
                           FIELDS="F(steps), F(mood)", STEP="self->mood = self->grudge")
        self.assertIn("its field table leaves out", cause)

    def test_a_nan_is_named_at_its_tick(self):
        game = self.walker_game(STEP="if (tick->number == 4) self->energy = 0 / 0.0f")
        self.assertRegex(self.differ("run", game, "--headless", "--ticks", 9, "--synctest"),
                         rf"tick 4 .*{WANDA}: energy: not a number")

    @needs_plugins("skirmish", "navigation")
    def test_skirmish_passes_and_is_not_changed(self):
        watch = "skirmish", 60, "--players", 0
        self.assertEqual(self.play(*watch, "--synctest")["hash"], self.play(*watch)["hash"])
