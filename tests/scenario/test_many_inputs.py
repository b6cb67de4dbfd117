"""More actions than a Controller holds, and more and longer commands than it queues."""
import json
import subprocess

from host import SOURCE, needs_plugins
from online import OnlineTest
from pilot import action

# A clerk counts what it gets. One that no player drives presses a99 in every third tick.
CLERK = r"""
#include <cadre/plugin.h>
#include <cadre/scene.h>

typedef struct { cadre_controller controller; } clerk;
static const cadre_field fields[] = {CADRE_FIELD(clerk, controller)};

typedef struct { int32_t first; GROWTH char text[400]; int32_t last; } letter;
static const cadre_field letter_fields[] = {
    CADRE_FIELD(letter, first, .max = 1000), GROWN_FIELD CADRE_TEXT_FIELD(letter, text),
    CADRE_FIELD(letter, last, .max = 1000)};
static const cadre_layout letter_layout = CADRE_LAYOUT("letter", letter, letter_fields);
typedef struct { int32_t amount; } note;
static const cadre_field note_fields[] = {CADRE_FIELD(note, amount)};
static const cadre_layout note_layout = CADRE_LAYOUT("note", note, note_fields);

static char names[100][4];
static cadre_action actions[101];
__attribute__((constructor)) static void declare(void) {
    for (int i = 0; i < 100; i++) {
        snprintf(names[i], sizeof names[i], "a%02d", i);
        actions[i] = (cadre_action){names[i], CADRE_ACTION_BUTTON};
    }
}

static void think(const cadre_tick *tick, const cadre_batch *batch) {
    for (uint32_t i = 0; i < batch->count; i++) {
        cadre_action_set(tick, cadre_drive(tick, batch->ids[i]), "a99", tick->number % 3 == 0);
    }
}
static void update(const cadre_tick *tick, const cadre_batch *batch) {
    for (clerk *self = batch->states; self < (clerk *)batch->states + batch->count; self++) {
        for (int i = 0; i < 100; i++) {
            uint32_t presses = cadre_action_presses(tick, &self->controller, names[i]);
            if (presses) cadre_count(tick, names[i], presses);
        }
        cadre_count(tick, "held", (int64_t)cadre_action_value(tick, &self->controller, "a70"));
    }
}
static void read_letter(const cadre_tick *tick, const cadre_message *message) {
    const letter *given = message->payload;
    cadre_count(tick, "letters", given->first + (int64_t)strlen(given->text) + given->last);
}
static void read_note(const cadre_tick *tick, const cadre_message *message) {
    cadre_count(tick, "notes", (int64_t)tick->number);
}
static const cadre_entity_vtable type = {
    CADRE_ENTITY_TYPE(clerk, fields), .think = think, .think_budget = 1, .update = update,
    .handlers = CADRE_HANDLERS({&letter_layout, read_letter}, {&note_layout, read_note})};

// It issues LETTERS letters, as fast as the host takes them.
static void draw(const cadre_scene *scene, void *state) {
    int *issued = state;
    while (*issued < LETTERS && cadre_issue(scene, &letter_layout, &(letter){1, .last = 100})) {
        ++*issued;
    }
}
static const cadre_presenter_vtable presenter = {
    .size = sizeof presenter, .state_size = sizeof(int), .draw = draw};

CADRE_PLUGIN("clerk", "1.0.0", .entity_types = CADRE_LIST(&type), .actions = actions,
             .commands = CADRE_LIST(&letter_layout, &note_layout),
             .presenters = CADRE_LIST(&presenter))
"""

