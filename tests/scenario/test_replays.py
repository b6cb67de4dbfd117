"""--record and cadre replay: whole, sought, killed, crashed, and with plugins that have changed."""
import json
import os
import random
import resource
import signal
import subprocess
import time

from host import BUILD, needs_plugins
from pilot import PILOT, PilotTest, action
from walker import WalkerTest

SEGFAULT = "*(volatile int *)8 = 1"


class Playing(PilotTest):
    def record(self, ticks, *flags):
        script = self.script(action(0.5, "move", 1), action(1, "fire", 1), action(12, "look", 1),
                             {"time": 2, "command": "order", "fields": {"amount": 30}},
                             action(15, "move", -0.5))
        return self.play(self.pilot_game(), ticks, "--input", script, "--record", "a.replay",
                         *flags)

    def test_a_replay_ends_where_its_game_did(self):
        played = self.record(60, "--seed", 77, "--set", "pilot.position=[5,0,0]")
        for flags in ["--verify"], ["--headless", "--fps", "7,144", "--players", 0]:
            done = self.call("replay", "a.replay", "--json", *flags)
            self.assertEqual(done.stderr, "")
            for key in "ticks", "hash", "counters":
                self.assertEqual(json.loads(done.stdout)[key], played[key])

    def test_a_seek_lands_on_its_tick_on_either_side_of_a_keyframe(self):
        last = self.record(320)["hash"]
        replay = "replay", "a.replay", "--headless"
        for tick in 0, 1, 149, 150, 151, 319, 320:
            with self.subTest(tick):
                self.assertEqual(self.ask(*replay, "--seek", tick, "--ticks", 0)["hash"],
                                 self.play("game.json", tick, "--input", "input.jsonl")["hash"])
                self.assertEqual(self.ask(*replay, "--seek", tick)["hash"], last)
        self.refuse(*replay, "--seek", 321, saying="no tick 321: it runs from 0 to 320")

    def test_a_replay_can_begin_at_a_save_and_end_in_one(self):
        self.record(20, "--save", "start.save")
        self.record(20, "--load", "start.save", "--save", "end.save")
        (self.folder / "start.save").unlink()
        self.succeed("replay", "a.replay", "--verify", "--save", "replayed.save")
        self.succeed("diff", "end.save", "replayed.save")

    def test_its_game_is_found_here_or_by_a_flag(self):
        self.record(1)
        (self.folder / "game.json").rename(self.folder / "moved.json")
        self.refuse("replay", "a.replay", "--verify", saying=["a.replay", "game.json", "--game"])
        self.succeed("replay", "a.replay", "--verify", "--game", "moved.json")

    def test_inputs_follow_their_names_when_actions_and_commands_change(self):
        played = self.record(60)
        self.compile_plugin("pilot", PILOT.replace(
            "CADRE_ACTIONS(", 'CADRE_ACTIONS({"brake", CADRE_ACTION_BUTTON, ""}, ').replace(
            "int32_t amount; cadre_vec3 at;", "cadre_vec3 at; int64_t amount;"))
        self.assertEqual(self.ask("replay", "a.replay", "--verify")["counters"], played["counters"])

    @needs_plugins("skirmish", "navigation")
    def test_a_minute_of_skirmish_with_a_restless_player_takes_under_100_kb(self):
        pick = random.Random(1)
        moves = [action(tick / 15, name, pick.uniform(-1, 1))
                 for tick in range(900) for name in ("move_x", "move_y", "look_yaw", "look_pitch")]
        self.play("skirmish", 900, "--input", self.script(*moves), "--record", "a.replay",
                  "--fps", 15)
        self.assertLess((self.folder / "a.replay").stat().st_size, 100_000)

    @needs_plugins("skirmish", "navigation")
    def test_shots_from_a_hand_are_the_same_whoever_watches_from_wherever(self):
        script = self.script(action(0.1, "move_y", 1), action(0.3, "fire", 1))
        played = self.play("skirmish", 30, "--input", script, "--record", "a.replay")
        self.assertGreater(played["counters"]["shots"], 5)
        # In a small picture everyone is far away, and is posed less often.
        for cameras, size in (0, "1280x720"), (1, "16x16"), (4, "4096x4096"):
            replayed = self.ask("replay", "a.replay", "--verify", "--players", cameras,
                                "--size", size)
            self.assertEqual(replayed["hash"], played["hash"])


