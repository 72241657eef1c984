"""Compares bufferization with stock MLIR at its best, on a folder of models.

usage: models.py BUILD_DIRECTORY FOLDER

A model is an `.mlir` file whose first public function takes and returns tensors
of static shapes. Both sides use identity layouts:

  ours    --const-legalize-casts=on-write=copy, --const-bufferize and
          --const-deallocate; then --const-reorder-loops and --const-to-llvm
  stock   --one-shot-bufferize, --buffer-deallocation-pipeline and
          --optimize-allocation-liveness; then plain loops, by the stock passes

Each model is built twice, and called on made-up inputs: small numbers for f32, and zeros
for any other type. The first build, by `clang -O1`, counts in models.c the peak of the heap
without the arguments, and the bytes that `memref.copy` moves. The second, by
`clang -O3 -march=native`, gives the run time, as the least of several calls. There the two
sides must return the same bytes. Compile time is the least CPU time of several runs of
constmemref-opt with a side's bufferization and deallocation, on one thread. For both sides
that includes reading and printing the file.

Targets: peak, copies and compile time are not above stock's.
"""

import math
import re
import resource
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

IDENTITY = "function-boundary-type-conversion=identity-layout-map"
BOUNDARIES = "bufferize-function-boundaries allow-return-allocs-from-loops"
OURS = [
    "--const-legalize-casts=on-write=copy",
    f"--const-bufferize={IDENTITY}",
    "--const-deallocate",
]
STOCK = [
    f"--one-shot-bufferize={BOUNDARIES} {IDENTITY}",
    "--buffer-deallocation-pipeline",
    "--optimize-allocation-liveness",
]
WRAP = ["--convert-bufferization-to-memref", "--llvm-request-c-wrappers"]
OUR_LOWERING = [*WRAP, "--const-reorder-loops", "--const-to-llvm=deallocate=false"]
STOCK_LOWERING = [
    *WRAP,
    "--convert-linalg-to-loops",
    "--convert-vector-to-scf",
    "--expand-strided-metadata",
    "--lower-affine",
    "--convert-scf-to-cf",
    "--convert-math-to-llvm",
    "--convert-math-to-libm",
    "--convert-vector-to-llvm",
    "--convert-to-llvm",
    "--reconcile-unrealized-casts",
]
REPEATS, RUNS = 5, 3
ZERO = "zeroinitializer"


class Run(NamedTuple):
    peak: int
    copied: int
    digest: str
    seconds: float


def execute(command: list[str], text: str = "") -> str:
    done = subprocess.run(
        command, input=text, capture_output=True, text=True, check=False
    )
    if done.returncode:
        sys.exit(f"{command} ended with status {done.returncode}\n{done.stderr[:2000]}")
    return done.stdout


def time_passes(command: list[str], model: str) -> float:
    def get_seconds() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    start = get_seconds()
    execute([*command, "--mlir-disable-threading"], model)
    return get_seconds() - start


def describe(types: str) -> list[str]:
    """Returns the arguments of a helper in models.c, for each memref type."""
    types = re.sub(r"attributes|\{[^}]*\}|!const\.", "", types)
    if not re.fullmatch(r"(\W*(%\w+: )?memref<(\d+x)*[a-z]+\d*>)*\W*", types):
        sys.exit(f"only tensors of static shapes can be passed, not {types[:200]}")
    described = []
    for sizes, kind, bits in re.findall(r"memref<((?:\d+x)*)([a-z]+)(\d*)>", types):
        shape = [int(size) for size in sizes.split("x")[:-1]]
        size = math.prod(shape) * math.ceil(int(bits or 64) / 8)
        listed = ", ".join(map(str, [*shape, 0]))
        is_f32 = int(kind + bits == "f32")
        described.append(f"{size}, {len(shape)}, (int64_t[]){{{listed}}}, {is_f32}")
    return described


