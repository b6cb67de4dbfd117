// Reads a player's last input back from the state, where the kernel keeps it.
#include <game/world.h>

static const cadre_table *players_table(const cadre_world *world) {
    uint32_t index = 0;
    while (strcmp(cadre_world_table(world, index)->name, "cadre.players") != 0) {
        index++;
    }
    return cadre_world_table(world, index);
}

void cadre_world_last_input(const cadre_world *world, uint32_t player, cadre_input *input) {
    const cadre_action_state *last = cadre_cell(players_table(world), 0, player);
    *input = (cadre_input){.present = cadre_world_header_of(world)->players >> player & 1};
    for (uint32_t slot = 0; cadre_world_action(world, slot); slot++) {
        input->values[slot] = last[slot].value;
        input->presses[slot] = last[slot].presses;
    }
}
