"""The studio's server over loopback, asked as its page asks during a drag: one picture after another."""

import http.client
import json
import subprocess
import time
from typing import Any, Callable
from urllib.parse import parse_qs, urlsplit

from harness import Setup, print_table

SECONDS = 2
DRAGS: dict[str, Callable[[int], dict[str, Any]]] = {
    "The camera": lambda step: {"camera": {"yaw": step % 360, "target": [0, 0.4, 0], "distance": 2.2}},
    "A slider": lambda step: {"set": {"recolor": step % 100 / 100}},
    "The light table": lambda step: {"set": {"light_table": {"points": [[-1, 0], [step % 997 / 997, 1]]}}},
}


def time_drag(address: str, edits_at: Callable[[int], dict[str, Any]]) -> list[float]:
    """The seconds that each picture took, without the first, which prepares the maps."""
    url = urlsplit(address)
    connection = http.client.HTTPConnection(url.netloc)
    headers = {"X-Token": parse_qs(url.query)["token"][0]}
    times: list[float] = []
    while sum(times[1:]) < SECONDS:
        start = time.perf_counter()
        body = json.dumps({"edits": edits_at(len(times)), "time": 0, "scope": {}})
        connection.request("POST", "/api/frame", body.encode(), headers)
        facts, _, pixels = connection.getresponse().read().partition(b"\n")
        times.append(time.perf_counter() - start)
        if len(pixels) != 400 * 240 * 4:
            raise SystemExit(f"the studio drew no picture: {facts!r}")
    return times[1:]


def measure(setup: Setup) -> None:
    rows = []
    command = [str(setup.program), "studio", "--no-open"]
    with subprocess.Popen(command, cwd=setup.scratch, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as studio:
        try:
            assert studio.stdout
            address = studio.stdout.readline().decode().strip()
            for name, edits_at in DRAGS.items():
                times = sorted(time_drag(address, edits_at))
                rows.append([name, f"{len(times) / sum(times):.0f}", f"{1000 * times[len(times) * 99 // 100]:.1f}"])
        finally:
            studio.terminate()
    print_table("The studio on the mascot at 400x240", ["Dragging", "Pictures a second", "99th percentile, ms"], rows)
