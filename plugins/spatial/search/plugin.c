// Finds entities by their shapes, on behalf of <cadre/world.h>.
#include "index.h"
#include "moves.h"
#include "query.h"

#include <cadre/physics.h>
#include <cadre/plugin.h>

static bool open_plugin(void *self, const cadre_host *host, cadre_error *error) {
    (void)error;
    ((shape_index *)self)->host = host;
    return true;
}

static cadre_name shaped_type(void *self, uint32_t index) {
    const shape_index *shapes = self;
    return index < shapes->types.count ? shapes->types.items[index].type : (cadre_name){0};
}

static void borrow_forms(void *self, cadre_form_lender *lender, void *user) {
    shape_index *shapes = self;
    shapes->lender = lender;
    shapes->lender_context = user;
}

static const cadre_searcher searcher = {
    .size = sizeof searcher,
    .refresh = index_refresh,
    .clear = index_clear,
    .in_range = query_in_range,
    .on_ray = query_on_ray,
    .body = index_body,
    .note_update = moves_note_update,
    .body_now = moves_body_now,
    .moves = moves_list,
    .shaped_type = shaped_type,
    .field = CADRE_RIGID,
    .borrow_forms = borrow_forms,
    .true_form = index_true_form,
};

CADRE_PLUGIN("shape_search", "1.1.0", .context_size = sizeof(shape_index),
             .needs = CADRE_NEEDS(CADRE_NEED(shape_index, spatial, CADRE_SPATIAL)),
             .provides = CADRE_PROVIDES({CADRE_SEARCHER, &searcher}), .open = open_plugin,
             .close = index_clear)
