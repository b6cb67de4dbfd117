"""`cadre serve` and `cadre join` as real processes. tests/unit/online has the long runs."""
import json
import math
import os
import re
import shlex
import shutil
import socket
import subprocess
from pathlib import Path

from host import BUILD, SOURCE, needs_plugins
from installed import InstalledTest
from online import OnlineTest
from relay import LOOPBACK
from test_level_change import TRAVELLER

MANUAL = SOURCE / "docs/online.md"
FEW_SOLDIERS = ("--set", "match.team_size=2")
PASSWORD = "correct horse battery staple"
OWN_NETWORK = ("unshare", "--map-root-user", "--net", "sh", "-ec",
               'ip link set lo up; exec sh -ec "$0" "$@"')

# In a process whose environment says so, it flips one bit at tick 20.
COUNTER = r"""
#include <cadre/plugin.h>
#include <stdlib.h>

typedef struct { cadre_controller controller; uint32_t total; } counter;
static const cadre_field fields[] = {CADRE_FIELD(counter, controller), CADRE_FIELD(counter, total)};

static void count(const cadre_tick *tick, const cadre_batch *batch) {
    counter *self = batch->states;
    self->total = (self->total + 2) ^ (tick->number == 20 && getenv("FLAWED"));
}

static const cadre_entity_vtable type = {CADRE_ENTITY_TYPE(counter, fields), .update = count};
CADRE_PLUGIN("counter", VERSION, .entity_types = CADRE_LIST(&type),
             .actions = CADRE_ACTIONS({"look", CADRE_ACTION_YAW, NULL}))
"""


def level(**places):
    nodes = [{"name": name, "translation": [x, 0, 0], "extras": {"type": "prop"}}
             for name, x in places.items()]
    return json.dumps({"asset": {"version": "2.0"}, "scene": 0, "nodes": nodes,
                       "scenes": [{"nodes": list(range(len(nodes)))}]})


