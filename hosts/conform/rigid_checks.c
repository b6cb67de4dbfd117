// A publisher of rigid bodies, with one body on the sample level.
#include "provider.h"

#include <cadre/physics.h>

static cadre_entity add_body(fixture *self, cadre_vec3 position, float gravity_scale) {
    uint32_t type = 0;
    const cadre_type_info *info;
    while ((info = cadre_world_type(self->world, type)) &&
           !(dummy_is_carrier(info->state->name) &&
             strcmp(info->state->fields->shared, CADRE_RIGID) == 0)) {
        type++;
    }
    new_entity body = population_prepare(self, type, &(cadre_random){0});
    cadre_rigid *rigid = body.state;
    rigid->upright = true;
    rigid->mass = 4;
    rigid->gravity_scale = gravity_scale;
    body.prefab.transform.position = position;
    cadre_entity id = population_spawn(self, &body);
    provider_commit(self);
    return id;
}

static cadre_vec3 position_after(fixture *self, cadre_entity body, uint32_t seconds) {
    cadre_error error;
    for (uint32_t tick = 0; tick < seconds * cadre_game_tick_rate(self->game); tick++) {
        conform_require(cadre_world_update(self->world, NULL, &error), &error);
    }
    conform_calling("step", CADRE_RIGID);
    return cadre_locate(cadre_world_editor(self->world), body).position;
}

static void check_motion(const conform_trial *trial) {
    fixture self;
    provider_open(&self, trial, CADRE_RIGID, &(cadre_shared_vtable){0},
                  sizeof(cadre_shared_vtable));
    cadre_entity dropped = add_body(&self, cadre_vec3_of(5, 2, 5), 1);
    provider_expect_near("the y of a body that was dropped on the floor",
                         position_after(&self, dropped, 3).y, 0, 0.05f);
    cadre_entity pushed = add_body(&self, cadre_vec3_of(-6, 0.5f, -3), 0);
    cadre_send(cadre_world_editor(self.world), pushed, &cadre_impulse_message,
               &(cadre_impulse){.impulse = {8, 0, 0}});
    provider_commit(&self);
    provider_expect_near("the x of a body of 4 kg, a second after 8 Ns from x = -6",
                         position_after(&self, pushed, 1).x, -4, 0.2f);
    provider_expect_near("the x of a body that has run into a wall",
                         position_after(&self, pushed, 3).x, -0.5f - 0.35f, 0.1f);
}

const conform_check rigid_checks[] = {
    {"rigid.motion", "A body falls, takes an impulse by its mass, and is stopped by the level.",
     "In `step`, move each dynamic body by its velocity, and resolve its contacts with the level.",
     ASPECT_RIGID, CADRE_NAMES("plugin.runs"), .run = check_motion},
    {0},
};
