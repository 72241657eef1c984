"""Runs a generated program, and records what really happens to its memory.

A reference carries labels: the parameters that it came through, and whether it is
read-only. Tasks are generators, and a seeded scheduler interleaves their statements.
"""

import random
from dataclasses import dataclass, field

READ_ONLY = "read-only"


class UndefinedBehaviour(Exception):
    """The run accessed memory that is not there, so it shows nothing."""


@dataclass(eq=False)
class Buffer:
    value: int = 0
    is_valid: bool = True
    is_heap: bool = False


@dataclass(frozen=True)
class Reference:
    buffer: Buffer
    labels: frozenset = frozenset()

    def labelled(self, *labels):
        return Reference(self.buffer, self.labels | set(labels))


@dataclass
class Trace:
    """A parameter is the name of its function and its index."""

    output: list = field(default_factory=list)
    # A read-only reference was written or freed, or a promise was broken.
    breaks_rule: bool = False
    changed_through: set = field(default_factory=set)
    changed_during_call: set = field(default_factory=set)
    passed_invalid: set = field(default_factory=set)
    not_exclusive: set = field(default_factory=set)


@dataclass(eq=False)
class Argument:
    """An argument of a call that is running."""

    buffer: Buffer
    parameter: tuple
    promise: str
    # Whether each access so far went through the parameter.
    ways: set = field(default_factory=set)
    is_changed: bool = False


