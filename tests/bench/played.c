#include "played.h"

bool played_open(played_game *self, const char *text, uint32_t fps, uint32_t view_options,
                 cadre_error *error) {
    cadre_game_options game = {.game = "the benchmark's game",
                               .text = text,
                               .folder = SOURCE_FOLDER "/tests/bench",
                               .view = true,
                               .home = BUILD_FOLDER,
                               .registry.threads = 1};
    cadre_play_options play = {.headless = true,
                               .players = 1,
                               .renderer = "null",
                               .frame_rates = {fps},
                               .frame_rate_count = 1,
                               .view_options = view_options};
    *self = (played_game){.game = cadre_game_open(&game, error), .fps = fps};
    self->play = self->game ? cadre_play_open(self->game, &play, error) : NULL;
    return self->play != NULL;
}

void played_close(played_game *self) {
    cadre_play_close(self->play);
    cadre_game_close(self->game);
}

void played_frames(played_game *self, uint32_t count) {
    for (uint32_t i = 0; i < count && !self->failed; i++) {
        self->failed = !cadre_play_frame(self->play, &self->error);
    }
}

bool played_soundly(const played_game *games, uint32_t count, cadre_error *error) {
    for (uint32_t i = 0; i < count; i++) {
        if (games[i].failed) {
            return cadre_fail(error, "%s", games[i].error.message);
        }
    }
    return true;
}

static cadre_view view_of(const played_game *self) {
    cadre_view view;
    cadre_registry_find(cadre_game_registry(self->game), CADRE_VIEW, &view, sizeof view);
    return view;
}

uint32_t played_drawn_count(const played_game *self) {
    cadre_view view = view_of(self);
    return view.drawn_count(view.self, 0);
}

cadre_view_counters played_counters(const played_game *self) {
    cadre_view view = view_of(self);
    cadre_view_counters counters = {.size = sizeof counters};
    view.count(view.self, &counters);
    return counters;
}
