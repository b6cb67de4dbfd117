// The weapons plugin: the rifle, the grenade, and the ballistics that any other type may borrow.
#include "weapons.h"

static const combat_ballistics ballistics = {
    .size = sizeof ballistics,
    .tend = gun_tend,
    .reload = gun_reload,
    .fire = gun_fire,
    .explode = blast_explode,
};

CADRE_PLUGIN("weapons", "1.0.0", .context_size = sizeof(weapons_context),
             .needs = CADRE_NEEDS(CADRE_NEED(weapons_context, collision, CADRE_COLLISION),
                                  CADRE_NEED(weapons_context, assets, CADRE_ASSETS)),
             .provides = CADRE_PROVIDES({COMBAT_BALLISTICS, &ballistics}),
             .entity_types = CADRE_LIST(&rifle_type, &grenade_type))
