"""One JSON request, with a bounded reply and no redirects."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

import aiohttp

LOOPBACK = re.compile(r"(.+\.)?localhost|127(\.\d+){3}|::1|0\.0\.0\.0")


class TransportError(Exception):
    """No whole reply arrived."""


@dataclass(frozen=True)
class Reply:
    status: int
    body: bytes
    retry_after: int | None


def open_session() -> aiohttp.ClientSession:
    """Callers set their own deadlines."""
    # Without `trust_env`, which would also send the logins in ~/.netrc.
    return aiohttp.ClientSession(
        timeout=aiohttp.ClientTimeout(total=None),
        headers={"User-Agent": "wolfmoot-champion"},
    )


def proxy_for(url: str) -> str | None:
    """The proxy that the usual variables name. A call to this machine never goes to one."""
    parts = urlsplit(url)
    proxy = getproxies().get(parts.scheme)
    if not proxy or LOOPBACK.fullmatch(parts.hostname or "") or proxy_bypass(parts.netloc):
        return None
    return proxy if "://" in proxy else f"http://{proxy}"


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
            method, url, json=body, headers=headers, allow_redirects=False, proxy=proxy_for(url)
        ) as response:
            async for chunk in response.content.iter_any():
                received += chunk
                if len(received) > max_bytes:
                    raise TransportError(f"the reply is over {max_bytes} bytes")
    except (aiohttp.ClientError, OSError) as error:
        raise TransportError(str(error) or type(error).__name__) from error
    pause = response.headers.get("Retry-After", "")
    return Reply(response.status, bytes(received), int(pause) if pause.isdecimal() else None)
