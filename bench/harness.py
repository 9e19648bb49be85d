"""Starts the benchmark's programs and times them."""

import os
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Optional, Sequence, Union

Command = Sequence[Union[str, Path, int]]


class Server:
    """A process that draws frames on request (see serve.h)."""

    def __init__(self, command: Command, environment: Optional[dict[str, str]] = None) -> None:
        self._process = subprocess.Popen([str(word) for word in command], stdin=subprocess.PIPE,
                                         stdout=subprocess.PIPE, text=True, env={**os.environ, **(environment or {})})

    def time(self, workload: str, size: str = "400x240", seconds: float = 0.1, pixels: Optional[Path] = None) -> float:
        """The fastest frame, in milliseconds."""
        assert self._process.stdin and self._process.stdout
        print(workload, *size.split("x"), seconds, pixels or "", file=self._process.stdin, flush=True)
        answer = self._process.stdout.readline()
        if not answer:
            raise SystemExit(f"{self._process.args!r} stopped at {workload}")
        return float(answer)


@dataclass
class Setup:
    build: Path
    scratch: Path
    models: Sequence[Path]

    @property
    def program(self) -> Path:
        return self.build / "pica200"

    def tool(self, name: str) -> Path:
        return self.build / "bench" / f"bench_{name}"

    def isas(self) -> list[str]:
        """Those that this processor has, fastest first."""
        return self.run([self.tool("chip"), "isas"]).split()

    def chip(self, isa: str = "best", threads: int = 1) -> Server:
        return Server([self.tool("chip"), isa, threads])

    def peer(self, threads: int) -> Server:
        # With 0, llvmpipe draws on the calling thread.
        return Server([self.tool("peer")], {"LP_NUM_THREADS": str(0 if threads == 1 else threads)})

    def run(self, command: Command) -> str:
        done = subprocess.run([str(word) for word in command], cwd=self.scratch, capture_output=True, text=True)
        if done.returncode != 0:
            raise SystemExit(f"{done.args} exited with {done.returncode}:\n{done.stderr}")
        return done.stdout

    def time_commands(self, commands: Sequence[Command], rounds: int) -> list[float]:
        """The fastest run of each as a whole process, in milliseconds. The runs are interleaved."""
        best = [float("inf")] * len(commands)
        for _ in range(rounds):
            for index, command in enumerate(commands):
                start = time.perf_counter()
                self.run(command)
                best[index] = min(best[index], 1000 * (time.perf_counter() - start))
        return best

    def peak_megabytes(self, command: Command) -> float:
        self.run(["time", "-f", "%M", "-o", "peak", *command])
        return int((self.scratch / "peak").read_text()) / 1024


def print_table(title: str, header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    """As Markdown, so that it can go into the documentation as it is."""
    widths = [max(len(row[column]) for row in [header, *rows]) for column in range(len(header))]
    print(f"\n{title}\n")
    for row in [header, ["-" * width for width in widths], *rows]:
        print("| " + " | ".join(cell.ljust(width) for cell, width in zip(row, widths)) + " |", flush=True)
