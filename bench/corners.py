"""Every rarer feature, beside its nearest ordinary neighbour."""

from pathlib import Path

from harness import Command, Setup, print_table

FORMATS = "rgb8 rgb5a1 rgb565 rgba4 la8 hilo8 l8 a8 la4 l4 a4 etc1 etc1a4".split()
NEIGHBOURS = {
    "rgba8": FORMATS,
    "fill": ["trilinear", "cube", "procedural", "shadow-read", "shadow-write", "fog", "rgb565-target", "rgb8-target"],
    "procedural": ["procedural-noise"],
    "tiny": ["diverging", "clipping"],
    "quads": ["geometry-shader", "draws"],
    "transfer-rgba8": ["transfer-rgb8", "transfer-rgb565", "transfer-2x2"],
}
HEADER = ["Corner", "ms", "Neighbour", "Ratio"]


def rows_beside(neighbour: str, times: dict[str, float]) -> list[list[str]]:
    return [[name, f"{ms:.2f}", f"{neighbour}, {times[neighbour]:.2f}", f"{ms / times[neighbour]:.1f}x"]
            for name, ms in times.items() if name != neighbour]


def measure_chip(setup: Setup) -> None:
    chip = setup.chip()
    rows = []
    for neighbour, corners in NEIGHBOURS.items():
        rows += rows_beside(neighbour, {name: chip.time(name, seconds=0.2) for name in [neighbour, *corners]})
    print_table("The chip's corners: 400x240, one thread", HEADER, rows)


def measure_presets(setup: Setup) -> None:
    chip = setup.chip()
    times = {}
    for preset in sorted(path.stem for path in (Path(__file__).parent.parent / "presets").glob("*.json")):
        trace = setup.scratch / f"{preset}.ctf"
        setup.run([setup.program, "render", "--preset", preset, "--trace", trace, "-o", "out.png"])
        times[preset] = chip.time(str(trace), seconds=0.2)
    print_table("A frame of each preset on the mascot: one thread", HEADER, rows_beside("cel-hull", times))


def measure_commands(setup: Setup) -> None:
    commands: dict[str, Command] = {
        "render": ["render", "-o", "out.png"],
        "explain": ["explain", "--pixel", "200,120"],
        "check": ["check", "mascot"],
        "bake normals": ["bake", "normals", "mascot", "--material", "face", "-o", "out.png"],
        "bake shadow": ["bake", "shadow", "mascot", "--material", "body", "-o", "out.png"],
    }
    times = setup.time_commands([[setup.program, *words] for words in commands.values()], 5)
    print_table("Whole commands on the mascot", HEADER, rows_beside("render", dict(zip(commands, times))))


def measure(setup: Setup) -> None:
    measure_chip(setup)
    measure_presets(setup)
    measure_commands(setup)
