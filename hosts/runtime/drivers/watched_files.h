// The files that --watch follows: which they are, whether each differs from what the game is
// running, and why it has been refused.
#pragma once

#include "revision.h"

#include <os/file_watch.h>

typedef struct watched_file {
    game_source source;
    char *path;
    cadre_file_watch watch;
    uint64_t content;   ///< A hash of what was last read; 0 if it could not be.
    uint64_t running;   ///< The content that the game has. Any other is waiting to take over.
    bool is_unreadable; ///< It is no use trying it again until it changes.
    bool is_tried;      ///< In the attempt that is under way.
    char *refusal;      ///< Why it is waiting, as the user was told; or null.
    char *lacked;       ///< An asset that it names and that could not be loaded; or null.
} watched_file;

/// Stands for the hash of a version that is not known to be the file's.
#define UNKNOWN_CONTENT 1

/// Set `game` and `listed_at_ns`, and zero the rest.
typedef struct watched_files {
    cadre_game *game;
    uint64_t listed_at_ns; ///< The game has read any file that is not yet listed after this time.
    CADRE_ARRAY(watched_file) list;
    uint32_t known_plugins, known_assets; ///< How many the game had when the list was made.
    uint64_t next_poll_ns, next_retry_ns;
} watched_files;

/// Adds whichever of the game's files are not listed.
bool watched_files_list(watched_files *self, cadre_error *error);
void watched_files_free(watched_files *self);

/// Call it for each frame. `changed` says whether there is something new to try.
bool watched_files_poll(watched_files *self, bool *changed, cadre_error *error);

void watched_file_forget_refusal(watched_file *file);