# Its action comes last by name, and it looks for the state in the Controller itself.
VETERAN = r"""
#include <cadre/plugin.h>

typedef struct { cadre_controller controller; } veteran;
static const cadre_field fields[] = {CADRE_FIELD(veteran, controller, .initial = "{players: 1}")};
static void update(const cadre_tick *tick, const cadre_batch *batch) {
    if (batch->count) {
        cadre_count(tick, "zoom", cadre_action_presses(tick, batch->states, "zoom"));
        cadre_count(tick, "unseen", cadre_action_presses(tick, batch->states, "a70"));
    }
}
static const cadre_entity_vtable type = {CADRE_ENTITY_TYPE(veteran, fields), .update = update};
CADRE_PLUGIN("veteran", "1.0.0", .entity_types = CADRE_LIST(&type),
             .actions = CADRE_ACTIONS({"zoom", CADRE_ACTION_BUTTON}))
"""

PLAYER = {"type": "clerk", "controller": {"players": 1}}
LETTER = {"time": 0.2, "command": "letter", "fields": {"first": 1, "text": "x" * 399, "last": 600}}


class ManyInputs(OnlineTest):
    def build(self, letters=0, grown=False):
        self.compile_plugin("clerk", CLERK, f"-DLETTERS={letters}",
                            "-DGROWTH=" + "char more[100];" * grown,
                            "-DGROWN_FIELD=" + "CADRE_TEXT_FIELD(letter, more)," * grown)

    def script(self, *events):
        return "--input", self.write("input.json", json.dumps(events))

    def test_players_and_the_ai_work_any_action_through_saves_and_replays(self):
        self.build()
        game = self.game(PLAYER, {"type": "clerk"}, plugins=["clerk"])
        script = self.script(*(action(0.2, f"a{i:02}", 1) for i in range(99)), action(1, "a70", 0))
        whole = self.play(game, 30, *script, "--record", "a.replay", "--synctest")
        self.assertEqual(whole["counters"],
                         {f"a{i:02}": 1 for i in range(99)} | {"a99": 10, "held": 12})
        self.assertEqual(self.ask("replay", "a.replay", "--verify")["hash"], whole["hash"])
        self.play(game, 9, *script, "--save", "a.save")
        self.assertEqual(self.play(game, 21, *script, "--load", "a.save")["hash"], whole["hash"])

    def test_a_plugin_of_the_first_release_keeps_its_actions_among_many(self):
        self.build()
        subprocess.run(["cc", "-shared", "-fPIC", f"-I{SOURCE}/tests/released/1.0/include",
                        self.write("veteran.c", VETERAN), "-o", self.folder / "veteran.so"],
                       check=True)
        game = self.game(PLAYER, {"type": "veteran"}, plugins=["clerk", "veteran"])
        script = self.script(action(0, "zoom", 1), action(0, "a70", 1))
        self.assertEqual(self.play(game, 2, *script)["counters"],
                         {"zoom": 1, "unseen": 0, "a70": 1, "held": 2})

    def test_long_and_many_commands_arrive_in_one_tick_and_replay_after_they_have_grown(self):
        self.build()
        game = self.game(PLAYER, plugins=["clerk"])
        script = self.script(LETTER, *[{"time": 0.2, "command": "note"}] * 10, LETTER)
        counters = self.play(game, 5, *script, "--record", "a.replay")["counters"]
        self.assertEqual(counters, {"held": 0, "letters": 2000, "notes": 30})
        self.refuse("run", game, "--headless", *self.script(*[LETTER] * 4), saying="event 4: ")
        self.build(grown=True)
        self.assertEqual(self.ask("replay", "a.replay", "--headless")["counters"], counters)

    def test_long_commands_of_a_menu_wait_whole_for_later_ticks(self):
        self.build(letters=20)
        counters = self.play(self.game(PLAYER, plugins=["clerk"]), 12)["counters"]
        self.assertEqual(counters["letters"], 20 * 101)

    @needs_plugins("net_enet")
    def test_both_reach_a_server(self):
        self.build()
        game = self.game(PLAYER, plugins=["clerk"])
        script = self.script(action(1, "a98", 1), *[{**LETTER, "time": 1}] * 3)
        server = self.serve(game, 1, "--ticks", 40)
        served, _ = self.agree(server, self.join(server, game, *script))
        self.assertEqual((served["counters"]["a98"], served["counters"]["letters"]), (1, 3000))
