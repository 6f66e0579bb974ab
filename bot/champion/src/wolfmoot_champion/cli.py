"""The `wolfmoot-champion` command: it wires the options to a brain and a front end."""

import asyncio
import logging
import signal
import sys
from argparse import Namespace
from contextlib import AsyncExitStack, suppress
from itertools import count

import aiohttp

from .api.account import sign_in
from .api.arena import Arena
from .api.play import Game
from .brain import Brain, Panel
from .errors import ChampionError
from .model import Model
from .options import parse
from .prompts import Prompts, copy_stock
from .push.agent import Agent
from .push.enrol import enrolled
from .push.server import listening
from .text import one_line
from .transport import open_session

log = logging.getLogger(__name__)


class PlainFormatter(logging.Formatter):
    """Logs quote models and servers, whose control characters could take over a terminal."""

    def formatMessage(self, record: logging.LogRecord) -> str:  # noqa: N802
        return one_line(record.message)


def main() -> None:
    options = parse()
    handler = logging.StreamHandler()
    handler.setFormatter(PlainFormatter())
    logging.basicConfig(level=logging.INFO, handlers=[handler])
    try:
        if options.command == "prompts":
            copy_stock(options.folder)
            print(f"Edit the files in {options.folder}, then play with --prompts {options.folder}")
        else:
            asyncio.run(run(options))
    except ChampionError as error:
        sys.exit(f"error: {one_line(str(error))}")
    except KeyboardInterrupt:
        sys.exit(130)


async def run(options: Namespace) -> None:
    prompts = Prompts(options.prompts)
    if options.prompts:
        prompts.rehearse()
    async with open_session() as session:
        brain = Brain(prompts, panel(options, session), options.think_time)
        arena = Arena(session, options.url, options.token)
        await (play if options.command == "play" else serve)(options, arena, brain)


def panel(options: Namespace, session: aiohttp.ClientSession) -> Panel | None:
    if not options.model:
        log.warning("No --model: every move is the fallback.")
        return None
    writer = Model(session, options.llm_url, options.model, options.key, options.request)
    judge_url = options.judge_url or options.llm_url
    # A key goes only to the endpoint that it was meant for.
    judge_key = options.judge_key or (options.key if judge_url == options.llm_url else "")
    judge_name = options.judge_model or options.model
    is_writer = (judge_url, judge_name) == (options.llm_url, options.model)
    judge = Model(session, judge_url, judge_name, judge_key, options.request if is_writer else {})
    return Panel(writer, judge, options.candidates, options.concurrency)


async def play(options: Namespace, arena: Arena, brain: Brain) -> None:
    arena = await sign_in(arena, options.name)
    wishes = {
        "rules": options.rules,
        "table": options.table,
        "practice": options.practice is not None,
        "role": None if options.practice == "any" else options.practice,
    }
    terms = {name: wish for name, wish in wishes.items() if wish}
    for _ in range(options.games) if options.games else count():
        end = await Game(arena, brain, options.lull).play(terms)
        outcome = f"Game {end.game_id} ({end.rules}, as {end.you.role}) is over: {end.winner}."
        print(one_line(outcome), flush=True)


async def serve(options: Namespace, arena: Arena, brain: Brain) -> None:
    stop = asyncio.Event()
    async with AsyncExitStack() as stack:
        endpoint = listening(Agent(brain), options.host, options.port, options.bearer)
        url = await stack.enter_async_context(endpoint)
        print(f"listening on {url}", flush=True)
        if options.register:
            arena = await sign_in(arena, options.name)
            url = options.public_url or url
            await stack.enter_async_context(enrolled(arena, url, options.language, options.bearer))
        with suppress(NotImplementedError):  # Windows has no such handlers.
            asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, stop.set)
        await stop.wait()
