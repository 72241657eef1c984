"""Runs random nests and linalg ops with and without --const-reorder-loops.

usage: reorder_programs.py FIRST_SEED COUNT RUNNER...

Each kernel takes three buffers, and is called on disjoint ones and on ones that overlap. Both
calls must leave the same bytes as without the pass. A last run takes the proof out, by claiming
that the buffers are always apart, and must change some result.
"""

import random
import re
import subprocess
import sys

SIZE = 8
M = f"memref<{SIZE}x{SIZE}xf32>"
BYTES = SIZE * SIZE * 4
POOL, WORDS = f"memref<{3 * BYTES}xi8>", f"memref<{3 * SIZE * SIZE}xf32>"
PLACES = [(0, BYTES, 2 * BYTES), (0, 4, 4 * SIZE + 4)]


def make_update(rng, loops, names):
    """Most accesses walk columns of `k` and rows of `j`, as the nests that gain do."""

    def access(buffer):
        row = rng.choice([*loops, loops[-1], "0"])
        column = rng.choice(["%j"] * 12 + ["%j + 1", "1", *loops])
        return f"{buffer}[{row}, {column}] : {M}"

    target = access(rng.choice(["%c", "%c", "%c", "%b"]))
    old, x, y, product, half, total = (next(names) for _ in range(6))
    return [
        f"{old} = affine.load {target}",
        f"{x} = affine.load {access('%a')}",
        f"{y} = affine.load {access(rng.choice(['%a', '%b', '%c']))}",
        f"{product} = arith.mulf {x}, {rng.choice([y, y, '%early'])} : f32",
        f"{half} = arith.mulf {old}, %half : f32",
        f"{total} = arith.addf {half}, {product} : f32",
        f"affine.store {total}, {target}",
    ]


def make_nest(rng):
    names = (f"%v{number}" for number in range(1000))
    lines = ["affine.for %i = 0 to 3 {", f"affine.for %j = 0 to {SIZE - 1} {{"]
    lines.append(f"%early = affine.load {rng.choice(['%a', '%a', '%c'])}[%i, %j] : {M}")
    for _ in range(rng.randint(1, 3)):
        inner = rng.choice([[], ["%k"], ["%k"], ["%k", "%l"]])
        for name in inner:
            start = rng.choice(["0", "0", "0", "#same(%i)", "#same(%j)"])
            lines.append(f"affine.for {name} = {start} to {SIZE} {{")
        lines += make_update(rng, ["%i", *inner], names) + ["}"] * len(inner)
    return [*lines, "} }"]


def make_linalg(rng):
    operands = [rng.choice(["%a", "%a", "%c"]), rng.choice(["%b", "%b", "%c"])]
    start = f"ins({', '.join(operands)} : {M}, {M}) outs(%c : {M})"
    if rng.random() < 0.2:
        return [f"linalg.matmul {start}"]
    loops = rng.sample("ijkl", 4)
    results = [rng.choice(["i, k", "k, i"]), rng.choice(["l, j", "l, j", "j, l"]), "i, j"]
    maps = ", ".join(f"affine_map<({', '.join(loops)}) -> ({each})>" for each in results)
    kinds = ", ".join('"parallel"' if loop in "ij" else '"reduction"' for loop in loops)
    return [
        f"linalg.generic {{indexing_maps = [{maps}], iterator_types = [{kinds}]}} {start} {{",
        "^bb0(%x: f32, %y: f32, %old: f32):",
        f"%index = linalg.index {rng.randrange(4)} : index",
        "%integer = arith.index_cast %index : index to i32",
        "%float = arith.sitofp %integer : i32 to f32",
        "%mixed = math.fma %x, %y, %float : f32",
        "%total = math.fma %old, %half, %mixed : f32",
        "%bounded = math.sqrt %total : f32",
        "linalg.yield %bounded : f32 }",
    ]


