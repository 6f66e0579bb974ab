"""One JSON request, with a bounded reply and no redirects."""

from collections.abc import Mapping
from dataclasses import dataclass

import aiohttp


class TransportError(Exception):
    """No whole reply arrived."""


@dataclass(frozen=True)
class Reply:
    status: int
    body: bytes
    retry_after: int | None


def open_session() -> aiohttp.ClientSession:
    """Callers set their own deadlines. The usual proxy variables apply."""
    return aiohttp.ClientSession(
        timeout=aiohttp.ClientTimeout(total=None),
        headers={"User-Agent": "wolfmoot-champion"},
        trust_env=True,
    )


async def request(
    session: aiohttp.ClientSession,
    method: str,
    url: str,
    body: Mapping[str, object] | None,
    *,
    key: str,
    max_bytes: int,
) -> Reply:
    headers = {"Authorization": f"Bearer {key}"} if key else {}
    received = bytearray()
    try:
        async with session.request(
            method, url, json=body, headers=headers, allow_redirects=False
        ) as response:
            async for chunk in response.content.iter_any():
                received += chunk
                if len(received) > max_bytes:
                    raise TransportError(f"the reply is over {max_bytes} bytes")
    except (aiohttp.ClientError, OSError) as error:
        raise TransportError(str(error) or type(error).__name__) from error
    pause = response.headers.get("Retry-After", "")
    return Reply(response.status, bytes(received), int(pause) if pause.isdecimal() else None)
