// What a player sees beside the world itself: the camera, the HUD, fires, dust and sounds.
#include "dungeon.h"

#include <cadre/camera.h>
#include <cadre/widgets.h>

#define GOLD ((cadre_vec4){1, 0.7f, 0.2f, 1})
#define PANEL ((cadre_vec4){0.01f, 0.008f, 0.012f, 0.8f})

typedef struct screen {
    cadre_entity hero;
    int32_t health;
    uint32_t depth, stairs_to;
    uint32_t kinds; // In the bag. The first few are listed.
    struct {
        char name[24];
        uint32_t count;
    } listed[12];
} screen;

static void read_bag(const dungeon *game, screen *self, const cadre_tick *tick) {
    cadre_cursor at = {.owner = self->hero};
    for (const stack *held; (held = game->tables.next(tick, &bag_table, &at)); self->kinds++) {
        if (self->kinds < CADRE_COUNT(self->listed)) {
            name_thing(at.key, self->listed[self->kinds].name, sizeof self->listed->name);
            self->listed[self->kinds].count = held->count;
        }
    }
}

static void read_world(const cadre_scene *scene, void *state, const cadre_tick *tick) {
    screen *self = state;
    const party *all = cadre_state(tick, cadre_find(tick, "party"), "party");
    uint32_t player = scene->view->player < CADRE_MAX_PLAYERS ? scene->view->player : 0;
    const hero *own = all ? cadre_state(tick, all->heroes[player], "hero") : NULL;
    *self = (screen){0};
    if (own) {
        *self = (screen){all->heroes[player], own->health, .depth = all->depth};
        self->stairs_to = stairs_near(tick, cadre_locate(tick, self->hero).position);
        read_bag(scene->self, self, tick);
    }
}

static void aim(const cadre_scene *scene, void *state, cadre_camera *camera) {
    cadre_transform shown = {0};
    cadre_shown(scene, ((const screen *)state)->hero, &shown);
    camera->position = cadre_add(shown.position, (cadre_vec3){0, 17, 12});
    camera->fov = 0.75f;
    cadre_camera_look_at(camera, shown.position);
}

static void draw_bag(const cadre_scene *scene, const screen *self, cadre_rectangle area,
                     float line) {
    uint32_t room = CADRE_COUNT(self->listed);
    uint32_t lines = self->kinds > room ? room + 1 : self->kinds;
    area.height = line * ((float)lines + 1.6f);
    cadre_ui_panel(scene, area, PANEL);
    area = cadre_ui_inset(area, 0.3f * line);
    cadre_text_style left = {.x = area.x, .y = area.y, .height = line, .colour = GOLD};
    cadre_draw_text(scene, left, self->kinds ? "Bag" : "Your bag is empty");
    for (uint32_t i = 0; i < lines; i++) {
        left = (cadre_text_style){.x = area.x, .y = left.y + line, .height = line};
        cadre_text_style right = left;
        right.x += area.width;
        right.align = CADRE_ALIGN_TOP_RIGHT;
        cadre_draw_text(scene, left, "%s", i < room ? self->listed[i].name : "Other kinds");
        cadre_draw_text(scene, right, "%u", i < room ? self->listed[i].count : self->kinds - room);
    }
}

static const char *advice(const screen *self, bool has_pad) {
    if (self->stairs_to > self->depth) {
        return has_pad ? "X: go down" : "E: go down";
    }
    if (self->stairs_to) {
        return has_pad ? "X: go up" : "E: go up";
    }
    return has_pad ? "Break a brick wall, and find the stairs.   A: strike   Y: drink"
                   : "Break a brick wall, and find the stairs.   Space: strike   Q: drink";
}