@needs_plugins("net_enet", "skirmish", "navigation")
class ShippedGames(OnlineTest):
    def test_skirmish_on_a_bad_link_with_a_late_spectator_has_one_hash_and_a_replay(self):
        secret = {"CADRE_PASSWORD": PASSWORD}
        server = self.serve("skirmish", 2, *FEW_SOLDIERS, "--record", "match.replay", **secret)
        links = [self.bad_link(server, seed) for seed in range(3)]
        players = [self.join(link, "skirmish", "--bot", *FEW_SOLDIERS, **secret)
                   for link in links[:2]]
        server.wait_for("the match starts")
        self.watch(server, "skirmish", 60, *FEW_SOLDIERS, **secret)
        spectator = self.join(links[2], "skirmish", "--spectate", *FEW_SOLDIERS, **secret)
        server.wait_for(rf"a spectator \({LOOPBACK}:{links[2].port}\) joined at tick \d\d")
        libraries = Path(f"/proc/{server.process.pid}/maps").read_text()
        server.process.terminate()

        truth, *played, watched = self.agree(server, *players, spectator)
        self.assertEqual({summary["player"] for summary in played}, {0, 1})
        self.assertGreater(min(summary["rollbacks"] for summary in played), 0)
        self.assertEqual(watched["rollbacks"], 0)
        self.assertEqual(self.ask("replay", "match.replay", "--verify")["hash"], truth["hash"])
        self.assertIn("net_enet.so", libraries)
        self.assertNotRegex(libraries, r"(?i)/(render_\w+|view)\.so|lib(vulkan|SDL2|openal)")
        for link in links[:2]:
            self.assertEqual(set(+link.mishaps), {"lost", "duplicated", "reordered"})
            wire = b"".join(link.upward.datagrams + link.downward.datagrams)
            self.assertNotIn(PASSWORD.encode(), wire)
            self.assertNotIn(b"the match is over", wire)
        self.assertIn("the match is over", server.log)

    def place_of_player_0(self, tick):
        self.succeed("replay", "match.replay", "--headless", "--seek", tick, "--ticks", 0,
                     "--save", "moment.save")
        x, _, z = self.entities("moment.save")["player0"]["position"]
        return x, z

    def test_the_ai_takes_over_a_soldier_whose_player_left_and_may_come_back(self):
        server = self.serve("skirmish", 1, *FEW_SOLDIERS, "--record", "match.replay")
        self.join(server, "skirmish", "--ticks", 15, *FEW_SOLDIERS).summary()
        left = int(server.wait_for(r"player 0 \S+ left at tick (\d+): it quit")[1])
        self.watch(server, "skirmish", 45, *FEW_SOLDIERS)
        returned = self.join(server, "skirmish", "--player", 0, *FEW_SOLDIERS)
        server.wait_for(r"(?s)left.*player 0 \S+ joined")
        self.watch(server, "skirmish", 15, *FEW_SOLDIERS)
        server.process.terminate()
        self.assertEqual(self.agree(server, returned)[1]["player"], 0)
        self.assertGreater(
            math.dist(self.place_of_player_0(left), self.place_of_player_0(left + 35)), 2)

    def test_a_player_boards_and_drives_a_jeep_while_a_bot_plays(self):
        duel = "--set", "match.team_size=1"
        # He walks to the door beforehand, since a late input would change how far he gets.
        self.play("jeep", 14, *duel, "--players", 2, "--save", "door.save",
                  "--input", SOURCE / "tests/released/1.0/game/drive.jsonl")
        self.write("drive.jsonl", '{"time": 3, "action": "use", "value": 1}\n'
                                  '{"time": 3.5, "action": "move_y", "value": 1}\n')
        server = self.serve("jeep", 2, *duel, "--load", "door.save", "--ticks", 80,
                            "--save", "end.save")
        self.agree(server, self.join(server, "jeep", *duel, "--player", 1, "--bot"),
                   self.join(server, "jeep", *duel, "--player", 0, "--input", "drive.jsonl"))
        before, after = self.entities("door.save"), self.entities("end.save")
        for name in "west_jeep", "player0":
            self.assertGreater(math.dist(before[name]["position"], after[name]["position"]), 3)

    def test_bots_leave_the_menu_of_the_tower_defence_and_build(self):
        server = self.serve("towers", 2, "--save", "end.save")
        bots = [self.join(self.bad_link(server, seed), "towers", "--bot") for seed in range(2)]
        self.assertTrue(any(self.watch(server, "towers", 30)["counters"]["built"]
                            for _ in range(30)))
        server.process.terminate()
        self.agree(server, *bots)
        self.assertEqual(self.entities("end.save")["campaign"]["stage"], 1)

    def test_the_commands_of_the_manual(self):
        text = MANUAL.read_text()
        serve, *joins = (shlex.split(line)[1:]
                         for line in re.search(r"```sh\n(.*?)```", text, re.S)[1].splitlines())
        port = serve[serve.index("--port") + 1]
        server = self.start(*(word.replace(port, "0") for word in serve), "--ticks", 1000)
        clients = [self.start(*(word.replace(port, str(server.port)) for word in join),
                              "--headless") for join in joins]
        server.wait_for(r"(?s)(joined.*){%d}" % len(clients))
        server.process.terminate()
        self.agree(server, *clients)

        self.write("password", PASSWORD)
        service = re.search(r"ExecStart=\S+ (.*)", text)[1]
        for pattern, here in ("%i", "0"), ("%d", "."), ("0.0.0.0", LOOPBACK):
            service = service.replace(pattern, here)
        self.start(*service.split()).wait_for("with a password")


