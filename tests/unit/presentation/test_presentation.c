// Skirmish's HUD, effects and sounds on the firing range. The test stands between the presenters
// and the view, and notes what they draw.
#include <cadre/audio.h>
#include <cadre/combat_match.h>
#include <cadre/combat_weapon.h>
#include <cadre/scene.h>
#include <game/play.h>
#include <harness.h>

#define FPS 60

/// What one game view was given in the last frame.
typedef struct picture {
    char words[4096]; ///< Each text stands between two bars.
    uint32_t strays;  ///< Texts that reach outside the viewport.
    uint32_t lights, beams;
    cadre_light light;
    cadre_vec3 muzzle; ///< Of player 0's weapon, as it is shown.
    uint32_t red_discs;
    cadre_vec2 red_offset; ///< Their sum, from the middle of the view.
} picture;

static struct {
    cadre_game *game;
    cadre_play *play;
    cadre_audio audio;
    const cadre_presenter_vtable *originals[2];
    cadre_presenter_vtable spies[2];
    const cadre_presenter_vtable *lists[2][2];
    const cadre_scene_api *real;
    cadre_entity weapon;
    picture views[CADRE_MAX_GAME_VIEWS];
    uint32_t flashes; ///< How often the first view has gone from no light to some.
    uint32_t bangs;   ///< How often silence has been broken.
    bool sounding;
} rig;

static void note_text(const cadre_scene *scene, const cadre_text_style *style, const char *text) {
    picture *seen = &rig.views[scene->view->index];
    size_t used = strlen(seen->words);
    snprintf(seen->words + used, sizeof seen->words - used, "|%s|", text);
    cadre_vec2 size = cadre_measure_text(scene, text, style->height);
    float left = style->x - style->align.x * size.x, top = style->y - style->align.y * size.y;
    seen->strays += left < 0 || top < 0 || left + size.x > scene->view->viewport.width ||
                    top + size.y > scene->view->viewport.height;
}

static void note_image(const cadre_scene *scene, const cadre_rectangle *area,
                       const cadre_vec4 *colour, cadre_asset image) {
    picture *seen = &rig.views[scene->view->index];
    if (image.hash == cadre_name_of("combat_hud.disc").hash && colour->x > 10 * colour->y) {
        seen->red_discs++;
        seen->red_offset.x += area->x + (area->width - scene->view->viewport.width) / 2;
        seen->red_offset.y += area->y + (area->height - scene->view->viewport.height) / 2;
    }
}

static void note_light(const cadre_scene *scene, const cadre_light *light) {
    rig.views[scene->view->index].lights++;
    rig.views[scene->view->index].light = *light;
}

static void note_beam(const cadre_scene *scene, const cadre_line *line, float width) {
    (void)line, (void)width;
    rig.views[scene->view->index].beams++;
}

static void spy_on(const cadre_presenter_vtable *presenter, const cadre_scene *scene, void *state) {
    cadre_transform muzzle;
    if (cadre_shown_joint(scene, rig.weapon, cadre_name_of("muzzle"), &muzzle)) {
        rig.views[scene->view->index].muzzle = muzzle.position;
    }
    cadre_scene_api noting = *(rig.real = scene->api);
    noting.text = note_text;
    noting.image = note_image;
    noting.light = note_light;
    noting.beam = note_beam;
    ((cadre_scene *)scene)->api = &noting;
    presenter->draw(scene, state);
    ((cadre_scene *)scene)->api = rig.real;
}

static void draw_hud(const cadre_scene *scene, void *state) {
    spy_on(rig.originals[0], scene, state);
}

static void sync_hud(const cadre_scene *scene, void *state, const cadre_tick *tick) {
    rig.weapon = combat_arms_of(tick, combat_fighter_of(tick, 0)).weapon;
    rig.originals[0]->sync(scene, state, tick);
}

static void draw_effects(const cadre_scene *scene, void *state) {
    spy_on(rig.originals[1], scene, state);
}

static void plant_spies(void) {
    const char *const names[] = {"combat_hud", "combat_effects"};
    for (uint32_t i = 0; i < CADRE_COUNT(names); i++) {
        cadre_module *module = cadre_registry_named(cadre_game_registry(rig.game), names[i]);
        rig.originals[i] = module->library.plugin.presenters[0];
        rig.spies[i] = *rig.originals[i];
        rig.lists[i][0] = &rig.spies[i];
        module->library.plugin.presenters = rig.lists[i];
    }
    rig.spies[0].sync = sync_hud;
    rig.spies[0].draw = draw_hud;
    rig.spies[1].draw = draw_effects;
    assert_ok(cadre_game_make_world(rig.game, &error) && cadre_game_populate(rig.game, &error));
}

#define AT(time, player, action, value)                                                            \
    "{\"time\": " #time ", \"player\": " #player ", \"action\": \"" #action                        \
    "\", \"value\": " #value "}\n"

#define ONE_HIT                                                                                    \
    AT(0, 0, look_pitch, -0.04) AT(0, 0, aim, 1) AT(0.5, 0, fire, 1) AT(0.55, 0, fire, 0)

