// The plugin's descriptor and settings.
#include "dungeon.h"

static const cadre_field fields[] = {
    CADRE_FIELD(dungeon_sounds, knock, .doc = "The sound of a blow"),
    CADRE_FIELD(dungeon_sounds, crash, .doc = "The sound of a wall that falls"),
    CADRE_FIELD(dungeon_sounds, chink, .doc = "The sound of treasure"),
};
static const cadre_layout settings = CADRE_LAYOUT("dungeon", dungeon_sounds, fields);

CADRE_PLUGIN("dungeon", "1.0.0", .context_size = sizeof(dungeon), .settings = &settings,
             .needs = CADRE_NEEDS(CADRE_NEED(dungeon, tables, CADRE_TABLES),
                                  CADRE_NEED(dungeon, pieces, CADRE_PIECES),
                                  CADRE_NEED(dungeon, collision, CADRE_COLLISION),
                                  CADRE_NEED(dungeon, levels, CADRE_KEPT_LEVELS),
                                  CADRE_WANT(dungeon, audio, CADRE_AUDIO)),
             .entity_types = CADRE_LIST(&brazier_type, &hero_type, &monster_type, &party_type,
                                        &storey_type, &treasure_type, &wall_type),
             .tables = CADRE_LIST(&bag_table),
             .actions = CADRE_ACTIONS({"move_x", CADRE_ACTION_AXIS, "key:d -key:a pad:left_x"},
                                      {"move_y", CADRE_ACTION_AXIS, "key:w -key:s pad:left_y"},
                                      {"strike", CADRE_ACTION_BUTTON, "key:space pad:a"},
                                      {"use", CADRE_ACTION_BUTTON, "key:e pad:x"},
                                      {"drink", CADRE_ACTION_BUTTON, "key:q pad:y"}),
             .representations = CADRE_LIST(&brazier_look, &hero_look),
             .presenters = CADRE_LIST(&screen_presenter))
