#include "commands.h"

#include <kernel/extension.h>

static uint32_t encode_command(const cadre_tick *tick, const cadre_layout *layout,
                               const void *payload, cadre_command *pieces, uint32_t room) {
    cadre_whole_command whole = {.type = cadre_name_of(layout->name)};
    const cadre_layout *declared = cadre_world_command_named(cadre_world_of(tick), whole.type);
    if (!declared) {
        return 0;
    }
    // The payload is hashed as bytes, so its padding and unused parts must be canonical.
    uint64_t record[CADRE_MAX_WHOLE_COMMAND_SIZE / 8] = {0};
    cadre_layout_convert(layout, payload, declared, record);
    cadre_layout_canonicalise(declared, record, whole.payload, 1);
    return cadre_command_split(&whole, declared->size, pieces, room);
}

static bool queue_command(const cadre_tick *tick, cadre_controller *driven,
                          const cadre_layout *layout, const void *payload) {
    uint32_t count = driven->commands.count;
    bool added = count < CADRE_MAX_COMMANDS &&
                 encode_command(tick, layout, payload, &driven->commands.items[count], 1);
    driven->commands.count += added;
    return added;
}

void commands_add(cadre_world *world) {
    cadre_world_api_of(world)->command = queue_command;
    cadre_world_api_of(world)->encode_command = encode_command;
}
