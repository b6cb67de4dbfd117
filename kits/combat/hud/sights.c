// What the HUD lays over the world: the crosshair, where hurt and danger come from, and friends.
#include "drawing.h"

#include <cadre/camera.h>

#define HIT_MARKER_TIME 0.3f
#define KILL_NOTICE_TIME 1.8f
#define HURT_TIME 1.4f
#define FLUSH_TIME 0.4f

/// Of the ring around the crosshair on which directions are shown.
#define COMPASS_RADIUS 130.0f

/// Metres within which a friend's marker has his name.
#define NAMING_DISTANCE 14.0f

static cadre_vec2 centre_of(const hud *self) {
    return (cadre_vec2){self->canvas.width / 2, self->canvas.height / 2};
}

/// `angle` is clockwise from the top.
static cadre_vec2 around_centre(const hud *self, float angle, float radius) {
    cadre_vec2 centre = centre_of(self), turn = cadre_sin_cos(angle);
    return (cadre_vec2){centre.x + turn.x * radius, centre.y - turn.y * radius};
}

static void draw_outlined(const canvas *page, cadre_rectangle area) {
    float line = cadre_max(roundf(page->pixels), 1) / page->pixels;
    cadre_rectangle outline = {area.x - line, area.y - line, area.width + 2 * line,
                               area.height + 2 * line};
    canvas_fill(page, outline, PANEL);
    canvas_fill(page, area, WHITE);
}

static void draw_reload_ring(const hud *self, float done) {
    const uint32_t dots = 16;
    for (uint32_t i = 0; i < dots; i++) {
        float share = (float)i / (float)dots;
        canvas_stamp(&self->canvas, SHAPE_DISC, around_centre(self, share * CADRE_TAU, 20), 6,
                     share < done ? WHITE : PANEL);
    }
}

static void draw_hit_marker(const hud *self) {
    const incident *one;
    for (uint32_t i = 0; (one = incident_at(&self->shared->hits, i)); i++) {
        float left = 1 - seconds_since(self, one->time) / HIT_MARKER_TIME;
        if (left > 0 && is_me(self, one->hit.attacker) && !is_me(self, one->victim)) {
            canvas_stamp(&self->canvas, SHAPE_CROSS, centre_of(self), one->hit.fatal ? 54 : 38,
                         faded(one->hit.fatal ? RED : WHITE, 2 * left));
            return;
        }
    }
}

static void draw_kill_notice(const hud *self) {
    const incident *one;
    for (uint32_t i = 0; (one = incident_at(&self->shared->deaths, i)); i++) {
        float left = KILL_NOTICE_TIME - seconds_since(self, one->time);
        const fighter *victim = left > 0 ? fighter_of(self->shared, one->victim) : NULL;
        if (victim && is_me(self, one->hit.attacker) && !is_me(self, one->victim)) {
            char text[16 + NAME_SIZE];
            snprintf(text, sizeof text, "You killed %s", victim->name);
            canvas_label(&self->canvas, around_centre(self, CADRE_PI, 62), text,
                         faded(AMBER, 2 * left));
            return;
        }
    }
}

/// The gap between its arms is as wide as bullets may stray.
void draw_crosshair(const hud *self) {
    const canvas *page = &self->canvas;
    player_state *player = self->player;
    const combat_gun *gun = &player->gun;
    float ease = 1 - expf(-18 * page->scene->dt);
    player->shown_spread =
        cadre_lerp(player->shown_spread, combat_spread(gun, player->arms.unsteadiness), ease);
    float gap = cadre_tan(cadre_clamp(player->shown_spread, 0, 0.5f)) * page->height / 2 /
                cadre_camera_half_height(&page->scene->view->camera);
    gap = roundf(cadre_max(gap, 4) * page->pixels) / page->pixels;

    const float length = 9, half = cadre_max(roundf(page->pixels), 1) / page->pixels;
    cadre_vec2 c = centre_of(self);
    draw_outlined(page, (cadre_rectangle){c.x - half, c.y - half, 2 * half, 2 * half});
    if (gun->reloading > 0) {
        draw_reload_ring(self, 1 - gun->reloading / cadre_max(gun->reload_time, gun->reloading));
    } else if (gun->magazine > 0) {
        draw_outlined(page, (cadre_rectangle){c.x + gap, c.y - half, length, 2 * half});
        draw_outlined(page, (cadre_rectangle){c.x - gap - length, c.y - half, length, 2 * half});
        draw_outlined(page, (cadre_rectangle){c.x - half, c.y + gap, 2 * half, length});
        draw_outlined(page, (cadre_rectangle){c.x - half, c.y - gap - length, 2 * half, length});
    }
    draw_hit_marker(self);
    draw_kill_notice(self);
}

