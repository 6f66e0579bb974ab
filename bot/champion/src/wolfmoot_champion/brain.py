"""From a question to an answer: candidates, then a judge, and always a move by the deadline."""

import asyncio
import logging
from dataclasses import dataclass

from .checks import UnusableError, read_answer, read_option
from .fallback import fallback
from .game import Answer, Choice, Question, Situation
from .model import Model, ModelError
from .prompts import Prompt, PromptError, Prompts

MAX_CANDIDATES = 8
# The rest of the time is kept for the judge.
CANDIDATES_SHARE = 0.75

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Panel:
    """The models, and how hard to work them."""

    writer: Model
    judge: Model
    candidates: int
    concurrency: int


class Brain:
    """With no panel, every move is the fallback."""

    def __init__(self, prompts: Prompts, panel: Panel | None, think_time: float) -> None:
        self.panel = panel
        self._prompts = prompts
        self._think_time = think_time
        self._slots = asyncio.Semaphore(panel.concurrency if panel else 1)

    async def decide(
        self, situation: Situation, question: Question, seconds: float = float("inf")
    ) -> Answer:
        """Return a legal answer within `seconds` and the think time, whatever the models do."""
        if isinstance(question, Choice) and len(question.options) == 1:
            return Answer(question.options[0])
        if not self.panel:
            return fallback(situation, question)
        seconds = min(seconds, self._think_time)
        answers: list[Answer] = []
        try:
            async with asyncio.timeout(seconds):
                await self._collect(self.panel, situation, question, seconds, answers)
                if len(answers) > 1:
                    return await self._judge(self.panel.judge, situation, question, answers)
        except TimeoutError:
            log.warning("The %s is too slow for this turn.", "judge" if answers else "model")
        except (ModelError, UnusableError) as error:
            log.warning("The judge failed: %s", error)
        except PromptError as error:
            log.warning("%s", error)
        if answers:
            return answers[0]
        log.warning("No usable candidate: playing the fallback.")
        return fallback(situation, question)

    async def _collect(
        self,
        panel: Panel,
        situation: Situation,
        question: Question,
        seconds: float,
        answers: list[Answer],
    ) -> None:
        """Add distinct valid answers as they arrive, so that a timeout keeps those in hand."""

        async def propose(prompt: Prompt) -> None:
            try:
                answer = read_answer(await self._ask(panel.writer, prompt), situation, question)
            except ModelError as error:
                log.warning("The model failed: %s", error)
            except UnusableError as error:
                log.warning("A candidate is unusable: %s.", error)
            else:
                if answer not in answers:
                    answers.append(answer)

        prompts = self._prompts.candidates(situation, question, panel.candidates)
        calls = [asyncio.create_task(propose(prompt)) for prompt in prompts]
        try:
            _, late = await asyncio.wait(calls, timeout=seconds * CANDIDATES_SHARE)
            # With nothing to judge, the judge's time is better spent waiting.
            while late and not answers:
                _, late = await asyncio.wait(late, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for call in calls:
                call.cancel()

    async def _judge(
        self, judge: Model, situation: Situation, question: Question, answers: list[Answer]
    ) -> Answer:
        reply = await self._ask(judge, self._prompts.judge(situation, question, answers))
        numbered = {str(number): answer for number, answer in enumerate(answers, 1)}
        return numbered[read_option(reply, tuple(numbered))]

    async def _ask(self, model: Model, prompt: Prompt) -> str:
        async with self._slots:
            return await model.complete(prompt)
