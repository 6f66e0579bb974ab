"""Calls to the arena, repeated while it is busy or restarting."""

import asyncio
import logging
import time
from collections.abc import Mapping
from dataclasses import dataclass, field

import aiohttp
from pydantic import BaseModel, ValidationError

from ..errors import ChampionError
from ..transport import Reply, TransportError, request

MAX_REPLY_BYTES = 8 * 1024 * 1024
# A poll is held for up to 28 s.
CALL_SECONDS = 40
OUTAGE_SECONDS = 300
RETRY_SECONDS = 1

log = logging.getLogger(__name__)


class RefusedError(ChampionError):
    """The arena said no, and would say so again."""


class Refusal(BaseModel):
    error: str
    available_names: list[str] = []


@dataclass(frozen=True)
class Arena:
    session: aiohttp.ClientSession
    url: str
    token: str = field(default="", repr=False)

    async def call(self, method: str, path: str, body: Mapping[str, object] | None = None) -> bytes:
        give_up = time.monotonic() + OUTAGE_SECONDS
        while True:
            try:
                reply = await self._send(method, path, body)
            except (TransportError, TimeoutError) as error:
                problem = f"no answer from {self.url}: {str(error) or 'timed out'}"
                pause = RETRY_SECONDS
            else:
                if reply.status < 300:
                    return reply.body
                problem, pause = explain(reply), reply.retry_after or RETRY_SECONDS
                if reply.status < 500 and reply.status != 429:
                    raise RefusedError(f"the arena refused {method} {path}: {problem}")
            if time.monotonic() + pause > give_up:
                raise ChampionError(problem)
            log.warning("Trying again in %d s: %s", pause, problem)
            await asyncio.sleep(pause)

    async def _send(self, method: str, path: str, body: Mapping[str, object] | None) -> Reply:
        url = self.url + path
        async with asyncio.timeout(CALL_SECONDS):
            return await request(
                self.session, method, url, body, key=self.token, max_bytes=MAX_REPLY_BYTES
            )


def explain(reply: Reply) -> str:
    try:
        refusal = Refusal.model_validate_json(reply.body)
    except ValidationError:
        return f"status {reply.status}"
    names = ", ".join(refusal.available_names)
    return refusal.error + (f" Free names: {names}." if names else "")
