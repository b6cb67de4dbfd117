"""The manual's monsters and links, in a real game."""
import json
import re

from host import SOURCE, HostTest, needs_plugins

MANUAL = (SOURCE / "docs/navigation.md").read_text()

# The hero stands on a tower, beside the ground that the monsters start on.
GAME = """#include <cadre/agents.h>
#include <cadre/pieces.h>
#include <cadre/plugin.h>
%s
static void build(const cadre_tick *tick, const cadre_batch *batch) {
    static const float heights[4];
    const cadre_pieces *pieces = tick->self;
    cadre_set_height_field(pieces, tick, 1, (cadre_height_field){0, 2, 2, 14, heights});
    cadre_place_piece(pieces, tick, CADRE_NO_OWNER, 1, (cadre_piece){.mesh = 1});
    cadre_place_piece(pieces, tick, CADRE_NO_OWNER, 2,
                      (cadre_piece){.mesh = 1, .position = {14, 4, 0}});
}
static const cadre_entity_vtable monsters = {CADRE_ENTITY_TYPE(monster, fields), .update = update};
static const cadre_entity_vtable heroes = {CADRE_STATELESS_TYPE("hero"), .spawn = build};
CADRE_PLUGIN("chase", "1.0.0", .context_size = sizeof(cadre_pieces),
             .needs = CADRE_NEEDS({CADRE_PIECES, 0, sizeof(cadre_pieces)}),
             .entity_types = CADRE_LIST(&monsters, &heroes))
"""


def example(language):
    return re.search(rf"```{language}\n(.*?)```", MANUAL, re.DOTALL)[1]


@needs_plugins("navigation", "navigation_links", "pieces")
class Agents(HostTest):
    def setUp(self):
        super().setUp()
        self.compile_plugin("chase", GAME % example("c"))
        self.entities = [{"type": "hero", "name": "hero", "position": [22, 4, 7]},
                         {"type": "monster", "count": 8, "position": [5, 0, 7],
                          "scatter": [3, 0, 3]}]

    def heights_after(self, ticks, *flags):
        self.play("game.json", ticks, "--save", "end.save", *flags)
        return {round(entity["fields"]["position"][1])
                for entity in self.ask("dump", "end.save")["entities"]
                if entity["type"] == "monster"}

    def test_monsters_stay_below_without_a_link(self):
        self.game(*self.entities, plugins=["chase"])
        self.assertEqual(self.heights_after(150), {0})

    def test_they_climb_the_ladder_and_a_save_on_the_way_goes_on_alike(self):
        self.game(*self.entities, json.loads(example("json")),
                  plugins=["chase", "navigation_links"])
        self.assertEqual(self.heights_after(150, "--synctest"), {4})
        whole = self.ask("dump", "end.save")["hash"]
        self.assertTrue(self.heights_after(55) - {0, 4})
        self.assertEqual(self.play("game.json", 95, "--load", "end.save")["hash"], whole)
