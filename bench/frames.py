"""The workloads, beside llvmpipe."""

from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Sequence

from harness import Setup, print_table

# The least speed-up that each workload should keep.
FLOORS: dict[str, dict[str, float]] = {
    "fill": {"avx2": 2.3, "avx512": 3.5},
    "lit": {"avx2": 2, "avx512": 2.7},
    "characters": {"avx2": 2.5, "avx512": 3.5},
    "tiny": {"avx2": 7, "avx512": 9},
    "sprites": {"avx2": 2.1, "avx512": 2.9},
    "sprites-streamed": {"avx2": 2, "avx512": 2.7},
    "world": {"avx2": 2, "avx512": 2.5},
}
WORKLOADS = list(FLOORS)
SIZES = ["400x240", "1024x1024"]
THREADS = [1, 2]
# Of 255. The two differ in rounding, in the fill rule and in the precision of their filters.
LARGEST_MEAN_DIFFERENCE = 2


@dataclass
class Result:
    workload: str
    size: str
    threads: int
    isa: str
    ms: float
    peer_ms: float

    @property
    def ratio(self) -> float:
        return self.peer_ms / self.ms


def require_same_picture(ours: Path, peers: Path, name: str) -> None:
    sample = 11  # prime to 4, so that every channel is looked at
    a, b = ours.read_bytes()[::sample], peers.read_bytes()[::sample]
    drawn = sum(1 for x, y in zip(a, b) if x or y)
    difference = sum(abs(x - y) for x, y in zip(a, b)) / max(drawn, 1)
    if len(a) != len(b) or drawn == 0 or difference > LARGEST_MEAN_DIFFERENCE:
        raise SystemExit(f"{name}: the two pictures differ by {difference:.1f} of 255 where something is drawn")


def measure(setup: Setup, isas: Sequence[str], passes: int) -> list[Result]:
    """Each pass goes through all the workloads, so that a busy spell on the machine cannot spoil all runs of one."""
    peers = {threads: setup.peer(threads) for threads in THREADS}
    chips = {(isa, threads): setup.chip(isa, threads) for isa, threads in product(isas, THREADS)}
    ours, theirs = setup.scratch / "chip.rgba", setup.scratch / "peer.rgba"
    results = [Result(workload, size, threads, isa, float("inf"), float("inf"))
               for workload, size, (isa, threads) in product(WORKLOADS, SIZES, chips)]
    for number, workload, size in product(range(passes), WORKLOADS, SIZES):
        for _, threads in product(range(2), THREADS):
            peer_ms = peers[threads].time(workload, size, 0.08)
            for result in results:
                if (result.workload, result.size, result.threads) == (workload, size, threads):
                    result.ms = min(result.ms, chips[result.isa, threads].time(workload, size, 0.08))
                    result.peer_ms = min(result.peer_ms, peer_ms)
        if number == 0:
            peers[1].time(workload, size, 0, theirs)
            chips[isas[0], 1].time(workload, size, 0, ours)
            require_same_picture(ours, theirs, f"{workload} at {size}")
    return results


def report(results: Sequence[Result], isas: Sequence[str]) -> None:
    by_key = {(result.workload, result.size, result.isa, result.threads): result for result in results}
    rows = []
    for workload, size in product(WORKLOADS, SIZES):
        row = [f"{workload} {size}", " / ".join(f"{by_key[workload, size, isas[0], n].peer_ms:.2f}" for n in THREADS)]
        for isa in isas:
            pair = [by_key[workload, size, isa, threads] for threads in THREADS]
            row.append(" / ".join(f"{result.ms:.2f} ({result.ratio:.1f}x)" for result in pair))
        rows.append(row)
    print_table("Milliseconds a frame, on 1 / 2 threads", ["Workload", "llvmpipe", *isas], rows)
    for result in results:
        floor = FLOORS[result.workload].get(result.isa, 0)
        if result.ratio < floor:
            print(f"Below the floor of {floor}x, at {result.ratio:.2f}x: {result}")


def chart(results: Sequence[Result], isas: Sequence[str]) -> str:
    """Bars of the speed-up on one thread at the screen's size."""
    shown = [result for result in results if result.threads == 1 and result.size == SIZES[0]]
    colors = dict(zip(isas, ["#2f6fdb", "#e08a1e", "#8a94a3"]))
    left, group = 125, 18 * len(isas) + 14
    scale = 435 / max(result.ratio for result in shown)
    bottom = 40 + group * len(WORKLOADS)
    parts = ['<rect width="100%" height="100%" fill="#fff"/>',
             f'<text x="12" y="22" font-weight="bold">Times as fast as llvmpipe: {SIZES[0]}, one thread</text>']
    for result in shown:
        top = 40 + group * WORKLOADS.index(result.workload) + 18 * isas.index(result.isa)
        if result.isa == isas[0]:
            parts.append(f'<text x="{left - 8}" y="{top + 12}" text-anchor="end">{result.workload}</text>')
        parts.append(f'<rect x="{left}" y="{top}" width="{scale * result.ratio:.0f}" height="15" '
                     f'fill="{colors[result.isa]}"/>')
        parts.append(f'<text x="{left + 6 + scale * result.ratio:.0f}" y="{top + 12}">'
                     f'{result.ratio:.1f}x {result.isa}</text>')
    parts.append(f'<path d="M{left + scale:.0f} 34V{bottom - 8}" stroke="#222" stroke-dasharray="3 3"/>')
    parts.append(f'<text x="{left + scale:.0f}" y="{bottom + 6}" text-anchor="middle">llvmpipe</text>')
    return (f'<svg xmlns="http://www.w3.org/2000/svg" width="660" height="{bottom + 16}" font-family="sans-serif" '
            'font-size="13" fill="#222">\n' + "\n".join(parts) + "\n</svg>\n")
