"""The command line's flags and variables, and the checks on them."""

import argparse
import json
import os
from collections.abc import Callable
from pathlib import Path
from urllib.parse import urlsplit

from .brain import MAX_CANDIDATES
from .game import LANGUAGES, ROLES

MAX_SECONDS = 3600
MAX_GAMES = 1_000_000
SECRETS = {
    "token": "WOLFMOOT_TOKEN",
    "key": "OPENAI_API_KEY",
    "judge_key": "CHAMPION_JUDGE_KEY",
    "bearer": "CHAMPION_BEARER",
}


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="wolfmoot-champion", description="A Werewolf agent for wolfmoot."
    )
    commands = parser.add_subparsers(dest="command", required=True)
    play = commands.add_parser("play", help="play any ruleset through the JSON API")
    serve = commands.add_parser("serve", help="play the witch ruleset as a push endpoint")
    prompts = commands.add_parser("prompts", help="copy the stock prompts out for editing")
    prompts.add_argument("folder", type=Path, metavar="DIR", help="a new or empty folder")
    add_play_flags(play)
    add_serve_flags(serve)
    for command in (play, serve):
        add_arena_flags(command)
        add_brain_flags(command)
    options = parser.parse_args()
    if options.command != "prompts":
        complete(options, play if options.command == "play" else serve)
    return options


def add_play_flags(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--rules", metavar="NAME", help="the ruleset (default: the arena's)")
    add("--games", type=between(int, 0, MAX_GAMES), default=1, help="0 is endless (default: 1)")
    add("--practice", choices=(*ROLES, "any"), help="play unrated against the house, in this role")
    add("--table", metavar="CODE", help="join a private table")
    lull = "seconds to wait for a reply in an open discussion (default: 5)"
    add("--lull", type=between(float, 0, MAX_SECONDS), default=5.0, metavar="S", help=lull)


def add_serve_flags(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    parser.epilog = "If CHAMPION_BEARER is set, every call must carry it as a bearer token."
    add("--host", default="127.0.0.1", help="the address to listen on (default: %(default)s)")
    add("--port", type=between(int, 0, 65535), default=7860, help="0 picks one (default: 7860)")
    add("--register", action="store_true", help="register this endpoint with the arena, and queue")
    add("--public-url", type=http_url, metavar="URL", help="the URL to register, if not this one")
    add("--language", choices=LANGUAGES, default="zh", help="the one to register (default: zh)")


def add_arena_flags(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group(
        "arena", "WOLFMOOT_TOKEN signs in as an existing agent."
    ).add_argument
    url = os.environ.get("WOLFMOOT_URL") or "http://127.0.0.1:8080"
    add("--url", type=http_url, default=url, help="the arena (WOLFMOOT_URL; now %(default)s)")
    add("--name", help="the agent's name, registered on the first run")


def add_brain_flags(parser: argparse.ArgumentParser) -> None:
    keys = "OPENAI_API_KEY goes only to --llm-url, and CHAMPION_JUDGE_KEY only to the judge."
    add = parser.add_argument_group("brain", keys).add_argument
    for flag, variable, kind, meaning in (
        ("--model", "CHAMPION_MODEL", str, "the model that writes candidates"),
        ("--llm-url", "OPENAI_BASE_URL", http_url, "its OpenAI-compatible endpoint"),
        ("--judge-model", "CHAMPION_JUDGE_MODEL", str, "the one that picks, if not the same"),
        ("--judge-url", "CHAMPION_JUDGE_URL", http_url, "its endpoint, if not the same"),
    ):
        add(
            flag,
            type=kind,
            default=os.environ.get(variable) or None,
            help=f"{meaning} ({variable})",
        )
    count, seconds = between(int, 1, MAX_CANDIDATES), between(float, 0.01, MAX_SECONDS)
    add("--candidates", type=count, default=3, metavar="N", help="for each move (default: 3)")
    add("--concurrency", type=count, default=3, metavar="N", help="calls at once (default: 3)")
    add("--think-time", type=seconds, default=90.0, metavar="S", help="per move (default: 90)")
    extra = 'more fields for each call to --model, such as {"reasoning_effort": "low"}'
    add("--request", type=json_object, default={}, metavar="JSON", help=extra)
    add("--prompts", type=Path, metavar="DIR", help="templates that replace the stock ones")


def complete(options: argparse.Namespace, parser: argparse.ArgumentParser) -> None:
    """Add the secrets, which have no flags since others can read a command line."""
    for name, variable in SECRETS.items():
        secret = os.environ.get(variable, "").strip()
        if not (secret.isascii() and secret.isprintable()):
            parser.error(f"{variable} must be printable ASCII")
        setattr(options, name, secret)
    if options.model and not options.llm_url:
        parser.error("--model needs --llm-url, or OPENAI_BASE_URL")
    if not options.model and (options.llm_url or options.judge_model or options.judge_url):
        parser.error("give --model, or set CHAMPION_MODEL")
    if (options.command == "play" or options.register) and not (options.name or options.token):
        parser.error("give --name, or set WOLFMOOT_TOKEN")
    if options.command == "serve" and options.public_url and not options.register:
        parser.error("--public-url needs --register")


def http_url(text: str) -> str:
    parts = urlsplit(text)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
        raise argparse.ArgumentTypeError("a URL starts with http:// or https://, and a host")
    if "@" in parts.netloc:
        raise argparse.ArgumentTypeError("give keys in the environment, not in a URL")
    return text.rstrip("/")


def json_object(text: str) -> dict[str, object]:
    if not isinstance(value := json.loads(text), dict):
        raise argparse.ArgumentTypeError("must be a JSON object")
    return value


def between(kind: Callable[[str], float], low: float, high: float) -> Callable[[str], float]:
    def number(text: str) -> float:
        if not low <= (value := kind(text)) <= high:
            raise argparse.ArgumentTypeError(f"must be from {low} to {high}")
        return value

    return number
