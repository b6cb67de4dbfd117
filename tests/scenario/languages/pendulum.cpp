// An entity type in C++20, with an enum class, a list, a handler and a template of its own.
#include <cadre/plugin.h>

#include <span>

namespace {

enum class swing : uint8_t {
    out,
    back
};

struct pendulum {
    float speed;
    swing way;
    CADRE_LIST_OF(uint32_t, 4) turns;
};

constexpr cadre_layout turn_message = {"turn", nullptr, 0, 0};

const cadre_field fields[] = {
    CADRE_FIELD(pendulum, speed, .initial = "15"),
    CADRE_FIELD(pendulum, way, .enumerators = CADRE_ENUM({"out", 0}, {"back", 1})),
    CADRE_LIST_FIELD(pendulum, turns),
};

template <class State> std::span<State> states_of(const cadre_batch *batch) {
    return {static_cast<State *>(batch->states), batch->count};
}

void update(const cadre_tick *tick, const cadre_batch *batch) {
    for (uint32_t i = 0; const pendulum &self : states_of<pendulum>(batch)) {
        batch->positions[i].x += (self.way == swing::out ? self.speed : -self.speed) * tick->dt;
        if (tick->number % 10 == 0) {
            cadre_send(tick, batch->ids[i], &turn_message, nullptr);
        }
        i++;
    }
}

void turn(const cadre_tick *tick, const cadre_message *message) {
    auto &self = *static_cast<pendulum *>(message->state);
    self.way = self.way == swing::out ? swing::back : swing::out;
    if (self.turns.count < 4) {
        self.turns.items[self.turns.count++] = static_cast<uint32_t>(tick->number);
    }
}

const cadre_entity_vtable pendulum_type = {
    CADRE_ENTITY_TYPE(pendulum, fields),
    .tags = CADRE_NAMES("cadre.cube"),
    .update = update,
    .handlers = CADRE_HANDLERS({&turn_message, turn}),
};

} // namespace

CADRE_PLUGIN("pendulum", "1.0.0", .entity_types = CADRE_LIST(&pendulum_type))
