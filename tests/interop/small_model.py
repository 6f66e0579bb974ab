"""Play two whole games with a real small model: one as bot.py, and one as a house bot.

    python3 -m venv target/small-model
    target/small-model/bin/pip install torch transformers
    cargo build --locked
    target/small-model/bin/python tests/interop/small_model.py [bot] [house]

WOLFMOOT_BIN names another server. The first run downloads the model, about 270 MB, which then
runs on one CPU thread. It is too small to play well: the point is that the games finish and
that whatever it answers is either played or replaced. A game in which the model's seat never
speaks is played again. Neither pytest nor CI runs this.
"""

import argparse
import subprocess
import tempfile
import threading
import time
from contextlib import contextmanager
from pathlib import Path

from harness import Server, bot_command, clean_env, completion, endpoint

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
MAX_TOKENS = 80
MAX_SECONDS = 25
ATTEMPTS = 5
HOUSE_FALLBACK = "The built-in reasoner played this turn"
BOT_FALLBACKS = ("The model failed", "The model is too slow", "The move was refused")


class Model:
    """Answers chat completions, one at a time."""

    def __init__(self):
        import torch
        from transformers import AutoModelForCausalLM, AutoTokenizer

        torch.set_num_threads(1)
        self.tokenizer = AutoTokenizer.from_pretrained(MODEL)
        self.model = AutoModelForCausalLM.from_pretrained(MODEL).float()
        self.lock = threading.Lock()
        self.requests = 0

    def respond(self, request):
        if request.path != "/v1/chat/completions":
            return 404, [b'{"error": "no such route"}']
        self.requests += 1
        with self.lock:
            start = time.monotonic()
            prompt = self.tokenizer.apply_chat_template(
                request.body["messages"],
                add_generation_prompt=True,
                return_dict=True,
                return_tensors="pt",
            )
            tokens = self.model.generate(
                **prompt,
                max_new_tokens=min(request.body.get("max_tokens") or MAX_TOKENS, MAX_TOKENS),
                max_time=MAX_SECONDS,
                do_sample=True,
                temperature=0.7,
            )
            fresh = tokens[0, prompt["input_ids"].shape[1] :]
            answer = self.tokenizer.decode(fresh, skip_special_tokens=True)
            print(f"  model, {time.monotonic() - start:.1f} s: {answer!r}", flush=True)
        return 200, [completion(answer)]


@contextmanager
def arena(house=None):
    """A fresh server, with `house` as the text of its --house file."""
    with tempfile.TemporaryDirectory() as folder:
        flags = ["--sandbox", "--queue-wait", "0s"]
        if house:
            Path(folder, "house.toml").write_text(house)
            flags += ["--house", "house.toml"]
        server = Server(folder, *flags)
        try:
            server.start()
            yield server
        finally:
            server.stop()


def play(server, *flags):
    """Run bot.py for one game. Return what it printed, and the game's record."""
    output = subprocess.run(
        bot_command(server.url, "--name", "small-model", *flags),
        env=clean_env(server.folder),
        stdout=subprocess.PIPE,
        text=True,
        check=True,
        timeout=1800,
    ).stdout
    (game,) = server.api("/api/games/recent")
    return output, server.api(f"/api/games/{game['id']}")["game"]


def as_bot(url):
    """Return the game, the model's agent and how many of its turns fell back."""
    with arena() as server:
        output, game = play(server, "--model", MODEL, "--llm-url", url)
    return game, "small-model", sum(line.startswith(BOT_FALLBACKS) for line in output.splitlines())


def as_house(url):
    """The same for a house bot. bot.py, with no model, is there to get a table dealt."""
    house = f'[[bot]]\nname = "smol"\nbase_url = "{url}"\nmodel = "{MODEL}"\nweight = 100\n'
    with arena(house) as server:
        _, game = play(server)
    fallbacks = [e for e in game["events"] if e["private"] and HOUSE_FALLBACK in e["text"]]
    return game, "house-smol", len(fallbacks)


def report(half, model, url):
    for _ in range(ATTEMPTS):
        model.requests = 0
        game, agent, fallbacks = half(url)
        seat = next((p for p in game["players"] if p["bot"] == agent), None)
        speakers = {e["from"] for e in game["events"] if e["kind"] == "speech"}
        if seat and seat["name"] in speakers:
            break
    else:
        raise SystemExit(f"{agent} did not speak in {ATTEMPTS} games")
    for event in game["events"]:
        speaker = f"{event['from']}: " if event["kind"] == "speech" else ""
        print(f"{'[private] ' if event['private'] else ''}{speaker}{event['text']}")
    print(
        f"\n{agent} was {seat['name']}, a {seat['role']}. The model was asked {model.requests} "
        f"times and played {model.requests - fallbacks} turns; {fallbacks} fell back.\n",
        flush=True,
    )


def main():
    halves = {"bot": as_bot, "house": as_house}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("halves", nargs="*", metavar="bot|house", help="default: both")
    chosen = parser.parse_args().halves or list(halves)
    if not set(chosen) <= set(halves):
        parser.error("choose from bot and house")
    model = Model()
    with endpoint(model.respond) as origin:
        for name in chosen:
            print(f"== {MODEL} as the {name} ==", flush=True)
            report(halves[name], model, f"{origin}/v1")


if __name__ == "__main__":
    main()