def make_kernel(seed):
    rng = random.Random(seed)
    return "\n".join(
        [
            f"func.func @kernel{seed}(%a: {M}, %b: {M}, %c: {M}) {{",
            "%half = arith.constant 0.51 : f32",
            *rng.choice([make_nest, make_nest, make_linalg])(rng),
            "return }",
        ]
    )


def make_main(seeds):
    """Prints a hash of all bytes after each call."""
    lines = ["func.func @main() {", f"%pool = memref.alloca() {{alignment = 4}} : {POOL}"]
    for number, place in enumerate(sum(PLACES, ())):
        lines.append(f"%at{number} = arith.constant {place} : index")
        lines.append(f"%m{number} = memref.view %pool[%at{number}][] : {POOL} to {M}")
    lines.append(f"%all = memref.view %pool[%at0][] : {POOL} to {WORDS}")
    for seed in seeds:
        for buffers in ("%m0, %m1, %m2", "%m3, %m4, %m5"):
            lines.append(f"call @fill(%all) : ({WORDS}) -> ()")
            lines.append(f"call @kernel{seed}({buffers}) : ({M}, {M}, {M}) -> ()")
            lines.append(f"call @print_hash(%all) : ({WORDS}) -> ()")
    return "\n".join([*lines, "return }", HELPERS])


HELPERS = f"""
func.func private @fill(%all: {WORDS}) {{
  %scale = arith.constant 397.0 : f32
  affine.for %i = 0 to {3 * SIZE * SIZE} {{
    %index = affine.apply affine_map<(i) -> ((i * 37) mod 101 + 1)>(%i)
    %integer = arith.index_cast %index : index to i32
    %float = arith.sitofp %integer : i32 to f32
    %x = arith.divf %float, %scale : f32
    affine.store %x, %all[%i] : {WORDS}
  }}
  return
}}
func.func private @print_hash(%all: {WORDS}) {{
  %factor = arith.constant 31 : i32
  %hash = affine.for %i = 0 to {3 * SIZE * SIZE} iter_args(%old = %factor) -> i32 {{
    %x = affine.load %all[%i] : {WORDS}
    %bits = arith.bitcast %x : f32 to i32
    %shifted = arith.muli %old, %factor : i32
    %new = arith.addi %shifted, %bits : i32
    affine.yield %new : i32
  }}
  vector.print %hash : i32
  return
}}"""


def execute(command, text):
    done = subprocess.run(command, input=text, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr[:3000]
    return done


def main(first, count, *runner):
    seeds = range(int(first), int(first) + int(count))
    kernels = "#same = affine_map<(d) -> (d)>\n" + "\n".join(map(make_kernel, seeds))

    def run(text, *passes):
        """The caller is added afterwards, so that the passes cannot see it."""
        done = execute(["constmemref-opt", "--mlir-print-local-scope", *passes], text)
        body = done.stdout.strip().removeprefix("module {").removesuffix("}")
        program = body + make_main(seeds)
        lowered = execute(["constmemref-opt", "--const-to-llvm=facts=false"], program)
        return execute(runner, lowered.stdout).stdout.split(), done.stderr

    expected, _ = run(kernels)
    reorder = ["--const-reorder-loops=explain", "--const-erase"]
    actual, remarks = run(kernels, "--const-infer", "--const-specialize", *reorder)
    assert len(expected) == len(actual) == 2 * len(seeds)
    wrong = {seeds[i // 2] for i, value in enumerate(actual) if value != expected[i]}
    assert not wrong, "\n".join(map(make_kernel, wrong))
    reordered = len(re.findall("remark: reordered", remarks))
    assert reordered > len(seeds) / 5, f"only {reordered} were reordered"

    unproved, _ = run(re.sub(f"(%[abc]: {M})", r"\1 {const.exclusive}", kernels), *reorder)
    assert unproved[::2] == expected[::2]
    changed = sum(a != b for a, b in zip(unproved, expected))
    assert changed, "the buffers that overlap must show a reordering that is not proved"
    print(f"{reordered} reordered; without the proof, {changed} results change")


main(*sys.argv[1:])
