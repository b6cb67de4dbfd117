// Shows what each mind is thinking while the view's diagnostics are on: its candidates and their
// scores, the sight lines from its post, its route and the enemies that it knows of.
#include "mind.h"

#include <cadre/scene.h>

#define MARK_SIZE 3.0f    // Metres from a point within which its marks lie.
#define LABEL_RANGE 25.0f // Metres from the camera within which scores are legible.

typedef struct shown_mind {
    bool shown;
    uint8_t behaviour;
    float firing_height, hiding_height;
    memory memory;
} shown_mind;

static const cadre_vec4 green = {0.1f, 1, 0.1f, 1};
static const cadre_vec4 blue = {0.1f, 0.4f, 1, 1};
static const cadre_vec4 yellow = {1, 0.9f, 0.1f, 1};
static const cadre_vec4 red = {1, 0.1f, 0.1f, 1};
static const cadre_vec4 grey = {0.4f, 0.4f, 0.4f, 1};
static const cadre_vec4 white = {1, 1, 1, 1};

/// Everything that `draw` marks, as far from `centre` as the farthest of it.
static float reach_of(const memory *known, cadre_vec3 centre) {
    const plan *now = &known->plan;
    float reach = cadre_max(cadre_distance(centre, now->against),
                            cadre_max(cadre_distance(centre, now->post.position),
                                      cadre_distance(centre, now->post.firing_position)));
    for (uint32_t i = 0; i < now->candidates.count; i++) {
        reach = cadre_max(reach, cadre_distance(centre, now->candidates.items[i].position));
    }
    for (uint32_t i = now->waypoint; i < now->route.count; i++) {
        reach = cadre_max(reach, cadre_distance(centre, now->route.items[i]));
    }
    for (uint32_t i = 0; i < known->contacts.count; i++) {
        reach = cadre_max(reach, cadre_distance(centre, known->contacts.items[i].position));
    }
    return reach + MARK_SIZE;
}

static void sync(const cadre_scene *scene, cadre_representation *self, const cadre_tick *tick,
                 const cadre_batch *entity) {
    const mind *state = entity->states;
    shown_mind *copy = self->state;
    const cadre_controller *controller = cadre_controller_of(tick, state->body);
    bool played = controller && (controller->players & tick->players);
    // The copy is made even while they are off, so that they can be turned on in a pause.
    *copy = (shown_mind){state->alive && !played, state->behaviour, state->character.firing_height,
                         state->character.hiding_height, state->memory};
    self->reach =
        scene->options & CADRE_VIEW_DIAGNOSTICS ? reach_of(&state->memory, *entity->positions) : 0;
}

static bool is_shown(const cadre_scene *scene, const shown_mind *copy) {
    return copy->shown && (scene->options & CADRE_VIEW_DIAGNOSTICS);
}

static cadre_vec4 colour_of(const post *candidate) {
    if (candidate->struck_out) {
        return red;
    }
    if (candidate->covered) {
        return candidate->can_fire ? green : blue;
    }
    return candidate->can_fire ? yellow : grey;
}

static void draw_post(const cadre_scene *scene, const shown_mind *copy) {
    const plan *now = &copy->memory.plan;
    cadre_vec3 enemy = raised(now->against, copy->firing_height);
    cadre_draw_box(
        scene, cadre_box_around(raised(now->post.position, 0.3f), cadre_vec3_of(0.3f, 0.3f, 0.3f)),
        white);
    cadre_draw_line(scene, raised(now->post.firing_position, copy->firing_height), enemy,
                    now->post.can_fire ? green : grey);
    cadre_draw_line(scene, raised(now->post.position, copy->hiding_height), enemy,
                    now->post.covered ? blue : red);
}

static void draw(const cadre_scene *scene, cadre_representation *self) {
    const shown_mind *copy = self->state;
    const plan *now = &copy->memory.plan;
    if (!is_shown(scene, copy)) {
        return;
    }
    for (uint32_t i = 0; i < now->candidates.count; i++) {
        const post *candidate = &now->candidates.items[i];
        cadre_box mark =
            cadre_box_around(raised(candidate->position, 0.1f), cadre_vec3_of(0.08f, 0.08f, 0.08f));
        cadre_draw_box(scene, mark, colour_of(candidate));
    }
    if (now->stage >= STAGE_TRAVEL && now->candidates.count > 1) {
        draw_post(scene, copy);
    }
    cadre_vec3 from = self->transform.position;
    for (uint32_t i = now->waypoint; i < now->route.count; from = now->route.items[i++]) {
        cadre_draw_line(scene, raised(from, 0.15f), raised(now->route.items[i], 0.15f), white);
    }
    for (uint32_t i = 0; i < copy->memory.contacts.count; i++) {
        const contact *enemy = &copy->memory.contacts.items[i];
        cadre_draw_line(scene, enemy->position, raised(enemy->position, 2.5f),
                        enemy->in_sight ? red : yellow);
    }
}

static bool place_label(const cadre_scene *scene, cadre_vec3 point, cadre_text_style *style) {
    cadre_vec2 pixel;
    if (!cadre_to_screen(scene, point, &pixel)) {
        return false;
    }
    *style =
        (cadre_text_style){.x = pixel.x, .y = pixel.y, .align = CADRE_ALIGN_BOTTOM, .shadow = true};
    return true;
}

static void overlay(const cadre_scene *scene, cadre_representation *self) {
    const shown_mind *copy = self->state;
    const plan *now = &copy->memory.plan;
    cadre_text_style style;
    if (!is_shown(scene, copy)) {
        return;
    }
    if (place_label(scene, self->transform.position, &style)) {
        style.align = CADRE_ALIGN_TOP; // Under his feet, since a HUD has the place over his head.
        cadre_draw_text(scene, style, "%s", mind_behaviour_name(copy->behaviour));
    }
    for (uint32_t i = 0; now->candidates.count > 1 && i < now->candidates.count; i++) {
        const post *candidate = &now->candidates.items[i];
        if (cadre_distance(scene->view->camera.position, candidate->position) < LABEL_RANGE &&
            place_label(scene, raised(candidate->position, 0.2f), &style)) {
            style.height = 13;
            style.colour = colour_of(candidate);
            cadre_draw_text(scene, style, "%.1f", (double)candidate->score);
        }
    }
}

const cadre_representation_vtable mind_diagnostics = {
    .size = sizeof mind_diagnostics,
    .type = "mind",
    .state_size = sizeof(shown_mind),
    .sync = sync,
    .draw = draw,
    .overlay = overlay,
};
