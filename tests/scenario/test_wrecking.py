"""The wrecking game's rules, and a collapse that is saved, reloaded, rewound and served."""
import json

from host import BUILD, needs_plugins
from online import OnlineTest
from pilot import action
from watched_game import WatchTest
from window import WindowTest

# Driving up to the wall and stopping swings the ball through it.
CHARGE = [action(0, "drive", 1), action(1.6, "drive", 0)]

# A ball that is already flying at a small wall, so that it collapses with nobody playing.
COLLAPSE = {"plugins": ["physics", "wrecking"], "entities": [
    {"type": "job", "name": "job"},
    {"type": "body", "position": [0, -1, 0], "shape": {"half": [90, 1, 90]},
     "rigid": {"motion": "static"}},
    {"type": "building", "plan": "wall", "width": 3, "height": 8},
    {"type": "body", "name": "ball", "position": [0, 8, -7], "shape": {"form": "capsule"},
     "rigid": {"mass": 900}},
    {"type": "joint", "kind": "distance", "a": "ball", "position": [0, 8, 0]}]}


class WreckingTest(WatchTest):
    def job(self, save):
        return next(e["fields"] for e in self.ask("dump", save)["entities"] if e["name"] == "job")

    def collapse(self, **keys):
        return self.write("game.json", json.dumps({**COLLAPSE, **keys}))


class Rules(WreckingTest):
    def after(self, ticks, events, *flags):
        script = self.write("input.json", json.dumps(events))
        self.play("wrecking", ticks, "--fps", 15, "--input", script, "--save", "end.save", *flags)
        return self.job("end.save")

    def test_the_yard_stands_until_it_is_hit(self):
        job = self.after(60, [])
        self.assertEqual((job["stage"], job["fallen"], job["seconds_left"]), ("waiting", 0, 90))
        entities = self.ask("dump", "end.save")["entities"]
        self.assertEqual(job["bricks"], sum(each["type"] == "brick" for each in entities))

    def test_the_job_is_done_at_its_goal_or_fails_when_time_is_up(self):
        self.assertEqual(self.after(66, CHARGE, "--set", "job.goal=0.03")["stage"], "done")
        self.assertEqual(self.after(66, CHARGE, "--set", "job.seconds_left=0.5")["stage"], "failed")

    def test_the_yard_is_built_again_on_request(self):
        fresh = self.after(1, [])
        job = self.after(56, [*CHARGE, action(3.6, "again", 1)])
        self.assertEqual((job["stage"], job["fallen"], job["bricks"]),
                         ("waiting", 0, fresh["bricks"]))


class Collapse(WreckingTest, OnlineTest):
    def test_a_save_a_replay_and_a_rollback_all_end_with_one_hash(self):
        game = self.collapse()
        whole = self.play(game, 60, "--record", "whole.replay", "--save", "end.save")["hash"]
        self.play(game, 30, "--save", "half.save")
        self.assertLess(0, self.job("half.save")["fallen"])
        self.assertLess(self.job("half.save")["fallen"], self.job("end.save")["fallen"])
        self.assertEqual(self.play(game, 30, "--load", "half.save")["hash"], whole)
        self.assertEqual(self.ask("replay", "whole.replay", "--verify")["hash"], whole)
        self.assertEqual(self.play(game, 60, "--synctest", "--threads", 1)["hash"], whole)

    @needs_plugins("net_enet")
    def test_one_who_joins_in_the_middle_of_it_ends_with_the_servers_hash(self):
        game = self.collapse()
        server = self.serve(game, 1)
        player = self.join(server, game)
        server.wait_for("the match starts")
        OnlineTest.watch(self, server, game, 26)
        late = self.join(server, game, "--spectate")
        server.wait_for(r"joined at tick \d\d")
        OnlineTest.watch(self, server, game, 10)
        server.process.terminate()
        self.agree(server, player, late)

    def test_reloading_the_solver_in_the_middle_of_it_changes_nothing(self):
        library = (BUILD / "plugins/physics.so").read_bytes()
        self.write("physics.so", library)
        # Each build of this plugin says when it first ticks.
        self.write("unit.so", self.build())
        later = self.build("-DBUILD=2")
        game = self.collapse(plugins=["physics", "wrecking", "unit"],
                             entities=[*COLLAPSE["entities"], {"type": "unit"}])
        self.play(game, 26, "--save", "start.save")
        self.watch("--headless", "--load", "start.save")
        self.expect("build 1 ticks")
        self.replace("physics.so", library + b"\0")
        self.expect("reloaded", "physics")
        self.replace("unit.so", later)
        self.expect("build 2 ticks")
        self.finish()
        self.play(game, self.tick, "--save", "plain.save")
        plain = [each["fields"] for each in self.ask("dump", "plain.save")["entities"]]
        self.assertEqual(*([each for each in entities if "rigid" in each]
                           for entities in (self.entities, plain)))


class Rewind(WindowTest, WreckingTest):
    def test_a_collapse_that_is_rewound_comes_again_to_the_same_hash(self):
        game = self.collapse()
        self.start("run", game, "--renderer", "null", "--save", "end.save")
        self.until(lambda frame: frame["tick"] > 32)
        self.x.do("keydown", "BackSpace")
        self.addCleanup(self.x.do, "keyup", "BackSpace")
        self.until(lambda frame: frame["tick"] < 28)
        self.x.do("keyup", "BackSpace", "key", "comma")
        self.until(lambda frame: frame["tick"] > 36)
        summary = self.close()
        self.assertGreater(self.job("end.save")["fallen"], 0)
        self.assertEqual(summary["hash"], self.play(game, summary["ticks"])["hash"])
