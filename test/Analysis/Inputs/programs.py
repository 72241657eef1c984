"""Generates programs, and compares our passes with what happens when they run.

Usage: programs.py checker|optimizer SEED COUNT RUNNER...

A program passes a constant table and scratch memory through views, selects,
branches, loops, calls and stored references, and writes to some of them. A clean
one writes only to what, by construction, is never the table.
"""

import random
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[2] / "Transforms/Inputs"))
from stock_passes import LEGALIZE, STOCK_PASSES

T = "memref<4xi32>"
SIGNATURE = f"({T}, {T}, i32) -> {T}"


class Program:
    """Each function takes a source, a target and flags, and returns a memref.

    A scope maps each memref to whether it may be the table. Only a source may.
    """

    def __init__(self, name, rng, clean):
        self.name, self.rng, self.clean = name, rng, clean
        self.lines, self.count = [], 0
        self.returns = {}  # The source, the target, or either.
        self.emit(f'memref.global "private" constant @{name}_table : {T} = dense<1>')
        for index in range(3):
            self.function(f"@{name}_f{index}")
        self.entry()

    def emit(self, line):
        self.lines.append(line)

    def fresh(self):
        self.count += 1
        return f"%v{self.count}"

    def define(self, op):
        value = self.fresh()
        self.emit(f"{value} = {op}")
        return value

    def constant(self, number, kind="i32"):
        return self.define(f"arith.constant {number} : {kind}")

    def flag(self):
        mask = self.constant(1 << self.rng.randrange(3))
        bit = self.define(f"arith.andi %flags, {mask} : i32")
        return self.define(f"arith.cmpi eq, {bit}, {mask} : i32")

    def pick(self, scope):
        return self.rng.choice(list(scope)[-5:] + list(scope))

    def target(self, scope):
        if not self.clean and self.rng.random() < 0.3:
            return self.pick(scope)
        return self.rng.choice([value for value in scope if not scope[value]])

    def view(self, scope, depth):
        source = self.pick(scope)
        wide = self.define(
            f"memref.expand_shape {source} [[0, 1]] output_shape [2, 2] "
            f": {T} into memref<2x2xi32>"
        )
        view = self.define(
            self.rng.choice(
                [
                    f"memref.collapse_shape {wide} [[0, 1]] : memref<2x2xi32> into {T}",
                    (
                        f"memref.reinterpret_cast {wide} to offset: [0], sizes: [4], "
                        f"strides: [1] : memref<2x2xi32> to {T}"
                    ),
                    f"memref.cast {source} : {T} to {T}",
                ]
            )
        )
        scope[view] = scope[source]

    def select(self, scope, depth):
        a, b = self.pick(scope), self.pick(scope)
        value = self.define(f"arith.select {self.flag()}, {a}, {b} : {T}")
        scope[value] = scope[a] or scope[b]

    def read(self, scope, depth):
        index = self.constant(self.rng.randrange(4), "index")
        value = self.define(f"memref.load {self.pick(scope)}[{index}] : {T}")
        self.emit(f"vector.print {value} : i32")

    def write(self, scope, depth):
        value, target = self.constant(self.rng.randrange(2, 99)), self.target(scope)
        index = self.constant(self.rng.randrange(4), "index")
        store = f"memref.store {value}, {target}[{index}] : {T}"
        fill = f"linalg.fill ins({value} : i32) outs({target} : {T})"
        self.emit(self.rng.choice([store, fill]))

    def affine(self, scope, depth):
        # The affine passes take different values for different buffers.
        roots = [value for value in scope if value.startswith("%own")]
        if not roots:
            return
        step, k = self.constant(self.rng.randrange(1, 9)), self.fresh()
        self.emit(f"affine.for {k} = 0 to 4 {{")
        old = self.define(f"affine.load {self.rng.choice(roots)}[{k}] : {T}")
        new = self.define(f"arith.addi {old}, {step} : i32")
        self.emit(f"affine.store {new}, {self.rng.choice(roots)}[{k}] : {T}\n}}")

    def branch(self, scope, depth):
        result = self.define(f"scf.if {self.flag()} -> {T} {{")
        tainted = False
        for closing in ("} else {", "}"):
            inner = self.body(scope, depth + 1)
            value = self.pick(inner)
            tainted |= inner[value]
            self.emit(f"scf.yield {value} : {T}\n{closing}")
        scope[result] = tainted

    def loop(self, scope, depth):
        zero, one = self.constant(0, "index"), self.constant(1, "index")
        trips = self.define("arith.index_cast %flags : i32 to index")
        trips = self.define(f"arith.minui {trips}, {self.constant(2, 'index')} : index")
        a, b, x, y, result = (
            self.pick(scope),
            self.pick(scope),
            *(self.fresh() for _ in range(3)),
        )
        swaps = self.rng.random() < 0.5
        carried = {x: scope[a] or swaps and scope[b], y: scope[b] or swaps and scope[a]}
        self.emit(
            f"{result}:2 = scf.for {self.fresh()} = {zero} to {trips} step {one} "
            f"iter_args({x} = {a}, {y} = {b}) -> ({T}, {T}) {{"
        )
        self.body(scope | carried, depth + 1)
        self.emit(f"scf.yield {f'{y}, {x}' if swaps else f'{x}, {y}'} : {T}, {T}\n}}")
        scope.update({f"{result}#0": carried[x], f"{result}#1": carried[y]})

    def slot(self, scope, depth):
        kind = f"memref<{T}>"
        slot = self.define(f"memref.alloca() : {kind}")
        alias = self.define(f"memref.cast {slot} : {kind} to {kind}")
        a, b = self.pick(scope), self.pick(scope)
        self.emit(f"memref.store {a}, {slot}[] : {kind}")
        self.emit(f"scf.if {self.flag()} {{ memref.store {b}, {alias}[] : {kind} }}")
        scope[self.define(f"memref.load {slot}[] : {kind}")] = scope[a] or scope[b]

    def call(self, scope, depth):
        if not self.returns:
            return
        callees = self.rng.choices(list(self.returns), k=self.rng.choice([1, 1, 2]))
        source, target = self.pick(scope), self.target(scope)
        operands = f"({source}, {target}, %flags) : {SIGNATURE}"
        if len(callees) == 1:
            result = self.define(f"func.call {callees[0]}{operands}")
        else:
            f, g = (self.define(f"func.constant {c} : {SIGNATURE}") for c in callees)
            callee = self.define(f"arith.select {self.flag()}, {f}, {g} : {SIGNATURE}")
            result = self.define(f"func.call_indirect {callee}{operands}")
        from_source = any(self.returns[callee] for callee in callees)
        scope[result] = scope[target] or from_source and scope[source]

    def body(self, outer, depth, length=3):
        scope = dict(outer)
        steps = [self.view, self.select, self.read, self.write, self.slot]
        steps += [self.call, self.call, self.affine, self.affine]
        if depth < 2:
            steps += [self.branch, self.loop]
        for _ in range(length):
            self.rng.choice(steps)(scope, depth)
        return scope

    def function(self, name):
        self.emit(f"func.func private {name}(%a: {T}, %b: {T}, %flags: i32) -> {T} {{")
        scope = self.body({"%a": True, "%b": False}, 1)
        # Recursion on fewer flags.
        if self.rng.random() < 0.3:
            fewer = self.define(f"arith.shrui %flags, {self.constant(1)} : i32")
            self.emit(f"scf.if {self.flag()} {{")
            operands = f"{self.pick(scope)}, {self.target(scope)}, {fewer}"
            self.define(f"func.call {name}({operands}) : {SIGNATURE}\n}}")
        result = self.pick(scope)
        self.emit(f"return {result} : {T}\n}}")
        self.returns[name] = scope[result]

    def entry(self):
        self.emit(f"func.func private @{self.name}(%flags: i32) {{")
        self.emit(f"%table = memref.get_global @{self.name}_table : {T}")
        scope = {"%table": True}
        for own in ("%own0", "%own1"):
            self.emit(f"{own} = memref.alloc() : {T}")
            self.emit(f"memref.copy %table, {own} : {T} to {T}")
            scope[own] = False
        self.body(scope, 0, length=9)
        for value in scope:
            zero = self.constant(0, "index")
            contents = self.define(f"vector.load {value}[{zero}] : {T}, vector<4xi32>")
            label = f"{self.name} {value[1:]} "
            self.emit(f'vector.print str "{label}"')
            self.emit(f"vector.print {contents} : vector<4xi32>")
        self.emit(f"memref.dealloc %own0 : {T}\nmemref.dealloc %own1 : {T}\nreturn\n}}")


