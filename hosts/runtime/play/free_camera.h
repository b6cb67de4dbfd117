// The free camera: flies through the first game view in real time, also while the game is paused.
#pragma once

#include <cadre/camera.h>
#include <cadre/platform.h>

typedef struct free_camera {
    bool is_flying;
    cadre_camera camera;
    float yaw, pitch;
    float speed;                 ///< Metres a second.
    bool held[CADRE_MOUSE_LEFT]; ///< The keys that are down, whether it flies or not.
} free_camera;

void free_camera_take_off(free_camera *flyer, const cadre_camera *from);

/// Give it every event, before anyone else can keep one.
void free_camera_follow_keys(free_camera *flyer, const cadre_device_event *event);

/// True if the event is the camera's, as those of the keyboard and mouse are while it flies.
bool free_camera_hear(free_camera *flyer, const cadre_device_event *event);

void free_camera_fly(free_camera *flyer, double seconds);
