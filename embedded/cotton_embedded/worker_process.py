"""A command's own translator and judge, in a process beside it.

They load while the command itself does, and they get a core of their own. The process
lives only as long as the command's end of a pipe, so `kill -9` of the command ends it too.
"""

import importlib
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext, suppress
from functools import partial

from cotton_adapters.collector import collect_seldom
from cotton_adapters.settings import Settings
from cotton_domain.errors import CottonError
from cotton_embedded import system

WORKERS = ("translator", "judge")
_READY, _DRAIN = b"\n", b"d"


class Crew:
    def __init__(self) -> None:
        orders, self._orders = os.pipe()
        self._process: subprocess.Popen[bytes] = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=orders,
            stdout=subprocess.PIPE,
            **system.apart(),  # the command decides what Ctrl-C means
        )
        os.close(orders)
        assert self._process.stdout
        self._answers = self._process.stdout

    def close(self) -> None:
        with self._process:
            self._process.kill()
        os.close(self._orders)

    def has_ended(self) -> bool:
        return self._process.poll() is not None

    @contextmanager
    def at_work(self, settings: Settings, project: str) -> Iterator[None]:
        """Drains at the end, and raises what ended the workers if they failed."""
        self._order(pickle.dumps((settings, project)))
        said = self._answers.readline()
        if said == _READY:
            try:
                yield
            except Exception:
                self._drain()
                raise
            said = self._drain()
        if status := self._process.wait():
            error = CottonError(said.decode().strip() or f"the workers ended with status {status}")
            error.exit_code = status if said.strip() else 1
            raise error

    def _drain(self) -> bytes:
        self._order(_DRAIN)
        return self._answers.read()

    def _order(self, data: bytes) -> None:
        with suppress(OSError), open(self._orders, "wb", closefd=False) as pipe:
            pipe.write(data)


@contextmanager
def crew_for(settings: Settings) -> Iterator[Crew | None]:
    """None for a remote Cotton, which has its own workers."""
    with nullcontext() if settings.url else closing(Crew()) as crew:
        yield crew


def _answer(text: str) -> None:
    sys.stdout.buffer.write(f"{text}\n".encode(errors="replace"))
    sys.stdout.buffer.flush()


def _work() -> int:
    from cotton_adapters.logs import quiet_logs
    from cotton_adapters.runtime import Service
    from cotton_embedded import services

    # On Windows a library that looks at stdin as it loads would wait for the thread that reads it.
    orders = os.fdopen(os.dup(0), "rb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    quiet_logs()
    starts = [importlib.import_module(services.MODULES[name]).run for name in WORKERS]
    importlib.import_module("cotton_adapters.model.wire")
    try:
        settings, project = pickle.load(orders)
    except EOFError:
        return 0
    workers: dict[str, Service] = {
        name: partial(start, project=project) for name, start in zip(WORKERS, starts, strict=True)
    }
    leave = threading.Event()

    def obey() -> None:
        while orders.read(1):
            leave.set()
        os._exit(1)

    threading.Thread(target=obey, daemon=True).start()
    try:
        with services.in_background(settings, workers) as ended:
            ended.add_done_callback(lambda _: leave.set())
            _answer("")
            leave.wait()
    except CottonError as error:
        _answer(str(error))
        return error.exit_code
    except Exception as error:
        _answer(f"the workers failed: {error!r}")
        return 1
    return 0


if __name__ == "__main__":
    collect_seldom()
    os._exit(_work())
