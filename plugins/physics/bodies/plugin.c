// Provides the rigid bodies of <cadre/physics.h>.
#include "body_look.h"
#include "context.h"
#include "rigid_field.h"
#include "touches.h"

#include <cadre/plugin.h>

static const cadre_field settings_fields[] = {
    CADRE_FIELD(physics_settings, gravity, .initial = "[0, -9.81, 0]", .min = -1e4, .max = 1e4),
    CADRE_FIELD(physics_settings, level_friction, .initial = "0.6", .max = 100,
                .doc = "Of the static world, and of solids that have no body"),
};
static const cadre_layout settings = CADRE_LAYOUT("physics", physics_settings, settings_fields);

static bool open_plugin(void *context, const cadre_host *host, cadre_error *error) {
    (void)error;
    physics *self = context;
    solver *made = &self->solver;
    made->colliders.host = made->colliders.forms.host = host;
    made->colliders.spatial = &self->spatial;
    made->colliders.forms.assets = &self->assets;
    made->awake.tables = &self->tables;
    made->around = (surroundings){host, &self->collision, &self->searcher, .pieces = &self->pieces};
    solver_open(made);
    self->lender.forms = &made->colliders.forms;
    self->searcher.borrow_forms(self->searcher.self, lend_hulls, &self->lender);
    return true;
}

static void close_plugin(void *context) {
    physics *self = context;
    self->searcher.borrow_forms(self->searcher.self, NULL, NULL);
    hull_lender_free(&self->lender);
    overlay_marks_free(self->solver.colliders.host, &self->marks);
    solver_close(&self->solver);
}

static void restored(void *context) {
    ((physics *)context)->has_stepped = false;
}

CADRE_PLUGIN("physics", "1.1.0", .context_size = sizeof(physics),
             .needs = CADRE_NEEDS(CADRE_NEED(physics, tables, CADRE_TABLES),
                                  CADRE_NEED(physics, assets, CADRE_ASSETS),
                                  CADRE_NEED(physics, spatial, CADRE_SPATIAL),
                                  CADRE_NEED(physics, searcher, CADRE_SEARCHER),
                                  CADRE_NEED(physics, collision, CADRE_COLLISION),
                                  CADRE_WANT(physics, pieces, CADRE_PIECES)),
             .provides = CADRE_PROVIDES({CADRE_RIGID, &rigid_field}), .settings = &settings,
             .open = open_plugin, .close = close_plugin, .restored = restored,
             .representations = CADRE_LIST(&body_look),
             .presenters = CADRE_LIST(&round_models, &overlay),
             .entity_types = CADRE_LIST(&body_type, &joint_type, &reserved_joint_type),
             .tables = CADRE_LIST(&contact_table, &touch_table, &gap_table, &stamp_table))
