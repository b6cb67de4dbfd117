#include "free_camera.h"

#include "actions.h"

#include <cadre/math.h>
#include <game/driver.h>

#define START_SPEED 10.0f
#define SPEED_PER_NOTCH 1.3f
#define SHIFT_FACTOR 5.0f

void free_camera_take_off(free_camera *flyer, const cadre_camera *from) {
    flyer->is_flying = true;
    flyer->speed = START_SPEED;
    flyer->camera = *from;
    flyer->camera.fov = from->fov > 0 ? from->fov : 1;
    cadre_vec3 back = cadre_rotate(from->rotation, (cadre_vec3){0, 0, 1});
    flyer->yaw = cadre_atan2(back.x, back.z);
    flyer->pitch = cadre_asin(back.y);
}

void free_camera_follow_keys(free_camera *flyer, const cadre_device_event *event) {
    if (event->kind == CADRE_DEVICE_FOCUS_LOST) {
        memset(flyer->held, 0, sizeof flyer->held);
    } else if (event->kind == CADRE_DEVICE_CONTROL && event->control < CADRE_COUNT(flyer->held)) {
        flyer->held[event->control] = event->value > 0;
    }
}

bool free_camera_hear(free_camera *flyer, const cadre_device_event *event) {
    if (!flyer->is_flying || event->kind != CADRE_DEVICE_CONTROL || event->pad) {
        return false;
    }
    float angle = event->value * (float)RADIANS_PER_COUNT;
    if (event->control == CADRE_MOUSE_X) {
        flyer->yaw = cadre_wrap_angle(flyer->yaw - angle);
    } else if (event->control == CADRE_MOUSE_Y) {
        flyer->pitch = cadre_clamp(flyer->pitch - angle, -CADRE_PI / 2, CADRE_PI / 2);
    } else if (cadre_is_press(event, CADRE_MOUSE_WHEEL_UP)) {
        flyer->speed = cadre_min(flyer->speed * SPEED_PER_NOTCH, 1000);
    } else if (cadre_is_press(event, CADRE_MOUSE_WHEEL_DOWN)) {
        flyer->speed = cadre_max(flyer->speed / SPEED_PER_NOTCH, 0.01f);
    }
    return true;
}

static float key_axis(const free_camera *flyer, char plus, char minus) {
    return (float)(flyer->held[CADRE_KEY_LETTER(plus)] - flyer->held[CADRE_KEY_LETTER(minus)]);
}

void free_camera_fly(free_camera *flyer, double seconds) {
    if (!flyer->is_flying) {
        return;
    }
    cadre_camera *camera = &flyer->camera;
    camera->rotation = cadre_quat_yaw_pitch(flyer->yaw, flyer->pitch);
    cadre_vec3 local = {key_axis(flyer, 'd', 'a'), 0, key_axis(flyer, 's', 'w')};
    cadre_vec3 direction = cadre_rotate(camera->rotation, local);
    direction.y += key_axis(flyer, 'e', 'q');
    float speed = flyer->speed * (flyer->held[CADRE_KEY_LEFT_SHIFT] ? SHIFT_FACTOR : 1);
    camera->position = cadre_add_scaled(camera->position, direction, speed * (float)seconds);
}
