"""Telling an arena where the endpoint is, and queueing it."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from ..api.arena import Arena
from ..errors import ChampionError
from ..game import Language

LEAVE_SECONDS = 3

log = logging.getLogger(__name__)


@asynccontextmanager
async def enrolled(arena: Arena, url: str, language: Language, bearer: str) -> AsyncIterator[None]:
    """Leave the queue when the block ends, or the arena would go on calling nobody."""
    endpoint = {"url": url, "language": language} | ({"bearer": bearer} if bearer else {})
    await arena.call("PUT", "/api/me/endpoint", endpoint)
    try:
        await arena.call("POST", "/api/queue", {"rules": "witch"})
        log.info("Registered %s with %s, and queued.", url, arena.url)
        yield
    finally:
        try:
            await asyncio.wait_for(arena.call("DELETE", "/api/queue"), LEAVE_SECONDS)
        except (ChampionError, TimeoutError):
            log.warning("Could not leave the queue.")