class Interrupted(WalkerTest):
    def test_a_killed_recording_plays(self):
        game, replay = self.walker_game(), self.folder / "a.replay"
        with subprocess.Popen([BUILD / "cadre", "run", game, "--headless", "--record", replay]) \
                as process:
            while process.poll() is None and (not replay.exists() or replay.stat().st_size < 9000):
                time.sleep(0.005)
            process.kill()
        done = self.call("replay", replay, "--verify", "--json")
        self.assertIn("was cut short", done.stderr)
        summary = json.loads(done.stdout)
        self.assertGreater(summary["ticks"], 100)
        self.assertEqual(summary["hash"], self.play(game, summary["ticks"])["hash"])

    def test_a_kill_loses_no_tick(self):
        game = self.walker_game(STEP="if (tick->number == 40) raise(SIGKILL)")
        self.call("run", game, "--headless", "--record", "a.replay")
        self.build()
        self.assertEqual(self.ask("replay", "a.replay", "--verify")["ticks"], 40)

    def test_a_verification_that_is_interrupted_says_so(self):
        self.play(self.walker_game(), 30, "--record", "a.replay")
        self.build(STEP="if (tick->number == 5) raise(SIGINT)")
        self.assertIn("not checked", self.call("replay", "a.replay", "--verify").stderr)

    def test_a_file_cut_anywhere_plays_what_it_has(self):
        self.play(self.walker_game(), 100, "--record", "a.replay")
        whole = (self.folder / "a.replay").read_bytes()
        ticks = []
        for size in range(len(whole) - 1200, len(whole), 109):
            ticks.append(self.ask("replay", self.write("cut", whole[:size]), "--verify")["ticks"])
        self.assertEqual((ticks, ticks[-1]), (sorted(ticks), 100))
        self.assertLess(ticks[0], 100)
        self.refuse("replay", self.write("cut", whole[:100]), "--verify", saying="cut short")

    def test_damage_within_a_finished_replay_is_refused(self):
        self.play(self.walker_game(), 100, "--record", "a.replay")
        content = bytearray((self.folder / "a.replay").read_bytes())
        content[len(content) // 2] ^= 4
        self.refuse("replay", self.write("bad", content), "--verify", saying="damaged at byte")

    def test_a_kill_does_not_hide_earlier_damage(self):
        self.play(self.walker_game(), 300, "--record", "a.replay")
        killed = (self.folder / "a.replay").read_bytes()[:-10]
        # These cover every byte of a tick's records: kinds, sizes, contents and checksums.
        for at in range(len(killed) // 2, len(killed) // 2 + 21):
            damaged = killed[:at] + bytes([killed[at] ^ 0x84]) + killed[at + 1:]
            self.refuse("replay", self.write("bad", damaged), "--verify", saying="damaged at byte")

    def test_a_recording_that_cannot_be_written_ends_the_game(self):
        self.refuse("run", self.walker_game(), "--headless", "--record", "/dev/full",
                    saying="/dev/full: cannot be written: No space left")


class Crashes(WalkerTest):
    def crash(self, *arguments):
        # A sanitizer would turn the signal into an exit status.
        signals = ":handle_segv=0:handle_abort=0:handle_sigfpe=0"
        done = self.call(
            *arguments, "--headless", "--threads", 3,
            env={**os.environ, "ASAN_OPTIONS": os.environ.get("ASAN_OPTIONS", "") + signals},
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CORE, (0, 0)))
        self.assertIn(-done.returncode, (signal.SIGSEGV, signal.SIGABRT), done.stderr)
        return done.stderr

    def check(self, words, *entities, **fault):
        game = self.walker_game(*entities, **fault)
        said = self.crash("run", game, "--ticks", 30, "--record", "a.replay")
        self.assertRegex(said, words)
        self.assertIn("the replay a.replay leads up to it", said)
        self.assertRegex(self.crash("replay", "a.replay"), words)

    def test_a_crash_in_an_update_names_plugin_type_and_tick_and_comes_again_in_the_replay(self):
        for fault in SEGFAULT, "abort()", 'bottomless("")':
            with self.subTest(fault):
                self.check("plugin walkers crashed in the update of type walker at tick 17",
                           STEP=f"if (tick->number == 17) {fault}")
        self.build()
        self.assertEqual(self.ask("replay", "a.replay", "--verify")["ticks"], 17)

    def test_so_does_one_in_a_think_slice_between_updates(self):
        self.check("plugin walkers crashed in the think of type walker at tick 17",
                   {"type": "walker", "count": 7}, THINK=f"if (tick->number == 17) {SEGFAULT}")

    def test_so_does_one_on_several_workers(self):
        self.check("plugin walkers crashed in the update of type walker at tick 2",
                   {"type": "walker", "count": 20000}, PARALLEL="true",
                   STEP='if (tick->number == 2) bottomless("")')

    def test_a_call_of_exit_is_a_crash(self):
        for fault in "exit(0)", "quick_exit(0)":
            with self.subTest(fault):
                self.check("plugin walkers crashed in the update of type walker at tick 2: a call "
                           "of exit", {"type": "walker", "count": 20000}, PARALLEL="true",
                           STEP=f"if (tick->number == 2) {fault}")
        self.assertIn("a call of exit", self.crash("replay", "a.replay", "--verify"))

    def test_a_crash_in_a_representation_names_its_plugin(self):
        self.check(r'(?s)crashed in "compose" after tick 5.*belongs to plugin walkers',
                   DRAW=f"static int frames; if (++frames == 10) {SEGFAULT}")


class ChangedPlugins(WalkerTest):
    WIDER = {"MEMBERS": "double stamina; uint16_t mood; int64_t steps; float luck;",
             "FIELDS": 'F(stamina, .renamed_from = "energy"), F(mood), F(steps), F(luck)'}
    FEWER = {"MEMBERS": "int32_t steps; float energy;", "FIELDS": "F(steps), F(energy)"}
    STUMBLE = "self->steps -= tick->number == 23"

    def verify(self, *recording_flags, **macros):
        self.play(self.walker_game(), 40, "--record", "a.replay", *recording_flags)
        self.build(**macros)
        done = self.call("replay", "a.replay", "--verify", "--json")
        self.assertEqual(done.returncode, "STEP" in macros, done.stderr)
        return json.loads(done.stdout)

    def assert_stumbles(self, found, earliest_tick, tick, compared_tick):
        self.assertEqual((found["earliest_tick"], found["tick"], found["compared_tick"]),
                         (earliest_tick, tick, compared_tick))
        difference, = found["differences"]
        self.assertRegex(difference["entity"], 'walker "wanda"')
        self.assertEqual((difference["field"], difference["values"]),
                         ("steps", [str(compared_tick), str(compared_tick - 1)]))

    def test_other_fields_with_the_same_rules_pass(self):
        for fields in self.WIDER, self.FEWER:
            self.assertEqual(self.verify(**fields)["ticks"], 40)

    def test_other_rules_are_found_at_their_tick_and_described_at_the_next_state(self):
        self.assert_stumbles(self.verify(STEP=self.STUMBLE), 23, 23, 40)
        self.assert_stumbles(self.verify("--record-states", STEP=self.STUMBLE), 23, 23, 23)

    def test_the_tick_is_exact_after_fields_were_added_reordered_widened_and_renamed(self):
        self.assert_stumbles(self.verify(STEP=self.STUMBLE, **self.WIDER), 23, 23, 40)

    def test_after_a_field_was_removed_it_takes_recorded_states_to_be_exact(self):
        self.assert_stumbles(self.verify(STEP=self.STUMBLE, **self.FEWER), 1, 40, 40)
        self.assert_stumbles(self.verify("--record-states", STEP=self.STUMBLE, **self.FEWER),
                             23, 23, 23)

    def test_without_verify_it_warns_and_plays_on(self):
        self.verify(STEP=self.STUMBLE)
        done = self.call("replay", "a.replay", "--headless", "--json")
        self.assertEqual((done.returncode, json.loads(done.stdout)["ticks"]), (0, 40))
        self.assertIn("left the recording by tick 23", done.stderr)
