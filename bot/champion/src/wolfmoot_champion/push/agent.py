"""One seat of a pushed game: it takes news, and answers questions."""

import logging

from ..brain import Brain
from ..checks import UnusableError, check
from ..fallback import fallback
from ..game import ABSTAIN, PASS, Answer, Question, Situation, Talk
from .buffer import RetryBuffer
from .memory import Memory
from .wire import WORDING, Call, Wording, success

log = logging.getLogger(__name__)


class Agent:
    def __init__(self, brain: Brain) -> None:
        self.model_name = brain.panel.writer.name if brain.panel else "no model"
        self._brain = brain
        self._memory = Memory()
        self._buffer = RetryBuffer()

    def forget(self) -> None:
        self._memory = Memory()
        self._buffer.clear()

    def perceive(self, call: Call) -> None:
        if call.status == "start":
            self.forget()
        elif call.status == "result":
            log.info("The game is over: %s", call.message)
        self._memory.perceive(call)

    async def interact(self, call: Call) -> dict[str, object]:
        situation, question = self._memory.pose(call)
        key = (call.round, call.role, call.status, call.message)
        buffered = await self._buffer.answer(key, lambda: self._brain.decide(situation, question))
        answer = still_legal(buffered, situation, question) or fallback(situation, question)
        log.info("Day %d, %s: %s", situation.day, call.status, answer.text)
        return worded(answer.text, question, WORDING[situation.language])


def still_legal(answer: Answer | None, situation: Situation, question: Question) -> Answer | None:
    """News may have come between a question and its retry."""
    try:
        if answer:
            check(answer, situation, question)
    except UnusableError as error:
        log.warning("The buffered answer is unusable: %s.", error)
        return None
    return answer


def worded(text: str, question: Question, wording: Wording) -> dict[str, object]:
    if isinstance(question, Talk):
        return success(text)
    if question.power == "vote":
        return success(wording.abstain if text == ABSTAIN else text)
    if question.power != "potion":
        return success(text, text)
    if text == PASS:
        return success(wording.no_potion)
    potion, target = text.split()
    return success((wording.save if potion == "save" else wording.poison).format(target), target)
