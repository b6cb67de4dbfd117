"""Saves that are loaded after their plugin was changed and rebuilt."""
from host import HostTest


def guard_source(members, fields, type_name="guard"):
    return f"""
#include <cadre/plugin.h>
typedef struct {{ {members} }} guard;
#define F(...) CADRE_FIELD(guard, __VA_ARGS__)
static const cadre_field fields[] = {{ {fields} }};
static const cadre_entity_vtable type = {{
    .size = sizeof type, .state = CADRE_LAYOUT("{type_name}", guard, fields)}};
CADRE_PLUGIN("guards", "1.0.0", .entity_types = CADRE_LIST(&type))
"""


def mood(*enumerators):
    pairs = ", ".join(f'{{"{name}", {value}}}' for name, value in enumerators)
    return "uint8_t mood;", f"F(mood, .enumerators = CADRE_ENUM({pairs}))"


class Migration(HostTest):
    def save(self, members, fields, **values):
        self.compile_plugin("guards", guard_source(members, fields))
        self.play(self.game({"type": "guard", "name": "bob", **values}, plugins=["guards"]), 1,
                  "--save", "old.save")
        self.load_command = ("run", self.game(plugins=["guards"]), "--headless", "--ticks", 1,
                             "--load", "old.save", "--save", "new.save")

    def load(self, members, fields):
        """The guard's own fields in the rebuilt plugin, and the warnings."""
        self.compile_plugin("guards", guard_source(members, fields))
        done = self.call(*self.load_command)
        self.assertEqual(done.returncode, 0, done.stderr)
        everything = self.ask("dump", "new.save")["entities"][0]["fields"]
        common = {"position", "rotation", "scale", "model", "spawn_tick", "spawned_as"}
        return {name: everything[name] for name in everything.keys() - common}, done.stderr

    def test_fields_follow_their_names_when_added_reordered_and_widened(self):
        self.save("int8_t ammo; float health;", "F(ammo), F(health)", ammo=-5, health=0.5)
        self.assertEqual(self.load("double health; float armour; int64_t ammo;",
                                   'F(health), F(armour, .initial = "3"), F(ammo)'),
                         ({"health": 0.5, "armour": 3, "ammo": -5}, ""))

    def test_fields_of_one_type_that_change_places_keep_their_values(self):
        self.save("float a, b;", "F(a), F(b)", a=1, b=2)
        self.assertEqual(self.load("float b, a;", "F(a), F(b)"), ({"a": 1, "b": 2}, ""))

    def test_a_declared_rename_is_followed_and_an_undeclared_one_is_named(self):
        self.save("float hp;", "F(hp)", hp=7)
        self.assertEqual(self.load("float health;", 'F(health, .renamed_from = "hp")'),
                         ({"health": 7}, ""))
        self.assertEqual(self.load("float health;", "F(health)"), ({"health": 0}, (
            "cadre: warning: old.save: guard.hp is gone, and its values were dropped\n")))

    def test_a_new_field_may_reuse_the_name_that_another_gave_up(self):
        newer = "float top, speed;", 'F(top, .renamed_from = "speed"), F(speed, .initial = "1")'
        self.save("float speed;", "F(speed)", speed=9)
        self.assertEqual(self.load(*newer), ({"top": 9, "speed": 1}, ""))
        self.save(*newer, top=4, speed=2)
        self.assertEqual(self.load("float more, " + newer[0][6:], "F(more), " + newer[1]),
                         ({"more": 0, "top": 4, "speed": 2}, ""))

    def test_an_enum_follows_its_names(self):
        self.save(*mood(("calm", 0), ("angry", 1)), mood="angry")
        self.assertEqual(self.load(*mood(("calm", 0), ("wary", 1), ("angry", 2))),
                         ({"mood": "angry"}, ""))
        self.assertEqual(self.load(*mood(("calm", 0), ("furious", 5), ("angry", 5))),
                         ({"mood": "furious"}, ""))
        fields, warnings = self.load(*mood(("calm", 0), ("wary", 1)))
        self.assertEqual(fields, {"mood": "calm"})
        self.assertRegex(warnings, r'guard\.mood: an enumerator that is gone.* guard "bob"')

    def test_what_no_longer_fits_is_named(self):
        fields = "F(ammo), CADRE_LIST_FIELD(guard, path), CADRE_TEXT_FIELD(guard, motto)"
        self.save("int32_t ammo; CADRE_LIST_OF(float, 3) path; char motto[8];", fields,
                  ammo=300, path=[1, 2, 3], motto="ab\u00fcc")
        values, warnings = self.load("uint8_t ammo; CADRE_LIST_OF(float, 2) path; char motto[4];",
                                     fields)
        self.assertEqual(values, {"ammo": 255, "path": [1, 2], "motto": "ab"})
        for name in values:
            self.assertRegex(warnings, rf'guard\.{name}: .*no longer fit.* guard "bob"')

    def test_an_impossible_change_is_refused(self):
        self.save("float aim;", "F(aim)")
        self.compile_plugin("guards", guard_source("cadre_vec3 aim;", "F(aim)"))
        self.refuse(*self.load_command, saying="old.save: guard.aim: it was float and is now vec3")
        self.assertFalse((self.folder / "new.save").exists())

    def test_a_missing_type_or_plugin_is_named(self):
        self.save("float aim;", "F(aim)")
        self.compile_plugin("guards", guard_source("float aim;", "F(aim)", type_name="sentry"))
        self.refuse(*self.load_command, saying="type guard, but the plugin guards no longer")
        self.game()
        self.refuse(*self.load_command, saying="type guard, but this game lacks the plugin guards")
