"""Running out of memory or disk, and outputs that cannot be written: a clear error, and no harm."""
import os
import resource
import shutil
import unittest

from host import SOURCE, HostTest, needs_plugins
from installed import is_sanitized

OUTPUTS = ("--save", "--record", "--screenshot", "--trace", "--profile")
HOURS = ("--headless", "--ticks", 10 ** 12, "--size", "64x64")

# glibc's loader ends the process itself, with no way to hear of it, in two places: when its table
# of C++'s unique symbols cannot grow, and when a library first touches its thread-local data.
LOADERS_LAST_WORDS = "out of memory\n", "cannot allocate memory for thread-local data: ABORT\n"


def room_for(size):
    """A quota fails a write as a full disk does, and needs no root."""
    return {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))}


class InTheYard(HostTest):
    def setUp(self):
        super().setUp()
        shutil.copytree(SOURCE / "tests/fuzz/yard", self.folder, dirs_exist_ok=True)

    def files(self):
        return {path: path.read_bytes() for path in self.folder.rglob("*") if path.is_file()}

    def refuse_harmlessly(self, *arguments, **options):
        before = self.files()
        self.refuse(*arguments, **options)
        self.assertEqual(self.files(), before)


@needs_plugins("gltf", "view")
class Outputs(InTheYard):
    def test_a_path_that_cannot_be_written_is_found_before_the_work(self):
        (self.folder / "folder").mkdir()
        (self.folder / "dangling").symlink_to("absent/file")
        for flag in OUTPUTS:
            for path in ("absent/file", "folder", "props.json/file", "dangling"):
                with self.subTest(flag=flag, path=path):
                    self.refuse_harmlessly("run", "props.json", *HOURS, flag, path,
                                           saying=f"{path}: cannot be written")

    def test_a_full_disk_is_found_before_the_work(self):
        self.write("old", "precious")
        for flag in OUTPUTS:
            with self.subTest(flag):
                self.refuse_harmlessly("run", "props.json", *HOURS, flag, "old",
                                       saying="old: cannot be written", **room_for(0))

    def check_full_disk(self, *command, room=40):
        """The command ends with the flag of an output."""
        self.succeed(*command, "old")
        self.refuse_harmlessly(*command, "old", saying="old: cannot be written", **room_for(room))
        (self.folder / "old").unlink()

    def test_a_disk_that_fills_leaves_the_older_file(self):
        for flag in ("--save", "--record"):
            with self.subTest(flag):
                self.check_full_disk("run", "props.json", "--headless", "--ticks", 1, flag)

    @needs_plugins("render_vulkan")
    def test_a_disk_that_fills_leaves_the_older_screenshot(self):
        self.check_full_disk("run", "props.json", "--headless", "--ticks", 0, "--size", "32x32",
                             "--screenshot")

    @needs_plugins("render_vulkan")
    def test_a_screenshot_is_what_its_name_says(self):
        self.play("props.json", 0, "--size", "32x32", "--screenshot", "s.JPG")
        self.assertEqual((self.folder / "s.JPG").read_bytes()[:3], b"\xff\xd8\xff")
        self.refuse_harmlessly("run", "props.json", *HOURS, "--screenshot", "s.webp",
                               saying="s.webp: a screenshot is a .png or a .jpg")

    def test_a_stream_that_fills_the_disk_ends_the_run(self):
        for flag in ("--record", "--trace"):
            with self.subTest(flag):
                self.refuse("run", "props.json", *HOURS, flag, flag[2:],
                            saying=f"{flag[2:]}: cannot be written", **room_for(4000))
        self.assertGreater(self.ask("replay", "record", "--headless")["ticks"], 10)
        self.refuse("run", "props.json", "--headless", "--ticks", 50, "--profile", "/dev/full",
                    saying="/dev/full: cannot be written: No space left")

    def test_an_output_never_replaces_an_input_or_another_output(self):
        self.write("input.jsonl", "\n")
        self.write("base/game.json", '{"extends": "../props.json"}')
        self.play("base", 0, "--save", "kept.save")
        for flags in (("--trace", "base/game.json"), ("--save", "props.json"),
                      ("--profile", "./yard.gltf"),
                      ("--input", "input.jsonl", "--record", "input.jsonl"),
                      ("--load", "kept.save", "--trace", "kept.save"),
                      ("--record", "new", "--quick-save", "new"),
                      ("--quick-save", "props.json"),
                      ("--trace", "new", "--profile", "base/../new")):
            with self.subTest(flags):
                self.refuse_harmlessly("run", "base", *HOURS, *flags, saying="cannot be both")
        self.play("base", 1, "--load", "kept.save", "--save", "kept.save",
                  "--quick-save", "kept.save", "--trace", "/dev/null", "--profile", "/dev/null")

    @needs_plugins("navigation")
    def test_a_bake_keeps_the_older_navmesh(self):
        self.write("yard.navmesh", "CADRENAV, and precious")
        for size in 0, 40:
            with self.subTest(size):
                self.refuse_harmlessly("bake", "yard.gltf",
                                       saying="yard.navmesh: cannot be written", **room_for(size))

    def test_a_disk_that_fills_leaves_the_older_report(self):
        self.check_full_disk("conform", "basics", "--only", "plugin.opens", "--junit", room=100)

    def test_half_a_project_is_removed(self):
        self.refuse_harmlessly("new", "rover", saying="cannot be written", **room_for(1000))
        self.succeed("new", "rover")


@needs_plugins("gltf", "view")
@unittest.skipIf(is_sanitized(),
                 "the sanitizer has an allocator of its own, and reserves terabytes")
class Memory(InTheYard):
    def test_any_allocation_may_fail(self):
        shim = self.compile_plugin("shim", (SOURCE / "tests/scenario/failing_malloc.c").read_text())

        def run(failing):
            return self.call("run", "props.json", "--headless", "--ticks", 2, "--threads", 1,
                             env={**os.environ, "LD_PRELOAD": str(shim),
                                  "FAILING_ALLOCATION": str(failing)})

        whole = run(0)
        self.assertGreater(whole.stderr.count("L"), 10)
        for failing, asker in enumerate(whole.stderr, 1):
            # The game file is parsed within the first hundred.
            if asker == "L" or failing < 100 or failing % 5 == 0:
                done = run(failing)
                with self.subTest(failing=failing, said=done.stderr):
                    if done.returncode == 0:
                        self.assertEqual(done.stdout, whole.stdout)
                    elif done.returncode == 127 and asker == "L":
                        self.assertIn(done.stderr, LOADERS_LAST_WORDS)
                    else:
                        self.assertEqual(done.returncode, 2)
                        self.assertIn("memory", done.stderr)

    def test_a_game_that_is_too_large_for_the_machine_says_so(self):
        self.write("old", "precious")
        game = self.game({"type": "prop", "count": 16000000})
        self.refuse_harmlessly(
            "run", game, *HOURS, "--threads", 1, "--save", "old", saying="out of memory",
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (256 << 20,) * 2))
