// Hosts the engine from a program of its own, which runs the frame loop and spawns crates.
// With --headless it plays two seconds without a window.
#include <game/play.h>

static const char game_file[] = "{\"plugins\": [\"basics\"], \"prefabs\": {\"crate\": "
                                "{\"type\": \"prop\", \"velocity\": [0, 3, 0], \"spin\": [1, 2, 0],"
                                " \"lifetime\": 4}}, \"entities\": [{\"type\": \"camera\", "
                                "\"position\": [0, 5, 20], \"look_at\": [0, 5, 0]}]}";

// The host may change the world between ticks, through the same functions as a plugin.
static bool add_crate(cadre_world *world, cadre_error *error) {
    const cadre_tick *editor = cadre_world_editor(world);
    cadre_random random = cadre_random_for(editor, (cadre_entity){0});
    cadre_spawn(editor, (cadre_spawn_desc){.prefab = cadre_name_of("crate"),
                                           .position.x = cadre_random_between(&random, -10, 10)});
    return cadre_world_commit(world, NULL, error);
}

static bool play_frames(cadre_world *world, cadre_play *play, cadre_error *error) {
    uint64_t next_crate = 0;
    while (!cadre_play_is_over(play)) {
        if (cadre_world_header_of(world)->tick >= next_crate) {
            next_crate += 5;
            if (!add_crate(world, error)) {
                return false;
            }
        }
        if (!cadre_play_frame(play, error)) {
            return false;
        }
    }
    printf("%u entities\n", cadre_world_entity_count(world));
    return cadre_play_finish(play, error);
}

int main(int argc, char **argv) {
    bool headless = argc > 1 && strcmp(argv[1], "--headless") == 0;
    const uint64_t ticks = 30;
    cadre_game_options game_options = {
        .game = "embedded", .text = game_file, .view = true, .home = CADRE_HOME};
    cadre_play_options play_options = {
        .headless = headless, .players = 1, .ticks = headless ? &ticks : NULL};

    cadre_error error;
    cadre_game *game = cadre_game_open(&game_options, &error);
    cadre_play *play = game ? cadre_play_open(game, &play_options, &error) : NULL;
    bool played = play && play_frames(cadre_game_world(game), play, &error);
    if (!played) {
        fprintf(stderr, "embed: %s\n", error.message);
    }
    cadre_play_close(play);
    cadre_game_close(game);
    return played ? 0 : 1;
}
