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
    today = [line for line in lines if line["kind"] == "speech" and line["day"] == view["day"]]
    urged = re.findall(r"vot\w+ (?:for |out )?(\w+)", " ".join(line["text"] for line in today))
    if due["type"] == "peek":
        options = [name for name in options if name not in seen] or options
    target = max(options, key=lambda name: (seen.get(name, 0.5), urged.count(name)))
    claim = f"I am the seer. I checked {target}, and {target} is a wolf. " * seen.get(target, False)
    return {"target": target, "text": f"{claim}I will vote for {target}."}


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