class Machine:
    def __init__(self, schedule, removed):
        self.random = random.Random(schedule)
        # The names of the clones and frees that elision has removed.
        self.removed = removed
        self.trace = Trace()
        self.null = Reference(Buffer(is_valid=False))
        self.globals = {name: Reference(Buffer()) for name in "ab"}
        self.table = Reference(Buffer(), frozenset([READ_ONLY]))
        self.slots = {}
        self.tasks = []
        self.arguments = []
        self.stores = 0

    def refute_exclusive(self, argument):
        self.trace.not_exclusive.add(argument.parameter)
        self.trace.breaks_rule |= argument.promise == "exclusive"

    def access(self, reference, changes):
        """Returns the arguments that are this memory."""
        if not reference.buffer.is_valid:
            raise UndefinedBehaviour
        arguments = [each for each in self.arguments if each.buffer is reference.buffer]
        for argument in arguments:
            argument.ways.add(argument.parameter in reference.labels)
            argument.is_changed |= changes
            if argument.is_changed and len(argument.ways) == 2:
                self.refute_exclusive(argument)
        return arguments

    def read(self, reference):
        self.access(reference, changes=False)
        return reference.buffer.value

    def change(self, reference):
        self.trace.breaks_rule |= READ_ONLY in reference.labels
        self.trace.changed_through |= reference.labels
        arguments = self.access(reference, changes=True)
        for argument in arguments:
            self.trace.changed_during_call.add(argument.parameter)
            self.trace.breaks_rule |= argument.promise == "immutable"
        return arguments

    def write(self, reference):
        self.change(reference)
        self.stores += 1
        reference.buffer.value = self.stores

    def free(self, reference):
        for argument in self.change(reference):
            if argument.parameter in reference.labels:
                self.refute_exclusive(argument)
        if not reference.buffer.is_heap:
            raise UndefinedBehaviour
        reference.buffer.is_valid = False

    def call(self, function, operands):
        values = dict(zip(["%at", "%p", "%q"], operands[-3:]), stack=[], children=[])
        values["arena"] = {shift: Buffer() for shift in (0, 8)}
        values["stack"] += values["arena"].values()
        arguments = []
        for index, promise in enumerate(function.promises):
            parameter, reference = (function.name, index), operands[index]
            if not reference.buffer.is_valid:
                if promise == "immutable":
                    raise UndefinedBehaviour
                self.trace.passed_invalid.add(parameter)
            labels = [parameter, READ_ONLY] if promise in ("readonly", "immutable") else [parameter]
            values[f"%m{index}"] = reference.labelled(*labels)
            arguments.append(Argument(reference.buffer, parameter, promise))
        self.arguments += arguments
        yield from self.run_body(function.body, values)
        for argument in arguments:
            self.arguments.remove(argument)
        for buffer in values["stack"]:
            buffer.is_valid = False
        return values.get(function.returned)

    def run_body(self, body, values):
        for statement in body:
            yield
            values[statement.result] = yield from self.run_statement(statement, values)

    def run_region(self, region, values):
        body, yielded = region
        yield from self.run_body(body, values)
        return values[yielded]

    def run_statement(self, statement, values):
        kind, regions = statement.kind, statement.regions
        operands = [values.get(name) for name in statement.operands]
        if kind in ("call", "apply"):
            callee = statement.detail[0 if operands[3] else -1]
            return (yield from self.call(callee, operands))
        if kind == "if":
            return (yield from self.run_region(regions[0 if operands[0] else 1], values))
        if kind == "loop":
            carried = operands[0]
            for is_first in (True, False):
                values.update(zip(statement.operands[1:], (carried, is_first)))
                carried = yield from self.run_region(regions[0], values)
            return carried
        if kind == "swap":
            pair = operands[:2]
            for _ in range(2):
                values.update(zip(statement.operands[2:], pair))
                pair = [pair[1], (yield from self.run_region(regions[0], values))]
            return pair[0]
        if kind in ("task", "omp_task"):
            self.tasks.append(self.run_region(regions[0], dict(values, children=[])))
            if kind == "omp_task":
                values["children"].append(self.tasks[-1])
            return self.tasks[-1]
        if kind == "taskwait":
            while any(task in self.tasks for task in values["children"]):
                yield
            return None
        if kind == "await":
            while operands[0] in self.tasks:
                yield
            return None
        if kind in ("table", "put", "get", "store_in_slot"):
            return self.run_cell(statement, *operands)
        if kind in ("field", "difference", "rebase", "save_offset", "load_offset"):
            return self.run_arithmetic(statement, *operands)
        if kind == "flag":
            first, second = operands
            truths = {"%true": True, "%false": False, "not": not first}
            truths |= {"and": first and second, "or": first or second, "one": first, "odd": first}
            return truths[statement.detail]
        if kind == "half":
            return Reference(values["arena"][statement.detail])
        if kind == "guarded":
            return self.write(operands[1]) if operands[0] else None
        return self.run_simple(statement, values, *operands)

    def run_cell(self, statement, table, flag=None, buffer=None):
        if statement.kind == "table":
            return [table, table]
        slot = int(flag) if statement.detail == "any" else statement.detail
        if statement.kind == "put":
            table[slot] = buffer
        elif statement.kind == "store_in_slot":
            self.write(table[slot])
        return table[slot]

    def run_arithmetic(self, statement, first, second):
        """An offset is the pair of addresses that it is the difference of."""
        kind = statement.kind
        if kind == "field":
            return (first, second)[statement.detail]
        if kind == "rebase":
            return first[0] if first[1].buffer is second.buffer else self.null
        if kind == "save_offset":
            self.slots[kind] = first
        if kind == "load_offset":
            return self.slots.get("save_offset", (self.null, self.null))
        return first, second

    def run_simple(self, statement, values, first=None, second=None, third=None):
        kind = statement.kind
        if kind == "clone" and statement.result in self.removed:
            return first
        if kind in ("alloc", "clone"):
            return Reference(Buffer(self.read(first) if first else 0, is_heap=True))
        if kind == "alloca":
            values["stack"].append(Buffer())
            return Reference(values["stack"][-1])
        if kind in ("store", "poke"):
            self.write(first)
        elif kind == "free" and statement.result not in self.removed:
            self.free(first)
        elif kind in ("print", "peek"):
            self.trace.output.append(self.read(first))
        elif kind == "compare":
            self.trace.output.append(first.buffer is second.buffer)
        elif kind in ("save", "save_const", "save_address", "keep"):
            self.slots[kind] = first
        elif kind == "tick" and "keep" in self.slots:
            self.write(self.slots["keep"])
        elif kind == "select":
            return second if first else third
        elif kind == "global":
            return self.globals[statement.detail]
        elif kind == "constant":
            return self.table
        elif kind == "borrow":
            return first.labelled(READ_ONLY)
        elif kind == "restore_const":
            return self.slots.get("save_const", self.null).labelled(READ_ONLY)
        elif kind in ("restore", "load_address", "give"):
            saver = {"restore": "save", "load_address": "save_address", "give": "keep"}
            return self.slots.get(saver[kind], self.null)
        return first

    def run(self, main, flags):
        # The address that @main is given is that of some memory of its caller.
        self.tasks.append(self.call(main, [Reference(Buffer()), *flags]))
        while self.tasks:
            task = self.random.choice(self.tasks)
            if next(task, self) is self:
                self.tasks.remove(task)
        return self.trace


def interpret(program, flags, schedule, removed=frozenset()):
    """Returns the trace of one run, or None if its behaviour is undefined."""
    try:
        return Machine(schedule, removed).run(program[-1], flags)
    except UndefinedBehaviour:
        return None