def link(programs):
    """Returns one module that runs each program with all flags, and who owns a line."""
    lines, owners = [], []
    for program in programs:
        own = "\n".join(program.lines).split("\n")
        lines += own
        owners += [program.name] * len(own)
    lines += [
        "func.func @main() {",
        *(f"%c{n} = arith.constant {n} : i32" for n in (0, 1, 8)),
        "scf.for %flags = %c0 to %c8 step %c1 : i32 {",
        *(f"func.call @{p.name}(%flags) : (i32) -> ()" for p in programs),
        "}\nreturn\n}",
    ]
    return "\n".join(lines), owners


def tool(command, text):
    return subprocess.run(
        command, input=text, capture_output=True, text=True, check=False
    )


def execute(text, passes=()):
    lowered = tool(["constmemref-opt", *passes, "--const-to-llvm"], text)
    if lowered.returncode:
        return "did not compile: " + lowered.stderr[:2000]
    done = tool([*runner, "-O0"], lowered.stdout)
    return done.stdout if done.returncode == 0 else "crashed: " + done.stderr[:2000]


def check_checker():
    programs = [Program(f"p{n}", rng, clean=n % 2 == 0) for n in range(count)]
    text, owners = link(programs)
    verdict = tool(["constmemref-opt", "--const-verify=strict"], text).stderr
    lines = re.findall(r"^<stdin>:(\d+):\d+: error: .*\(rule C", verdict, re.MULTILINE)
    rejected = {owners[int(line) - 1] for line in lines}

    # With a table that can be written, a write shows in what is printed.
    output = execute(text.replace(" constant @", " @"))
    tables = re.findall(r"(p\d+) table (.*)", output)
    assert len(tables) == 8 * count, output[:2000]
    written = {name for name, contents in tables if contents != "( 1, 1, 1, 1 )"}
    clean = {program.name for program in programs if program.clean}
    assert not written - rejected, f"missed writes: {written - rejected}"
    assert not clean & rejected, f"false alarms: {clean & rejected}"
    assert written, "no program wrote its table"
    print(f"{len(clean)} clean programs accepted, {len(written)} writers rejected")


def check_optimizer():
    text, _ = link([Program(f"p{n}", rng, clean=True) for n in range(count)])
    expected = execute(text)
    assert expected.count(" table ") == 8 * count, expected[:2000]
    typed = tool(["constmemref-opt", *LEGALIZE, "--const-verify=strict"], text)
    assert "!const.memref" in typed.stdout, typed.stderr
    again = tool(["constmemref-opt", "--const-legalize-casts"], typed.stdout)
    assert again.stdout == typed.stdout, "legalization is not idempotent"

    def check(flag):
        output = execute(typed.stdout, [flag])
        # A pass that is wrong on the plain program is not our concern.
        if output != expected and execute(text, [flag]) == expected:
            return f"{flag} changes the output to {output[:500]}"
        return None

    with ThreadPoolExecutor(2) as pool:
        wrong = list(filter(None, pool.map(check, STOCK_PASSES)))
    assert not wrong, "\n".join(wrong)
    print(f"{len(STOCK_PASSES)} passes keep the output")


mode, seed, count, *runner = sys.argv[1:]
rng, count = random.Random(int(seed)), int(count)
{"checker": check_checker, "optimizer": check_optimizer}[mode]()
