// What the server needs of a recorder, beyond game/recorder.h.
#pragma once

#include <game/recorder.h>

/// For one that has recorded no tick: closing it then writes nothing, so an older file stays.
void recorder_withdraw(cadre_recorder *recorder);
