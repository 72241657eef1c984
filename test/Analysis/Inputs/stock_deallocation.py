"""Usage: stock_deallocation.py FIRST_SEED COUNT

Makes random tensor programs that choose between constants and new tensors. Stock MLIR
bufferizes them and frees their buffers. Prints how many then get a finding of rule C4.
"""

import bisect
import itertools
import random
import re
import subprocess
import sys

T = "tensor<2xi32>"
SIGNATURE = f"(%t: {T}, %p: i1, %q: i1, %n: index, %k: i32) -> {T}"
CALL = f"({T}, i1, i1, index, i32) -> {T}"
BUFFERIZE = (
    "--one-shot-bufferize=bufferize-function-boundaries allow-return-allocs-from-loops "
    "function-boundary-type-conversion=identity-layout-map"
)
DEALLOCATE = "--buffer-deallocation-pipeline"
PIPELINES = {
    "as it is": [BUFFERIZE, DEALLOCATE],
    "inlined afterwards": [BUFFERIZE, DEALLOCATE, "--inline"],
    "inlined before": ["--inline", BUFFERIZE, DEALLOCATE],
}


class Generator:
    def __init__(self, seed):
        self.random, self.lines, self.count, self.functions = random.Random(seed), [], 0, 0

    def define(self, text):
        self.count += 1
        self.lines.append(f"%v{self.count} = {text}")
        return f"%v{self.count}"

    def flag(self):
        return self.random.choice(["%p", "%p", "%q", "%small", "%both", "%true"])

    def region(self, tensors, depth, end):
        self.lines += [f"scf.yield {self.block(tensors, depth - 1, 2)} : {T}", end]

    def block(self, tensors, depth, size):
        tensors, pick = list(tensors), self.random.choice
        for _ in range(self.random.randint(1, size)):
            kind = pick(["constant", "splat", "select", "select", "insert", "call", "if", "if", "for"])
            if kind == "splat":
                value = self.define(f"tensor.splat %k : {T}")
            elif kind == "select":
                value = self.define(f"arith.select {self.flag()}, {pick(tensors)}, {tensors[-1]} : {T}")
            elif kind == "insert":
                value = self.define(f"tensor.insert %k into {pick(tensors)}[%c0] : {T}")
            elif kind == "call" and self.functions:
                operands = f"{pick(tensors)}, {self.flag()}, {self.flag()}, %n, %k"
                callee = self.random.randrange(self.functions)
                value = self.define(f"func.call @f{callee}({operands}) : {CALL}")
            elif kind == "if" and depth:
                value = self.define(f"scf.if {self.flag()} -> {T} {{")
                self.region(tensors, depth, "} else {")
                self.region(tensors, depth, "}")
            elif kind == "for" and depth:
                carried = f"iter_args(%r{depth} = {pick(tensors)}) -> {T}"
                value = self.define(f"scf.for %i{depth} = %c0 to %n step %c1 {carried} {{")
                self.region([*tensors, f"%r{depth}"], depth, "}")
            else:
                value = self.define(f"arith.constant dense<[{self.count}, 1]> : {T}")
            tensors.append(value)
        return pick(tensors[-2:])

    def program(self):
        last = self.random.randint(1, 2)
        for self.functions in range(last + 1):
            visibility = "private" if self.functions < last else ""
            self.lines += [
                f"func.func {visibility} @f{self.functions}{SIGNATURE} {{",
                "%c0 = arith.constant 0 : index\n%c1 = arith.constant 1 : index",
                "%true = arith.constant true\n%both = arith.andi %p, %q : i1",
                "%small = arith.cmpi slt, %n, %c1 : index",
            ]
            self.lines += [f"return {self.block(['%t'], 2, 5)} : {T}", "}"]
        return "\n".join(self.lines)


def run(tool, options, programs):
    return subprocess.run(
        [tool, "--split-input-file", *options],
        input="\n// -----\n".join(programs),
        capture_output=True,
        text=True,
        check=False,
    )


def main(first, count):
    programs = [Generator(seed).program() for seed in range(first, first + count)]
    for name, options in PIPELINES.items():
        parts = run("mlir-opt", options, programs).stdout.split("// -----")
        freed = [part for part in parts if "memref.dealloc" in part]
        checked = run("constmemref-opt", ["--const-verify"], freed)
        starts = list(itertools.accumulate(part.count("\n") + 2 for part in freed))
        found = {"error": set(), "warning": set()}
        for line, kind in re.findall(r"^(?:within split at )?<stdin>:(\d+).* (error|warning): .*\(rule C4\)", checked.stderr, re.MULTILINE):
            found[kind].add(bisect.bisect_right(starts, int(line)))
        errors, warnings = found.values()
        print(f"{name}: {len(freed)} programs, {len(errors)} with an error, {len(warnings)} with a warning")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
