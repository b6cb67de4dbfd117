// The driver behind the keys and menus that save and load while a game is played.
#include "save_slots.h"
#include "wiring/game_parts.h"

#include <game/save.h>

#define QUICK_SLOT "quick"
#define GOOD_NEWS_SECONDS 2
#define BAD_NEWS_SECONDS 8

static bool hear(cadre_driver *driver, cadre_play *play, const cadre_device_event *event) {
    (void)play;
    cadre_quick_save *quick = driver->self;
    bool saves = cadre_is_press(event, CADRE_KEY_F(5));
    bool loads = cadre_is_press(event, CADRE_KEY_F(9));
    quick->wants_save |= saves;
    quick->wants_load |= loads;
    return saves || loads;
}

/// For a user who has named the file.
static cadre_path path_beside(const char *path, const char *slot) {
    int folder = (int)(cadre_path_name(path) - path);
    return *slot ? cadre_path_format("%.*s%s.save", folder, path, slot)
                 : cadre_path_format("%s", path);
}

static cadre_path path_to_load(const cadre_quick_save *quick, const char *slot) {
    return quick->path ? path_beside(quick->path, slot)
                       : cadre_slot_find(quick->game, *slot ? slot : QUICK_SLOT);
}

static bool can(const cadre_driver *driver, uint32_t request, const char *slot) {
    return request == CADRE_SESSION_SAVE ||
           cadre_path_is_file(path_to_load(driver->self, slot).text);
}

static void ask(cadre_driver *driver, uint32_t request, const char *slot) {
    cadre_quick_save *quick = driver->self;
    bool saves = request == CADRE_SESSION_SAVE;
    *(saves ? &quick->wants_save : &quick->wants_load) = true;
    snprintf(saves ? quick->save_slot : quick->load_slot, CADRE_MAX_SLOT, "%s", slot);
}

static const cadre_host *host_of(const cadre_play *play) {
    return cadre_registry_host(cadre_game_registry(cadre_play_game(play)));
}

static void tell_failure(cadre_play *play, const cadre_error *cause) {
    cadre_warn(host_of(play), "%s", cause->message);
    cadre_play_notify(play, BAD_NEWS_SECONDS, "%s", cause->message);
    cadre_play_stress_notice(play);
}

static bool prepare_path(const cadre_quick_save *quick, cadre_path *path, cadre_error *error) {
    const char *slot = quick->save_slot;
    if (!quick->path) {
        return cadre_slot_prepare(quick->game, *slot ? slot : QUICK_SLOT, path, error);
    }
    *path = path_beside(quick->path, slot);
    return true;
}

static void save(const cadre_quick_save *quick, cadre_play *play) {
    cadre_path path;
    cadre_error cause;
    if (prepare_path(quick, &path, &cause) && cadre_save_write(quick->game, path.text, &cause)) {
        cadre_play_notify(play, GOOD_NEWS_SECONDS, "Saved %s", cadre_path_name(path.text));
    } else {
        tell_failure(play, &cause);
    }
}

static bool load(const char *path, cadre_play *play, cadre_error *error) {
    cadre_report report = {.host = host_of(play), .subject = path};
    cadre_error cause;
    if (!cadre_save_load_and_keep(cadre_play_game(play), path, &report, &cause)) {
        tell_failure(play, &cause);
        return true;
    }
    cadre_play_notify(play, report.count ? BAD_NEWS_SECONDS : GOOD_NEWS_SECONDS, "Loaded %s",
                      report.count ? report.first.message : cadre_path_name(path));
    if (report.count) {
        cadre_play_stress_notice(play);
    }
    return cadre_play_jump(play, error);
}

static bool begin_frame(cadre_driver *driver, cadre_play *play, cadre_error *error) {
    cadre_quick_save *quick = driver->self;
    if (quick->wants_save) {
        save(quick, play);
    }
    bool sound =
        !quick->wants_load || load(path_to_load(quick, quick->load_slot).text, play, error);
    quick->wants_save = quick->wants_load = false;
    quick->save_slot[0] = quick->load_slot[0] = '\0';
    return sound;
}

void cadre_quick_save_start(cadre_quick_save *quick, cadre_play *play, const char *path) {
    *quick = (cadre_quick_save){
        .driver = {.self = quick,
                   .keys = "F5   quick save\nF9   quick load\n",
                   .hear = hear,
                   .begin_frame = begin_frame,
                   .can = can,
                   .ask = ask},
        .path = path,
        .game = cadre_play_game(play),
    };
    cadre_play_add_driver(play, &quick->driver);
}
