"""Measures what docs/online.md states: the traffic and the processor time of Skirmish matches.

    python3 tests/scenario/online_figures.py [SECONDS [PLAYERS SOLDIERS]]
"""
import os
import sys
import time
from contextlib import ExitStack, closing
from pathlib import Path

from online import Running
from relay import LOOPBACK, Relay

TICK_RATE = 15
IP_AND_UDP_HEADERS = 28
MATCHES = ((2, 16), (2, 160), (16, 16))  # Players and soldiers.


def processor_seconds(running):
    threads = Path(f"/proc/{running.process.pid}/task").glob("*/schedstat")
    return sum(int(thread.read_text().split()[0]) for thread in threads) / 1e9


def peak_megabytes(running):
    status = Path(f"/proc/{running.process.pid}/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) / 1024


def bytes_of(direction):
    return sum(len(datagram) + IP_AND_UDP_HEADERS for datagram in direction.datagrams)


def totals(server, client, relay):
    return (bytes_of(relay.downward), bytes_of(relay.upward),
            processor_seconds(server), processor_seconds(client))


def measure(players, soldiers, seconds):
    game = ("skirmish", "--set", f"match.team_size={soldiers // 2}", "--threads", 1)
    with ExitStack() as stack:
        def own(thing):
            return stack.enter_context(closing(thing))

        server = own(Running("serve", *game, "--port", 0, "--players", players))
        relays = [own(Relay(server.port, delay=0.075, jitter=0.02, loss=0.1, duplication=0.01,
                            seed=seed)) for seed in range(players)]
        clients = [own(Running("join", f"{LOOPBACK}:{relay.port}", *game, "--headless", "--bot"))
                   for relay in relays]
        server.wait_for("the match starts")
        joining = bytes_of(relays[0].downward)
        time.sleep(1)  # The lead-in.
        before, began = totals(server, clients[0], relays[0]), time.monotonic()
        time.sleep(seconds)
        after, elapsed = totals(server, clients[0], relays[0]), time.monotonic() - began
        megabytes = peak_megabytes(server)
        server.process.terminate()
        truth, *others = (running.summary() for running in (server, *clients))
    assert {other["hash"] for other in others} == {truth["hash"]} and not truth["repairs"]
    assert truth["ticks"] >= 0.98 * TICK_RATE * elapsed, "the server did not keep real time"
    down, up, serving, playing = ((last - first) / elapsed for first, last in zip(before, after))
    print(f"| {players} | {soldiers} | {down:,.0f} | {up:,.0f} | {joining / 1000:.0f} "
          f"| {1000 * serving:.1f} | {1 / serving:.0f} | {megabytes:.0f} | {1000 * playing:.0f} |")


def main():
    print(f"load {os.getloadavg()[0]:.1f} on {os.cpu_count()} processors\n"
          "| players | soldiers | to a player, B/s | from a player, B/s | to join, KB "
          "| server, CPU ms/s | matches per core | server, MB | client, CPU ms/s |")
    print("|---" * 9 + "|")
    seconds, *chosen = map(int, sys.argv[1:] or [60])
    for players, soldiers in [chosen] if chosen else MATCHES:
        measure(players, soldiers, seconds)


if __name__ == "__main__":
    main()
