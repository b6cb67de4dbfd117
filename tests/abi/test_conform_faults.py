"""Every check has a plugin that fails it, and that plugin passes when its fault is switched off."""
import re

from conforming import ConformTest, library
from host import SOURCE, needs_plugins

# The check, the library, its fault, and words that the failure must have.
FAULTS = [
    ("plugin.loads", "lifetime", "newer_major", "but this host has ABI"),
    ("plugin.loads", "lifetime", "newer_minor", "but this host has ABI"),
    ("plugin.loads", "lifetime", "crashes_when_loaded", "while loading the library"),
    ("plugin.versions", "lifetime", "no_version", "version is empty"),
    ("plugin.versions", "lifetime", "unversioned_interface", '"test.greeting"'),
    ("plugin.sizes", "lifetime", "sizeless_table", "test.greeting/1 has the size 0"),
    ("plugin.sizes", "entities", "longer_vtable", "entity_types[0]"),
    ("plugin.slots", "spatial", "no_refresh", "no `refresh`"),
    ("plugin.exports", "symbols", "", "exports wobble"),
    ("plugin.opens", "lifetime", "refuses_to_open", "no licence"),
    ("plugin.runs", "entities", "crashes", "crashed (Segmentation fault) in the update of walker"),
    ("plugin.runs", "entities", "exits", "ended the process, with status 0"),
    ("plugin.reloads", "lifetime", "leaks_file", "10 more open files"),
    ("plugin.reloads", "lifetime", "leaks_thread", "10 more threads"),
    ("plugin.two_worlds", "entities", "counts_in_static", "another beside it"),
    ("plugin.memory_balance", "lifetime", "leaks_block", "16 bytes in 1 block"),
    ("plugin.memory_balance", "lifetime", "frees_twice", "free already"),
    ("plugin.memory_balance", "lifetime", "overruns_block", "past the end of a block of 16"),
    ("plugin.memory_refused", "lifetime", "trusts_memory", "crashed"),
    ("plugin.float_mode", "lifetime", "rounds_up", "in `open`"),
    ("entity.fields", "entities", "missing_field", "walker"),
    ("entity.fields", "entities", "empty_range", "walker.steps"),
    ("entity.imports", "symbols", "", "sinf"),
    ("entity.imports", "symbols", "", "rand"),
    ("entity.imports", "symbols", "", "time"),
    ("entity.defaults", "entities", "default_out_of_range", "walker.mass"),
    ("entity.random_values", "entities", "unbounded_index", "in the update of walker"),
    ("entity.random_messages", "entities", "trusts_payload", "crashed"),
    ("entity.stale_ids", "entities", "trusts_ids", "in the update of walker"),
    ("entity.finite", "entities", "divides_by_zero", "mass = 0"),
    ("entity.batches", "entities", "expects_one", "a batch that has none"),
    ("entity.batches", "entities", "expects_few", "crashed (Aborted)"),
    ("entity.writes", "entities", "writes_one_more", "the update of walker"),
    ("entity.writes", "entities", "moves_strangers", "position of conform_dummy"),
    ("entity.processes", "entities", "uses_process_id", "steps"),
    ("entity.processes", "entities", "uses_address", "steps"),
    ("entity.threads", "entities", "uses_thread_count", "1 and 5 threads"),
    ("entity.undeclared", "entities", "uses_padding", "steps"),
    ("entity.resume", "entities", "counts_in_context", "saved and loaded"),
    ("representation.hash", "representations", "writes_entity", "changes the state"),
    ("representation.hash", "representations", "reads_view", "a server and a run with a view"),
    ("representation.bounds", "representations", "short_reach", "a line 4 m from its entity"),
    ("representation.death", "representations", "keeps_entity", "a pointer that it kept"),
    ("representation.death", "representations", "expects_life", "after the death"),
    ("spatial.queries", "spatial", "ignores_moves", "key"),
    ("spatial.queries", "spatial", "forgets_a_removal", "not in the space"),
    ("spatial.degenerate", "spatial", "drops_points", "misses key"),
    ("spatial.short_buffers", "spatial", "overfills", "past the `capacity`"),
    ("spatial.short_buffers", "spatial", "stops_counting", "when it has room for 0"),
    ("renderer.restarts", "toon", "starts_once", "a second time"),
    ("renderer.zero_size", "toon", "needs_a_size", "a frame of 0x0"),
    ("renderer.stale_handles", "toon", "reuses_handles", "just destroyed"),
    ("renderer.stale_handles", "toon", "draws_destroyed", "a destroyed mesh"),
    ("renderer.pointers", "toon", "keeps_positions", "after the call"),
    ("renderer.coverage", "toon", "upside_down", "a square at the top left"),
    ("renderer.coverage", "toon", "instances_from_zero", "three of four instances"),
    ("renderer.coverage", "toon", "no_culling", "from behind"),
    ("renderer.depth", "toon", "no_depth_test", "drawn after a nearer one"),
    ("renderer.deformation", "toon", "bones_from_zero", "two bones"),
    ("renderer.deformation", "toon", "no_morphs", "morph target"),
    ("renderer.deformation", "toon", "no_lods", "level of detail"),
    ("renderer.views", "toon", "no_scissor", "four views"),
    ("renderer.overlay", "toon", "no_alpha", "a clear quad"),
    ("renderer.look", "toon", "", "in sRGB"),
    ("ai.contract", "mind", "no_body", "`body`"),
    ("ai.repeatable", "mind", "remembers_in_context", "two runs from one state"),
    ("ai.budget", "mind", "ignores_budget", "rays on a budget"),
    ("ai.budget", "mind", "overdraws", "what it did not have"),
    ("ai.vanishing", "mind", "trusts_target", "in the think of mind"),
]


