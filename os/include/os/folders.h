// Listing and making folders, and finding those that belong to the program or to its user.
#pragma once

#include <os/paths.h>

typedef struct cadre_folder_listing {
    char **names; ///< In the order of their bytes, without those that begin with a dot.
    uint32_t count;
} cadre_folder_listing;

/// A failure leaves the listing empty, and the cause in errno.
bool cadre_folder_list(const char *folder, cadre_folder_listing *listing);
void cadre_folder_listing_free(cadre_folder_listing *listing);

/// Makes a folder and any that are missing above it. With `is_private`, only the user may enter
/// the new ones. The message begins with the path.
bool cadre_folder_make(const char *folder, bool is_private, cadre_error *error);

/// Where the running program is, with links followed. False if the system does not say.
bool cadre_executable_folder(cadre_path *folder);

typedef enum cadre_user_files {
    CADRE_USER_CACHE,  ///< $XDG_CACHE_HOME, or ~/.cache
    CADRE_USER_CONFIG, ///< $XDG_CONFIG_HOME, or ~/.config
    CADRE_USER_DATA,   ///< $XDG_DATA_HOME, or ~/.local/share
} cadre_user_files;

/// The folder "cadre" in one of the user's own, which may not exist yet. False if the user has no
/// home.
bool cadre_user_folder(cadre_user_files kind, cadre_path *folder);
