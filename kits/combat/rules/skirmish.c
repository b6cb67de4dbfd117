// The skirmish plugin: the rules of the match, its spawn points, and the camera that watches it.
#include "skirmish.h"

static bool open(void *self, const cadre_host *host, cadre_error *error) {
    (void)error;
    skirmish_context *context = self;
    context->host = host;
    for (uint32_t player = 0; player < CADRE_MAX_PLAYERS; player++) {
        combat_player_name name = combat_name_player(player);
        context->player_names[player] = host->intern(host, name.text);
    }
    return true;
}

CADRE_PLUGIN("skirmish", "1.0.0", .context_size = sizeof(skirmish_context),
             .needs = CADRE_NEEDS(CADRE_NEED(skirmish_context, collision, CADRE_COLLISION),
                                  CADRE_NEED(skirmish_context, navigation, CADRE_NAVIGATION)),
             .open = open, .entity_types = CADRE_LIST(&match_type, &spawn_point_type),
             .representations = CADRE_LIST(&watching_camera))
