// What the suites of providers have in common.
#include "provider.h"

void provider_open(fixture *self, const conform_trial *trial, const char *interface, void *table,
                   uint32_t size) {
    const char *samples = trial->subject->samples;
    fixture_open(self, trial, (fixture_options){.game = *samples ? samples : NULL});
    EXPECT(cadre_module_find(self->module, interface, table, size), "it does not provide %s",
           interface);
    provider_commit(self);
}

void provider_expect_near(const char *what, float found, float expected, float tolerance) {
    EXPECT(fabsf(found - expected) <= tolerance, "%s is %g, and should be %g", what, (double)found,
           (double)expected);
}

cadre_entity provider_add_dummy(fixture *self, cadre_vec3 position) {
    cadre_random unused = {0};
    new_entity dummy = population_prepare(self, population_type_named(self, DUMMY_TYPE), &unused);
    dummy.prefab.transform.position = position;
    cadre_entity id = population_spawn(self, &dummy);
    provider_commit(self);
    return id;
}

void provider_commit(fixture *self) {
    cadre_error error;
    conform_require(cadre_world_commit(self->world, NULL, &error), &error);
    conform_doing("%s", "");
}

float provider_ray_to_box(cadre_ray ray, cadre_box box) {
    const cadre_vec3 low = cadre_sub(box.min, ray.origin), high = cadre_sub(box.max, ray.origin);
    const float slabs[3][3] = {{low.x, high.x, ray.direction.x},
                               {low.y, high.y, ray.direction.y},
                               {low.z, high.z, ray.direction.z}};
    float enters = 0, leaves = ray.length;
    for (int i = 0; i < 3; i++) {
        float a = slabs[i][0] / slabs[i][2], b = slabs[i][1] / slabs[i][2];
        enters = fmaxf(enters, fminf(a, b));
        leaves = fminf(leaves, fmaxf(a, b));
    }
    return enters <= leaves ? enters : INFINITY;
}
