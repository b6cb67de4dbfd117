// Lends the bodies' hulls to the searcher, through which rays, sweeps and characters meet them.
// Each set is made once and never written again, so any thread may read it.
#pragma once

#include "form.h"

#include <cadre/search.h>

typedef struct hull_lender {
    form_library *forms;
    CADRE_ARRAY(struct lent_set *) sets;
} hull_lender;

/// Its `user` is a hull_lender.
cadre_form_lender lend_hulls;

void hull_lender_free(hull_lender *self);
