"""Levels that are JSON files of pieces and entities."""
import json
import shutil

from host import SOURCE, HostTest, needs_plugins
from watched_game import WatchTest

# A surveyor copies the level's pieces into its fields, and may break one or change the level.
SURVEYOR = r"""
#include <cadre/pieces.h>
#include <cadre/plugin.h>
#include <stdio.h>

typedef struct {
    uint32_t pieces, scenery, hidden;
    float sum_of_x;
    cadre_asset last_model, leaves_for;
    bool breaks;
} surveyor;
static const cadre_field fields[] = {
    CADRE_FIELD(surveyor, pieces), CADRE_FIELD(surveyor, scenery), CADRE_FIELD(surveyor, hidden),
    CADRE_FIELD(surveyor, sum_of_x), CADRE_FIELD(surveyor, last_model),
    CADRE_FIELD(surveyor, leaves_for), CADRE_FIELD(surveyor, breaks)};
typedef struct { cadre_pieces pieces; } context;

static void survey(const cadre_tick *tick, const cadre_batch *batch) {
    const cadre_pieces *pieces = &((context *)tick->self)->pieces;
    surveyor *self = batch->states;
    if (self->breaks) {
        pieces->remove(pieces->self, tick, CADRE_NO_OWNER, CADRE_FIRST_FILE_PIECE);
    }
    if (self->leaves_for.hash && tick->number == 2) {
        cadre_change_level(tick, self->leaves_for);
    }
    *self = (surveyor){.leaves_for = self->leaves_for};
    cadre_piece piece;
    for (cadre_cursor at = {0}; cadre_next_piece(pieces, tick, &at, &piece);) {
        self->pieces++;
        self->scenery += piece.scenery;
        self->hidden += piece.hidden;
        self->sum_of_x += piece.position.x;
        self->last_model = piece.model;
    }
    fprintf(stderr, "surveyed %u pieces\n", self->pieces);
}

static const cadre_entity_vtable type = {CADRE_ENTITY_TYPE(surveyor, fields), .spawn = survey,
                                         .update = survey, .tags = CADRE_NAMES(CADRE_PERSISTENT)};
CADRE_PLUGIN("surveyor", "1.0.0", .context_size = sizeof(context),
             .needs = CADRE_NEEDS(CADRE_WANT(context, pieces, CADRE_PIECES)),
             .entity_types = CADRE_LIST(&type))
"""
MODEL = SOURCE / "examples/skirmish/models/barrel.glb"


def cube(x, **keys):
    return {"model": "cadre.cube", "position": [x, 0, 0], **keys}


def level_text(*pieces, entities=()):
    return json.dumps({"pieces": pieces, "entities": entities}, indent=1)


@needs_plugins("pieces", "gltf", "view")
class Surveyed(WatchTest):
    def setUp(self):
        super().setUp()
        self.write("surveyor.so", self.build(source=SURVEYOR))

    def survey(self, *entities, surveyor={}, **keys):
        self.game({"type": "surveyor", "name": "surveyor", **surveyor}, *entities,
                  plugins=["basics", "surveyor"], **keys)

    def state(self, ticks, *flags, game="game.json"):
        self.play(game, ticks, "--save", "end.save", *flags)
        return {each["name"]: each["fields"] for each in self.ask("dump", "end.save")["entities"]}

    def test_pieces_are_there_before_the_entities_which_a_game_may_override(self):
        self.write("levels/barrel.glb", MODEL.read_bytes())
        self.write("levels/a.json", level_text(
            cube(1, solid=False), cube(2, visible=False), cube(4, solid=False, model="barrel.glb"),
            entities=[{"type": "prop", "name": "coin", "model": "barrel.glb", "spin": [0, 1, 0]},
                      {"type": "prop", "count": 3}]))
        self.survey({"name": "coin", "spin": [0, 2, 0]}, level="levels/a.json")
        state = self.state(0)
        seen = state["surveyor"]
        self.assertEqual([seen[key] for key in ("pieces", "scenery", "hidden", "sum_of_x")],
                         [3, 2, 1, 7])
        self.assertEqual(seen["last_model"], "levels/barrel.glb")
        self.assertEqual((state["coin"]["model"], state["coin"]["spin"]),
                         ("levels/barrel.glb", [0, 2, 0]))
        self.assertEqual(self.play("game.json", 0)["entities"], 5)

    def test_a_mods_level_gets_the_mods_own_model(self):
        self.write("barrel.glb", MODEL.read_bytes())
        self.write("mod/barrel.glb", MODEL.read_bytes())
        self.write("mod/a.json", level_text({"model": "barrel.glb"}))
        self.write("mod/game.json", '{"extends": "..", "level": "a.json"}')
        self.survey()
        self.assertEqual(self.state(0, game="mod")["surveyor"]["last_model"], "@1/barrel.glb")

    def test_a_change_of_level_swaps_the_pieces_and_is_replayed(self):
        self.write("a.json", level_text(cube(1), cube(2), cube(4)))
        self.write("b.json", level_text(cube(8), entities=[{"type": "prop", "name": "door"}]))
        self.survey(surveyor={"leaves_for": "b.json"}, level="a.json", levels=["b.json"])
        self.assertEqual(self.state(1)["surveyor"]["sum_of_x"], 7)
        state = self.state(4, "--synctest", "--record", "a.replay")
        self.assertEqual((state["surveyor"]["sum_of_x"], sorted(state)), (8, ["door", "surveyor"]))
        self.succeed("replay", "a.replay", "--verify", "--game", "game.json")

    def test_a_save_keeps_its_own_pieces_and_notices_only_a_real_edit(self):
        text = level_text(cube(1), cube(2))
        self.write("a.json", text)
        self.survey(surveyor={"breaks": True}, level="a.json")
        self.play("game.json", 1, "--save", "a.save")
        for content, differs in ((f"// Saved again.\n{text}".replace("\n", "\r\n"), False),
                                 (level_text(cube(5)), True)):
            self.write("a.json", content.encode("utf-16"))
            done = self.call("run", ".", "--headless", "--ticks", 1, "--load", "a.save")
            self.assertEqual("a.json differs" in done.stderr, differs, done.stderr)
            self.assertNotIn("cadre.cube", done.stderr)
            self.assertEqual(self.state(1, "--load", "a.save")["surveyor"]["sum_of_x"], 2)

    def test_a_save_asks_for_the_level_that_a_flag_gave(self):
        self.write("a.json", level_text(cube(1)))
        self.write("b.json", level_text())
        self.survey(level="b.json")
        self.play(".", 1, "--level", "a.json", "--save", "a.save")
        self.refuse("run", ".", "--headless", "--ticks", 0, "--load", "a.save", saying="--level")
        state = self.state(1, "--level", "a.json", "--load", "a.save")
        self.assertEqual(state["surveyor"]["pieces"], 1)

    def test_an_edit_is_followed_and_a_broken_one_is_not(self):
        self.write("a.json", level_text(cube(1), cube(2), cube(4)))
        self.survey(level="a.json")
        self.watch()
        self.expect("surveyed 3 pieces")
        self.replace("a.json", level_text(cube(1, scale=[1, 0, 1])))
        self.expect("a.json", "pieces[0].scale")
        self.expect("surveyed 3 pieces")
        self.replace("a.json", level_text(cube(8), cube(16),
                                          entities=[{"type": "prop", "name": "door"}]))
        self.expect("surveyed 2 pieces")
        state = self.finish()
        self.assertEqual((state["surveyor"]["sum_of_x"], sorted(state)), (24, ["door", "surveyor"]))


