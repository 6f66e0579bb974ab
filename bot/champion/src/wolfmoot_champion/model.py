"""A model behind an OpenAI-compatible chat endpoint."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import aiohttp
from pydantic import BaseModel, ValidationError

from .errors import first_problem
from .prompts import Prompt
from .transport import Reply, TransportError, request

MAX_REPLY_BYTES = 256 * 1024
MAX_QUOTED_CHARS = 300
# What an endpoint that does not take a JSON schema may answer to one.
SCHEMA_REFUSALS = (400, 404, 415, 422, 500, 501)
# How endpoints say that a model ended its reply itself, or ran out of tokens.
USUAL_ENDS = ("stop", "eos", "eos_token", "end_turn", "stop_sequence", "length")
OUT_OF_TOKENS = (
    "it ran out of tokens, as models that think by default do. "
    'Try --request with {"reasoning_effort": "low"} or a higher token limit'
)


class ModelError(Exception):
    """The endpoint gave no text."""


class Part(BaseModel):
    type: str
    text: object = ""


class Message(BaseModel):
    content: str | list[Part] | None = None

    def text(self) -> str:
        if isinstance(self.content, list):
            return "".join(str(part.text) for part in self.content if part.type == "text")
        return self.content or ""


class Alternative(BaseModel):
    message: Message = Message()
    finish_reason: str | None = None
    error: object = None


class Completion(BaseModel):
    choices: list[Alternative] | None = None
    # OpenRouter reports a failure here or in the alternative, under status 200.
    error: object = None


@dataclass
class Model:
    session: aiohttp.ClientSession
    base_url: str
    name: str
    key: str = field(default="", repr=False)
    # The user's own fields for each call. Endpoints disagree about which settings they accept.
    settings: Mapping[str, object] = field(default_factory=dict)
    takes_schema: bool = True
    # A stray refusal must not cost it a schema that has worked.
    schema_has_worked: bool = False

    async def complete(self, prompt: Prompt) -> str:
        """Waits for as long as it takes: the caller owns the deadline."""
        messages = [
            {"role": "system", "content": prompt.system},
            {"role": "user", "content": prompt.user},
        ]
        body = {"model": self.name, "messages": messages, **self.settings}
        if not (prompt.options and self.takes_schema):
            return self._read(await self._post(body))
        reply = await self._post({"response_format": choice_format(prompt.options), **body})
        self.schema_has_worked |= reply.status == 200
        if reply.status in SCHEMA_REFUSALS:
            reply = await self._post(body)
            self.takes_schema = self.schema_has_worked or reply.status != 200
        return self._read(reply)

    async def _post(self, body: Mapping[str, object]) -> Reply:
        url = self.base_url.removesuffix("/chat/completions") + "/chat/completions"
        try:
            return await request(
                self.session, "POST", url, body, key=self.key, max_bytes=MAX_REPLY_BYTES
            )
        except TransportError as error:
            raise ModelError(self._quoted(error)) from error

    def _read(self, reply: Reply) -> str:
        if reply.status != 200:
            reason = self._quoted(reply.body.decode(errors="replace"))
            raise ModelError(f"status {reply.status}: {reason}")
        try:
            completion = Completion.model_validate_json(reply.body)
        except ValidationError as error:
            raise ModelError(f"not a chat completion ({first_problem(error)})") from error
        first = (completion.choices or [Alternative()])[0]
        failure = completion.error or first.error
        if failure or (first.finish_reason or "stop").lower() not in USUAL_ENDS:
            reason = self._quoted(failure or first.finish_reason)
            raise ModelError(f"its endpoint broke off: {reason}")
        text = first.message.text()
        if first.finish_reason == "length" and "</answer>" not in text:
            raise ModelError(OUT_OF_TOKENS)
        if not text:
            raise ModelError("its reply holds no text")
        return text

    def _quoted(self, explanation: object) -> str:
        """An endpoint's own words, which may repeat the key."""
        words = str(explanation)
        return (words.replace(self.key, "…") if self.key else words)[:MAX_QUOTED_CHARS]


def choice_format(options: tuple[str, ...]) -> dict[str, object]:
    """A `response_format` that lets a model think, and then holds it to the options."""
    schema = {
        "type": "object",
        "properties": {
            "thought": {"type": "string"},
            "answer": {"type": "string", "enum": options},
        },
        "required": ["thought", "answer"],
        "additionalProperties": False,
    }
    return {
        "type": "json_schema",
        "json_schema": {"name": "move", "strict": True, "schema": schema},
    }
