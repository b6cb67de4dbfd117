"""Every check has a plugin that fails it, and that plugin passes when its fault is switched off."""
import os
import re
from unittest import mock

from conforming import ConformTest, library
from host import BUILD, SOURCE, needs_plugins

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
    ("plugin.runs", "entities", "exits", "ended the process in the update of walker"),
    ("plugin.runs", "mistakes", "misspells_action", 'the action "bzz"'),
    ("plugin.runs", "mistakes", "misspells_prefab", "no prefab or type wasp"),
    ("plugin.runs", "mistakes", "sends_local_layout", "the layout gift on the stack"),
    ("plugin.runs", "mistakes", "destroys_in_think", "cadre_destroy in think"),
    ("plugin.runs", "mistakes", "overfills_list", "hive.visits has a count of 5"),
    ("plugin.runs", "mistakes", "overfills_text", "hive.motto has no terminator"),
    ("plugin.reloads", "lifetime", "leaks_file", "10 more open files"),
    ("plugin.reloads", "lifetime", "leaks_thread", "10 more threads"),
    ("plugin.two_worlds", "entities", "counts_in_static", "another beside it"),
    ("plugin.memory_balance", "lifetime", "leaks_block", "16 bytes in 1 block"),
    ("plugin.memory_balance", "lifetime", "frees_twice", "free already"),
    ("plugin.memory_balance", "lifetime", "overruns_block", "past the end of a block of 16"),
    ("plugin.memory_balance", "mistakes", "leaks", "bytes from malloc"),
    ("plugin.memory_refused", "lifetime", "trusts_memory", "crashed"),
    ("plugin.float_mode", "lifetime", "rounds_up", "in `open`"),
    ("entity.fields", "entities", "missing_field", "walker"),
    ("entity.fields", "entities", "empty_range", "walker.steps"),
    ("entity.fields", "fire", "empty_row_range", "heaps.ashes"),
    ("entity.fields", "fire", "empty_shared_range", "test.burning/1.heat"),
    ("entity.imports", "symbols", "", "calls time"),
    ("entity.instructions", "symbols", "", "has the instruction"),
    ("entity.pointers", "mistakes", "keeps_address", "hive.comb"),
    ("entity.random_values", "mistakes", "spins", "an entity with flowers = -10000"),
    ("entity.random_messages", "fire", "cannot_be_doused", "test.burning/1"),
    ("entity.finite", "fire", "divides_by_heat", "heat: infinite"),
    ("entity.bounds", "entities", "writes_one_more", "the states of walker, at steps"),
    ("entity.bounds", "mistakes", "reads_before", "the states of hive"),
    ("entity.uninitialised", "mistakes", "reads_local", "junk on the stack"),
    ("entity.uninitialised", "mistakes", "reads_heap", "junk in new memory"),
    ("entity.statics", "mistakes", "latches", "`first_tick`"),
    ("entity.statics", "mistakes", "counts_messages", "`gifts`"),
    ("entity.statics", "mistakes", "counts_in_thread", "honey"),
    ("entity.endurance", "mistakes", "counts_late", "`late_calls`"),
    ("entity.endurance", "fire", "goes_out_late", "heat: not a number"),
    ("entity.resume", "mistakes", "keeps_cache", "rolled back"),
    ("entity.resume", "fire", "totals_in_context", "ashes"),
    ("entity.threads", "mistakes", "reads_neighbour", "on another bee"),
    ("entity.threads", "mistakes", "shares_scratch", "the plugin's context"),
    ("entity.threads", "mistakes", "last_job_wins", "another order"),
    ("table.rows", "fire", "writes_found_row", "a row of heaps, at ashes"),
    ("table.rows", "fire", "keeps_row", "a row of heaps, at ashes"),
    ("shared.writes", "fire", "ignores_stride", "a field beside its own"),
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
    ("entity.threads", "entities", "uses_thread_count", "on 5 threads"),
    ("entity.undeclared", "entities", "uses_padding", "steps"),
    ("entity.resume", "entities", "counts_in_context", "saved and loaded"),
    ("representation.hash", "representations", "writes_entity", "changes the state"),
    ("representation.hash", "representations", "reads_view", "one with a view"),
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
    ("ai.repeatable", "mind", "remembers_in_context", "saved and loaded"),
    ("ai.budget", "mind", "ignores_budget", "rays on a budget"),
    ("ai.budget", "mind", "overdraws", "what it did not have"),
    ("ai.vanishing", "mind", "trusts_target", "in the think of mind"),
]

