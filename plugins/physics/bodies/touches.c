#include "touches.h"

typedef struct touch {
    cadre_entity other;
    uint64_t tick;
    bool trigger;
} touch;

static const cadre_field touch_fields[] = {
    CADRE_FIELD(touch, other, .doc = "Null for the static world"),
    CADRE_FIELD(touch, tick, .doc = "In which they were last seen to touch"),
    CADRE_FIELD(touch, trigger),
};

const cadre_table_desc touch_table = {CADRE_TABLE("physics.touches", touch, touch_fields),
                                      .doc =
                                          "What touches each trigger, and each body that reports"};

static void announce(const cadre_tick *tick, cadre_entity owner, cadre_contact told, bool trigger) {
    cadre_send(tick, owner, trigger ? &cadre_trigger_message : &cadre_contact_message, &told);
    if (trigger) {
        cadre_entity other = told.other;
        told.other = owner;
        told.normal = negated(told.normal);
        cadre_send(tick, other, &cadre_trigger_message, &told);
    }
}

static void note(const awake_set *awake, cadre_entity owner, cadre_contact told, bool trigger) {
    uint64_t key = (uint64_t)told.other.index << 32 | told.other.generation;
    if (!awake->tables->find(awake->tick, &touch_table, owner, key)) {
        announce(awake->tick, owner, told, trigger);
    }
    *(touch *)awake->tables->put(awake->tick, &touch_table, owner, key) =
        (touch){told.other, awake->tick->number, trigger};
}

void touches_note(const pair_finder *pairs) {
    const awake_set *awake = pairs->awake;
    const collider *all = awake->colliders->all.items;
    for (uint32_t i = 0; i < pairs->contacts.count; i++) {
        const contact *each = pairs->contacts.items[i];
        const collider *a = &all[each->sensed ? each->a : all[each->a].root];
        const collider *b = each->b == NONE ? NULL : &all[all[each->b].root];
        bool tells_b = b && b->reports && !each->sensed;
        if (!each->pressed || !(each->sensed || a->reports || tells_b)) {
            continue;
        }
        place point = place_add(awake->bodies.items[each->body_a].centre, each->points[0].from_a);
        cadre_contact told = {b ? b->entity : (cadre_entity){0}, true, place_rounded(point),
                              negated(each->normal), each->speed};
        if (each->sensed || a->reports) {
            note(awake, a->entity, told, each->sensed);
        }
        if (tells_b) {
            note(awake, b->entity,
                 (cadre_contact){a->entity, true, told.point, each->normal, each->speed}, false);
        }
    }
}

/// Whether this tick looked for the entity's contacts, or it is out of play and has none.
static bool was_tested(const awake_set *awake, cadre_entity entity) {
    uint32_t index = colliders_find(awake->colliders, entity);
    const collider *own = index == NONE ? NULL : &awake->colliders->all.items[index];
    if (!own || own->body == NONE) {
        return own && !own->form.count;
    }
    return own->trigger || awake->bodies.items[own->body].free;
}

// Two that sleep go on touching.
void touches_end(const awake_set *awake) {
    const cadre_tick *tick = awake->tick;
    cadre_cursor at = {0};
    for (const touch *row; (row = awake->tables->next_of_any(tick, &touch_table, &at));) {
        bool gone = !cadre_entity_is_null(row->other) && !cadre_exists(tick, row->other);
        if (row->tick != tick->number &&
            (gone || was_tested(awake, at.owner) || was_tested(awake, row->other))) {
            announce(tick, at.owner, (cadre_contact){.other = row->other}, row->trigger);
            awake->tables->remove(tick, &touch_table, at.owner, at.key);
        }
    }
}
