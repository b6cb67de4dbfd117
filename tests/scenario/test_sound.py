"""When the host loads sound, and that a game does not depend on it."""
import json
import os
from unittest import mock

from host import BUILD, HostTest, needs_plugins

# Any run that plays sound does so on OpenAL's null device.
SILENT = {**os.environ, "ALSOFT_DRIVERS": "null"}
FIRE = '{"time": 0, "action": "fire", "value": 1}\n'


@needs_plugins("ai", "audio_openal", "combat_effects", "skirmish")
class Sound(HostTest):
    def mod(self, **keys):
        return self.write("mod.json", json.dumps({"extends": "skirmish", **keys}))

    def run_for_a_second(self, game, *flags):
        return self.call("run", game, "--headless", "--ticks", 15, "--json", "--input",
                         self.write("fire.jsonl", FIRE), *flags, env=SILENT)

    def test_a_game_is_the_same_with_sound_and_without(self):
        heard, unheard = (self.run_for_a_second("skirmish", "--sound", sound)
                          for sound in ("on", "off"))
        self.assertEqual((heard.returncode, heard.stderr), (0, ""))
        self.assertGreater(json.loads(heard.stdout)["counters"]["shots"], 0)
        self.assertEqual(json.loads(heard.stdout), json.loads(unheard.stdout))

    def test_a_bad_file_is_refused_by_name_but_a_headless_run_does_not_read_it(self):
        self.write("bang.wav", "This is a letter, and no sound.")
        sounds = [{"name": "rifle", "file": "bang.wav"}]
        game = self.mod(settings={"combat_effects": {"more_sounds": sounds}})
        self.assertEqual(self.run_for_a_second(game).returncode, 0)
        self.refuse("run", game, "--headless", "--ticks", 1, "--sound", "on", env=SILENT,
                    saying="bang.wav: cannot be read as a WAV file")

    def test_a_chosen_provider_is_loaded_only_for_sound(self):
        game = self.mod(providers={"cadre.audio": "no_such_mixer"})
        self.assertEqual(self.run_for_a_second(game).returncode, 0)
        self.assertIn("no_such_mixer", self.run_for_a_second(game, "--sound", "on").stderr)

    def test_a_provider_that_cannot_be_loaded_costs_one_warning(self):
        self.write("installed/audio_openal.so",
                   (BUILD / "plugins/audio_openal.so").read_bytes()[:32])
        with mock.patch.dict(SILENT, CADRE_PLUGIN_PATH=str(self.folder / "installed")):
            done = self.run_for_a_second(self.mod(), "--sound", "on")
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertRegex(done.stderr,
                         r"\A[^\n]*playing without sound[^\n]*audio_openal.so[^\n]*\n\Z")
