"""Makes small random programs, as trees that can be both printed and interpreted.

Every buffer is a memref<2xi32>. Every function but @main takes two buffers, an
address and two flags. Each program draws its own subset of the statements, so that
a rare combination is not always hidden by a common one.
"""

import random
from dataclasses import dataclass, field


@dataclass
class Statement:
    kind: str
    result: str = ""
    operands: tuple = ()
    # A symbol, a number, or for control flow "scf" or "cf".
    detail: object = None
    # Each is a list of statements and the buffer that it yields.
    regions: tuple = ()


@dataclass
class Function:
    name: str
    returns: bool
    # For each of the two buffers: "", "readonly", "immutable" or "exclusive".
    promises: tuple
    body: list = field(default_factory=list)
    returned: str = ""


# The programs before this seed are those that release 0.1 can read too.
FIRST_EXCLUSIVE_SEED = 3000
ALWAYS = ["alloc", "store", "print", "call", "call"]
FEATURES = [
    ["alloca"],
    ["global"],
    ["constant"],
    ["borrow"],
    ["select"],
    ["if", "jump"],
    ["loop"],
    ["free", "if"],
    ["clone", "clone", "print"],
    ["clone", "compare"],
    ["indirect"],
    ["task", "await", "jump"],
    ["address", "save_address", "load_address", "poke"],
    ["save", "restore"],
    ["save_const", "restore_const"],
    ["keep", "tick"],
    ["keep", "give"],
    ["echo"],
    ["peek"],
    ["flag", "select", "if", "constant"],
    ["flag", "guarded", "guarded", "constant"],
    ["apply", "apply", "constant"],
    ["table", "put", "put", "get", "get", "if", "constant"],
    ["table", "put", "put", "store_in_slot", "loop", "constant"],
    ["address", "address", "field", "poke", "constant"],
    ["address", "address", "difference", "rebase", "poke", "constant"],
    ["address", "difference", "save_offset", "load_offset", "rebase", "poke", "constant"],
    ["swap", "alloc"],
    ["half", "half", "swap"],
    ["omp_task", "taskwait", "loop"],
]


@dataclass
class Scope:
    buffers: list
    addresses: list
    flags: list
    tokens: list
    tables: list = field(default_factory=list)
    offsets: list = field(default_factory=list)
    depth: int = 0
    # Only a function's own region may have several blocks.
    has_blocks: bool = True

    def nested(self, has_blocks):
        lists = (self.buffers, self.addresses, self.flags, self.tokens)
        return Scope(*map(list, (*lists, self.tables, self.offsets)), self.depth + 1, has_blocks)


