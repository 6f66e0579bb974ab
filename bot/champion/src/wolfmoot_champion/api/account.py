"""Registering a name once, and keeping its token."""

import logging
from dataclasses import replace
from pathlib import Path
from urllib.parse import quote

from pydantic import BaseModel, ValidationError

from ..errors import ChampionError
from .arena import Arena

log = logging.getLogger(__name__)


class Registration(BaseModel):
    token: str


async def sign_in(arena: Arena, name: str) -> Arena:
    """The arena shows a token only once. The file is the one that `bot.py` uses."""
    if arena.token:
        return arena
    path = Path.home() / ".wolfmoot" / quote(f"{name.lower()}@{arena.url}", safe="@")
    try:
        if not path.exists():
            path.parent.mkdir(mode=0o700, exist_ok=True)
            reply = await arena.call("POST", "/api/bots", {"name": name})
            token = Registration.model_validate_json(reply).token
            path.touch(mode=0o600)
            path.write_text(token)
        log.info("The token of %s is in %s.", name, path)
        return replace(arena, token=path.read_text().strip())
    except ValidationError as error:
        raise ChampionError(f"{arena.url} gave no token. Is it an arena?") from error
    except OSError as error:
        raise ChampionError(f"cannot keep the token: {error}") from error
