// The names of keys in the user's layout.
#include "platform_sdl.h"

/// Keyboards for other scripts have the US letters printed on them too, and every font has those.
#define END_OF_LATIN 0x250

/// 0 for a key that every layout names alike. That includes the digits, although a French keyboard
/// types them with Shift.
static SDL_Keycode us_character(uint32_t key) {
    static const char punctuation[] = "-=[]\\#;'`,./";
    if (key >= CADRE_KEY_A && key < CADRE_KEY_1) {
        return (SDL_Keycode)('a' + key - CADRE_KEY_A);
    }
    if (key >= CADRE_KEY_MINUS && key <= CADRE_KEY_SLASH) {
        return punctuation[key - CADRE_KEY_MINUS];
    }
    return 0;
}

const char *sdl_name_key(void *self, uint32_t key) {
    sdl_platform *platform = self;
    SDL_Keycode usual = us_character(key);
    SDL_Keycode typed = usual ? SDL_GetKeyFromScancode((SDL_Scancode)key) : 0;
    if (typed == usual || typed <= ' ' || typed >= END_OF_LATIN) {
        return NULL;
    }
    if (typed == '*') {
        return "asterisk";
    }
    char *name = platform->key_names[key];
    if (typed < 0x80) {
        SDL_snprintf(name, sizeof platform->key_names[key], "%c", typed);
    } else {
        SDL_strlcpy(name, SDL_GetKeyName(typed), sizeof platform->key_names[key]);
    }
    return name;
}