/// `keys` are more of the game file's, each followed by a comma.
static void start(uint32_t players, const char *keys, const char *script) {
    static test_path script_path;
    script_path = scratch_path("script.jsonl");
    FILE *file = fopen(script_path.text, "w");
    fputs(script, file);
    fclose(file);
    char text[4096];
    snprintf(text, sizeof text, "{%s \"extends\": \"%s\"}", keys,
             source_path("tests/scenario/firing_range.json").text);
    test_path home = build_path(".");
    cadre_game_options options = {.game = "test",
                                  .text = text,
                                  .home = home.text,
                                  .players = (1u << players) - 1,
                                  .view = true,
                                  .sound = strstr(keys, "loopback") != NULL,
                                  .registry.threads = 1};
    memset(&rig, 0, sizeof rig);
    assert_ok((rig.game = cadre_game_open(&options, &error)));
    plant_spies();
    cadre_registry_find(cadre_game_registry(rig.game), CADRE_AUDIO, &rig.audio, sizeof rig.audio);
    cadre_play_options playing = {.headless = true,
                                  .players = players,
                                  .frame_rates = {FPS},
                                  .frame_rate_count = 1,
                                  .script = script_path.text};
    assert_ok((rig.play = cadre_play_open(rig.game, &playing, &error)));
}

static void finish(void) {
    cadre_play_close(rig.play);
    cadre_game_close(rig.game);
}

static void mix_frame(void) {
    float samples[2 * CADRE_AUDIO_MIX_RATE / FPS], peak = 0;
    ck_assert(rig.audio.mix(rig.audio.self, samples, CADRE_COUNT(samples) / 2));
    for (uint32_t i = 0; i < CADRE_COUNT(samples); i++) {
        peak = fmaxf(peak, fabsf(samples[i]));
    }
    rig.bangs += peak > 1e-4f && !rig.sounding;
    rig.sounding = peak > 1e-4f;
}

static void play(float seconds) {
    for (long frames = lroundf(seconds * FPS); frames > 0; frames--) {
        bool was_lit = rig.views[0].lights > 0;
        memset(rig.views, 0, sizeof rig.views);
        assert_ok(cadre_play_frame(rig.play, &error));
        rig.flashes += rig.views[0].lights > 0 && !was_lit;
        for (uint32_t i = 0; i < CADRE_MAX_GAME_VIEWS; i++) {
            ck_assert_msg(rig.views[i].strays == 0, "outside view %u: %s", i, rig.views[i].words);
        }
        if (rig.audio.mix) {
            mix_frame();
        }
    }
}

#define assert_shows(view, text)                                                                   \
    ck_assert_msg(strstr(rig.views[view].words, text), "%s", rig.views[view].words)
#define assert_hides(view, text)                                                                   \
    ck_assert_msg(!strstr(rig.views[view].words, text), "%s", rig.views[view].words)

START_TEST(each_view_counts_its_own_players_rounds_and_health) {
    start(2, "", ONE_HIT AT(1, 0, reload, 1));
    play(0.9f);
    assert_shows(0, "|100||Player 1|");
    assert_shows(0, "| / 30||29|");
    assert_shows(1, "|80||Player 2|");
    assert_shows(1, "| / 30||30|");
    play(0.5f);
    assert_shows(0, "|Reloading|");
    assert_hides(1, "|Reloading|");
    assert_shows(1, "|4:59||Round 1|");
    finish();
}
END_TEST

START_TEST(hurt_is_shown_on_the_side_that_it_came_from) {
    // He has turned a quarter to his left, so the shot comes from his right.
    start(2, "", AT(0, 1, look_yaw, 1.5708) ONE_HIT);
    play(0.9f);
    const picture *hurt = &rig.views[1];
    ck_assert_uint_gt(hurt->red_discs, 0);
    ck_assert_float_gt(hurt->red_offset.x, 8 * fabsf(hurt->red_offset.y));
    ck_assert_uint_eq(rig.views[0].red_discs, 0);
    play(2);
    ck_assert_uint_eq(hurt->red_discs, 0);
    finish();
}
END_TEST

START_TEST(a_death_is_told_to_both_and_ends_with_the_respawn) {
    start(2, "", AT(0, 0, aim, 1) AT(0.3, 0, fire, 1) AT(1.3, 0, fire, 0));
    play(1.6f);
    assert_shows(0, "|You killed Player 2|");
    assert_shows(0, "|Player 1|| shot ||Player 2|");
    assert_shows(1, "|Killed by Player 1||Back in the fight in ");
    assert_hides(0, "Killed by");
    play(2);
    assert_hides(1, "Killed by");
    assert_shows(1, "|100|");
    finish();
}
END_TEST

