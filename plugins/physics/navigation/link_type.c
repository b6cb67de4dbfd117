// navigation_links: the type whose entities are jumps and ladders. It is a plugin of its own, so
// that a game without links has no such type.
#include <cadre/agents.h>
#include <cadre/plugin.h>

typedef struct context {
    cadre_navigation navigation; ///< Needed so that it is loaded.
} context;

static const cadre_entity_vtable link_type = {
    .size = sizeof link_type,
    .state = CADRE_LAYOUT(CADRE_LINK_TYPE, cadre_link, cadre_link_fields),
    .doc = "A jump or a ladder that paths may take"};

CADRE_PLUGIN("navigation_links", "1.1.0", .context_size = sizeof(context),
             .needs = CADRE_NEEDS(CADRE_NEED(context, navigation, CADRE_NAVIGATION)),
             .entity_types = CADRE_LIST(&link_type))
