"""How long work says how far it has come. Nothing is shown unless a listener, such as a tool, asks."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

Listener = Callable[[str, float], None]

_listeners: list[Listener] = []


def report_progress(task: str, share_done: float) -> None:
    """Say that `task`, such as "Reading pilot.bam", is `share_done` (0 to 1) complete. Call it freely."""
    for listener in _listeners:
        listener(task, min(share_done, 1.0))


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    """Pass all progress to `listener` while the block runs."""
    _listeners.append(listener)
    try:
        yield
    finally:
        _listeners.remove(listener)
