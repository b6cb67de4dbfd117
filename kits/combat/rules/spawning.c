// Where soldiers start: at the level's spawn points, or in a level without any, at the two ends of
// its largest walkable region.
#include "skirmish.h"

#define MAX_MARKS 256
#define ROOM 1.3f // Metres of a spawn area's radius, times the root of the soldiers who share it.

typedef struct spawn_point {
    int32_t team;
} spawn_point;

static const cadre_field fields[] = {
    CADRE_FIELD(spawn_point, team, .min = 0, .max = COMBAT_TEAMS - 1),
};

const cadre_entity_vtable spawn_point_type = {
    CADRE_ENTITY_TYPE(spawn_point, fields),
    .doc = "Where a team's soldiers start, facing along its +Z",
    .tags = CADRE_NAMES(COMBAT_SPAWN_POINT),
};

static uint32_t find_marks(const cadre_tick *tick, int32_t team, cadre_entity marks[MAX_MARKS]) {
    cadre_query query = {.tag = cadre_name_of(COMBAT_SPAWN_POINT)};
    uint32_t count = cadre_search(tick, query, marks, MAX_MARKS);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (combat_target_of(tick, marks[i]).team == team) {
            marks[kept++] = marks[i];
        }
    }
    return kept;
}

static combat_deploy place_of(const cadre_tick *tick, cadre_entity mark) {
    cadre_transform transform = cadre_locate(tick, mark);
    return (combat_deploy){transform.position, combat_yaw_of(transform.rotation)};
}

// Along the way to the enemy, which a straight line through a wall may not be.
static float yaw_towards(const cadre_tick *tick, cadre_vec3 from, cadre_vec3 to) {
    const cadre_navigation *navigation = &((const skirmish_context *)tick->self)->navigation;
    cadre_vec3 corners[2];
    cadre_path path =
        cadre_find_path(navigation, tick, (cadre_path_request){.from = from, .to = to}, corners,
                        CADRE_COUNT(corners));
    return combat_look_along(cadre_sub(path.count == 2 ? corners[1] : to, from)).yaw;
}

static bool survey_level(const cadre_tick *tick, match *self) {
    const cadre_navigation *navigation = &((const skirmish_context *)tick->self)->navigation;
    uint32_t found = navigation->spread_points(navigation->self, tick, CADRE_LARGEST_REGION,
                                               self->bases, COMBAT_TEAMS);
    if (found == 1) {
        self->bases[1] = self->bases[0];
    }
    for (int team = 0; team < COMBAT_TEAMS; team++) {
        self->base_yaws[team] = yaw_towards(tick, self->bases[team], self->bases[1 - team]);
    }
    return found > 0;
}

const char *spawning_find_bases(const cadre_tick *tick, match *self) {
    uint32_t marked_teams = 0;
    for (int32_t team = 0; team < COMBAT_TEAMS; team++) {
        cadre_entity marks[MAX_MARKS];
        if (find_marks(tick, team, marks) > 0) {
            combat_deploy first = place_of(tick, marks[0]);
            self->bases[team] = first.place;
            self->base_yaws[team] = first.yaw;
            marked_teams++;
        }
    }
    if (marked_teams == 1) {
        return "only one team has a spawn_point: give some the team 0, and some the team 1";
    }
    return marked_teams > 0 || survey_level(tick, self)
               ? NULL
               : "there is no spawn_point, and no floor in the level to stand on";
}

combat_deploy spawning_next_place(const cadre_tick *tick, match *self, int32_t team,
                                  cadre_random *random) {
    const cadre_navigation *navigation = &((const skirmish_context *)tick->self)->navigation;
    cadre_entity marks[MAX_MARKS];
    uint32_t count = find_marks(tick, team, marks);
    uint32_t turn = self->deployed[team]++;
    combat_deploy start = count > 0 ? place_of(tick, marks[turn % count])
                                    : (combat_deploy){self->bases[team], self->base_yaws[team]};
    cadre_floor_point near;
    if (count < self->team_size &&
        navigation->random_point_near(navigation->self, tick, start.place,
                                      ROOM * sqrtf((float)self->team_size), random, &near)) {
        start.place = near.position;
    }
    return start;
}