static void draw_hud(const cadre_scene *scene, void *state) {
    const screen *self = state;
    if (!self->depth) {
        return;
    }
    float line = cadre_min(scene->view->viewport.height, scene->view->viewport.width * 0.7f) / 28;
    cadre_rectangle rest = cadre_ui_inset(cadre_ui_viewport(scene), 0.6f * line);
    cadre_ui_label(scene, cadre_ui_cut_bottom(&rest, 1.4f * line),
                   (cadre_ui){.text = advice(self, scene->view->has_pad), .height = line});
    draw_bag(scene, self, cadre_ui_cut_right(&rest, 8 * line), line);

    cadre_rectangle status = {rest.x, rest.y, 9 * line, 2.4f * line};
    cadre_ui_panel(scene, status, PANEL);
    status = cadre_ui_inset(status, 0.3f * line);
    cadre_draw_text(
        scene, (cadre_text_style){.x = status.x, .y = status.y, .height = line, .colour = GOLD},
        "Floor %u", self->depth);
    cadre_rectangle bar = cadre_ui_cut_bottom(&status, 0.6f * line);
    cadre_draw_rectangle(scene, bar, (cadre_vec4){0.06f, 0.01f, 0.01f, 1});
    bar.width *= (float)self->health / FULL_HEALTH;
    cadre_draw_rectangle(scene, bar, (cadre_vec4){0.75f, 0.04f, 0.04f, 1});
}

static void show_event(const cadre_scene *scene, const cadre_event *event) {
    const dungeon *game = scene->self;
    cadre_burst burst = {.count = 14,
                         .position = cadre_add(event->position, UP),
                         .spread = 4,
                         .gravity = 9,
                         .life = 0.5f,
                         .width = 0.16f,
                         .colour = GOLD,
                         .glow = true};
    cadre_sound sound = {.file = game->sounds.knock, .position = event->position, .range = 200};
    if (cadre_name_is(event->name, "fell")) {
        burst = (cadre_burst){.count = 70,
                              .position = burst.position,
                              .radius = 0.9f,
                              .spread = 3,
                              .drag = 2,
                              .life = 1.4f,
                              .width = 0.5f,
                              .end_width = 1.3f,
                              .colour = {0.4f, 0.22f, 0.1f, 0.6f}};
        sound.file = game->sounds.crash;
    } else if (cadre_name_is(event->name, "taken")) {
        burst.gravity = -3;
        sound.file = game->sounds.chink;
    } else if (cadre_name_is(event->name, "bitten")) {
        burst.colour = (cadre_vec4){1, 0.03f, 0.02f, 1};
    } else if (!cadre_name_is(event->name, "struck")) {
        return;
    }
    cadre_draw_burst(scene, burst);
    cadre_play_sound(&game->audio, sound);
}

const cadre_presenter_vtable screen_presenter = {.size = sizeof screen_presenter,
                                                 .state_size = sizeof(screen),
                                                 .sync = read_world,
                                                 .event = show_event,
                                                 .draw = draw_hud,
                                                 .aim = aim};

static void burn(const cadre_scene *scene, cadre_representation *self, const cadre_tick *tick,
                 const cadre_batch *entity) {
    cadre_random random = cadre_random_for(tick, self->entity);
    cadre_vec3 glow =
        cadre_scale((cadre_vec3){12, 5, 1.4f}, cadre_random_between(&random, 0.9f, 1.1f));
    cadre_draw_light(scene, (cadre_light){cadre_add(*entity->positions, UP), 11, glow});
    cadre_draw_burst(scene, (cadre_burst){.count = 3,
                                          .position = *entity->positions,
                                          .radius = 0.2f,
                                          .spread = 0.3f,
                                          .gravity = -4,
                                          .life = 0.7f,
                                          .width = 0.7f,
                                          .end_width = 0.15f,
                                          .colour = {1, 0.4f, 0.06f, 1},
                                          .glow = true});
}

const cadre_representation_vtable brazier_look = {
    .size = sizeof brazier_look, .type = "brazier", .sync = burn};

static void widen_reach(const cadre_scene *scene, cadre_representation *self) {
    (void)scene;
    self->reach = 15; // As far as the lantern shines.
}

static void carry_lantern(const cadre_scene *scene, cadre_representation *self) {
    cadre_vec3 above = cadre_add(self->transform.position, (cadre_vec3){0, 3.5f, 1});
    cadre_draw_light(scene, (cadre_light){above, 11, {9, 7, 4.5f}});
}

const cadre_representation_vtable hero_look = {
    .size = sizeof hero_look, .type = "hero", .create = widen_reach, .draw = carry_lantern};