# The same for stand_in.c, with the plugin that it spoils in place of the library.
PROVIDER_FAULTS = [
    ("searcher.ranges", "shape_search", "near_range", "misses"),
    ("searcher.rays", "shape_search", "first_hit", "misses"),
    ("collision.rays", "collision", "short_ray", "hits at inf"),
    ("collision.sweeps", "collision", "thin_sweep", "should be 4"),
    ("collision.mover", "collision", "tunnel", "run into a wall"),
    ("navigation.paths", "navigation", "cut_corner", "through a wall"),
    ("navigation.limits", "navigation", "one_more", "past the `capacity`"),
    ("navigation.points", "navigation", "own_dice", "two different points"),
    ("pieces.state", "pieces", "never_replace", "the x of a piece"),
    ("pieces.changes", "pieces", "first_changes", "by its changes alone"),
    ("rigid.motion", "physics", "half_speed", "a second after"),
    ("animation.samples", "animation", "always_loop", "plays once"),
    ("animation.names", "animation", "first_clip", "a clip that exists"),
    ("model.sound_files", "gltf", "same_hash", "content hash"),
    ("model.bad_files", "gltf", "vague_read", "the file's path"),
    ("view.motion", "view", "ignore_entity", "after a snap"),
    ("view.presence", "view", "sync_once", "not drawn"),
    ("audio.files", "audio_openal", "load_anything", "no sound"),
    ("audio.extremes", "audio_openal", "trust_pitch", "a pitch of nan"),
    ("platform.window", "platform_sdl", "describe_all", "past the `size`"),
    ("transport.delivery", "net_enet", "cut_message", "60000 bytes"),
    ("transport.password", "net_enet", "listen_to_prefix", 'gave "correct"'),
]

# A type whose update or Representation runs some code, which may call `through` a table.
CALLER = """#include <cadre/plugin.h>
    #include <stdlib.h>
    static float power(float x) { return powf(x, x); }
    static float (*const volatile through[])(float) = {power};
    static void update(const cadre_tick *tick, const cadre_batch *batch) { UPDATE; }
    static void create(const cadre_scene *scene, cadre_representation *self) { CREATE; }
    static const cadre_entity_vtable type = {CADRE_STATELESS_TYPE("caller"), .update = update};
    static const cadre_representation_vtable look = {sizeof look, "caller", .create = create};
    CADRE_PLUGIN("caller", "1.0.0", .entity_types = CADRE_LIST(&type),
                 .representations = CADRE_LIST(&look))"""


class Faults(ConformTest):
    def test_each_fault_fails_its_check_and_is_told_the_rule_and_a_remedy(self):
        for name, family, fault, words in FAULTS:
            with self.subTest(check=name, fault=fault):
                limit = ["--timeout", 12] if fault == "spins" else []
                check = self.conform(library(family), "--only", name, *limit, fault=fault)[name]
                self.assertEqual(check["result"], "failed", check["detail"])
                self.assertIn(words, check["detail"])
                self.assertTrue(check["rule"] and check["remedy"])

    def test_each_spoiled_provider_fails_its_check(self):
        for name, plugin, fault, words in PROVIDER_FAULTS:
            real = BUILD / "plugins" / f"{plugin}.so"
            with self.subTest(check=name), mock.patch.dict(
                    os.environ, REAL_PLUGIN=str(real), SDL_VIDEODRIVER="dummy"):
                if not real.exists():
                    self.skipTest(f"{plugin} is not built")
                check = self.conform(library("stand_in"), "--only", name, fault=fault)[name]
                self.assertEqual(check["result"], "failed", check["detail"])
                self.assertIn(words, check["detail"])

    def test_a_failure_names_the_callback_the_line_and_its_own_remedy(self):
        lines = (SOURCE / "tests/abi/mistakes.c").read_text().splitlines()
        for name, fault, callback, code, remedy in (
                ("plugin.runs", "destroys_in_think", "think of hive", "cadre_destroy(", "plans"),
                ("plugin.runs", "misspells_prefab", "update of hive", '"wasp"', "prefab's name"),
                ("entity.statics", "counts_messages", "handler for gift of hive", "gifts +=",
                 "variable"),
                ("entity.uninitialised", "reads_local", "update of hive", "update_hives",
                 "A local variable"),
                ("entity.threads", "reads_neighbour", "update of bee", "cadre_state(", "`think`"),
                ("plugin.memory_balance", "leaks", "", "malloc(", "Free it")):
            with self.subTest(fault=fault):
                check = self.conform(library("mistakes"), "--only", name, fault=fault)[name]
                self.assertIn(callback, check["callback"])
                self.assertIn(remedy, check["remedy"])
                number = int(re.search(r"mistakes\.c:(\d+)", check["source"])[1])
                self.assertIn(code, lines[number - 1] + check["source"])

    def test_only_what_the_simulation_reaches_is_held_to_its_imports(self):
        def judge(update, create):
            plugin = self.compile_plugin("caller", CALLER, "-O2", f"-DUPDATE={update}",
                                         f"-DCREATE={create}", "-Wl,--no-as-needed", "-lm")
            return self.conform(plugin, "--only", "entity.imports")["entity.imports"]

        view_code = "self->reach = through[0](self->reach) + sinf(self->linger) + rand()"
        self.assertEqual(judge("", view_code)["result"], "passed")
        seldom = judge("if (tick->number == 1 << 30) batch->positions->x = through[0](tick->dt)",
                       view_code)
        self.assertEqual(seldom["detail"], "the simulation calls powf")
        self.assertIn("cadre_random_for", judge("batch->positions->x = rand()", "")["remedy"])

    def test_every_check_has_a_fault_and_is_in_the_manual(self):
        listed = {check["name"] for check in self.ask("conform", "--list")}
        self.assertEqual({name for name, *_ in FAULTS + PROVIDER_FAULTS}, listed)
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