@needs_plugins("pieces", "gltf", "view")
class Commands(HostTest):
    def test_a_mistake_is_named_with_its_place(self):
        shutil.copy(MODEL, self.folder)
        self.game(level="a.json")
        for text, words in (
            ("[]", "a.json: expected an object"),
            ('{"peices": []}', 'a.json: peices: a level has only "pieces" and "entities"; did you'),
            ('{"pieces": [1]}', "a.json: pieces[0]: expected an object"),
            ('{\n"pieces": [}', "a.json:2: "),
            (level_text(cube(0), {}), "a.json: pieces[1].model: a piece needs one"),
            (level_text({"model": "barel.glb"}), 'did you mean "barrel.glb"'),
            (level_text({"model": "a.json"}), "pieces[0].model: a.json: this is a level"),
            (level_text(cube(0, postion=[0, 0, 0])), "pieces[0].postion: a piece has no such"),
            (level_text(cube(1e30)), "a.json: pieces[0].position"),
            (level_text(cube(0, rotation=[0, 0, 0, 0])), "a.json: pieces[0].rotation"),
            (level_text(entities=[{"type": "porp"}]), "a.json: entities[0].type: unknown type"),
            (level_text(entities=[{"type": "prop", "name": "a"}] * 2),
             'a.json: entities[1].name: "a" is already the name of entities[0]'),
        ):
            with self.subTest(words):
                self.write("a.json", text)
                self.refuse("run", ".", "--headless", "--ticks", 0, saying=words)

    def test_view_needs_none_of_the_entities_plugins(self):
        self.write("levels/barrel.glb", MODEL.read_bytes())
        self.write("levels/a.json", level_text(cube(100), cube(103, model="barrel.glb"),
                                               entities=[{"type": "dragon"}]))
        self.assertEqual(self.ask("view", "levels/a.json", "--headless")["entities"], 0)
        self.refuse("view", self.write("b.json", "{}"), "--headless", saying="no pieces")

    def test_a_sound_level_plays_without_a_warning(self):
        self.write("a.json", level_text(cube(0)))
        done = self.call("run", self.game(level="a.json"), "--headless", "--ticks", 2)
        self.assertEqual((done.returncode, done.stderr), (0, ""))

    def test_there_is_nothing_to_bake(self):
        self.refuse("bake", self.write("a.json", level_text(cube(0))), saying="needs no baking")

    def test_the_schema_has_pieces_and_entities(self):
        schema = self.ask("schema", self.game(), "--for-levels")
        self.assertEqual(sorted(schema["properties"]), ["$schema", "entities", "pieces"])
        self.assertEqual(sorted(schema["properties"]["pieces"]["items"]["properties"]),
                         ["model", "position", "rotation", "scale", "solid", "tint", "visible"])