START_TEST(a_round_ends_with_a_banner_for_each_side_and_the_scoreboard) {
    start(4, "\"entities\": [{\"name\": \"match\", \"score_limit\": 1}],", AT(0, 0, fire, 1));
    play(2);
    assert_shows(0, "|Victory|");
    assert_shows(1, "|Defeat|");
    assert_shows(1, "|Blue||Kills||Deaths||Player 1||1||0||Red||Kills||Deaths||Player 2||0||1|");
    assert_shows(3, "|Blue wins|"); // Player 4 has no soldier, and watches.
    finish();
}
END_TEST

START_TEST(a_watcher_gets_the_scoreboard_and_no_arms) {
    start(0, "", "");
    play(0.2f);
    assert_shows(0, "|Blue||Kills||Deaths||Alder||0||0||Red||Kills||Deaths||Birch||0||0|");
    assert_hides(0, " / 30");
    finish();
}
END_TEST

START_TEST(prompts_name_the_real_bindings_and_the_list_fades) {
    start(2,
          "\"bindings\": {\"use\": \"pad:y key:left_alt\", \"run\": \"\"},"
          "\"settings\": {\"combat_hud\": {\"controls_time\": 1}},",
          AT(0.2, 0, move_y, 1) AT(1.5, 0, use, 1));
    play(0.1f);
    assert_shows(0, "|Move||W A S D||Look||Mouse||Fire||Left click|");
    assert_shows(1, "|Move||Left stick||Look||Right stick|");
    assert_shows(1, "|Use||Y|");
    assert_shows(0, "|Drop||Q|");
    assert_hides(0, "|Run|");
    assert_hides(0, "Man the gun");
    play(1.2f);
    assert_shows(0, "|Left alt||Man the gun|");
    assert_hides(0, "|Move|");
    play(0.5f);
    assert_shows(0, "|Left alt||Leave|");
    finish();
}
END_TEST

START_TEST(a_flash_stays_on_the_drawn_muzzle_of_a_moving_shooter) {
    start(1, "", AT(0, 0, look_pitch, 0.5) AT(0, 0, move_x, 1) AT(0.3, 0, fire, 1));
    uint32_t lit_frames = 0;
    for (int frame = 0; frame < FPS; frame++) {
        play(1.0f / FPS);
        const picture *seen = &rig.views[0];
        if (seen->lights > 0) {
            lit_frames++;
            ck_assert_uint_gt(seen->beams, 0);
            // The light is a little way down the line of fire, to reach the shooter's front.
            ck_assert_float_eq_tol(cadre_distance(seen->light.position, seen->muzzle), 0.3, 1e-3);
        }
    }
    ck_assert_uint_ge(lit_frames, 16);
    finish();
}
END_TEST

START_TEST(a_shot_flashes_and_sounds_once_in_any_number_of_views) {
    start(_i ? 4 : 1, "\"settings\": {\"audio_openal\": {\"loopback\": true}},",
          AT(0, 0, look_pitch, 1.2) AT(1, 0, fire, 1) AT(1.05, 0, fire, 0) AT(2, 0, fire, 1)
              AT(2.05, 0, fire, 0));
    play(0.9f);
    rig.bangs = 0; // He has picked his rifle up.
    play(2);
    ck_assert_uint_eq(rig.flashes, 2);
    ck_assert_uint_eq(rig.bangs, 2);
    ck_assert(!rig.sounding);
    finish();
}
END_TEST

START_TEST(a_barrel_glows_and_crackles_until_it_has_exploded) {
    start(1,
          "\"settings\": {\"audio_openal\": {\"loopback\": true}},"
          "\"entities\": [{\"name\": \"drum\", \"position\": [-30, 1, 0.55], \"fuse\": 3,"
          " \"blast_radius\": 2}],",
          AT(0.2, 0, fire, 1) AT(0.5, 0, fire, 0));
    play(2);
    for (int frame = 0; frame < FPS; frame++) {
        play(1.0f / FPS);
        ck_assert(rig.sounding);
        ck_assert_uint_eq(rig.views[0].lights, 1);
        ck_assert_float_lt(
            cadre_distance(rig.views[0].light.position, cadre_vec3_of(-30, 2.4f, 0.55f)), 0.1f);
    }
    play(3);
    ck_assert_uint_eq(rig.views[0].lights, 0);
    ck_assert(!rig.sounding);
    finish();
}
END_TEST

void add_tests(Suite *suite) {
    setenv("ALSOFT_DRIVERS", "null", 1);
    add_test(suite, each_view_counts_its_own_players_rounds_and_health);
    add_test(suite, hurt_is_shown_on_the_side_that_it_came_from);
    add_test(suite, a_death_is_told_to_both_and_ends_with_the_respawn);
    add_test(suite, a_round_ends_with_a_banner_for_each_side_and_the_scoreboard);
    add_test(suite, a_watcher_gets_the_scoreboard_and_no_arms);
    add_test(suite, prompts_name_the_real_bindings_and_the_list_fades);
    add_test(suite, a_flash_stays_on_the_drawn_muzzle_of_a_moving_shooter);
    add_loop_test(suite, a_shot_flashes_and_sounds_once_in_any_number_of_views, 2);
    add_test(suite, a_barrel_glows_and_crackles_until_it_has_exploded);
}
