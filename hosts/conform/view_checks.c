// A provider of the view and its stage, shown dummies that move and die.
#include "provider.h"

#include <cadre/stage.h>

#define INTERFACE CADRE_VIEW

/// Its camera is at (0, 1, 20), and looks along -z.
static void compose(fixture *self, float blend) {
    const cadre_camera camera = {
        {0, 1, 20}, cadre_quat_identity(), 1, .near_plane = 0.1f, .far_plane = 100};
    const cadre_game_view_desc view = {sizeof view, .camera = &camera};
    cadre_frame_request request = {sizeof request,
                                   640,
                                   360,
                                   .blend = blend,
                                   .view_count = 1,
                                   .views = (const cadre_game_view_desc *[]){&view}};
    cadre_error error;
    const cadre_frame *frame = CALL(self->view, compose, self->view.self, &request, &error);
    conform_require(frame && self->renderer.draw(self->renderer.self, frame, &error), &error);
}

static void sync_stage(fixture *self, uint32_t kind) {
    cadre_error error;
    conform_require(cadre_world_sync(self->world, kind, &error), &error);
}

static void step(fixture *self, uint32_t kind) {
    cadre_error error;
    conform_require(cadre_world_update(self->world, NULL, &error), &error);
    sync_stage(self, kind);
}

static void move_to(fixture *self, cadre_entity entity, float x) {
    cadre_batch one;
    if (cadre_look_up(cadre_world_editor(self->world), entity, &one)) {
        one.positions->x = x;
    }
}

static void expect_drawn_at(fixture *self, const char *what, cadre_entity entity, float blend,
                            float x) {
    cadre_drawn drawn = {.size = sizeof drawn};
    compose(self, blend);
    EXPECT(self->view.describe_drawn(self->view.self, entity, &drawn),
           "an entity in front of the camera is not drawn");
    provider_expect_near(what, drawn.transform.position.x, x, 1e-3f);
}

static void check_motion(const conform_trial *trial) {
    fixture self;
    provider_open(&self, trial, INTERFACE, &(cadre_view){0}, sizeof(cadre_view));
    cadre_entity dummy = provider_add_dummy(&self, cadre_vec3_of(0, 0, 0));
    sync_stage(&self, CADRE_SYNC_JUMP);
    move_to(&self, dummy, 1);
    step(&self, CADRE_SYNC_STEP);
    expect_drawn_at(&self, "the x a quarter of the way from 0 to 1", dummy, 0.25f, 0.25f);
    step(&self, CADRE_SYNC_STEP);
    expect_drawn_at(&self, "the x of an entity that has stopped", dummy, 0.5f, 1);
    move_to(&self, dummy, 2);
    cadre_snap(cadre_world_editor(self.world), dummy);
    step(&self, CADRE_SYNC_STEP);
    expect_drawn_at(&self, "the x after a snap from 1 to 2", dummy, 0.5f, 2);
    move_to(&self, dummy, 3);
    step(&self, CADRE_SYNC_JUMP);
    expect_drawn_at(&self, "the x after a jump from 2 to 3", dummy, 0.5f, 3);
}

static bool is_drawn(fixture *self, cadre_entity entity) {
    uint32_t count = CALL(self->view, drawn_count, self->view.self, 0);
    for (uint32_t i = 0; i < count; i++) {
        if (cadre_entity_equal(CALL(self->view, drawn_entity, self->view.self, 0, i), entity)) {
            return true;
        }
    }
    return false;
}

static void check_presence(const conform_trial *trial) {
    fixture self;
    provider_open(&self, trial, INTERFACE, &(cadre_view){0}, sizeof(cadre_view));
    cadre_entity doomed = provider_add_dummy(&self, cadre_vec3_of(0, 0, 0));
    cadre_entity walker = provider_add_dummy(&self, cadre_vec3_of(500, 0, 0));
    sync_stage(&self, CADRE_SYNC_JUMP);
    compose(&self, 1);
    EXPECT(is_drawn(&self, doomed), "an entity in front of the camera is not drawn");
    cadre_destroy(cadre_world_editor(self.world), doomed);
    provider_commit(&self);
    cadre_entity heir = provider_add_dummy(&self, cadre_vec3_of(2, 0, 0));
    move_to(&self, walker, -2);
    step(&self, CADRE_SYNC_STEP);
    step(&self, CADRE_SYNC_STEP);
    compose(&self, 1);
    EXPECT(!is_drawn(&self, doomed), "an entity that was destroyed is still drawn");
    EXPECT(is_drawn(&self, heir), "an entity that has taken a dead one's place is not drawn");
    EXPECT(is_drawn(&self, walker), "an entity that has moved into sight is not drawn");
}

const conform_check view_checks[] = {
    {"view.motion", "An entity is drawn between its last two ticks, unless it has jumped.",
     "Keep each entity's last two transforms, blend them by `blend`, and make them equal on a snap "
     "or a CADRE_SYNC_JUMP.",
     ASPECT_VIEW, CADRE_NAMES("plugin.runs"), .run = check_motion},
    {"view.presence", "What is in sight is drawn, and what was destroyed is not.",
     "Follow the stage's `add` and `remove` by the whole id, and move an entity's bounds in "
     "`sync`.",
     ASPECT_VIEW, CADRE_NAMES("plugin.runs"), .run = check_presence},
    {0},
};