class Faults(ConformTest):
    def test_each_fault_fails_its_check_and_is_told_the_rule_and_a_remedy(self):
        for name, family, fault, words in FAULTS:
            with self.subTest(check=name, fault=fault):
                check = self.conform(library(family), "--only", name, fault=fault)[name]
                self.assertEqual(check["result"], "failed", check["detail"])
                self.assertIn(words, check["detail"])
                self.assertTrue(check["rule"] and check["remedy"])

    def test_every_check_has_a_fault_and_is_in_the_manual(self):
        listed = {check["name"] for check in self.ask("conform", "--list")}
        self.assertEqual({name for name, *_ in FAULTS}, listed)
        manual = (SOURCE / "docs/conformance.md").read_text()
        self.assertEqual(set(re.findall(r"^\| `(\w+\.\w+)`", manual, re.M)), listed)

    def test_without_its_fault_each_plugin_passes_every_check(self):
        passed = set()
        for family in sorted({family for _, family, *_ in FAULTS} - {"symbols"}):
            with self.subTest(family=family):
                checks = self.conform(library(family))
                self.assertEqual(self.those("failed", checks) | self.those("skipped", checks), {})
                passed |= set(checks)
        self.assertEqual({name for name, *_ in FAULTS} - passed, {"renderer.look"})

    def test_older_plugin_with_a_shorter_descriptor_passes(self):
        checks = self.conform(library("lifetime"), fault="shorter_descriptor")
        self.assertEqual(self.those("failed", checks), {})

    @needs_plugins("soldier")
    def test_dummies_have_the_tags_of_an_installed_character(self):
        plugin = self.compile_plugin("hunter", """#include <cadre/combat.h>
            #include <cadre/plugin.h>
            static void update(const cadre_tick *tick, const cadre_batch *batch) {
                cadre_entity found;
                cadre_query query = {.tag = cadre_name_of(COMBAT_TARGET)};
                if (cadre_search(tick, query, &found, 1)) __builtin_trap();
            }
            static const cadre_entity_vtable type = {CADRE_STATELESS_TYPE("hunter"),
                                                     .update = update};
            CADRE_PLUGIN("hunter", "1.0.0", .entity_types = CADRE_LIST(&type))""")
        checks = self.conform(plugin, "--only", "plugin.runs")
        self.assertIn("in the update of hunter", self.those("failed", checks)["plugin.runs"])

    def test_stateless_plugin_passes(self):
        checks = self.conform(self.compile_plugin("marker", """#include <cadre/plugin.h>
            static const cadre_entity_vtable type = {CADRE_STATELESS_TYPE("marker")};
            CADRE_PLUGIN("marker", "1.0.0", .entity_types = CADRE_LIST(&type))"""))
        self.assertIn("entity.resume", checks)
        self.assertEqual(self.those("failed", checks) | self.those("skipped", checks), {})