class Generator:
    def __init__(self, seed):
        self.random = random.Random(seed)
        features = self.random.sample(FEATURES, self.random.randint(2, 5))
        self.kinds = ALWAYS + [kind for feature in features for kind in feature]
        self.functions = []
        self.count = 0
        self.weights = [8, 1, 1, 4 if seed >= FIRST_EXCLUSIVE_SEED else 0]

    def name(self):
        self.count += 1
        return f"%v{self.count}"

    def pick(self, values):
        """Prefers recent values, which makes for longer chains."""
        return self.random.choice(values + values[-2:])

    def define(self, values, kind, *operands, detail=None, regions=()):
        statement = Statement(kind, self.name(), operands, detail, regions)
        values.append(statement.result)
        return statement

    def region(self, scope):
        body = self.statements(scope, self.random.randint(1, 3))
        return body, self.pick(scope.buffers)

    def control_flow(self, kind, scope):
        if scope.depth == 2:
            return None
        if kind in ("task", "omp_task"):
            region = self.region(scope.nested(False))
            return self.define(scope.tokens if kind == "task" else [], kind, regions=(region,))
        if kind == "swap":
            inner = scope.nested(False)
            carried = self.name(), self.name()
            inner.buffers += carried
            operands = (self.pick(scope.buffers), self.pick(scope.buffers), *carried)
            regions = (self.region(inner),)
            return self.define(scope.buffers, kind, *operands, regions=regions)
        style = self.random.choice(["scf", "cf"]) if scope.has_blocks else "scf"
        if kind == "if":
            arms = tuple(self.region(scope.nested(style == "cf")) for _ in range(2))
            flag = self.pick(scope.flags)
            return self.define(scope.buffers, kind, flag, detail=style, regions=arms)
        inner = scope.nested(style == "cf")
        carried, first = self.name(), self.name()
        inner.buffers.append(carried)
        inner.flags.append(first)
        operands = self.pick(scope.buffers), carried, first
        regions = (self.region(inner),)
        return self.define(scope.buffers, kind, *operands, detail=style, regions=regions)

    def call(self, kind, scope):
        if not self.functions:
            return None
        callee = self.random.choice(self.functions)
        alike = [other for other in self.functions if other.returns == callee.returns]
        callees = (callee, self.random.choice(alike)) if kind == "indirect" else (callee,)
        values = (scope.buffers, scope.buffers, scope.addresses, scope.flags, scope.flags)
        operands = map(self.pick, values)
        results = scope.buffers if callee.returns else []
        kind = "apply" if kind == "apply" else "call"
        return self.define(results, kind, *operands, detail=callees)

    def cell(self, kind, scope):
        """A slot is a constant, or else chosen by a flag."""
        if kind == "table":
            return None if scope.depth else self.define(scope.tables, kind, self.pick(scope.buffers))
        if not scope.tables:
            return None
        operands = self.pick(scope.tables), self.pick(scope.flags), self.pick(scope.buffers)
        slot = self.random.choice([0, 1] if kind == "store_in_slot" else [0, 0, 1, 1, "any"])
        return self.define(scope.buffers if kind == "get" else [], kind, *operands, detail=slot)

    def arithmetic(self, kind, scope):
        first, second = self.pick(scope.addresses), self.pick(scope.addresses)
        if kind == "field":
            return self.define(scope.addresses, kind, first, second, detail=self.random.randrange(2))
        if kind in ("difference", "load_offset"):
            return self.define(scope.offsets, kind, first, second)
        if not scope.offsets:
            return None
        results = scope.addresses if kind == "rebase" else []
        return self.define(results, kind, self.pick(scope.offsets), first)

    def statement(self, kind, scope):
        """Returns None if that kind of statement cannot stand here."""
        buffer, other = self.pick(scope.buffers), self.pick(scope.buffers)
        if kind in ("if", "loop", "task", "omp_task", "swap"):
            return self.control_flow(kind, scope)
        if kind in ("call", "indirect", "apply"):
            return self.call(kind, scope)
        if kind in ("table", "put", "get", "store_in_slot"):
            return self.cell(kind, scope)
        if kind in ("field", "difference", "rebase", "save_offset", "load_offset"):
            return self.arithmetic(kind, scope)
        if kind == "half":
            return self.define(scope.buffers, kind, detail=self.random.choice([0, 8]))
        if kind == "flag":
            detail = self.random.choice(["%true", "%false", "not", "and", "or", "one", "odd"])
            flags = self.pick(scope.flags), self.pick(scope.flags)
            return self.define(scope.flags, kind, *flags, detail=detail)
        if (kind == "jump" and not scope.has_blocks) or (kind == "alloca" and scope.depth):
            return None
        if kind == "await":
            tokens = scope.tokens
            return self.define([], kind, self.pick(tokens)) if tokens else None
        if kind == "global":
            return self.define(scope.buffers, kind, detail=self.random.choice("ab"))
        address = self.pick(scope.addresses)
        results, operands = {
            "alloc": (scope.buffers, ()),
            "alloca": (scope.buffers, ()),
            "constant": (scope.buffers, ()),
            "give": (scope.buffers, ()),
            "restore": (scope.buffers, ()),
            "restore_const": (scope.buffers, ()),
            "borrow": (scope.buffers, (buffer,)),
            "clone": (scope.buffers, (buffer,)),
            "echo": (scope.buffers, (buffer,)),
            "select": (scope.buffers, (self.pick(scope.flags), buffer, other)),
            "address": (scope.addresses, (buffer,)),
            "load_address": (scope.addresses, ()),
            "save_address": ([], (address,)),
            "poke": ([], (address,)),
            "compare": ([], (buffer, other)),
            "guarded": ([], (self.pick(scope.flags), buffer)),
            "taskwait": ([], ()),
            "jump": ([], ()),
            "tick": ([], ()),
        }.get(kind, ([], (buffer,)))
        return self.define(results, kind, *operands)

    def statements(self, scope, count):
        made = (self.statement(self.random.choice(self.kinds), scope) for _ in range(count))
        return [statement for statement in made if statement]

    def program(self):
        """Returns the functions, each callee before its callers."""
        for index in range(self.random.randint(1, 3)):
            promises = self.random.choices(["", "readonly", "immutable", "exclusive"], self.weights, k=2)
            function = Function(f"f{index}", self.random.random() < 0.3, tuple(promises))
            scope = Scope(["%m0", "%m1"], ["%at"], ["%p", "%q"], [])
            function.body = self.statements(scope, self.random.randint(1, 5))
            function.returned = self.pick(scope.buffers)
            self.functions.append(function)

        scope = Scope([], ["%at"], ["%p", "%q"], [])
        start = [self.define(scope.buffers, "alloc") for _ in range(2)]
        body = start + self.statements(scope, self.random.randint(4, 12))
        return [*self.functions, Function("main", False, (), body)]
