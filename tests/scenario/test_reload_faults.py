"""New code that fails under --watch is taken back, and the game goes on from its last good tick."""
import signal

from watched_game import PATIENCE, UNIT, WatchTest

SEGFAULT = "*(volatile int *)8 = 1"
TYPO = 'cadre_spawn(tick, (cadre_spawn_desc){.prefab = cadre_name_of("nuit")})'
ENDLESS = 'cadre_warn(self->host, "spinning"); for (volatile int i = 0;; i = 0) {}'


class Faults(WatchTest):
    def start(self, *flags, more=()):
        self.write("unit.so", self.build())
        self.game({"type": "unit", "name": "a", "hp": 42}, *more, plugins=["unit"])
        self.watch("--headless", *flags)
        self.expect("build 1 ticks")

    def spoil(self, fault, *flags, source=UNIT):
        """The second build works for a tick, and then fails halfway through the next."""
        source = source.replace("units[i].build = BUILD;",
                                f"if (units[i].build == 2) {{ {fault}; }} units[i].build = BUILD;")
        self.replace("unit.so", self.build("-DBUILD=2", *flags, source=source))

    def assert_no_tick_was_lost(self, build):
        unit = self.finish()["a"]
        self.assertEqual((unit["hp"], unit["age"], unit["build"]), (42, self.tick, build))

    def test_a_failed_tick_or_a_crash_is_undone_and_the_recording_goes_on(self):
        self.start("--record", "a.replay")
        for fault, cause in ((TYPO, "prefab"), (SEGFAULT, "a bad memory access"),
                             ("__builtin_abort()", "an abort")):
            self.spoil(fault, "-DARMOURED")
            self.expect("not reloaded", "unit.so", "gone back to the version before", cause)
            self.expect("build 1 ticks")
        self.replace("unit.so", self.build("-DBUILD=3"))
        self.expect("build 3 ticks")
        self.assert_no_tick_was_lost(3)
        self.assertEqual(self.ask("replay", "a.replay", "--headless")["hash"],
                         self.ask("dump", "end.save")["hash"])

    def test_a_crash_on_a_worker_is_undone(self):
        self.start("--threads", 3, more=[{"type": "unit", "count": 5000}])
        self.spoil(SEGFAULT, source=UNIT.replace(".update =", ".parallel = true, .update ="))
        self.expect("gone back to the version before", "a bad memory access")
        self.expect("build 1 ticks")
        self.assert_no_tick_was_lost(1)
        self.assertEqual({fields["age"] for fields in self.entities}, {self.tick})

    def test_a_crash_as_it_opens_is_refused(self):
        self.start()
        self.replace("unit.so", self.build("-DSULKY", source=UNIT.replace(
            'return cadre_fail(error, "not today")', SEGFAULT)))
        self.expect("not reloaded", "a bad memory access", "as it started")
        self.expect("build 1 ticks")
        self.assert_no_tick_was_lost(1)

    def test_a_game_that_hangs_can_be_stopped_and_is_saved(self):
        self.start()
        self.spoil(ENDLESS)
        self.expect("spinning")
        self.process.send_signal(signal.SIGTERM)
        self.expect("gone back to the version before", "a loop that does not end")
        self.assertEqual(self.process.wait(PATIENCE), 0)
        saved = self.ask("dump", "end.save")
        self.assertEqual(saved["entities"][0]["fields"]["age"], saved["tick"])
