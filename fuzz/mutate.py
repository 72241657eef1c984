"""Mutations of MLIR text. Most keep it well formed, so that they reach the passes."""

import re
from collections.abc import Callable
from random import Random

Mutation = Callable[[Random, str, list[str]], str]

TOKEN = r"[%@^#!]?[\w.]+|\S"
VALUE = r"%\w+"
MEMREF_BODY = r"(?<=memref<)[^<>]*(?:<[^<>]*>[^<>]*)*(?=>)"
BODIES = [
    "f32", "0xf32", "*xf32", "?xf32", "4xi1", "?x?xf16", "4xindex", "4xf32, 3",
    "4xvector<2xf32>", "4xcomplex<f32>", "2xmemref<4xf32>", "2x!const.memref<4xf32>",
    "4xf32, strided<[?], offset: ?>", "4xf32, affine_map<(d0)[s0] -> (d0 + s0)>",
    "4xf32, #gpu.address_space<workgroup>", "9223372036854775807xf32",
]  # fmt: skip
ARGUMENT_ATTRIBUTES = ["const.readonly", "const.immutable", "const.readonly = 1"]
EFFECTS = ["none", "read", "write", "free", "view", "escape"]


def pick(random: Random, pattern: str, text: str, default: str = "") -> str:
    matches: list[str] = re.findall(pattern, text, re.MULTILINE)
    return random.choice(matches or [default])


def replace_one(random: Random, pattern: str, template: str, text: str) -> str:
    """Replaces one match. In the template, \\0 stands for what matched."""
    matches = list(re.finditer(pattern, text, re.MULTILINE))
    if not matches:
        return text
    match = random.choice(matches)
    return (
        text[: match.start()] + template.replace("\\0", match[0]) + text[match.end() :]
    )


def use_another_value(random: Random, text: str, pool: list[str]) -> str:
    return replace_one(random, VALUE, pick(random, VALUE, text), text)


def call_another_symbol(random: Random, text: str, pool: list[str]) -> str:
    return replace_one(random, r"@\w+", pick(random, r"@\w+", text), text)


def change_a_type_everywhere(random: Random, text: str, pool: list[str]) -> str:
    body = pick(random, MEMREF_BODY, text)
    return text.replace(f"memref<{body}>", f"memref<{random.choice(BODIES)}>")


def change_a_type_once(random: Random, text: str, pool: list[str]) -> str:
    return replace_one(random, MEMREF_BODY, random.choice(BODIES), text)


def annotate_an_argument(random: Random, text: str, pool: list[str]) -> str:
    argument = r"%\w+: [\w.!]+<[^<>]*>(?=[,)])"
    attribute = random.choice(ARGUMENT_ATTRIBUTES)
    return replace_one(random, argument, f"\\0 {{{attribute}}}", text)


def change_visibility(random: Random, text: str, pool: list[str]) -> str:
    visibility = random.choice(["", "private "])
    return replace_one(
        random, r"func\.func (private )?", f"func.func {visibility}", text
    )


def wrap_in_a_module(random: Random, text: str, pool: list[str]) -> str:
    name = pick(random, r"(?<= )(?:[a-z_]+\.[a-z_]+|@\w+)", text, "a.b")
    effects = ", ".join(
        f'"{e}"' for e in random.choices(EFFECTS, k=random.randint(1, 3))
    )
    attribute = random.choice(
        ["", 'const.allow = "fuzz"', f'const.effects = {{"{name}" = [{effects}]}}']
    )
    return replace_one(
        random,
        r"^module \{\n(?:.*\n)*?\}$",
        f"module attributes {{{attribute}}} {{\n\\0\n}}",
        text,
    )


def edit_lines(random: Random, text: str, pool: list[str]) -> str:
    lines = text.splitlines() or [""]
    source = random.randrange(len(lines))
    line = lines[source]
    match random.randrange(4):
        case 0:
            del lines[source]
        case 1:
            lines.insert(random.randrange(len(lines)), lines.pop(source))
        case 2:
            lines.insert(source + 1, re.sub(r"^\s*%\w+(:\d+)? =", "", line))
        case _:
            foreign = random.choice(random.choice(pool).splitlines() or [""])
            lines.insert(
                source, re.sub(VALUE, lambda _: pick(random, VALUE, text), foreign)
            )
    return "\n".join(lines)


def edit_a_token(random: Random, text: str, pool: list[str]) -> str:
    other = pick(random, TOKEN, random.choice(pool))
    return replace_one(random, TOKEN, random.choice(["", other, f"\\0 {other}"]), text)


def change_a_number(random: Random, text: str, pool: list[str]) -> str:
    number = random.choice([-1, 0, 1, 2, 3, 2**31, 2**63 - 1])
    return replace_one(random, r"(?<=[ \[<(])\d+\b", str(number), text)


MUTATIONS: list[Mutation] = [
    annotate_an_argument,
    call_another_symbol,
    change_a_number,
    change_a_type_everywhere,
    change_a_type_once,
    change_visibility,
    edit_a_token,
    edit_lines,
    use_another_value,
    wrap_in_a_module,
]


def mutate(random: Random, pool: list[str]) -> str:
    text = random.choice(pool)
    for mutation in random.choices(MUTATIONS, k=random.randint(1, 2)):
        text = mutation(random, text, pool)
    return text
