// Turns SDL's events into the platform's, and opens gamepads as they come.
#include "platform_sdl.h"
#include "x11.h"

static const uint16_t pad_buttons[SDL_CONTROLLER_BUTTON_MAX] = {
    [SDL_CONTROLLER_BUTTON_A] = CADRE_PAD_A,
    [SDL_CONTROLLER_BUTTON_B] = CADRE_PAD_B,
    [SDL_CONTROLLER_BUTTON_X] = CADRE_PAD_X,
    [SDL_CONTROLLER_BUTTON_Y] = CADRE_PAD_Y,
    [SDL_CONTROLLER_BUTTON_BACK] = CADRE_PAD_BACK,
    [SDL_CONTROLLER_BUTTON_START] = CADRE_PAD_START,
    [SDL_CONTROLLER_BUTTON_LEFTSTICK] = CADRE_PAD_LEFT_STICK,
    [SDL_CONTROLLER_BUTTON_RIGHTSTICK] = CADRE_PAD_RIGHT_STICK,
    [SDL_CONTROLLER_BUTTON_LEFTSHOULDER] = CADRE_PAD_LEFT_SHOULDER,
    [SDL_CONTROLLER_BUTTON_RIGHTSHOULDER] = CADRE_PAD_RIGHT_SHOULDER,
    [SDL_CONTROLLER_BUTTON_DPAD_UP] = CADRE_PAD_UP,
    [SDL_CONTROLLER_BUTTON_DPAD_DOWN] = CADRE_PAD_DOWN,
    [SDL_CONTROLLER_BUTTON_DPAD_LEFT] = CADRE_PAD_LEFT,
    [SDL_CONTROLLER_BUTTON_DPAD_RIGHT] = CADRE_PAD_RIGHT,
};

static bool set_control(cadre_device_event *event, uint32_t control, float value) {
    event->kind = CADRE_DEVICE_CONTROL;
    event->control = control;
    event->value = value;
    return control != 0;
}

/// Says which pad an event is from; null for one that is not open.
static sdl_pad *name_pad(sdl_platform *platform, SDL_JoystickID instance,
                         cadre_device_event *event) {
    for (sdl_pad *pad = platform->pads; pad < platform->pads + MAX_PADS; pad++) {
        if (pad->controller && pad->instance == instance) {
            event->pad = (uint32_t)instance + 1;
            event->pad_identity = pad->identity;
            return pad;
        }
    }
    return NULL;
}

static uint64_t identify(SDL_GameController *controller) {
    char guid[33];
    SDL_JoystickGetGUIDString(SDL_JoystickGetGUID(SDL_GameControllerGetJoystick(controller)), guid,
                              sizeof guid);
    return cadre_name_of(guid).hash ^ cadre_name_of(SDL_GameControllerGetSerial(controller)).hash;
}

static bool add_pad(sdl_platform *platform, int device, cadre_device_event *event) {
    SDL_JoystickID instance = SDL_JoystickGetDeviceInstanceID(device);
    if (name_pad(platform, instance, event)) {
        return false;
    }
    for (sdl_pad *pad = platform->pads; pad < platform->pads + MAX_PADS; pad++) {
        if (!pad->controller) {
            SDL_GameController *controller = SDL_GameControllerOpen(device);
            *pad = (sdl_pad){controller, instance, controller ? identify(controller) : 0};
            break;
        }
    }
    event->kind = CADRE_DEVICE_PAD_ADDED;
    return name_pad(platform, instance, event);
}

static bool remove_pad(sdl_platform *platform, SDL_JoystickID instance, cadre_device_event *event) {
    sdl_pad *pad = name_pad(platform, instance, event);
    if (pad) {
        SDL_GameControllerClose(pad->controller);
        pad->controller = NULL;
    }
    event->kind = CADRE_DEVICE_PAD_REMOVED;
    return pad;
}

void sdl_close_pads(sdl_platform *platform) {
    for (sdl_pad *pad = platform->pads; pad < platform->pads + MAX_PADS; pad++) {
        if (pad->controller) {
            SDL_GameControllerClose(pad->controller);
            pad->controller = NULL;
        }
    }
}

static bool move_axis(const SDL_ControllerAxisEvent *moved, cadre_device_event *event) {
    float value = SDL_max((float)moved->value / SDL_JOYSTICK_AXIS_MAX, -1);
    bool downwards =
        moved->axis == SDL_CONTROLLER_AXIS_LEFTY || moved->axis == SDL_CONTROLLER_AXIS_RIGHTY;
    return moved->axis <= SDL_CONTROLLER_AXIS_TRIGGERRIGHT &&
           set_control(event, CADRE_PAD_LEFT_X + moved->axis, downwards ? -value : value);
}

static void move_cursor(sdl_platform *platform, int x, int y) {
    float density = sdl_pixel_density(platform);
    platform->cursor = (cadre_vec2){(float)x * density, (float)y * density};
}

