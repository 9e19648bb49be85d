"""What users run, as a share of the time that an earlier commit takes in the same run."""

import subprocess
from dataclasses import replace
from pathlib import Path

from harness import Command, Setup, print_table
from programs import ten_models, write_suite

ROOT = Path(__file__).parent.parent
COMMIT = "9f3b682"
ISA = "avx2"
THREADS = 2


def build_commit(setup: Setup) -> Setup:
    source = setup.build / f"baseline-{COMMIT}"
    source.mkdir(exist_ok=True)
    archive = source.with_suffix(".tar")
    setup.run(["git", "-C", ROOT, "archive", "--output", archive, COMMIT])
    setup.run(["tar", "--extract", "--skip-old-files", "--file", archive, "--directory", source])
    setup.run(["cmake", "-S", source, "--preset", "release", "-DPICA200_BENCH=ON", "-DPICA200_TESTS=OFF"])
    subprocess.run(["cmake", "--build", source / "build", "--target", "pica200", "bench_chip"], check=True,
                   stdout=subprocess.DEVNULL)
    scratch = setup.scratch / "baseline"
    scratch.mkdir()
    return replace(setup, build=source / "build", scratch=scratch)


def measure(setup: Setup) -> None:
    if subprocess.run(["git", "-C", ROOT, "cat-file", "-e", COMMIT], capture_output=True).returncode != 0:
        print(f"\nThe section baseline is left out: it needs a clone that has commit {COMMIT}")
        return
    sides = [build_commit(setup), setup]
    isa = ISA if ISA in setup.isas() else "best"
    options: Command = ["--isa", isa, "--threads", THREADS]
    chips = [side.chip(isa, THREADS) for side in sides]

    def frame(size: str) -> list[float]:
        traces = [side.scratch / f"mascot-{size}.ctf" for side in sides]
        for side, trace in zip(sides, traces):
            side.run([side.program, "render", "--size", size, "--trace", trace, "-o", "out.png"])
        rounds = [[chip.time(str(trace)) for chip, trace in zip(chips, traces)] for _ in range(8)]
        return [min(times) for times in zip(*rounds)]

    def render(*words: str) -> list[float]:
        return setup.time_commands([[side.program, "render", *words, *options, "-o", "out.png"] for side in sides], 12)

    models = ten_models(setup)[:9]
    suites = [[*write_suite(side, 1000), *options] for side in sides]
    works = [
        ("A default frame of the mascot", frame("400x240"), 0.8),
        ("The same at 1024x1024", frame("1024x1024"), 0.55),
        ("A suite of 1,000 cases", setup.time_commands(suites, 3), 0.85),
        ("A cold render, mean of nine models", [sum(times) / len(models) for times in zip(*map(render, models))], 1),
        ("The mascot with --map-format etc1", render("--map-format", "etc1"), 0.6),
    ]
    print_table(f"Milliseconds beside commit {COMMIT}: {isa}, {THREADS} threads", ["Work", COMMIT, "Now", "Share"],
                [[name, f"{before:.2f}", f"{now:.2f}", f"{now / before:.2f}"] for name, (before, now), _ in works])
    for name, (before, now), most in works:
        if now / before > most:
            print(f"Above the share of {most}: {name}")
