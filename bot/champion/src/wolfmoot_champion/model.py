"""A model behind an OpenAI-compatible chat endpoint."""

from dataclasses import dataclass, field

import aiohttp
from pydantic import BaseModel, Field, ValidationError

from .errors import first_problem
from .prompts import Prompt
from .transport import TransportError, request

MAX_REPLY_BYTES = 256 * 1024
MAX_QUOTED_BYTES = 200


class ModelError(Exception):
    """The endpoint gave no text."""


class Message(BaseModel):
    content: str


class Alternative(BaseModel):
    message: Message


class Completion(BaseModel):
    choices: list[Alternative] = Field(min_length=1)


@dataclass(frozen=True)
class Model:
    session: aiohttp.ClientSession
    base_url: str
    name: str
    key: str = field(default="", repr=False)

    async def complete(self, prompt: Prompt) -> str:
        """Waits for as long as it takes: the caller owns the deadline."""
        url = self.base_url.removesuffix("/chat/completions") + "/chat/completions"
        messages = [
            {"role": "system", "content": prompt.system},
            {"role": "user", "content": prompt.user},
        ]
        # No sampling settings: endpoints disagree about which ones they accept.
        body = {"model": self.name, "messages": messages}
        try:
            reply = await request(
                self.session, "POST", url, body, key=self.key, max_bytes=MAX_REPLY_BYTES
            )
        except TransportError as error:
            raise ModelError(str(error)) from error
        if reply.status != 200:
            reason = reply.body[:MAX_QUOTED_BYTES].decode(errors="replace")
            raise ModelError(f"status {reply.status}: {reason}")
        try:
            return Completion.model_validate_json(reply.body).choices[0].message.content
        except ValidationError as error:
            raise ModelError(f"not a chat completion ({first_problem(error)})") from error
