"""`winnow demo --serve` in a process of its own."""

import random
import signal
import socket
import subprocess
from contextlib import ExitStack, contextmanager, suppress
from types import SimpleNamespace

PORTS = 4


def free_ports():
    """The first of four, below those that the system hands out, so they stay free in a restart."""
    while True:
        first = random.SystemRandom().randrange(20_000, 30_000)
        with suppress(OSError), ExitStack() as sockets:
            for port in range(first, first + PORTS):
                sockets.enter_context(socket.create_server(("127.0.0.1", port)))
            return first


@contextmanager
def served_demo(program, *words):
    """Gives what it has printed once it serves, and presses Ctrl-C at the end."""
    with subprocess.Popen(
        [program, *map(str, words)],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        # Tests that run in the background would pass on their deafness to Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            printed = "".join(process.stdout.readline() for _ in range(PORTS + 1))
            yield SimpleNamespace(printed=printed, process=process)
            process.send_signal(signal.SIGINT)
            process.wait(30)
        finally:
            process.kill()
