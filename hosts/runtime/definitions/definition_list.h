// A game's prefabs, or the entities of one level, as they are written. A level, a game file, a mod
// and --set may each mention the same name, and the mentions apply in that order.
#pragma once

#include <game/world.h>

#include <jansson.h>

typedef struct cadre_mention {
    struct cadre_mention *next;
    json_t *keys;
    uint32_t file;     ///< The game file whose folder its paths are relative to.
    const char *level; ///< If it is written in a level, that level's path within the folder.
    bool is_node;      ///< Of a glTF level, which gives it the next two.
    cadre_transform node_transform;
    cadre_asset node_model;
    char place[]; ///< "game.json: entities[3]"
} cadre_mention;

/// How many entities a definition stands for.
typedef struct cadre_copies {
    uint32_t count;
    cadre_vec3 scatter;
} cadre_copies;

typedef struct cadre_definition {
    cadre_mention *first, *last;
    uint32_t index; ///< In its list.
    // What the mentions come to.
    bool is_visited;
    bool is_resolved;
    /// The state is owned. In place of an id, each of its entity fields holds a cadre_name.
    cadre_prefab prefab;
    cadre_copies copies;
    char name[]; ///< May be empty.
} cadre_definition;

/// Zero is the empty list.
typedef struct cadre_definition_list {
    cadre_definition **items;
    uint32_t count, capacity;
    json_t *indices; ///< Of the first definition with each name.
} cadre_definition_list;

void cadre_definition_list_free(const cadre_host *host, cadre_definition_list *list);

/// Null if there is none.
cadre_definition *cadre_definition_list_find(const cadre_definition_list *list, const char *name);

/// Adds a definition with no mentions yet; null if there is no memory.
cadre_definition *cadre_definition_list_add(const cadre_host *host, cadre_definition_list *list,
                                            const char *name);

/// Keeps a reference to `keys`. Null if there is no memory, or if `definition` is null.
cadre_mention *cadre_definition_mention(cadre_definition *definition, json_t *keys, uint32_t file,
                                        const char *place);

/// Turns "field: cause" into "FILE: entities[3].field: cause", naming the mention that set it.
bool cadre_definition_blame(const cadre_definition *definition, cadre_error *error);
