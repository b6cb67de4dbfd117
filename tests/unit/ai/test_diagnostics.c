// What the diagnostics draw. The test stands between the mind's Representation and the view.
#include "battlefield.h"

#include "../../../plugins/ai/mind.h"

#include <cadre/scene.h>

#include <stdlib.h>

static struct {
    uint32_t scores, behaviours, rays, route_legs;
    float best_score;
} noted;

static void note_text(const cadre_scene *scene, const cadre_text_style *style, const char *text) {
    (void)scene, (void)style;
    char *end;
    float score = strtof(text, &end);
    noted.scores += end != text;
    noted.best_score = fmaxf(noted.best_score, score);
    noted.behaviours += strcmp(text, "attack") == 0;
}

static void note_line(const cadre_scene *scene, const cadre_line *line) {
    (void)scene;
    cadre_vec3 foe = raised(position_of("foe"), 1.6f);
    noted.rays += cadre_distance(line->to, foe) < 0.5f;
    noted.route_legs += cadre_distance(line->from, raised(position_of("mind"), 0.15f)) < 0.01f;
}

static void skip_box(const cadre_scene *scene, const cadre_box *box, const cadre_vec4 *colour) {
    (void)scene, (void)box, (void)colour;
}

static bool put_on_screen(const cadre_scene *scene, const cadre_vec3 *point, cadre_vec2 *pixel) {
    (void)scene;
    *pixel = (cadre_vec2){point->x, point->z};
    return true;
}

START_TEST(candidates_scores_rays_and_the_path_are_shown_only_when_asked_for) {
    open_field(BLOCKS(FLOOR, {5, 9, 4, 4.5f, 1.2f}), ME("[0, 0, 0]", "", "") FOE("[6, 0, 22]"), 1);
    await_behaviour(AI_ATTACK, 2);
    run_seconds(0.2f);

    const cadre_module *ai = cadre_registry_named(cadre_game_registry(game), "ai");
    const cadre_representation_vtable *shown = ai->library.plugin.representations[0];
    cadre_scene_api api = {
        .line = note_line, .text = note_text, .to_screen = put_on_screen, .box = skip_box};
    cadre_game_view view = {0};
    cadre_scene scene = {.api = &api, .view = &view, .options = _i ? CADRE_VIEW_DIAGNOSTICS : 0};
    cadre_representation self = {.state = calloc(1, shown->state_size),
                                 .transform = cadre_locate(world(), named("mind"))};
    cadre_batch one;
    ck_assert(cadre_look_up(world(), named("mind"), &one));
    memset(&noted, 0, sizeof noted);
    shown->sync(&scene, &self, world(), &one);
    shown->draw(&scene, &self);
    shown->overlay(&scene, &self);
    free(self.state);

    const plan *now = &((const mind *)one.states)->memory.plan;
    ck_assert_uint_eq(noted.scores, _i ? MAX_CANDIDATES : 0);
    ck_assert_float_eq_tol(noted.best_score, _i ? now->post.score : 0, 0.06);
    ck_assert_uint_eq(noted.behaviours, _i);
    ck_assert_uint_eq(noted.rays, _i ? 2 : 0);
    ck_assert_uint_eq(noted.route_legs, _i);
    close_game();
}

void add_diagnostics_tests(Suite *suite) {
    add_loop_test(suite, candidates_scores_rays_and_the_path_are_shown_only_when_asked_for, 2);
}
