"""The program as users call it: one render, suites, animations, and how each grows."""

import json
import math
import struct
from array import array
from itertools import cycle, islice
from pathlib import Path

from harness import Command, Setup, print_table


def write_bumpy_sphere(path: Path, triangles: int) -> None:
    """A GLB file of about that many triangles."""
    side = round(math.sqrt(triangles / 2))
    positions, indices = array("f"), array("I")
    for row in range(side + 1):
        for column in range(side + 1):
            around, down = math.tau * column / side, math.pi * row / side
            radius = 1 + 0.05 * math.sin(9 * around) * math.sin(11 * down)
            ring = radius * math.sin(down)
            positions.extend([ring * math.sin(around), radius * math.cos(down), ring * math.cos(around)])
            here, below = row * (side + 1) + column, (row + 1) * (side + 1) + column
            if row < side and column < side:
                indices.extend([here, below, here + 1, here + 1, below, below + 1])
    data = positions.tobytes() + indices.tobytes()
    split = 4 * len(positions)
    text = json.dumps({
        "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "NORMAL": 0}, "indices": 1}]}],
        "buffers": [{"byteLength": len(data)}],
        "bufferViews": [{"buffer": 0, "byteLength": split},
                        {"buffer": 0, "byteOffset": split, "byteLength": len(data) - split}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": len(positions) // 3, "type": "VEC3"},
                      {"bufferView": 1, "componentType": 5125, "count": len(indices), "type": "SCALAR"}],
    }).encode()
    text += b" " * (-len(text) % 4)
    path.write_bytes(struct.pack("<4sIII4s", b"glTF", 2, 28 + len(text) + len(data), len(text), b"JSON") + text +
                     struct.pack("<I4s", len(data), b"BIN") + data)


def ten_models(setup: Setup) -> list[str]:
    """Those that were given, then built-in and generated ones."""
    models = [str(path) for path in setup.models][:9] + ["mascot", "knot", "sphere", "cube"]
    while len(models) < 10:
        path = setup.scratch / f"sphere-{1000 * len(models)}.glb"
        write_bumpy_sphere(path, 1000 * len(models))
        models.append(str(path))
    return models[:10]


def measure_one_command(setup: Setup) -> None:
    rows = []
    for model in ten_models(setup):
        render: Command = [setup.program, "render", model, "-o", "out.png"]
        ours, peers = setup.time_commands([render, [setup.tool("peer"), model, "peer.png"]], 8)
        rows.append([Path(model).name, f"{ours:.0f}", f"{peers:.0f}", f"{setup.peak_megabytes(render):.0f}"])
    print_table("A model to a PNG, as a whole process, in milliseconds",
                ["Model", "pica200", "llvmpipe", "Peak MB"], rows)


def write_suite(setup: Setup, cases: int) -> Command:
    """Each case has a view of its own. Returns the command that runs the suite."""
    folder = setup.scratch / f"suite-{cases}"
    folder.mkdir(exist_ok=True)
    entries = [{"name": f"case-{number}", "model": model, "camera": {"yaw": 360 * number / cases}}
               for number, model in enumerate(islice(cycle(ten_models(setup)), cases))]
    (folder / "suite.json").write_text(json.dumps({"version": 1, "cases": entries}))
    command: Command = [setup.program, "test", folder / "suite.json"]
    setup.run([*command, "--update"])
    return command


def measure_suites(setup: Setup) -> None:
    chip = setup.chip()
    frames = []
    for number, model in enumerate(ten_models(setup)):
        setup.run([setup.program, "render", model, "--trace", f"{number}.ctf", "-o", f"{number}.png"])
        frames.append(chip.time(str(setup.scratch / f"{number}.ctf")))
    small, large = write_suite(setup, 100), write_suite(setup, 1000)
    goldens = sorted((setup.scratch / "suite-100/goldens").iterdir())
    reading = sum(chip.time(str(golden), seconds=0.005) for golden in goldens) / len(goldens)
    frame = sum(frames) / len(frames)

    def further(few: Command, many: Command, more: int) -> list[str]:
        times = setup.time_commands([[*few, "--threads", 1], [*many, "--threads", 1], few, many], 3)
        return [f"{(times[1] - times[0]) / more:.2f}", f"{(times[3] - times[2]) / more:.2f}"]

    def animation(count: int) -> Command:
        return [setup.program, "render", "--clip", "idle", "--frames", count, "-o", "animation.png"]

    print_table("Milliseconds for each further case or frame", ["", "One thread", "All cores"],
                [["A frame on the chip, mean of ten models", f"{frame:.2f}", ""],
                 ["Reading a golden", f"{reading:.2f}", ""],
                 ["A case, from 100 to 1,000", *further(small, large, 900)],
                 ["A frame of the mascot's clip, to a file", *further(animation(20), animation(220), 200)]])


def measure_growth(setup: Setup) -> None:
    commands: dict[str, Command] = {}
    models = {triangles: setup.scratch / f"large-{triangles}.glb" for triangles in [10_000, 100_000, 1_000_000]}
    for triangles, model in models.items():
        write_bumpy_sphere(model, triangles)
        commands[f"render, {triangles:,} triangles"] = [setup.program, "render", model, "-o", "out.png"]
    for triangles, model in models.items():
        commands[f"bake normals, {triangles:,} triangles"] = [setup.program, "bake", "normals", model, "-o", "out.glb"]
    for cases in [1000, 10_000]:
        commands[f"test, {cases:,} cases"] = write_suite(setup, cases)
    print_table("Growth", ["Command", "Seconds", "Peak MB"],
                [[name, f"{setup.time_commands([command], 2)[0] / 1000:.3f}", f"{setup.peak_megabytes(command):.0f}"]
                 for name, command in commands.items()])
