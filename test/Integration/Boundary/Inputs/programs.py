"""Random programs that mix tensors, views, snapshots, clones and control flow.

Each statement is generated together with its meaning: a Python function over
plain values, in which a tensor is a tuple and every view or clone is a copy.
"""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

Env = dict[str, Any]
Step = Callable[[Env], None]

ANY_LAYOUT = ", strided<[?], offset: ?>"
PRELUDE = f"""
func.func private @opaque(index) -> index
func.func private @double(memref<?xi32>) attributes {{llvm.emit_c_interface}}
func.func private @double_lent(memref<?xi32>) attributes {{llvm.emit_c_interface}}
func.func private @sum(!const.memref<?xi32{ANY_LAYOUT}>) -> i32
    attributes {{llvm.emit_c_interface}}
func.func private @same(!const.memref<4xi32>) -> !const.memref<4xi32>
    attributes {{llvm.emit_c_interface}}
memref.global "private" constant @table : memref<4xi32> = dense<[2, 3, 5, 7]>
func.func private @flatten(%t: tensor<?x?xi32>) -> tensor<2xi32> {{
  %flat = tensor.collapse_shape %t [[0, 1]] : tensor<?x?xi32> into tensor<?xi32>
  %half = tensor.cast %flat : tensor<?xi32> to tensor<2xi32>
  return %half : tensor<2xi32>
}}
func.func @fill_out(%x: i32, %out: memref<4xi32>) -> tensor<4xi32> {{
  %old = bufferization.to_tensor %out restrict writable : memref<4xi32> to tensor<4xi32>
  %new = linalg.fill ins(%x : i32) outs(%old : tensor<4xi32>) -> tensor<4xi32>
  bufferization.materialize_in_destination %new in writable %out
      : (tensor<4xi32>, memref<4xi32>) -> ()
  return %new : tensor<4xi32>
}}
memref.global "private" @last : memref<4xi32> = dense<0>
func.func private @fill_global(%x: i32) -> tensor<4xi32> {{
  %out = memref.get_global @last : memref<4xi32>
  %empty = tensor.empty() : tensor<4xi32>
  %new = linalg.fill ins(%x : i32) outs(%empty : tensor<4xi32>) -> tensor<4xi32>
  bufferization.materialize_in_destination %new in restrict writable %out
      : (tensor<4xi32>, memref<4xi32>) -> ()
  return %new : tensor<4xi32>
}}
func.func private @fill_stack(%x: i32) -> tensor<4xi32> {{
  %out = memref.alloca() : memref<4xi32>
  %old = bufferization.to_tensor %out restrict writable : memref<4xi32> to tensor<4xi32>
  %new = linalg.fill ins(%x : i32) outs(%old : tensor<4xi32>) -> tensor<4xi32>
  return %new : tensor<4xi32>
}}
"""


def wrap(number: int) -> int:
    return (number + 2**31) % 2**32 - 2**31


@dataclass(frozen=True)
class Kind:
    """A type. A dynamic size is always 4."""

    family: str
    size: str = "4"
    layout: str = ""

    def __str__(self) -> str:
        return f"{self.family}<{self.size}xi32{self.layout}>"

    def __len__(self) -> int:
        return 2 if self.size == "2" else 4

    def as_family(self, family: str, layout: str = "") -> "Kind":
        return Kind(family, self.size, layout)


TENSOR, MEMREF, VIEW = "tensor", "memref", "!const.memref"


@dataclass(frozen=True)
class Var:
    name: str
    kind: Kind
    # It is freed by hand, is on the stack or is a global: it stays in its block.
    local: bool = False

    def __str__(self) -> str:
        return self.name


@dataclass
class Ref:
    """Some cells of a piece of memory."""

    cells: list[int]
    positions: Sequence[int]

    @staticmethod
    def new(values: Sequence[int]) -> "Ref":
        return Ref(list(values), range(len(values)))

    def read(self) -> tuple[int, ...]:
        return tuple(self.cells[i] for i in self.positions)

    def write(self, values: Sequence[int]) -> None:
        for i, value in zip(self.positions, values):
            self.cells[i] = wrap(value)


@dataclass
class Function:
    name: str
    parameters: list[Var]
    results: list[Kind]
    steps: list[Step] = field(default_factory=list)
    returned: list[Var] = field(default_factory=list)

    def call(self, k: int, arguments: Sequence[Any]) -> list[Any]:
        env: Env = {"%k": k, **{p.name: a for p, a in zip(self.parameters, arguments)}}
        return run(self.steps, env, self.returned)