static bool press_key(const SDL_KeyboardEvent *key, cadre_device_event *event) {
    uint32_t usage = key->keysym.scancode;
    bool known = usage < CADRE_MOUSE_LEFT && set_control(event, usage, key->state == SDL_PRESSED);
    event->kind = key->repeat ? CADRE_DEVICE_REPEAT : CADRE_DEVICE_CONTROL;
    return known;
}

/// False for an event that the host need not hear of.
static bool translate(sdl_platform *platform, const SDL_Event *from, cadre_device_event *event) {
    switch (from->type) {
    case SDL_KEYDOWN:
    case SDL_KEYUP:
        return press_key(&from->key, event);
    case SDL_TEXTINPUT:
        event->kind = CADRE_DEVICE_TEXT;
        SDL_strlcpy(event->text, from->text.text, sizeof event->text);
        return true;
    case SDL_MOUSEMOTION:
        move_cursor(platform, from->motion.x, from->motion.y);
        platform->pending_rise = (float)-from->motion.yrel;
        return set_control(event, CADRE_MOUSE_X, (float)from->motion.xrel);
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
        move_cursor(platform, from->button.x, from->button.y);
        return from->button.button >= SDL_BUTTON_LEFT && from->button.button <= SDL_BUTTON_X2 &&
               set_control(event, CADRE_MOUSE_LEFT + from->button.button - SDL_BUTTON_LEFT,
                           from->button.state == SDL_PRESSED);
    case SDL_MOUSEWHEEL:
        platform->pending_notches = from->wheel.y;
        return false;
    case SDL_CONTROLLERBUTTONDOWN:
    case SDL_CONTROLLERBUTTONUP:
        return name_pad(platform, from->cbutton.which, event) &&
               from->cbutton.button < CADRE_COUNT(pad_buttons) &&
               set_control(event, pad_buttons[from->cbutton.button],
                           from->cbutton.state == SDL_PRESSED);
    case SDL_CONTROLLERAXISMOTION:
        return name_pad(platform, from->caxis.which, event) && move_axis(&from->caxis, event);
    case SDL_CONTROLLERDEVICEADDED:
        return add_pad(platform, from->cdevice.which, event);
    case SDL_CONTROLLERDEVICEREMOVED:
        return remove_pad(platform, from->cdevice.which, event);
    case SDL_WINDOWEVENT:
        event->kind = CADRE_DEVICE_FOCUS_LOST;
        return from->window.event == SDL_WINDOWEVENT_FOCUS_LOST;
    case SDL_KEYMAPCHANGED:
        event->kind = CADRE_DEVICE_LAYOUT_CHANGED;
        return true;
    case SDL_SYSWMEVENT:
        x11_hear(from->syswm.msg);
        return false;
    case SDL_QUIT:
        event->kind = CADRE_DEVICE_CLOSE;
        return true;
    default:
        return false;
    }
}

static bool take_pending(sdl_platform *platform, cadre_device_event *event) {
    if (platform->pending_rise != 0) {
        set_control(event, CADRE_MOUSE_Y, platform->pending_rise);
        platform->pending_rise = 0;
        return true;
    }
    if (platform->pending_notches != 0) {
        bool up = platform->pending_notches > 0;
        platform->wheel_is_down = !platform->wheel_is_down;
        if (!platform->wheel_is_down) {
            platform->pending_notches += up ? -1 : 1;
        }
        return set_control(event, up ? CADRE_MOUSE_WHEEL_UP : CADRE_MOUSE_WHEEL_DOWN,
                           platform->wheel_is_down);
    }
    return false;
}

/// The host hears of it as of a closed window, and so ends the game in good order.
static bool tell_of_loss(sdl_platform *platform, cadre_device_event *event) {
    if (platform->has_told_of_loss) {
        return false;
    }
    platform->has_told_of_loss = true;
    cadre_warn(platform->host, "the window or its display has gone, so the game ends");
    event->kind = CADRE_DEVICE_CLOSE;
    return true;
}

static bool poll_event(sdl_platform *platform, SDL_Event *event) {
    bool found = !platform->is_lost && SDL_PollEvent(event);
    if (platform->native.system == CADRE_SYSTEM_WAYLAND) {
        platform->is_lost |= wayland_is_disconnected(&platform->native);
    }
    return found && !platform->is_lost;
}

bool sdl_next_event(void *self, cadre_device_event *event) {
    sdl_platform *platform = self;
    bool found = false;
    while (!found) {
        *event = (cadre_device_event){.size = sizeof *event};
        SDL_Event from;
        if (take_pending(platform, event)) {
            found = true;
        } else if (poll_event(platform, &from)) {
            found = translate(platform, &from, event);
        } else {
            return platform->is_lost && tell_of_loss(platform, event);
        }
    }
    event->cursor = platform->cursor;
    return true;
}
