"""The flags and the reports of `cadre conform`."""
import re
import shlex
import xml.etree.ElementTree as ElementTree

from conforming import ConformTest, library, with_fault
from host import SOURCE, needs_plugins


class Command(ConformTest):
    def test_hang_is_a_result_and_what_builds_on_it_is_skipped(self):
        for limit in (1, 8, 60):  # A busy machine may not get as far as the update in time.
            checks = self.conform(library("entities"), "--only", "plugin.r*", "--timeout", limit,
                                  fault="hangs")
            detail = self.those("failed", checks).get("plugin.runs", "")
            if "in the update" in detail:
                break
        self.assertRegex(detail, f"hung.* {limit} s in the update of walker")
        self.assertIn("--timeout", checks["plugin.runs"]["remedy"])
        self.assertEqual(self.those("skipped", checks),
                         {"plugin.reloads": "plugin.runs has to pass first"})

    def test_one_fault_fails_one_check_and_the_rest_go_on(self):
        for fault, name in (("crashes", "plugin.runs"), ("crashes_late", "plugin.runs"),
                            ("counts_in_static", "entity.statics"),
                            ("uses_address", "entity.processes"),
                            ("counts_in_context", "entity.resume")):
            checks = self.conform(library("entities"), fault=fault)
            self.assertEqual(list(self.those("failed", checks)), [name])
            self.assertEqual(checks["entity.imports"]["result"], "passed")

    def test_a_death_has_its_own_remedy_unless_the_check_set_out_to_cause_it(self):
        for name, fault, words in (("entity.threads", "crashes", "stops where it crashes"),
                                   ("entity.stale_ids", "crashes", "cadre_look_up"),
                                   ("entity.stale_ids", "exits", "Never call exit")):
            checks = self.conform(library("entities"), "--only", name, fault=fault)
            self.assertIn(words, checks[name]["remedy"])

    def test_junit_never_replaces_a_plugin_or_the_game(self):
        self.write("mine.so", library("entities").read_bytes())
        self.write("yard/game.json", "{}")
        for junit in "mine.so", "yard/game.json":
            self.refuse("conform", "mine", "--game", "yard", "--junit", junit,
                        saying=f"{junit}: ")

    def test_file_that_is_no_plugin_is_named(self):
        half = library("entities").read_bytes()[:5000]
        for path in (self.write("empty.so", ""), self.write("text.so", "hello"),
                     self.write("half.so", half), self.compile_plugin("plain", "int answer;")):
            failed = self.those("failed", self.conform(path))
            self.assertEqual(list(failed), ["plugin.loads"])
            self.assertIn(path.name, failed["plugin.loads"])

    def test_only_takes_checks_groups_and_wildcards(self):
        checks = self.conform("spatial_grid", "--only", "spatial", "--only", "*.s[il]*")
        self.assertEqual(list(checks), ["plugin.sizes", "plugin.slots", "spatial.queries",
                                        "spatial.degenerate", "spatial.short_buffers"])

    def test_look_is_checked_only_when_asked_for(self):
        flags = library("toon"), "--only", "renderer.[lo]*"
        self.assertEqual(list(self.conform(*flags)), ["renderer.overlay"])
        self.assertEqual(list(self.those("failed", self.conform(*flags, "--look"))),
                         ["renderer.look"])

    def test_seed_decides_the_random_values(self):
        first, again, other = (
            self.those("failed", self.conform(library("spatial"), "--only", "spatial.queries",
                                              "--seed", seed, fault="ignores_moves"))
            for seed in (5, 5, 6))
        self.assertEqual(first, again)
        self.assertNotEqual(first, other)

    def test_game_gives_the_plugin_its_entities(self):
        game = self.game({"type": "walker", "name": "giant", "mass": 0},
                         plugins=[library("entities")])
        flags = library("entities"), "--only", "entity.defaults"
        self.assertEqual(self.those("failed", self.conform(*flags, fault="divides_by_zero")), {})
        checks = self.conform(*flags, "--game", game, fault="divides_by_zero")
        self.assertIn("giant", self.those("failed", checks)["entity.defaults"])

    def test_failure_prints_rule_remedy_and_a_command_that_crashes_in_its_own_process(self):
        plugin = self.write("Kim's plugins/entities.so", library("entities").read_bytes())
        done = self.call("conform", plugin, "--only", "plugin.runs", **with_fault("crashes"))
        self.assertRegex(done.stdout,
                         r"FAILED  plugin.runs: it crashed.*\n +where:  the update of walker: "
                         r".*entities.c:\d+, in end_the_game\n +rule: .*\n +remedy: ")
        self.assertTrue(done.stdout.endswith("0 passed, 1 failed, 0 skipped\n"))
        again = shlex.split(re.search(r"repeat: cadre (.*)", done.stdout)[1])
        self.assertEqual(self.call(*again, **with_fault("crashes")).stdout, done.stdout)
        command = shlex.split(re.search(r"gdb --args cadre (.*)", done.stdout)[1])
        self.assertEqual(self.call(*command, **with_fault("crashes")).returncode, -11)
        self.assertIn("passed  plugin.runs", self.succeed(*command))

    def test_junit_has_a_suite_for_each_plugin_and_survives_any_output(self):
        done = self.call("conform", library("lifetime"), "spatial_grid", "--only", "plugin.[or]*",
                         "--junit", "results.xml", **with_fault("refuses_to_open"))
        self.assertEqual(done.returncode, 1)
        broken, sound = ElementTree.parse(self.folder / "results.xml").getroot()
        counts = [[suite.get(key) for key in ("name", "tests", "failures", "skipped")]
                  for suite in (broken, sound)]
        self.assertEqual(counts, [["lifetime", "3", "1", "2"], ["spatial_grid", "3", "0", "0"]])
        self.assertIn("no licence", broken.find("testcase/failure").get("message"))
        self.assertIn('<looking> for a "licence"', broken.find("testcase/system-out").text)

    @needs_plugins("navigation")
    def test_commands_in_the_manual_pass(self):
        manual = (SOURCE / "docs/conformance.md").read_text()
        commands = re.findall(r"^cadre (conform .*)", manual, re.M)
        self.assertTrue(commands)
        for command in commands:
            self.succeed(*command.split())

    def test_bad_usage_is_refused_before_anything_runs(self):
        self.refuse("conform", saying="needs PLUGIN")
        self.refuse("conform", "missing.so", saying="missing.so")
        self.refuse("conform", "basic", saying='did you mean "basics"')
        self.refuse("conform", "basics", "--only", "entity.finit", saying='"entity.finite"')
        self.refuse("conform", "basics", "--only", "renderer", saying="applies to basics")
        self.refuse("conform", "basics", "--debug", "entity", saying="--debug")
        self.refuse("conform", "basics", "--timeout", 0, saying="--timeout")
        self.refuse("conform", "basics", "--junit", "no/folder.xml", saying="no/folder.xml")
        self.refuse("conform", "basics", "--game", "missing.json", saying="missing.json")