def write_driver(bufferized: str) -> tuple[str, str]:
    """Returns the name of the entry point, and a C function that calls it."""
    entry = re.search(r"func\.func (?:public )?@(\w+)\((.*)\) -> (.*)", bufferized)
    if not entry:
        sys.exit("the model has no public function with results")
    inputs = [f"makeInput({argument})" for argument in describe(entry[2])]
    results = [f"  next = hashResult(next, {r});" for r in describe(entry[3])]
    arguments = ", ".join(["next", *(f"inputs[{i}]" for i in range(len(inputs)))])
    return entry[1], "\n".join(
        [
            f'#include "{Path(__file__).with_suffix(".c").resolve()}"',
            f"void _mlir_ciface_{entry[1]}({', '.join(['void *'] * (len(inputs) + 1))});",
            "void runModel(int64_t *next) {",
            f"  void *inputs[] = {{{', '.join([*inputs, 'NULL'])}}};",
            "  seconds = -getSeconds();",
            f"  _mlir_ciface_{entry[1]}({arguments});",
            "  seconds += getSeconds();",
            *results,
            "}",
        ]
    )


def count_memory(code: str) -> str:
    """Sends the allocations and copies of LLVM IR through models.c."""
    code = re.sub(r"@(malloc|aligned_alloc|free)\(", r"@counted_\1(", code)
    code = re.sub(r"^(declare void @)llvm\.memcpy.*", "", code, flags=re.MULTILINE)
    code = re.sub(r"@llvm\.memcpy[\w.]*\(", "@counted_memcpy(", code)
    return code + "\ndeclare void @counted_memcpy(ptr, ptr, i64, i1)\n"


def build(code: str, driver: str, flags: list[str], program: Path) -> str:
    sources = {program.with_suffix(".ll"): code, program.with_suffix(".c"): driver}
    for path, text in sources.items():
        path.write_text(text)
    execute(["clang", *flags, "-w", *map(str, sources), "-lm", "-o", str(program)])
    return str(program)


def run_model(lower: list[str], bufferized: str, directory: Path) -> Run:
    entry, driver = write_driver(bufferized)
    code = execute(["mlir-translate", "--mlir-to-llvmir"], execute(lower, bufferized))
    code = re.sub(rf"@{entry}\(", "@model(", code)
    # A model may call timers of its own, which do nothing here.
    code = re.sub(
        r"^declare (\w+) (@_mlir_ciface_.*)",
        lambda m: f"define {m[1]} {m[2]} {{ ret {m[1]} {ZERO * (m[1] != 'void')} }}",
        code,
        flags=re.MULTILINE,
    )
    counting = build(count_memory(code), driver, ["-O1"], directory / "counting")
    peak, copied, _, _ = execute([counting]).split()
    timed = build(code, driver, ["-O3", "-march=native"], directory / "timed")
    runs = [execute([timed]).split() for _ in range(RUNS)]
    return Run(int(peak), int(copied), runs[0][2], min(float(run[3]) for run in runs))


def compare(tool: str, path: Path, directory: Path) -> None:
    model = path.read_text()
    sides = [[tool, *OURS], [tool, *STOCK]]
    ours = run_model([tool, *OUR_LOWERING], execute(sides[0], model), directory)
    stock = run_model([tool, *STOCK_LOWERING], execute(sides[1], model), directory)
    if ours.digest != stock.digest:
        sys.exit(f"{path.name}: the two sides return different results")
    rounds = [[time_passes(side, model) for side in sides] for _ in range(REPEATS)]
    our_time, stock_time = map(min, zip(*rounds))
    megabytes = [size / 1e6 for size in (ours.peak, stock.peak, ours.copied, stock.copied)]
    cells = "".join(f"{figure:10.2f}" for figure in megabytes)
    ratios = f"{our_time / stock_time:14.2f}{stock.seconds / ours.seconds:10.2f}"
    print(f"{path.stem:20}{cells}{ratios}", flush=True)


def main() -> None:
    if len(sys.argv) == 2:
        print("skipped; name a folder of models: ./dev bench models FOLDER")
        return
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    models = sorted(Path(sys.argv[2]).glob("*.mlir"))
    if not models:
        sys.exit(f"no .mlir file in {sys.argv[2]}")
    print(f"{'':20}{'peak heap, MB':>20}{'copied, MB':>20}{'compile time':>14}{'speed':>10}")
    print(f"{'model':20}" + f"{'ours':>10}{'stock':>10}" * 2 + f"{'over stock':>24}")
    with tempfile.TemporaryDirectory() as directory:
        for model in models:
            compare(f"{sys.argv[1]}/bin/constmemref-opt", model, Path(directory))


if __name__ == "__main__":
    main()
