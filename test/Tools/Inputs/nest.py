"""Prints a program that nests in the given way: nest.py KIND DEPTH."""

import sys

kind, depth = sys.argv[1], int(sys.argv[2])


def nest(before, inside, after):
    return before * depth + inside + after * depth


def with_attribute(value):
    return f"module attributes {{a.b = {value}}} {{}}"


def regions():
    load = "%x = memref.load %m[] : memref<f32>\nmemref.store %x, %y[] : memref<f32>\n"
    return (
        "func.func @f(%c: !const.memref<f32>, %y: memref<f32>, %b: i1) {\n"
        "%m = const.borrow %c : !const.memref<f32>\n"
        + nest("scf.if %b {\n", load, "}\n")
        + "return\n}"
    )


def aliases():
    chain = "".join(f"#a{i + 1} = [#a{i}] // ]]\n" for i in range(depth))
    return "#a0 = 0\n" + chain + with_attribute(f"#a{depth}")


def results():
    chain = "".join(f"!f{i + 1} = () -> !f{i}\n" for i in range(depth))
    return "!f0 = i32\n" + chain + with_attribute(f"!f{depth}")


def flat():
    """Much that looks like nesting, and is none."""
    brackets = "{([<" * depth
    sets = ", ".join(["affine_set<(d0) : (d0 - 1 >= 0, d0 <= 4)>"] * depth)
    chain = "".join(f"#a{i + 1} = #a{i}\n" for i in range(depth))
    types = "".join(f"func.func private @f{i}(() -> i32)\n" for i in range(depth))
    value = f'["\\\\", "\\"{brackets}", {sets}, #a{depth}]'
    return f"// {brackets}\n#a0 = [-1]\n{chain}{with_attribute(value)}\n{types}"


KINDS = {
    "aliases": aliases,
    "arrays": lambda: with_attribute(nest("[", "", "]")),
    "flat": flat,
    "modules": lambda: nest(
        "module {\n", "func.func private @f(!const.memref<f32>)\n", "}\n"
    ),
    "negations": lambda: with_attribute(f"affine_map<(d0) -> ({nest('-', 'd0', '')})>"),
    "regions": regions,
    "remainders": lambda: with_attribute(
        f"affine_map<(d0) -> (d0 mod {'7mod ' * depth}3)>"
    ),
    "results": results,
    "tuples": lambda: (
        f"func.func private @f({nest('tuple<', '!const.memref<f32>', '>')})"
    ),
    "types": lambda: f"func.func private @f({nest('!const.memref<1x', 'f32', '>')})",
}
print(KINDS[kind]())
