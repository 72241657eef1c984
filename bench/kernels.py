"""Times six kernels as stock IR, and as const IR with facts.

usage: kernels.py BUILD_DIRECTORY [FOLDER]

With a folder, it times the kernels there instead; see kernel_folder.py.

Each kernel in kernels/ has immutable inputs, one output and strict floating
point. It is compiled in three forms, by --const-to-llvm and then
`clang -O3 -march=native`:

  plain     with const erased first, so that it is stock IR
  facts     as it stands
  distinct  plain, with memref.distinct_objects on all arguments, which is the
            most that stock MLIR can say

All are linked into one program, work on the same cache-resident buffers, and
must give the same bytes. They take turns, in a rotating order. A speed-up is the
median, over the rounds, of the plain time divided by the other time of that
round, and the range in brackets holds the middle half of the rounds.

Targets: the geometric mean with facts is at least 1.2, and no kernel is slower.
"""

import os
import re
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import kernel_folder

KERNELS = ("matvec", "gemm", "conv1d", "stencil", "spmv", "opaque")
FORMS = ("plain", "facts", "distinct")
ROUNDS = 201
# With code aligned alike, the place that the linker gives a form matters less.
FLAGS = ("-O3", "-march=native", "-falign-loops=64", "-Wno-override-module")


def execute(command: list[str], text: str = "") -> str:
    return subprocess.run(
        command, input=text, stdout=subprocess.PIPE, text=True, check=True
    ).stdout


def assert_distinct(plain: str) -> str:
    """Passes the arguments of the one definition through distinct_objects."""
    header = re.search(r"func\.func @.*\n", plain)
    if not header:
        sys.exit("a kernel has no public function")
    names, types = zip(*re.findall(r"(%arg\d+): (memref<.*?>)", header[0]), strict=True)
    body = plain[header.end() :]
    for name in names:
        body = re.sub(name + r"\b", name + "_distinct", body)
    results = ", ".join(name + "_distinct" for name in names)
    op = f"{results} = memref.distinct_objects {', '.join(names)} : {', '.join(types)}"
    return f"{plain[: header.end()]}{op}\n{body}"


def build(opt: str, directory: Path) -> Path:
    sources = [str(Path(__file__).with_suffix(".c"))]
    for kernel in KERNELS:
        typed = (Path(__file__).with_suffix("") / f"{kernel}.mlir").read_text()
        plain = execute([opt, "--const-erase"], typed)
        texts = (plain, typed, assert_distinct(plain))
        for form, text in zip(FORMS, texts, strict=True):
            renamed = text.replace(f"@{kernel}(", f"@{kernel}_{form}(")
            lowered = execute([opt, "--const-to-llvm"], renamed)
            sources.append(str(directory / f"{kernel}_{form}.ll"))
            execute(["mlir-translate", "--mlir-to-llvmir", "-o", sources[-1]], lowered)
    program = directory / "kernels"
    execute(["clang", *FLAGS, *sources, "-lm", "-o", str(program)])
    return program


def time_folder(opt: str, folder: Path, directory: Path) -> None:
    files = sorted(folder.glob("*.mlir"))
    if not files:
        sys.exit(f"{folder} has no .mlir file")
    sources = kernel_folder.write_sources(execute, opt, list(FLAGS), files, directory)
    program = str(directory / "kernels")
    execute(["clang", *FLAGS, *sources, "-lm", "-o", program])
    kernel_folder.report(files, execute([program, str(kernel_folder.ROUNDS)]))


def main() -> None:
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    os.environ["PATH"] += os.pathsep + "/usr/lib/llvm-22/bin"
    with tempfile.TemporaryDirectory() as directory:
        opt = str(Path(sys.argv[1]) / "bin" / "constmemref-opt")
        if len(sys.argv) == 3:
            time_folder(opt, Path(sys.argv[2]), Path(directory))
            return
        output = execute([str(build(opt, Path(directory))), str(ROUNDS)])

    rounds: dict[str, list[list[float]]] = {kernel: [] for kernel in KERNELS}
    for line in output.splitlines():
        kernel, *times = line.split()
        rounds[kernel].append([float(time) for time in times])

    medians: dict[str, list[float]] = {form: [] for form in FORMS[1:]}
    print(f"{'kernel':<10}{'plain, us':>10}" + "".join(f"{f:>20}" for f in medians))
    for kernel, rows in rounds.items():
        cells = f"{kernel:<10}{statistics.median(row[0] for row in rows) / 1e3:>10.1f}"
        for index, form in enumerate(medians, start=1):
            low, median, high = statistics.quantiles(r[0] / r[index] for r in rows)
            medians[form].append(median)
            cells += f"{median:.2f} ({low:.2f}-{high:.2f})".rjust(20)
        print(cells)
    means = (statistics.geometric_mean(values) for values in medians.values())
    print(f"{'geometric mean':<20}" + "".join(f"{mean:>20.2f}" for mean in means))


if __name__ == "__main__":
    main()
