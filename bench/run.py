"""The benchmark's driver; scripts/bench builds what it needs."""

import argparse
import dataclasses
import json
import tempfile
from pathlib import Path

import baseline
import corners
import frames
import programs
import studio
from harness import Setup

MODEL_SUFFIXES = {".glb", ".gltf", ".fbx", ".obj", ".dae"}
WIDER_SECTIONS = {"command": programs.measure_one_command, "suites": programs.measure_suites,
                  "corners": corners.measure, "growth": programs.measure_growth, "studio": studio.measure,
                  "baseline": baseline.measure}


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/bench", description="Times pica200 beside Mesa llvmpipe.")
    parser.add_argument("--build", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--quick", action="store_true",
                        help="the workloads only, on AVX2 and on the best instruction set")
    parser.add_argument("--json", type=Path, metavar="FILE", help="save the workloads' times")
    parser.add_argument("--chart", type=Path, metavar="FILE.svg", help="draw them")
    parser.add_argument("--models", type=Path, metavar="FOLDER", help="time commands on the models below this folder")
    parser.add_argument("--only", action="append", choices=["frames", *WIDER_SECTIONS], help="run this section")
    options = parser.parse_args()
    sections = options.only or (["frames"] if options.quick else ["frames", *WIDER_SECTIONS])
    if (options.json or options.chart) and "frames" not in sections:
        parser.error("--json and --chart need the section frames")
    files = sorted(options.models.resolve().rglob("*")) if options.models else []
    models = [path for path in files if path.suffix.lower() in MODEL_SUFFIXES]
    if options.models and not models:
        parser.error(f"there is no model below {options.models}")

    with tempfile.TemporaryDirectory() as scratch:
        setup = Setup(options.build.resolve(), Path(scratch), models)
        if "frames" in sections:
            runnable = setup.isas()
            isas = [isa for isa in runnable if not options.quick or isa in (runnable[0], "avx2")]
            isas.sort(key=lambda isa: isa != "avx2")  # which most users have
            results = frames.measure(setup, isas, 2 if options.quick else 6)
            frames.report(results, isas)
            if options.json:
                options.json.write_text(json.dumps([dataclasses.asdict(result) for result in results], indent=1) + "\n")
            if options.chart:
                options.chart.write_text(frames.chart(results, isas))
        for name, measure in WIDER_SECTIONS.items():
            if name in sections:
                measure(setup)


if __name__ == "__main__":
    main()
