"""A bad network between one client and its server, on loopback."""
import random
import sched
import select
import socket
import threading
import time
from collections import Counter

LOOPBACK = "127.0.0.1"

# With more, a handshake would now and then run out of time, as it does on a real link.
MOST_LOSSES_IN_A_ROW = 2


class Direction:
    def __init__(self, seed):
        self.luck = random.Random(seed)
        self.datagrams = []  # All that were sent, whatever became of them.
        self.losses_in_a_row = 0
        self.newest_delivered = 0


class Relay:
    """Delays each datagram by `delay` seconds give or take `jitter`, so that some overtake others,
    and loses or repeats a share of them. `mishaps` counts what has really happened."""

    def __init__(self, server_port, delay=0, jitter=0, loss=0, duplication=0, seed=0):
        self.delay, self.jitter, self.loss, self.duplication = delay, jitter, loss, duplication
        self.server, self.client = (LOOPBACK, server_port), None
        self.upward, self.downward = Direction(2 * seed), Direction(2 * seed + 1)
        self.mishaps = Counter()
        self.socket = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        self.socket.bind((LOOPBACK, 0))
        self.port = self.socket.getsockname()[1]
        self.deliveries = sched.scheduler(time.monotonic)
        self.closing = False
        self.thread = threading.Thread(target=self.carry, daemon=True)
        self.thread.start()

    def close(self):
        self.closing = True
        self.thread.join()
        self.socket.close()

    def carry(self):
        while not self.closing:
            next_due = self.deliveries.run(blocking=False)
            if select.select([self.socket], [], [], 0.1 if next_due is None else next_due)[0]:
                datagram, sender = self.socket.recvfrom(1 << 16)
                self.client = self.client or sender
                if sender == self.server:
                    self.post(datagram, self.downward, self.client)
                elif sender == self.client:
                    self.post(datagram, self.upward, self.server)

    def post(self, datagram, direction, receiver):
        luck = direction.luck
        direction.datagrams.append(datagram)
        if luck.random() < self.loss and direction.losses_in_a_row < MOST_LOSSES_IN_A_ROW:
            direction.losses_in_a_row += 1
            self.mishaps["lost"] += 1
            return
        direction.losses_in_a_row = 0
        repeated = luck.random() < self.duplication
        self.mishaps["duplicated"] += repeated
        for _ in range(1 + repeated):
            self.deliveries.enter(self.delay + luck.uniform(-self.jitter, self.jitter), 0,
                                  self.deliver, (direction, len(direction.datagrams), receiver))

    def deliver(self, direction, number, receiver):
        self.mishaps["reordered"] += number < direction.newest_delivered
        direction.newest_delivered = max(direction.newest_delivered, number)
        self.socket.sendto(direction.datagrams[number - 1], receiver)
