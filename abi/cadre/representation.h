// The Representation vtable: the view of the article. An entity with a model is drawn, culled and
// interpolated without one; a type needs it only to do more than that.
//
// Nothing here can change the game. Every function is optional, and runs on the tick's thread.
#pragma once

#include <cadre/entity.h>

/// In `camera_players`, the game views that have no player. They fall back on player 0's camera.
#define CADRE_WATCHERS (1u << 31)

/// What view code draws and asks through; see <cadre/scene.h>.
typedef struct cadre_scene cadre_scene;

/// A one-shot effect. It arrives once, before its source's Representation is destroyed.
typedef struct cadre_event {
    uint32_t size;
    cadre_name name;
    cadre_entity source;
    cadre_vec3 position;
    const cadre_layout *layout; ///< Null without a payload.
    const void *payload;
} cadre_event;

typedef struct cadre_representation {
    uint32_t size;
    cadre_entity entity;
    void *state;               ///< `state_size` bytes of its own, zeroed at first. Never saved.
    cadre_transform transform; ///< Interpolated; in `create` and `sync`, the entity's own.
    bool gone;                 ///< Its entity is destroyed, and with it the model: it lingers.
    // The rest is the Representation's to set.
    cadre_vec4 tint; ///< Multiplies the model's colour; starts as opaque white.
    float user[3];   ///< Passed to the renderer.
    float reach;     ///< How far from the entity's origin `draw` may draw.
    float linger;    ///< Seconds that it outlives its entity; they count down once it is gone.
    bool hide_model;
    /// Bit N makes it player N's active camera. Set it in `create` or `sync`.
    uint32_t camera_players;
    int32_t camera_priority; ///< The highest wins, and then the lowest entity index.
} cadre_representation;

typedef struct cadre_representation_vtable {
    uint32_t size;
    const char *type; ///< The entity type that it shows, which may be another plugin's.
    uint32_t state_size;

    void (*create)(const cadre_scene *scene, cadre_representation *self);

    /// The only place to read the entity, once per tick, as a batch of one.
    void (*sync)(const cadre_scene *scene, cadre_representation *self, const cadre_tick *tick,
                 const cadre_batch *entity);

    /// Hears the events that its entity emits.
    void (*event)(const cadre_scene *scene, cadre_representation *self, const cadre_event *event);

    /// Called once per frame in which some game view sees it.
    void (*draw)(const cadre_scene *scene, cadre_representation *self);

    void (*destroy)(const cadre_scene *scene, cadre_representation *self);

    /// Called every frame, before culling, for each game view whose active camera it is. The camera
    /// starts at its interpolated transform, with the default lens.
    void (*aim)(const cadre_scene *scene, cadre_representation *self, cadre_camera *camera);

    /// Called every frame for each game view that sees it, to draw a name or a health bar.
    void (*overlay)(const cadre_scene *scene, cadre_representation *self);
} cadre_representation_vtable;

/// View code that belongs to no entity: a HUD, a menu, effects.
typedef struct cadre_presenter_vtable {
    uint32_t size;
    uint32_t state_size; ///< Of the local state that it keeps for each game view.

    /// Reads the world, once per tick and game view.
    void (*sync)(const cadre_scene *scene, void *state, const cadre_tick *tick);

    /// Hears every event once.
    void (*event)(const cadre_scene *scene, const cadre_event *event);

    /// Called every frame for each game view, also while paused.
    void (*draw)(const cadre_scene *scene, void *state);

    /// Called every frame for each game view, before culling, to move or replace its camera.
    void (*aim)(const cadre_scene *scene, void *state, cadre_camera *camera);

    /// Names the members of its state that a reload keeps, such as an open menu or the camera's
    /// place. The others start again from zero. Its size is `state_size`.
    const cadre_layout *kept;
} cadre_presenter_vtable;
