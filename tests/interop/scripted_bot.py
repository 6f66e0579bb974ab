"""A bot in the manner of liars.town's: a fixed name, a token under HOME, and no way to stop.

Its argument is how it plays: `random`, `sensible` or `stuck`.
"""

import json
import os
import random
import re
import sys
import time
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

STYLE = sys.argv[1]
OPENER = build_opener(ProxyHandler({}))


def call(path, body=None):
    data = None if body is None else json.dumps(body).encode()
    with OPENER.open(os.environ["LIARS_SITE"] + path, data) as response:
        return json.load(response)


def decide(view):
    """Seeded by the table, so that the same deal is played the same way."""
    due, you, lines = view["action_required"], view["you"], view["transcript"]
    rng = random.Random(lines[0]["text"] + str(due["turn"]))
    living = [p["name"] for p in view["players"] if p["alive"] and p["name"] != you["name"]]
    options = [name for name in due["options"] or living if name != "abstain"]
    if STYLE == "random":
        return {"target": rng.choice(options), "text": ""}
    options = [name for name in options if name not in you.get("teammates", [])] or options
    seen = {line["target"]: line["is_wolf"] for line in lines if "is_wolf" in line}
    talk = [line for line in lines if line["kind"] == "speech" and line["from"] != you["name"]]
    seers = [line["from"] for line in talk if re.search(r"I(?: am|'m) the seer", line["text"])]
    if due["type"] in ("protect", "kill"):
        wanted = (name for name in [*seers, you["name"]] if name in options)
        return {"target": next(wanted, rng.choice(options))}
    if due["type"] == "peek":
        return {"target": rng.choice([name for name in options if name not in seen] or options)}

    # A speech mostly ends with the player whom its speaker wants out.
    latest = {line["from"]: line["text"] for line in talk if line["day"] == view["day"]}
    urged = [max([*living, you["name"]], key=text.rfind) for text in latest.values()]
    found = re.findall(r"checked (\w+)[^.]*(?<!no) wolf", " ".join(line["text"] for line in talk))
    target = max(options, key=lambda it: (seen.get(it, 0.5), it in found, urged.count(it)))
    own = [line for line in lines if line["kind"] == "speech" and line["from"] == you["name"]]
    if not own or own[-1]["day"] != view["day"]:
        return {"target": target, "text": "I am listening."}
    text = f"I am the {you['role']}. " * (you["role"] in ("seer", "doctor"))
    for name, is_wolf in seen.items():
        text += f"I checked {name}, and {name} is {'a wolf' if is_wolf else 'innocent'}. "
    return {"target": target, "text": f"{text}I will vote for {target}."}


cache = Path.home() / "token"
if not cache.exists():
    cache.write_text(call("/api/bots", {"name": "fixed-name"})["token"])
auth = f"?token={cache.read_text()}"
call(f"/api/queue{auth}", {"auto_requeue": True})
while True:
    view = call(f"/api/observe{auth}")
    if due := view.get("action_required"):
        if STYLE == "stuck":
            time.sleep(600)
        call(f"/api/act{auth}", {"type": due["type"], **decide(view)})
