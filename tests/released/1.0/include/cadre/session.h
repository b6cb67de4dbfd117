// What a menu may ask of the program that plays the game. The host lends it to view code alone, as
// `scene->session`, since none of it may depend on the simulation or change a tick.
// <cadre/scene.h> has the functions that call it. [all on the tick's thread]
#pragma once

#include <cadre/base.h>

/// Bytes in the name of a save, with its terminator. It holds no slash, dot or control character.
#define CADRE_MAX_SLOT 64

typedef enum cadre_session_request {
    CADRE_SESSION_PAUSE = 1, ///< Lasts until a frame in which nobody asks for it.
    CADRE_SESSION_SAVE,
    CADRE_SESSION_LOAD,
    CADRE_SESSION_QUIT,
} cadre_session_request;

/// `slot` names a save, and is otherwise ignored.
typedef struct cadre_session {
    uint32_t size;
    void *self;

    /// Whether the host would try it. Nothing pauses or loads online, and an empty slot never
    /// loads.
    bool (*can)(void *self, uint32_t request, const char *slot);

    /// It happens before the next frame, and the host tells the player how a save or a load went.
    /// What it cannot do is ignored.
    void (*ask)(void *self, uint32_t request, const char *slot);
} cadre_session;
