// The ai plugin: its settings, which are the tactics that all minds share, and what it provides.
#include "mind.h"

#define NUMBER(type, member, value, most, text)                                                    \
    CADRE_FIELD(type, member, .initial = #value, .min = 0, .max = (most), .doc = (text))

static const cadre_field weights_fields[] = {
    NUMBER(weights, line_of_fire, 0, 1000, "Won by being able to shoot at the target"),
    NUMBER(weights, cover, 0, 1000, "Won by being able to hide from every known enemy"),
    NUMBER(weights, range, 0, 1000, "Lost for each 10 m from best_range"),
    NUMBER(weights, spacing, 2, 1000, "Lost for each squad mate on the same spot"),
    NUMBER(weights, travel, 1, 1000, "Lost for each 10 m from where the fighter stands"),
    NUMBER(weights, angle, 0, 1000, "Won by coming at the target from the side"),
    NUMBER(weights, best_range, 20, 1000, "Metres from the target"),
    NUMBER(weights, search_radius, 8, 100, "Metres over which candidates are spread"),
    NUMBER(weights, caution, 1, 100, "Metres of detour to avoid a metre in a line of fire"),
};
static const cadre_layout weights_layout = CADRE_LAYOUT("weights", weights, weights_fields);

#define WEIGHTS(member, values)                                                                    \
    CADRE_FIELD(tactics, member, .layout = &weights_layout, .initial = (values))

static const cadre_field tactics_fields[] = {
    WEIGHTS(attack, "{line_of_fire: 4, cover: 3, range: 0.6, travel: 1.5}"),
    WEIGHTS(defend, "{line_of_fire: 3, cover: 4, travel: 0.5}"),
    WEIGHTS(take_cover, "{line_of_fire: 1.5, cover: 5, travel: 4, caution: 0.5}"),
    WEIGHTS(flank, "{line_of_fire: 4, cover: 2, range: 1, angle: 3, travel: 0.3, best_range: 14, "
                   "caution: 6}"),
    WEIGHTS(suppress, "{line_of_fire: 6, cover: 2, travel: 3, search_radius: 5}"),
    WEIGHTS(retreat, "{cover: 6, range: 2, travel: 0.7, best_range: 60, caution: 2}"),
    WEIGHTS(flee, "{cover: 2, travel: 3, spacing: 0.5, search_radius: 5, caution: 0}"),
    NUMBER(tactics, spacing, 4, 100, "Metres that squad mates like to keep between them"),
    NUMBER(tactics, engage_range, 42, 1000, "Metres within which an enemy is fought, not sought"),
    NUMBER(tactics, gun_range, 14, 1000, "Metres that a fighter goes to man a gun"),
    NUMBER(tactics, lane_width, 24, 1000, "Metres to either side that an advance fans out"),
    NUMBER(tactics, memory, 12, 600, "Seconds for which a last known position is kept"),
    NUMBER(tactics, patience, 4, 600, "Seconds that a post is held without a shot fired"),
};
static const cadre_layout settings = CADRE_LAYOUT("ai", tactics, tactics_fields);

static const cadre_ai table = {.size = sizeof table};

CADRE_PLUGIN("ai", "1.0.0", .context_size = sizeof(ai_context), .settings = &settings,
             .needs = CADRE_NEEDS(CADRE_NEED(ai_context, collision, CADRE_COLLISION),
                                  CADRE_NEED(ai_context, navigation, CADRE_NAVIGATION)),
             .provides = CADRE_PROVIDES({CADRE_AI, &table}), .entity_types = CADRE_LIST(&mind_type),
             .representations = CADRE_LIST(&mind_diagnostics))