/// Where a point lies around the player, clockwise from the way that the camera faces.
static float bearing_of(const hud *self, cadre_vec3 point) {
    const cadre_scene *scene = self->canvas.scene;
    cadre_transform me = {.position = scene->view->camera.position};
    cadre_shown(scene, self->player->me.entity, &me);
    cadre_vec3 right = cadre_rotate(scene->view->camera.rotation, cadre_vec3_of(1, 0, 0));
    cadre_vec3 ahead = {right.z, 0, -right.x};
    cadre_vec3 offset = cadre_sub(point, me.position);
    return cadre_atan2(cadre_dot(offset, right), cadre_dot(offset, ahead));
}

/// A crescent of overlapping discs, which fades by growing thin.
static void draw_crescent(const hud *self, float bearing, float thickness) {
    const int steps = 20;
    for (int step = -steps; step <= steps; step++) {
        float along = (float)step / (float)steps;
        canvas_stamp(&self->canvas, SHAPE_DISC,
                     around_centre(self, bearing + 0.36f * along, COMPASS_RADIUS),
                     thickness * (1 - 0.8f * along * along), faded(RED, 0.8f));
    }
}

static void draw_dangers(const hud *self) {
    const canvas *page = &self->canvas;
    bool lit = fmod(page->scene->time, 0.3) < 0.18;
    for (uint32_t i = 0; i < self->player->danger_count; i++) {
        cadre_transform danger;
        if (cadre_shown(page->scene, self->player->dangers[i], &danger)) {
            cadre_vec2 place =
                around_centre(self, bearing_of(self, danger.position), COMPASS_RADIUS - 36);
            canvas_stamp(page, SHAPE_DISC, place, 40, lit ? RED : PANEL);
            canvas_stamp(page, SHAPE_GRENADE, place, 26, WHITE);
        }
    }
}

void draw_damage(const hud *self) {
    const canvas *page = &self->canvas;
    const combat_target *me = &self->player->me.target;
    float weakness = 1 - 2.5f * me->health / cadre_max(me->max_health, me->health);
    float flush = 0.5f * (1 - me->since_hurt / FLUSH_TIME);
    canvas_stretch(page, SHAPE_VIGNETTE, (cadre_rectangle){0, 0, page->width, page->height},
                   faded((cadre_vec4){0.5f, 0, 0, 1}, cadre_max(weakness, flush)));
    const incident *one;
    for (uint32_t i = 0; (one = incident_at(&self->shared->hits, i)); i++) {
        float left = 1 - seconds_since(self, one->time) / HURT_TIME;
        if (left > 0 && is_me(self, one->victim)) {
            draw_crescent(self, bearing_of(self, one->hit.origin), 4 + 10 * left);
        }
    }
    draw_dangers(self);
}

static void draw_marker(const hud *self, const fighter *marked) {
    const canvas *page = &self->canvas;
    cadre_transform shown;
    cadre_vec2 place;
    if (!cadre_shown(page->scene, marked->entity, &shown)) {
        return;
    }
    shown.position.y += marked->target.eye_height + 0.35f;
    if (!canvas_locate(page, shown.position, &place)) {
        return;
    }
    float distance = cadre_distance(shown.position, page->scene->view->camera.position);
    float side = cadre_clamp(22 - distance / 3, 11, 18);
    cadre_vec4 colour = team_colour(self, marked->target.team);
    place.y -= side / 2;
    canvas_stamp(page, SHAPE_POINTER, place, side + 5, PANEL);
    canvas_stamp(page, SHAPE_POINTER, place, side, colour);
    float opacity = marked->player != CADRE_NO_PLAYER ? 1 : (NAMING_DISTANCE - distance) / 3;
    canvas_write(page,
                 (lettering){place.x, place.y - side / 2, CADRE_ALIGN_BOTTOM, SMALL_TEXT,
                             faded(WHITE, 0.85f * cadre_min(opacity, 1))},
                 "%s", marked->name);
}

/// A player sees his friends', and a watcher everybody's.
void draw_markers(const hud *self) {
    const fighter *me = &self->player->me;
    for (uint32_t i = 0; i < self->shared->fighter_count; i++) {
        const fighter *other = &self->shared->fighters[i];
        bool known = cadre_entity_is_null(me->entity) ||
                     combat_are_allies(me->target.team, other->target.team);
        if (known && other->target.health > 0 && !is_me(self, other->entity)) {
            draw_marker(self, other);
        }
    }
}
