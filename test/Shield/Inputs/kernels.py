"""Usage: kernels.py FIRST_SEED COUNT PLUGIN RUNNER...

Generates kernels with calls, linalg ops and affine loops. Each goes through each pipeline
plain, typed in constmemref-opt, and typed in mlir-opt with the plugin. All must print the same.
"""

import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

TYPE = "memref<4xi32>"
AFFINE = "--convert-linalg-to-affine-loops"
PIPELINES = [
    f"{AFFINE} --affine-loop-fusion",
    f"{AFFINE} --canonicalize --affine-loop-fusion=maximal --affine-scalrep",
    f"--inline=default-pipeline=cse {AFFINE} --affine-loop-invariant-code-motion",
    f"--inline {AFFINE} --affine-loop-fusion --affine-parallelize",
    f"{AFFINE} --affine-data-copy-generate=generate-dma=false --affine-scalrep",
    f"{AFFINE} --affine-loop-tile=tile-size=2 --affine-scalrep --cse",
    "--convert-linalg-to-parallel-loops --cse --scf-parallel-loop-fusion",
    "--inline --convert-linalg-to-parallel-loops --cse --scf-parallel-loop-fusion",
    f"{AFFINE} --buffer-deallocation-pipeline --affine-loop-fusion",
    "--buffer-deallocation-pipeline --optimize-allocation-liveness",
]
BUFFERS = ["%a", "%b", "%c"]


class Kernel:
    """Only the last of a helper's arguments is written, so the others become const."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.prefix = f"k{seed}"
        self.helpers = []

    def statement(self, readable, writable):
        # An op's output is none of its inputs, which the stock passes assume.
        out = self.random.choice(writable)
        x, y = self.random.choices([m for m in readable if m != out], k=2)
        index = self.random.choice(["%i", "3 - %i", "0"])
        forms = [
            f"linalg.fill ins(%k{self.random.randrange(3)} : i32) outs({out} : {TYPE})",
            f"linalg.add ins({x}, {y} : {TYPE}, {TYPE}) outs({out} : {TYPE})",
            f"linalg.copy ins({x} : {TYPE}) outs({out} : {TYPE})",
            f"func.call @show({x}) : ({TYPE}) -> ()",
            f"""affine.for %i = 0 to 4 {{
                  %u = affine.load {x}[{index}] : {TYPE}
                  %v = affine.load {out}[%i] : {TYPE}
                  %w = arith.addi %u, %v : i32
                  affine.store %w, {out}[%i] : {TYPE}
                }}""",
        ]
        forms += [
            f"func.call @{helper}({x}, {y}, {out}) : ({TYPE}, {TYPE}, {TYPE}) -> ()"
            for helper in self.helpers
        ]
        return self.random.choice(forms)

    def function(self, name, parameters, locals_, writable, count, last=()):
        lines = [f"func.func private @{name}({', '.join(f'{p}: {TYPE}' for p in parameters)}) {{"]
        lines += [f"%k{k} = arith.constant {k + 2} : i32" for k in range(3)]
        for k, local in enumerate(locals_):
            lines.append(f"{local} = memref.alloc() : {TYPE}")
            lines.append(f"linalg.fill ins(%k{k % 3} : i32) outs({local} : {TYPE})")
        lines += [self.statement(parameters + locals_, writable) for _ in range(count)]
        lines += [f"func.call @show({m}) : ({TYPE}) -> ()" for m in last]
        return "\n".join([*lines, "return", "}"])

    def render(self):
        parts = []
        for k in range(2):
            name = f"{self.prefix}_helper{k}"
            parts.append(self.function(name, BUFFERS, ["%t"], ["%c", "%t"], 3))
            self.helpers.append(name)
        shown = self.random.sample(BUFFERS, 2)
        parts.append(self.function(self.prefix, [], BUFFERS, BUFFERS, 6, shown))
        return "\n".join(parts)


def make_program(seeds):
    """One program holds all the kernels, since starting the runner takes longest."""
    calls = "\n".join(
        f'vector.print str "seed {seed}\\n"\nfunc.call @k{seed}() : () -> ()'
        for seed in seeds
    )
    kernels = "\n".join(Kernel(seed).render() for seed in seeds)
    return f"""
        func.func private @show(%m: {TYPE}) attributes {{no_inline}} {{
          %i = arith.constant 0 : index
          %all = vector.load %m[%i] : {TYPE}, vector<4xi32>
          vector.print %all : vector<4xi32>
          return
        }}
        {kernels}
        func.func @main() {{
          {calls}
          return
        }}"""


def pipe(command, text):
    return subprocess.check_output(command, input=text, text=True)


def execute(command, text):
    """Returns what each kernel prints."""
    optimized = pipe(command, text)
    assert ("!const.memref" in optimized) == (text is typed)
    lowered = pipe(["constmemref-opt", "--const-to-llvm"], optimized)
    printed = pipe(runner, lowered).split("seed ")[1:]
    assert len(printed) == count
    return printed


def check(pipeline):
    flags = pipeline.split()
    plain = execute(["mlir-opt", *flags], program)
    return [
        f"{host[0]} {pipeline}: seed {expected}is typed {found}"
        for host in (["constmemref-opt"], ["mlir-opt", f"--load-dialect-plugin={plugin}"])
        for expected, found in zip(plain, execute([*host, *flags], typed))
        if expected != found
    ]


first, count, plugin, runner = int(sys.argv[1]), int(sys.argv[2]), sys.argv[3], sys.argv[4:]
program = make_program(range(first, first + count))
typed = pipe(["constmemref-opt", "--const-infer", "--const-legalize-casts"], program)
with ThreadPoolExecutor(2) as pool:
    wrong = [line for lines in pool.map(check, PIPELINES) for line in lines]
if wrong:
    sys.exit("\n".join([*wrong, f"{len(wrong)} runs differ"]))
print(f"{count} kernels print the same under {len(PIPELINES)} pipelines")