@needs_plugins("net_enet")
class SmallGames(OnlineTest):
    def counter_game(self, version="1.0.0"):
        self.compile_plugin("counter", COUNTER, f'-DVERSION="{version}"')
        self.write("yard.gltf", level(box=1))
        return self.game({"type": "counter", "name": "tally", "controller": {"players": 3}},
                         plugins=["basics", "counter"], level="yard.gltf")

    def be_refused(self, server, *arguments, saying):
        self.refuse("join", f"{LOOPBACK}:{server.port}", *arguments, "--headless", saying=saying)

    def test_a_flipped_bit_is_named_and_repaired_while_the_match_goes_on(self):
        game = self.counter_game()
        server = self.serve(game, 2)
        flawed = self.join(self.bad_link(server), game, "--bot", FLAWED="1")
        sound = self.join(self.bad_link(server, 1), game, "--bot")
        flawed.wait_for(re.escape(re.search(r"cadre: warning: desync.*", MANUAL.read_text())[0]))
        server.process.terminate()
        summaries = self.agree(server, flawed, sound, repairs=1)
        self.assertEqual([summary["repairs"] for summary in summaries], [1, 1, 0])

    def test_a_killed_player_stops_nobody_and_can_come_back(self):
        game = self.counter_game()
        server = self.serve(game, 2)
        steady, killed = (self.join(server, game, "--bot", "--player", seat) for seat in (0, 1))
        server.wait_for("the match starts")
        killed.process.kill()
        self.watch(server, game, 40)
        returned = self.join(server, game, "--bot", "--player", 1)
        server.wait_for(r"(?s)player 1 \S+ left.*player 1 \S+ joined")
        server.process.terminate()
        self.agree(server, steady, returned)

    def test_another_game_plugin_or_asset_is_refused_by_name(self):
        game = self.counter_game()
        shutil.copytree(self.folder, self.folder / "served")
        server = self.serve("served", 2, "--ticks", 5)
        patient = self.join(server, "served")
        self.be_refused(server, game, "--set", "tally.total=1", saying=("another game", "--set"))
        self.write("yard.gltf", level(box=2))
        self.be_refused(server, game, saying="the asset yard.gltf differs")
        self.be_refused(server, self.counter_game("1.0.1"), saying="the plugin counter")
        self.be_refused(server, self.game(), saying="the plugin counter is missing here")
        self.agree(server, patient, self.join(server, self.counter_game()))

    def test_clients_follow_a_change_of_level_and_join_after_one(self):
        self.compile_plugin("traveller", TRAVELLER)
        self.write("a.gltf", level(door=1))
        self.write("b.gltf", level(door=10, tree=30))
        game = self.game({"type": "traveller", "name": "me", "to": "b.gltf"},
                         plugins=["basics", "traveller"], level="a.gltf", levels=["b.gltf"])
        server = self.serve(game, 1, "--save", "end.save")
        server.wait_for("listening")
        self.write("b.gltf", level(door=11, tree=30))
        self.be_refused(server, game, saying="the asset b.gltf differs")
        self.write("b.gltf", level(door=10, tree=30))
        early = self.join(self.bad_link(server), game)
        self.watch(server, game, 10)
        late = self.join(server, game)
        server.wait_for(r"player 1 \S+ joined")
        server.process.terminate()
        self.agree(server, early, late)
        self.assertEqual(set(self.entities("end.save")), {"me", "door", "tree"})

    def test_a_password_comes_from_a_flag_a_file_or_the_environment(self):
        game = self.game()
        self.write("secret", PASSWORD + "\r\nand a second line")
        server = self.serve(game, 2, "--ticks", 2, "--password-file", "secret")
        self.be_refused(server, game, saying="the server needs a password")
        self.be_refused(server, game, "--password", "wrong", saying="the password is wrong")
        self.agree(server, self.join(server, game, "--password", PASSWORD),
                   self.join(server, game, CADRE_PASSWORD=PASSWORD))
        self.assertRegex(server.log, r"refused \S+ the password is wrong")

    def test_a_password_file_means_the_same_however_it_was_saved(self):
        game, word = self.game(), "h\u00fcnter 2"
        self.write("secret", f"\ufeff{word}\r\n".encode("utf-16-le"))
        server = self.serve(game, 1, "--password-file", "secret")
        self.write("alike", "\ufeffhello\r\n".encode("utf-16-le"))
        self.be_refused(server, game, "--password-file", "alike", saying="the password is wrong")
        forms = [word.encode(), f"\ufeff{word}\n".encode(), f" {word} \r\n".encode(),
                 f"\ufeff{word}".encode("utf-16-be"), f"\ufeff{word}\r".encode("utf-32-le")]
        for number, form in enumerate(forms):
            self.join(server, game, "--password-file", self.write(f"form{number}", form))
        self.join(server, game, CADRE_PASSWORD=word + "\n")
        server.wait_for(r"(?s)(joined.*){%d}" % (len(forms) + 1))
        self.write("cut", b"h\0unter2")
        self.refuse("serve", game, "--port", 0, "--password-file", "cut", saying="cut: ")

    def test_a_password_flag_leaves_the_list_of_processes(self):
        game = self.game()
        server = self.serve(game, 2, "--password", PASSWORD)
        client = self.join(server, game, f"--password={PASSWORD}")
        server.wait_for("joined")
        for running in server, client:
            listed = Path(f"/proc/{running.process.pid}/cmdline").read_text()
            self.assertIn("--password", listed)
            self.assertFalse([word for word in PASSWORD.split() if word in listed])

    def test_a_server_for_other_machines_needs_a_password_and_answers_at_each_address(self):
        game = self.game()
        if subprocess.run([*OWN_NETWORK, "true"], stderr=subprocess.DEVNULL).returncode:
            self.skipTest("a network namespace cannot be made")
        script = """
            ip address add 10.1.0.1/24 dev lo && ip address add 10.1.0.2/24 dev lo
            ip route replace table local local 10.1.0.2 dev lo src 10.1.0.1
            serve="timeout 60 $0 serve $1 --players 3 --ticks 1"
            for place in 0.0.0.0 0 10.1.0.1; do $serve --bind $place || echo refused $?; done
            $serve --bind 0.0.0.0 --no-password & server=$!
            until grep -q :1CB6 /proc/net/udp; do sleep 0.05; done
            for place in 0.0.0.0 10.1.0.2; do $serve --bind $place --password x || true; done
            for place in 10.1.0.1 10.1.0.2 127.0.0.2; do $0 join $place $1 --headless & done
            wait $server && wait"""
        done = subprocess.run([*OWN_NETWORK, script, BUILD / "cadre", game], cwd=self.folder,
                              env={"PATH": os.environ["PATH"]}, capture_output=True, text=True)
        self.assertEqual(done.stdout.count("refused 2"), 3, done.stderr)
        self.assertEqual(done.stderr.count("let anyone join with --no-password"), 3, done.stderr)
        self.assertEqual(done.stderr.count("cannot listen"), 2, done.stderr)
        self.assertEqual(done.stderr.count("joined at tick 0"), 3, done.stderr)

    def test_a_server_listens_only_where_it_is_told_and_ends_on_sigterm_before_any_match(self):
        for flags, address in ((), LOOPBACK), (("--bind", "127.0.0.2"), "127.0.0.2"):
            server = self.serve(self.game(), 1, *flags)
            listed = f"{socket.inet_aton(address)[::-1].hex().upper()}:{server.port:04X}"
            self.assertIn(listed, Path("/proc/net/udp").read_text())
            self.refuse("serve", "game.json", "--port", server.port, *flags,
                        saying=f"{address}:{server.port}: cannot listen")
            server.process.terminate()
            self.assertEqual(server.summary()["ticks"], 0)

    def test_a_match_that_never_starts_leaves_older_files_alone(self):
        older = {"--save": "old.save", "--record": "old.replay"}
        flags = [f"{flag}={name}" for flag, name in older.items()]
        self.play(self.game(), 2, *flags)
        before = {name: (self.folder / name).read_bytes() for name in older.values()}
        server = self.serve(self.game(), 1, *flags)
        server.wait_for("listening")
        server.process.terminate()
        server.summary()
        for name in older.values():
            self.assertEqual((self.folder / name).read_bytes(), before[name])
            self.assertIn(f"{name}: not written, since the match never started", server.log)

    def test_a_loaded_match_is_played_at_the_tick_rate_of_its_save(self):
        self.play(self.game(tick_rate=60), 3, "--save", "fast.save")
        game = self.game(tick_rate=5)
        server = self.serve(game, 1, "--load", "fast.save", "--ticks", 40)
        self.assertEqual(self.agree(server, self.join(server, game, "--bot"))[0]["ticks"], 43)

    def test_bad_usage_is_explained(self):
        game = self.game()
        for address in ":4000", f"{LOOPBACK}:0", f"{LOOPBACK}:65536", f"{LOOPBACK}:x":
            self.refuse("join", address, game, "--headless", saying="expected HOST:PORT")
        self.write("empty", "\n")
        self.write("secret", PASSWORD)
        self.refuse("serve", game, "--port", 0, saying="CADRE_PASSWORD is empty",
                    env=os.environ | {"CADRE_PASSWORD": ""})
        for flags, words in ((("--password", ""), "--password needs a value"),
                             (("--password-file", "empty"), "empty: its first line"),
                             (("--password-file", "absent"), "absent: No such file"),
                             (("--password-file", "secret", "--save", "secret"), "cannot be both"),
                             (("--password", "x", "--no-password"), "--no-password: it cannot"),
                             (("--players", 17), "--players")):
            self.refuse("serve", game, "--port", 0, *flags, saying=words)


@needs_plugins("net_enet")
class NewProject(InstalledTest, OnlineTest):
    def test_it_plays_online_unchanged(self):
        self.shell("cadre new rovers")
        self.build_project("rovers")
        installed = {"program": self.prefix / "bin/cadre"}
        server = self.serve("rovers", 2, "--save", "end.save", **installed)
        self.write("right.jsonl", '{"time": 0, "player": 0, "action": "steer", "value": 1}\n')
        clients = [self.join(self.bad_link(server), "rovers", "--player", 0, **installed),
                   self.join(self.bad_link(server, 1), "rovers", "--player", 1,
                             "--input", "right.jsonl", **installed)]
        self.watch(server, "rovers", 20, **installed)
        server.process.terminate()
        self.agree(server, *clients)
        rovers = self.entities("end.save")
        steering = [rovers[name]["controller"]["actions"]["steer"] for name in ("first", "second")]
        self.assertEqual([action["value"] for action in steering], [0, 32767])