def run(steps: Sequence[Step], env: Env, results: Sequence[Var]) -> list[Any]:
    for step in steps:
        step(env)
    return [env[result.name] for result in results]


def repeat(
    index: str,
    count: str,
    initial: Sequence[Var],
    carried: Sequence[Var],
    steps: Sequence[Step],
    yielded: Sequence[Var],
) -> Callable[[Env], list[Any]]:
    """Returns the meaning of a loop that runs `steps` for each index below `count`."""

    def meaning(env: Env) -> list[Any]:
        values = run([], env, initial)
        for iteration in range(env[count]):
            env[index] = iteration
            env.update(zip(map(str, carried), values))
            values = run(steps, env, yielded)
        return values

    return meaning


def names(items: Sequence[Any]) -> str:
    return ", ".join(map(str, items))


def typed(variables: Sequence[Var]) -> str:
    if not variables:
        return ""
    return f"{names(variables)} : {names([v.kind for v in variables])}"


def replace(values: Sequence[int], where: range, new: Sequence[int]) -> tuple[int, ...]:
    result = Ref.new(values)
    Ref(result.cells, where).write(new)
    return result.read()


class Program:
    """One entry point, `@p<seed>`, with its text and the numbers that it prints.

    With `plain` it has only tensors. With `stock` it avoids what stock One-Shot
    gets wrong without any const op being involved.
    """

    def __init__(self, seed: int, plain: bool = False, stock: bool = False) -> None:
        self.random = random.Random(seed)
        self.name, self.plain, self.stock = f"p{seed}", plain, stock
        # With few types, values meet more often.
        self.families = [TENSOR]
        if not plain:
            self.families += self.random.choice(
                [[], [VIEW], [MEMREF, VIEW], [TENSOR, MEMREF, VIEW]]
            )
        self.size_choices = self.random.choice(["4", "4", "4", "?", "44?2"])
        self.curiosity = self.random.choice([0.15, 0.3, 0.6])
        self.output: list[int] = []
        self.lines: list[str] = []
        self.functions: list[Function] = []
        self.counter = self.depth = 0
        self.in_entry = self.recursive = False
        self.scope: list[Var] = []
        self.indices: list[str] = []
        self.steps: list[Step] = []
        self.to_free: list[Var] = []
        self.global_ = Ref.new([1, 2, 3, 4])
        # Each program favours a few statements, so that they meet often.
        self.statements = [
            statement
            for statement in self.all_statements()
            for _ in range(self.random.choice([0, 0, 1, 1, 5]))
        ] + [self.insert, self.insert, self.observe]

        self.declare_globals()
        for i in range(self.random.randint(0, 3)):
            parameters = [self.new(kind) for kind in self.kinds(1, 3)]
            results = [k for k in self.kinds(0, 1 if stock else 3) if k.family != VIEW]
            self.function(Function(f"{self.name}_f{i}", parameters, results))
        self.function(Function(self.name, [], []))
        self.text = "\n".join(self.lines)
        for k in (1, 2):
            self.functions[-1].call(k, [])

    def declare_globals(self) -> None:
        self.emit(
            f'memref.global "private" @{self.name}_g : memref<4xi32> = dense<[1, 2, 3, 4]>'
        )

    def all_statements(self) -> list[Callable[[], Any]]:
        statements: list[Callable[[], Any]] = [
            *(self.new_tensor, self.insert, self.fill, self.add, self.slice),
            *(self.insert_slice, self.update_slice, self.cast, self.select),
            *(self.branch, self.loop, self.loop, self.call, self.call, self.observe),
        ]
        if not self.stock:
            statements.append(self.affine_loop)
        statements.append(self.parallel_loop)
        if not self.plain:
            statements += [
                *(self.from_tensor, self.to_tensor, self.to_tensor, self.clone),
                *(self.update, self.update, self.new_memref, self.write, self.write),
                *(self.view, self.view, self.subview, self.same),
            ]
        return statements

    # Building blocks.

    def emit(self, line: str) -> None:
        self.lines.append("  " * self.depth + line)

    def fresh(self, prefix: str = "%v") -> str:
        self.counter += 1
        return f"{prefix}{self.counter}"

    def new(self, kind: Kind, local: bool = False) -> Var:
        return Var(self.fresh(), kind, local)

    def kind(self, family: str) -> Kind:
        layout = ANY_LAYOUT if family == VIEW and self.random.random() < 0.3 else ""
        return Kind(family, self.random.choice(self.size_choices), layout)

    def kinds(self, least: int, most: int) -> list[Kind]:
        count = self.random.randint(least, most)
        return [self.kind(self.random.choice(self.families)) for _ in range(count)]

    def define(
        self, kind: Kind, text: str, meaning: Callable[..., Any], *inputs: Any
    ) -> Var:
        """Adds `%new = text`, whose value is `meaning` of the inputs' values."""
        local = kind.family != TENSOR and any(getattr(i, "local", 0) for i in inputs)
        return self.bind(self.new(kind, local), text, meaning, *inputs)

    def bind(
        self, var: Var, text: str, meaning: Callable[..., Any], *inputs: Any
    ) -> Var:
        self.effect(f"{var} = {text}", meaning, *inputs, result=var.name)
        self.scope.append(var)
        return var

    def effect(
        self, text: str, meaning: Callable[..., Any], *inputs: Any, result: str = ""
    ) -> None:
        self.emit(text)
        self.steps.append(
            lambda env: env.update({result: meaning(*(env[str(i)] for i in inputs))})
        )

    def scalar(self, text: str, meaning: Callable[..., Any], *inputs: Any) -> str:
        name = self.fresh("%s")
        self.effect(f"{name} = {text}", meaning, *inputs, result=name)
        return name

    def constant(self, value: int, type_: str = "index") -> str:
        return self.scalar(f"arith.constant {value} : {type_}", lambda: value)

    def number(self) -> str:
        return self.constant(self.random.randint(8, 999), "i32")

    def index(self, bound: int) -> str:
        """Returns an index below `bound` that no pass can fold."""
        base = self.random.choice(self.indices)
        shift, modulus = self.constant(self.random.randrange(4)), self.constant(bound)
        total = self.scalar(
            f"arith.addi {base}, {shift} : index", int.__add__, base, shift
        )
        return self.scalar(
            f"arith.remui {total}, {modulus} : index", int.__mod__, total, modulus
        )

    def condition(self) -> str:
        bit = self.index(2)
        return self.scalar(f"arith.index_cast {bit} : index to i1", bool, bit)

    def recent(self, candidates: Sequence[Var]) -> Var:
        back = min(int(self.random.expovariate(0.6)), len(candidates) - 1)
        return candidates[-1 - back]

    def pick(self, family: str) -> Var:
        candidates = [v for v in self.scope if v.kind.family == family]
        return self.recent(candidates) if candidates else self.make(self.kind(family))

    def get(self, kind: Kind, local: bool = True) -> Var:
        candidates = [
            v for v in self.scope if v.kind == kind and (local or not v.local)
        ]
        return self.recent(candidates) if candidates else self.make(kind)

    def make(self, kind: Kind) -> Var:
        if kind.family == TENSOR:
            return self.new_tensor(kind)
        if kind.family == MEMREF:
            return self.allocate(kind, "alloc", local=False)
        if self.random.random() < 0.5:
            return self.from_tensor(self.get(kind.as_family(TENSOR)), kind)
        return self.view(self.get(kind.as_family(MEMREF), local=False), kind)

    def sizes(self, kind: Kind) -> str:
        return self.constant(4) if kind.size == "?" else ""

    # Tensors.

    def new_tensor(self, kind: Kind | None = None) -> Var:
        kind = kind or self.kind(TENSOR)
        size, choice = len(kind), self.random.random()
        if choice < 0.25 and kind.size != "?" and (not self.stock or self.in_entry):
            values = [self.random.randint(8, 99) for _ in range(size)]
            text = f"arith.constant dense<{values}> : {kind}"
            return self.define(kind, text, lambda: tuple(values))
        empties = [v for v in self.scope if v.kind == kind.as_family("empty")]
        if not empties or choice < 0.6:
            text = f"tensor.empty({self.sizes(kind)}) : {kind}"
            empties = [self.define(kind.as_family("empty"), text, tuple)]
        return self.fill(Var(empties[0].name, kind))

    def insert(self) -> None:
        t = self.pick(TENSOR)
        x, i = self.number(), self.index(len(t.kind))
        self.define(
            t.kind,
            f"tensor.insert {x} into {t}[{i}] : {t.kind}",
            lambda t, x, i: replace(t, range(i, i + 1), [x]),
            *(t, x, i),
        )

    def fill(self, destination: Var | None = None) -> Var:
        t, x = destination or self.pick(TENSOR), self.number()
        text = f"linalg.fill ins({x} : i32) outs({t} : {t.kind}) -> {t.kind}"
        return self.define(t.kind, text, lambda x: (x,) * len(t.kind), x)

    def add(self, first: Var | None = None) -> Var:
        a = first or self.pick(TENSOR)
        b, out = self.get(a.kind), first or self.get(a.kind)
        return self.define(
            a.kind,
            f"linalg.add ins({typed([a, b])}) outs({typed([out])}) -> {a.kind}",
            lambda a, b: tuple(wrap(x + y) for x, y in zip(a, b)),
            *(a, b),
        )

    def part(self) -> tuple[str, range]:
        start, step = self.random.choice([(0, 1), (1, 1), (2, 1), (0, 2), (1, 2)])
        return f"[{start}] [2] [{step}]", range(start, start + step + 1, step)

    def slice(self, t: Var | None = None, part: tuple[str, range] | None = None) -> Var:
        t = t or self.get(Kind(TENSOR, self.random.choice("44?")))
        (text, where), kind = part or self.part(), Kind(TENSOR, "2")
        text = f"tensor.extract_slice {t}{text} : {t.kind} to {kind}"
        return self.define(kind, text, lambda t: tuple(t[i] for i in where), t)

    def put(self, piece: Var, t: Var, part: tuple[str, range]) -> None:
        self.define(
            t.kind,
            f"tensor.insert_slice {piece} into {t}{part[0]} : {piece.kind} into {t.kind}",
            lambda piece, t: replace(t, part[1], piece),
            *(piece, t),
        )

    def insert_slice(self) -> None:
        self.put(self.get(Kind(TENSOR, "2")), self.get(Kind(TENSOR)), self.part())

    def update_slice(self) -> None:
        t, part = self.get(Kind(TENSOR)), self.part()
        update = self.add if self.plain or self.random.random() < 0.4 else self.update
        self.put(update(self.slice(t, part)), t, part)

    def cast(self) -> None:
        sizes = self.random.choice(["4?", "?4"])
        t, kind = self.get(Kind(TENSOR, sizes[0])), Kind(TENSOR, sizes[1])
        self.define(kind, f"tensor.cast {t} : {t.kind} to {kind}", tuple, t)

    # The boundary, and memrefs.

    def from_tensor(self, tensor: Var | None = None, kind: Kind | None = None) -> Var:
        t = tensor or self.pick(TENSOR)
        layout = self.random.choice(["", "", "", "", ANY_LAYOUT, ", strided<[3]>"])
        kind = kind or t.kind.as_family(VIEW, layout)
        return self.define(
            kind, f"const.from_tensor {t} : {t.kind} to {kind}", Ref.new, t
        )

    def to_tensor(self, view: Var | None = None) -> Var:
        c = view or self.pick(VIEW)
        kind = c.kind.as_family(TENSOR)
        return self.define(
            kind, f"const.to_tensor {c} : {c.kind} to {kind}", Ref.read, c
        )

    def clone(self, view: Var | None = None) -> Var:
        c = view or self.pick(VIEW)
        m = self.new(c.kind.as_family(MEMREF), local=self.random.random() < 0.25)
        if m.local:
            self.to_free.append(m)
        text = f"const.clone {c} : {c.kind} to {m.kind}"
        return self.bind(m, text, lambda c: Ref.new(c.read()), c)

    def update(self, tensor: Var | None = None) -> Var:
        outer = len(self.scope)
        m = self.clone(self.from_tensor(tensor))
        self.write(m)
        result = self.to_tensor(self.view(m))
        if self.random.random() < 0.7:
            self.scope[outer:] = [result]
        return result

    def allocate(self, kind: Kind, op: str, local: bool) -> Var:
        text = f"memref.{op}({self.sizes(kind)}) : {kind}"
        m = self.bind(self.new(kind, local), text, lambda: Ref.new([0] * len(kind)))
        x = self.number()
        text = f"linalg.fill ins({x} : i32) outs({typed([m])})"
        self.effect(text, lambda m, x: m.write([x] * 4), m, x)
        return m

    def new_memref(self) -> None:
        choice = self.random.randrange(6)
        if choice == 0:
            text = f"memref.get_global @{self.name}_g : memref<4xi32>"
            self.bind(self.new(Kind(MEMREF), local=True), text, lambda: self.global_)
        elif choice == 1:
            text = "const.get_global @table : !const.memref<4xi32>"
            self.define(Kind(VIEW), text, lambda: Ref.new([2, 3, 5, 7]))
        elif choice == 2:
            self.allocate(self.kind(MEMREF), "alloca", local=True)
        elif choice == 3:
            self.to_free.append(self.allocate(self.kind(MEMREF), "alloc", local=True))
        else:
            self.make(self.kind(MEMREF))

    def write(self, memref: Var | None = None) -> None:
        m = memref or self.pick(MEMREF)
        if self.random.random() < 0.25:
            text = f"memref.cast {m} : {m.kind} to memref<?xi32>"
            # Code with no description may own a buffer, unless that is a tensor's.
            callee = "double" if memref else "double_lent"
            self.effect(
                f"func.call @{callee}({self.scalar(text, int)}) : (memref<?xi32>) -> ()",
                lambda m: m.write([2 * x for x in m.read()]),
                m,
            )
            return
        x, i = self.number(), self.index(len(m.kind))
        self.effect(
            f"memref.store {x}, {m}[{i}] : {m.kind}",
            lambda m, x, i: m.write(replace(m.read(), range(i, i + 1), [x])),
            *(m, x, i),
        )

    def view(self, memref: Var | None = None, kind: Kind | None = None) -> Var:
        m = memref or self.pick(MEMREF)
        kind = kind or m.kind.as_family(VIEW)
        return self.define(kind, f"const.cast {m} : {m.kind} to {kind}", lambda m: m, m)

    def subview(self) -> None:
        c, (text, where) = self.get(Kind(VIEW)), self.part()
        part = Kind(MEMREF, "2", f", strided<[{where.step}], offset: {where.start}>")
        m = self.scalar(f"const.borrow {c} : {c.kind}", int)
        m = self.scalar(f"memref.subview {m}{text} : memref<4xi32> to {part}", int)
        kind = Kind(VIEW, "2", ANY_LAYOUT)
        self.define(
            kind,
            f"const.cast {m} : {part} to {kind}",
            lambda c: Ref(c.cells, [c.positions[i] for i in where]),
            c,
        )

    def same(self) -> None:
        c = self.get(Kind(VIEW))
        self.define(
            c.kind, f"func.call @same({c}) : ({c.kind}) -> {c.kind}", lambda c: c, c
        )

    def observe(self, var: Var | None = None) -> None:
        v = var or self.pick(self.random.choice(self.families))
        if v.kind.family == VIEW and self.random.random() < 0.4:
            kind = Kind(VIEW, "?", ANY_LAYOUT)
            c = self.scalar(f"const.cast {v} : {v.kind} to {kind}", int)
            text = f"func.call @sum({c}) : ({kind}) -> i32"
            self.print(self.scalar(text, lambda c: wrap(sum(c.read())), v))
            return
        op = {TENSOR: "tensor.extract", MEMREF: "memref.load", VIEW: "const.load"}
        for position in range(len(v.kind)):
            i = self.constant(position)
            self.print(
                self.scalar(
                    f"{op[v.kind.family]} {v}[{i}] : {v.kind}",
                    lambda v, i: (v.read() if isinstance(v, Ref) else v)[i],
                    *(v, i),
                )
            )

    def print(self, number: str) -> None:
        self.effect(f"vector.print {number} : i32", self.output.append, number)

    # Control flow.

    def select(self) -> None:
        a = self.pick(self.random.choice(self.families))
        b, c = self.get(a.kind), self.condition()
        text = f"arith.select {c}, {a}, {b} : {a.kind}"
        self.define(a.kind, text, lambda c, a, b: a if c else b, c, a, b)

    def block(
        self,
        arguments: Sequence[Var],
        results: Sequence[Kind],
        terminator: Callable[[list[Var]], str],
        length: int,
        first: Callable[[], Any] | None = None,
    ) -> tuple[list[Step], list[Var]]:
        outer = self.scope, self.steps, self.to_free
        self.scope, self.steps, self.to_free = [*self.scope, *arguments], [], []
        self.depth += 1
        if first:
            first()
        for _ in range(length):
            self.random.choice(self.statements)()
        for var in self.scope[len(outer[0]) :]:
            if var.kind.family != "empty" and self.random.random() < self.curiosity:
                self.observe(var)
        yielded: list[Var] = []
        for kind in results:
            yielded.append(self.get(kind, local=False))
            # Stock One-Shot lets two loop-carried tensors share a buffer.
            if self.stock and kind.family == TENSOR and len(results) > 1:
                yielded[-1] = self.add(yielded[-1])
        for m in self.to_free:
            self.emit(f"memref.dealloc {typed([m])}")
        self.emit(terminator(yielded))
        self.depth -= 1
        steps = self.steps
        self.scope, self.steps, self.to_free = outer
        return steps, yielded

    def assign(self, results: Sequence[Var], meaning: Callable[[Env], Any]) -> None:
        self.steps.append(lambda env: env.update(zip(map(str, results), meaning(env))))
        self.scope += results

    def length(self) -> int:
        return self.random.randint(0, 4) if self.depth < 3 else 0

    def branch(self) -> None:
        kinds, c = self.kinds(0, 2), self.condition()
        results = [self.new(kind) for kind in kinds]
        # Stock One-Shot misses a write to an argument in a later block.
        if (
            self.depth == 1
            and self.random.random() < 0.3
            and (self.in_entry or not self.stock)
        ):
            yes, no, join = (self.fresh("^b") for _ in range(3))
            arguments = names([f"{r}: {r.kind}" for r in results])
            parts = [f"cf.cond_br {c}, {yes}, {no}\n{yes}:", f"{no}:"]
            parts.append(f"{join}({arguments}):")
            exit_ = f"cf.br {join}" + ("({})" if results else "")
        else:
            head = f"{names(results)} = " if results else ""
            parts = [f"{head}scf.if {c} -> ({names(kinds)}) {{", "} else {", "}"]
            exit_ = "scf.yield {}"
        arms = []
        for part in parts[:2]:
            self.emit(part)
            arms.append(
                self.block([], kinds, lambda y: exit_.format(typed(y)), self.length())
            )
        self.emit(parts[2])
        self.assign(
            results, lambda env: run(arms[not env[c]][0], env, arms[not env[c]][1])
        )

    def loop(self) -> None:
        kinds = self.kinds(1, 3)
        initial = [self.get(kind, local=False) for kind in kinds]
        carried, results = ([self.new(kind) for kind in kinds] for _ in range(2))
        zero, one, count = self.constant(0), self.constant(1), self.index(4)
        i, types = self.fresh("%i"), names(kinds)
        if self.random.random() < 0.75:
            pairs = names([f"{a} = {b}" for a, b in zip(carried, initial)])
            self.emit(
                f"{names(results)} = scf.for {i} = {zero} to {count} step {one} "
                f"iter_args({pairs}) -> ({types}) {{"
            )
            exit_ = "scf.yield {} : {}"
        else:
            before = [self.new(kind) for kind in kinds]
            j, more, step, last = (self.fresh("%s") for _ in range(4))
            pairs = names([f"{a} = {b}" for a, b in zip(before, initial)])
            self.emit(
                f"{last}, {names(results)} = scf.while ({j} = {zero}, {pairs}) "
                f": (index, {types}) -> (index, {types}) {{\n"
                f"{more} = arith.cmpi ult, {j}, {count} : index\n"
                f"scf.condition({more}) {j}, {names(before)} : index, {types}\n}} do {{\n"
                f"^bb0({i}: index, {names([f'{v}: {v.kind}' for v in carried])}):\n"
                f"{step} = arith.addi {i}, {one} : index"
            )
            exit_ = f"scf.yield {step}, {{}} : index, {{}}"
        self.indices.append(i)
        steps, yielded = self.block(
            carried, kinds, lambda y: exit_.format(names(y), types), self.length()
        )
        self.indices.pop()
        self.emit("}")

        self.assign(results, repeat(i, count, initial, carried, steps, yielded))

    def parallel_loop(self) -> None:
        """Updates the two halves of a tensor."""
        t, half = self.get(Kind(TENSOR)), Kind(TENSOR, "2")
        shared, result, i = self.new(t.kind), self.new(t.kind), self.fresh("%i")
        self.emit(
            f"{result} = scf.forall ({i}) = (0) to (4) step (2) "
            f"shared_outs({shared} = {t}) -> ({t.kind}) {{"
        )

        def body() -> None:
            piece = self.define(
                half,
                f"tensor.extract_slice {shared}[{i}] [2] [1] : {t.kind} to {half}",
                lambda t, i: t[i : i + 2],
                *(t, i),
            )
            (self.add if self.plain else self.update)(piece)

        steps, pieces = self.block(
            [],
            [half],
            lambda y: (
                f"scf.forall.in_parallel {{ tensor.parallel_insert_slice {y[0]} "
                f"into {shared}[{i}] [2] [1] : {half} into {t.kind} }}"
            ),
            0,
            body,
        )
        self.emit("}")
        self.assign(
            [result],
            lambda env: [sum((run(steps, env, pieces)[0] for env[i] in (0, 2)), ())],
        )

    def affine_loop(self) -> None:
        i = self.fresh("%i")
        self.emit(f"affine.for {i} = 0 to 2 {{")
        self.indices.append(i)
        steps, _ = self.block([], [], lambda _: "", self.length())
        self.indices.pop()
        self.emit("}")
        self.assign([], lambda env: [run(steps, env, []) for env[i] in range(2)])

    def call(self, callee: Function | None = None, k: str = "") -> None:
        if not callee and not self.functions:
            return
        f = callee or self.random.choice(self.functions)
        k = k or self.index(2)
        # A result may be any mutable argument.
        operands = [self.get(p.kind, p.kind.family != MEMREF) for p in f.parameters]
        results = [self.new(kind) for kind in f.results]
        self.emit(
            (f"{names(results)} = " if results else "")
            + f"func.call @{f.name}({names([k, *operands])}) : "
            f"({names(['index', *(v.kind for v in operands)])}) -> ({names(f.results)})"
        )
        self.assign(results, lambda env: f.call(env[k], run([], env, operands)))

    def recurse(self, f: Function) -> None:
        """Calls `f` with k - 1, unless k is 0."""
        zero, one = self.constant(0), self.constant(1)
        more = self.scalar(f"arith.cmpi ne, %k, {zero} : index", bool, "%k")
        k = self.scalar(f"arith.subi %k, {one} : index", lambda k: k - 1, "%k")
        results = [self.new(kind) for kind in f.results]
        head = f"{names(results)} = " if results else ""
        self.emit(f"{head}scf.if {more} -> ({names(f.results)}) {{")

        def arm(first: Callable[[], None] | None) -> tuple[list[Step], list[Var]]:
            return self.block(
                [], f.results, lambda y: f"scf.yield {typed(y)}", 1, first
            )

        arms = [arm(lambda: self.call(f, k))]
        self.emit("} else {")
        arms.append(arm(None))
        self.emit("}")
        self.assign(
            results,
            lambda env: run(arms[not env[more]][0], env, arms[not env[more]][1]),
        )

    def function(self, f: Function) -> None:
        self.in_entry = f.name == self.name
        self.indices = ["%k"]
        parameters = ["%k: index"]
        for p in f.parameters:
            marks = ["", "", "", " {bufferization.writable = false}"]
            marks += [] if self.stock else [" {const.readonly}"]
            mark = self.random.choice(marks) if p.kind.family == TENSOR else ""
            parameters.append(f"{p}: {p.kind}{mark}")
        visibility = self.random.choice(["", "private "])
        self.emit(
            f"func.func {visibility}@{f.name}({names(parameters)}) "
            f"-> ({names(f.results)}) {{"
        )
        recursive = not self.in_entry and self.random.random() < 0.2
        self.recursive |= recursive
        f.steps, f.returned = self.block(
            f.parameters,
            f.results,
            lambda returned: f"return {typed(returned)}",
            self.random.randint(4, 12) if self.in_entry else self.random.randint(0, 5),
            (lambda: self.recurse(f)) if recursive else None,
        )
        self.emit("}")
        self.functions.append(f)


def build_module(programs: Sequence[Program]) -> str:
    """Returns a module whose `@run` runs each program twice."""
    lines = ['module attributes {const.effects = {"@double_lent" = ["write"]}} {']
    lines += [PRELUDE, *(program.text for program in programs), "func.func @run() {"]
    for k in (1, 2):
        lines.append(f"  %c{k} = arith.constant {k} : index")
        lines.append(f"  %k{k} = call @opaque(%c{k}) : (index) -> index")
    for program in programs:
        lines += [f"  call @{program.name}(%k{k}) : (index) -> ()" for k in (1, 2)]
    return "\n".join([*lines, "  return", "}", "}", ""])
