"""The flags and outputs of `cadre run`, and `cadre view` and `cadre doctor`, without a window."""
import json
import math
import os
import signal
import struct
import subprocess

from host import BUILD, SOURCE, HostTest, needs_plugins
from pilot import CAMERA, PilotTest

SOLDIER = SOURCE / "examples/crowd/soldier.glb"
NO_DISPLAY = {name: value for name, value in os.environ.items()
              if name not in ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER")}


def cube(name, **fields):
    return {"type": "prop", "name": name, **fields}


def split_glb(path):
    content = path.read_bytes()
    end = 20 + struct.unpack_from("<I", content, 12)[0]
    return json.loads(content[20:end]), content[end:]


def join_glb(document, rest):
    text = json.dumps(document).encode()
    text += b" " * (-len(text) % 4)
    head = struct.pack("<4sIII4s", b"glTF", 2, 20 + len(text) + len(rest), len(text), b"JSON")
    return head + text + rest


class Running(PilotTest):
    def test_the_summary_counts_the_work_and_the_savings(self):
        game = self.game(CAMERA, cube("still"), cube("moving", velocity=[1, 0, 0]),
                         cube("unseen", position=[0, 0, 99], velocity=[0, 0, 1]))
        summary = self.play(game, 10, "--threads", 3, "--simd", "scalar", "--spatial", "bvh")
        wanted = {"ticks": 10, "frames": 20, "entities": 4, "renderer": "null", "spatial": "bvh",
                  "threads": 3, "simd": "scalar", "counters": {}}
        self.assertEqual({key: summary[key] for key in wanted}, wanted)
        self.assertRegex(summary["hash"], "^[0-9a-f]{16}$")
        self.assertEqual(summary["view"]["drawn"], 2 * 20)
        self.assertIn(summary["hash"], self.succeed("run", game, "--headless", "--ticks", 10))

    def test_plugins_are_chosen_by_path_too(self):
        summary = self.play(self.game(), 1, "--renderer", BUILD / "plugins/render_null.so",
                            "--spatial", BUILD / "plugins/spatial_bvh.so")
        self.assertEqual((summary["renderer"], summary["spatial"]), ("null", "bvh"))

    def test_the_seed_and_a_field_can_be_overridden(self):
        game = self.game(CAMERA, cube("a"))
        frame = self.trace(game, 1, "--set", "a.position=[1, 2, 3]")[-1]
        self.assertEqual(frame["views"][0]["drawn"][0]["position"], [1, 2, 3])
        self.assertNotEqual(self.play(game, 1, "--seed", 5)["hash"], self.play(game, 1)["hash"])

    def test_no_players_is_one_watching_view(self):
        game = self.game(CAMERA, cube("a"))
        for players, views in (0, 1), (1, 1), (4, 4):
            frame = self.trace(game, 1, "--players", players)[-1]
            self.assertEqual([view["drawn_count"] for view in frame["views"]], [1] * views)

    def test_zero_ticks_is_one_frame_of_the_start(self):
        summary = self.play(self.pilot_game(), 0, "--fps", 1)
        self.assertEqual((summary["ticks"], summary["frames"]), (0, 1))

    def test_the_trace_has_named_entities_and_their_joints(self):
        game = self.game(CAMERA, {"type": "prop"}, cube("man", model=SOLDIER, position=[3, 0, 0]))
        frames = self.trace(game, 2)
        self.assertEqual([(frame["frame"], frame["tick"]) for frame in frames],
                         [(1, 0), (2, 1), (3, 1), (4, 2)])
        view = frames[-1]["views"][0]
        self.assertEqual((view["drawn_count"], len(view["drawn"])), (2, 1))

        document = split_glb(SOLDIER)[0]
        matrices = self.ask("inspect", SOLDIER)["nodes"]
        wanted = {document["nodes"][i]["name"]: matrices[i] for i in document["skins"][0]["joints"]}
        joints = view["drawn"][0]["joints"]
        self.assertEqual(set(joints), set(wanted))
        for name, matrix in wanted.items():
            self.assertLess(math.dist(joints[name], (matrix[12] + 3, *matrix[13:15])), 1e-4, name)

    def test_the_profile_has_frames_updates_and_slices_by_plugin(self):
        self.play(self.pilot_game(), 5, "--profile", "profile.json")
        events = json.loads((self.folder / "profile.json").read_text())
        names = [event["name"] for event in events if event["ph"] == "B"]
        counts = {"frame": 10, "update": 5, "think": 20, "pilot: update pilot": 5,
                  "pilot: think pilot": 5}
        self.assertEqual({name: names.count(name) for name in counts}, counts)
        self.assertEqual(sum(event["ph"] == "E" for event in events), len(names))

    def test_a_state_that_is_no_longer_finite_gets_a_warning(self):
        game = self.game(cube("rocket", velocity=[3e38, 0, 0]))
        done = self.call("run", game, "--headless", "--ticks", 30)
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertRegex(done.stderr, "rocket.*position")

    def test_a_signal_ends_the_game_at_a_commit(self):
        game = self.pilot_game()
        os.mkfifo(self.folder / "trace")
        for number in signal.SIGINT, signal.SIGTERM:
            command = [BUILD / "cadre", "run", game, "--headless", "--fps", "200", "--json",
                       "--trace", "trace"]
            with subprocess.Popen(command, cwd=self.folder, stdout=subprocess.PIPE) as process:
                with open(self.folder / "trace") as trace:
                    trace.readline()
                    process.send_signal(number)
                    last_frame = json.loads(trace.readlines()[-1])
                summary = json.load(process.stdout)
            self.assertEqual((process.returncode, summary["frames"]), (0, last_frame["frame"]))
            self.assertEqual(summary["hash"], self.play(game, summary["ticks"])["hash"])


class Refusals(HostTest):
    def test_bad_flags_are_explained(self):
        game = self.game()
        for flag, values in {
            "--fps": ["0", "-30", "30,", "fast", "nan", "30;60", ",".join(["30"] * 65)],
            "--size": ["640", "0x0", "640x", "640x-1", "99999x1", "640x480x3"],
            "--players": ["5"],
        }.items():
            for value in values:
                self.refuse("run", game, "--headless", "--ticks", 1, flag, value, saying=flag)
        self.refuse("run", game, "--headless", "--renderer", "vulcan", saying='mean "vulkan"')
        self.refuse("run", game, "--headless", "--renderer", "basics", saying="cadre.renderer")

    def test_an_output_that_cannot_be_written_is_found_before_the_work(self):
        for flag in "--screenshot", "--trace", "--profile":
            for path in "absent/out", ".":
                self.refuse("run", self.game(), "--headless", flag, path,
                            saying=f"{path}: cannot be written")

    def test_a_full_disk_is_reported(self):
        self.refuse("run", self.game(), "--headless", "--trace", "/dev/full", saying="No space")
        for flag in "--trace", "--profile":
            self.refuse("run", self.game(), "--headless", "--ticks", 1, flag, "/dev/full",
                        saying="/dev/full: cannot be written")

    def test_a_run_that_is_refused_leaves_old_outputs_alone(self):
        old = [self.write(name, "old") for name in ("a.png", "a.jsonl", "a.json")]
        self.refuse("run", "absent.json", "--headless", "--screenshot", old[0], "--trace", old[1],
                    "--profile", old[2], saying="absent.json")
        self.assertEqual([path.read_text() for path in old], ["old"] * 3)

    def test_the_null_renderer_takes_no_screenshot(self):
        self.refuse("run", self.game(), "--headless", "--renderer", "null", "--screenshot", "a.png",
                    saying="cannot take a screenshot")

    @needs_plugins("platform_sdl")
    def test_without_a_display_it_points_to_headless(self):
        self.refuse("run", self.game(), "--renderer", "null", env=NO_DISPLAY,
                    saying=["no display", "--headless"])


class Viewing(HostTest):
    def view(self, *flags, model=SOLDIER):
        self.succeed("view", model, "--headless", "--trace", "trace.jsonl", *flags)
        lines = (self.folder / "trace.jsonl").read_text().splitlines()
        return [json.loads(line)["views"][0]["drawn"][0]["joints"] for line in lines]

    def test_a_clip_plays_unless_a_time_holds_it(self):
        held = self.view("--clip", "run", "--time", 0.2, "--ticks", 10)
        playing = self.view("--clip", "run", "--ticks", 10)
        self.assertEqual(held[0], held[-1])
        self.assertNotEqual(playing[0], playing[-1])
        self.assertNotEqual(held[0], self.view("--clip", "run", "--time", 0.4)[0])

    def test_a_model_of_any_size_is_framed_alike(self):
        usual = self.view()[0]
        for size in 1e-5, 1e6:
            document, rest = split_glb(SOLDIER)
            scene = document["scenes"][0]
            document["nodes"].append(
                {"children": scene["nodes"], "scale": [size] * 3, "translation": [9 * size, 0, 0]})
            scene["nodes"] = [len(document["nodes"]) - 1]
            joints = self.view(model=self.write("resized.glb", join_glb(document, rest)))[0]
            for name, place in usual.items():
                self.assertLess(math.dist(joints[name], place), 1e-3, (size, name))

    def test_mistakes_are_named(self):
        self.refuse("view", SOLDIER, "--headless", "--clip", "wakl", saying='did you mean "walk"')
        self.refuse("view", SOLDIER, "--headless", "--time", 1, saying="--clip")
        self.refuse("view", "absent.glb", "--headless", saying="absent.glb")
        self.refuse("view", self.write("a.txt", "text"), "--headless", saying="a.txt")

    @needs_plugins("render_vulkan")
    def test_the_screenshot_is_a_png_of_the_size_asked_for(self):
        self.succeed("view", SOLDIER, "--headless", "--size", "96x54", "--screenshot", "a.png")
        self.assertEqual(struct.unpack_from(">4s12xII", (self.folder / "a.png").read_bytes()),
                         (b"\x89PNG", 96, 54))


class Doctor(HostTest):
    @needs_plugins("render_vulkan")
    def test_it_tells_what_is_missing_and_how_to_get_it(self):
        report = {row["name"]: row for row in self.ask("doctor", env=NO_DISPLAY)}
        self.assertTrue(report["vulkan"]["found"], report["vulkan"])
        self.assertFalse(report["display"]["found"])
        self.assertIn("--headless", report["display"]["remedy"])
        no_driver = {**NO_DISPLAY, "VK_ICD_FILENAMES": str(self.folder / "absent.json")}
        self.assertRegex(self.succeed("doctor", env=no_driver), "vulkan +missing.*\n.*Install")
