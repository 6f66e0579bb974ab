"""Times a match between two mock models that answer at once.

python3 benches/match.py target/release/wolfmoot [GAMES]
"""

import asyncio
import json
import os
import random
import re
import sys
import tempfile
import time
from pathlib import Path

MATCH_FILE = """
stop_early = false
player = [
    {{ name = "one", model = "mock", base_url = "{url}" }},
    {{ name = "two", model = "mock", base_url = "{url}" }},
]
"""


def completion(request: bytes) -> bytes:
    """Answer a request with any of its options, or with a stock speech."""
    options = re.search(rb'"enum":(\[.*?\])', request)
    move = {"target": random.choice(json.loads(options[1]))} if options else {"say": "I wonder."}
    message = {"content": json.dumps({"thought": "Who knows?", **move})}
    usage = {"prompt_tokens": len(request) // 4, "completion_tokens": 12}
    return json.dumps({"choices": [{"message": message}], "usage": usage}).encode()


async def serve(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    """Answer one connection's requests until it closes."""
    try:
        while length := re.search(rb"content-length: (\d+)", await reader.readuntil(b"\r\n\r\n")):
            body = completion(await reader.readexactly(int(length[1])))
            writer.write(b"HTTP/1.1 200 OK\r\ncontent-length: %d\r\n\r\n%s" % (len(body), body))
    except (asyncio.IncompleteReadError, ConnectionError):
        writer.close()


async def main(binary: str, games: str = "1000") -> None:
    """Play the match, and print what it took."""
    server = await asyncio.start_server(serve, "127.0.0.1", 0)
    url = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}/v1"
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "match.toml")
        file.write_text(MATCH_FILE.format(url=url))
        flags = ["--out", folder, "--games", games]
        started, before = time.monotonic(), os.times()
        match = await asyncio.create_subprocess_exec(binary, "match", file, *flags)
        if await match.wait():
            sys.exit("the match failed")
        seconds, after = time.monotonic() - started, os.times()
    mock, played = (sum(after[part]) - sum(before[part]) for part in (slice(0, 2), slice(2, 4)))
    print(f"{games} games in {seconds:.1f} s; CPU: the match {played:.1f} s, the mock {mock:.1f} s")


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
