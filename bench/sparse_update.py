"""Times x[at[k]] += by[k] on a dense tensor, at a fixed nnz, as n grows.

usage: sparse_update.py BUILD_DIRECTORY

The kernel has value semantics, and goes through the whole of --const-to-llvm
and then `clang -O2`. Three forms are linked into one program:

  in place        clone(from_tensor(%x)), with the default options, so that the
                  kernel checks the layout of its argument at run time
  in place, dense the same, with identity layouts in signatures
  alloc and copy  what a safe kernel does without const: memref.alloc, then
                  memref.copy from the tensor's buffer

Each call takes the result of the one before. The forms and sizes take turns,
each figure is the fastest of all rounds, and the results are compared. The
positions are spread over all of x, but are few enough to stay in the cache, so
the figure is the work of the kernel and not the cost of a larger memory.

Target: the time in place does not grow when n grows a hundredfold.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

SIZES = (10_000, 100_000, 1_000_000)
NNZ = 64
IDENTITY = "function-boundary-type-conversion=identity-layout-map"

CLONE = """
  %view = const.from_tensor %x : tensor<?xf32> to !const.memref<?xf32>
  %own = const.clone %view : !const.memref<?xf32> to memref<?xf32>
"""
ALLOC_AND_COPY = """
  %buffer = bufferization.to_buffer %x read_only : tensor<?xf32> to memref<?xf32>
  %n = memref.dim %buffer, %c0 : memref<?xf32>
  %own = memref.alloc(%n) : memref<?xf32>
  memref.copy %buffer, %own : memref<?xf32> to memref<?xf32>
"""
KERNEL = """
func.func @{name}(%at: tensor<?xindex>, %by: tensor<?xf32>, %x: tensor<?xf32>)
    -> tensor<?xf32> attributes {{llvm.emit_c_interface}} {{
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %nnz = tensor.dim %at, %c0 : tensor<?xindex>
  {own}
  scf.for %k = %c0 to %nnz step %c1 {{
    %i = tensor.extract %at[%k] : tensor<?xindex>
    %delta = tensor.extract %by[%k] : tensor<?xf32>
    %old = memref.load %own[%i] : memref<?xf32>
    %new = arith.addf %old, %delta : f32
    memref.store %new, %own[%i] : memref<?xf32>
  }}
  %done = const.cast %own : memref<?xf32> to !const.memref<?xf32>
  %result = const.to_tensor %done : !const.memref<?xf32> to tensor<?xf32>
  return %result : tensor<?xf32>
}}
"""
# The label, the way to a mutable buffer, and the options of --const-to-llvm.
FORMS = (
    ("in place", CLONE, ""),
    ("in place, dense", CLONE, IDENTITY),
    ("alloc and copy", ALLOC_AND_COPY, IDENTITY),
)


def execute(command: list[str], text: str = "") -> str:
    return subprocess.run(
        command, input=text, stdout=subprocess.PIPE, text=True, check=True
    ).stdout


def build(tools: Path, directory: Path) -> Path:
    sources = [str(Path(__file__).with_suffix(".c"))]
    for number, (_, own, options) in enumerate(FORMS):
        lowered = execute(
            [str(tools / "constmemref-opt"), f"--const-to-llvm={options}"],
            KERNEL.format(name=f"form{number}", own=own),
        )
        sources.append(str(directory / f"form{number}.ll"))
        execute(["mlir-translate", "--mlir-to-llvmir", "-o", sources[-1]], lowered)
    program = directory / "sparse_update"
    execute(["clang", "-O2", "-Wno-override-module", *sources, "-o", str(program)])
    return program


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    os.environ["PATH"] += os.pathsep + "/usr/lib/llvm-22/bin"
    with tempfile.TemporaryDirectory() as directory:
        program = build(Path(sys.argv[1]) / "bin", Path(directory))
        output = execute([str(program), str(NNZ), *map(str, SIZES)])

    print(f"nanoseconds for each call, nnz = {NNZ}")
    print(f"{'n':<16}" + "".join(f"{n:>12,}" for n in SIZES) + f"{'growth':>10}")
    for (label, _, _), line in zip(FORMS, output.splitlines(), strict=True):
        times = [float(time) for time in line.split()]
        cells = "".join(f"{time:>12,.0f}" for time in times)
        print(f"{label:<16}{cells}{times[-1] / times[0]:>9.2f}x")


if __name__ == "__main__":
    main()
