"""Random field tables and values go through a save, a load, a rebuild and a migration."""
import os
import random
import re

from host import HostTest
from random_tables import Generator, as_stored, dropped, migrated, plugin_source

SEEDS = int(os.environ.get("CADRE_TEST_SEEDS", 3))
TYPES = 25


class RandomTables(HostTest):
    def dumped(self, save, tables):
        return {entity["name"]: as_stored(tables[entity["type"]], entity["fields"])
                for entity in self.ask("dump", save)["entities"]}

    def load(self, save):
        done = self.call("run", self.game(plugins=["random"]), "--headless", "--ticks", 0,
                         "--load", "first.save", "--save", save)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stderr

    def check(self, make):
        old = {f"type{number}": make.table() for number in range(TYPES)}
        entities = [(f"{kind}_{number}", kind, make.record(old[kind]))
                    for kind in old for number in range(3)]
        self.compile_plugin("random", plugin_source(old))
        game = self.game(*({"type": kind, "name": name, **record}
                           for name, kind, record in entities), plugins=["random"])
        self.play(game, 2, "--save", "first.save")
        self.assertEqual(self.dumped("first.save", old),
                         {name: record for name, _, record in entities})
        self.assertEqual(self.load("again.save"), "")
        self.succeed("diff", "first.save", "again.save")

        new = {kind: make.changed(table) for kind, table in old.items()}
        self.compile_plugin("random", plugin_source(new))
        warnings = self.load("migrated.save").splitlines()
        self.assertEqual(self.dumped("migrated.save", new),
                         {name: migrated(new[kind], record) for name, kind, record in entities})
        self.assertEqual({re.sub(r".*first\.save: (\S+) is gone.*", r"\1", w) for w in warnings},
                         {path for kind in old for path in dropped(kind, old[kind], new[kind])})

    def test_every_value_survives_exactly_and_every_loss_is_named(self):
        for seed in range(SEEDS):
            with self.subTest(seed=seed):
                self.check(Generator(random.Random(seed)))
