"""The retry buffer: a question is thought about once, however often it is asked."""

import asyncio
from collections.abc import Callable, Coroutine, Hashable

from ..game import Answer

# A whole game asks one seat about 40 questions at most.
MAX_QUESTIONS = 128


class RetryBuffer:
    def __init__(self) -> None:
        self._thinking: dict[Hashable, asyncio.Task[Answer]] = {}

    async def answer(
        self, key: Hashable, think: Callable[[], Coroutine[None, None, Answer]]
    ) -> Answer | None:
        """None if the buffer was cleared before the answer came."""
        if key not in self._thinking:
            if len(self._thinking) == MAX_QUESTIONS:
                self._thinking.pop(next(iter(self._thinking))).cancel()
            self._thinking[key] = asyncio.create_task(think())
        task = self._thinking[key]
        # Unlike awaiting the task, this leaves it running when the request is dropped.
        await asyncio.wait([task])
        return None if task.cancelled() else task.result()

    def clear(self) -> None:
        for task in self._thinking.values():
            task.cancel()
        self._thinking.clear()
