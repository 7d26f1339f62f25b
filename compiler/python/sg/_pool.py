"""Engines whose results are gone, kept so that the next inference allocates nothing."""

from collections import deque
from collections.abc import Callable

from ._engine import Engine

# `result = grammar.infer(image)` in a loop needs two, for the last result lives until the next one exists.
_MOST_IDLE = 2


class EnginePool:
    """It takes no lock, because the garbage collector may call `give_back` in the middle of anything."""

    def __init__(self, most_idle: int = _MOST_IDLE) -> None:
        self._idle: deque[tuple[object, Engine]] = deque(maxlen=most_idle)

    def take(self, key: object, make: Callable[[], Engine]) -> Engine:
        idle: tuple[object, Engine] | None
        for _ in range(len(self._idle)):
            try:
                idle = self._idle.popleft()
            except IndexError:
                break
            if idle[0] == key:
                return idle[1]
            self._idle.append(idle)
        # Free the memory of other sizes before asking for more.
        idle = None
        self.clear()
        return make()

    def give_back(self, key: object, engine: Engine) -> None:
        self._idle.append((key, engine))

    def clear(self) -> None:
        self._idle.clear()
