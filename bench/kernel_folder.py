"""Times a folder of kernels that nobody has annotated, for `kernels.py BUILD FOLDER`.

Each file has one public function without results, which takes scalars and memrefs of the
identity layout. A dynamic extent is taken to be two more than the largest loop bound or
static extent in the file, and an integer argument to be the smallest static extent. The
function is compiled in five forms, by --const-to-llvm and then Clang:

  plain      with facts=false
  Polly      plain, with LLVM's polyhedral optimizer
  private    made private beside a caller that allocates each buffer, after --const-infer
  public     as it stands, after --const-infer --const-specialize
  reordered  public, and then --const-reorder-loops

A C program calls each form directly, on the same buffers, which it fills anew for each
call. All forms must leave the same bytes. They take turns, in a rotating order. A speed-up
is the median, over the rounds, of the plain time divided by the other time of that round.

Targets, on PolyBench at MEDIUM size: the geometric mean of the last form is at least 1.7, and
1.3 times Polly's. It is nowhere more than 5% slower than the form before it.
"""

import math
import re
import statistics
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

FORMS = ("plain", "Polly", "private", "public", "reordered")
ROUNDS = 21
SPECIALIZE = ("--const-infer", "--const-specialize")
C_TYPES = {"f32": "float", "f64": "double", "i32": "int32_t", "i64": "int64_t", "index": "int64_t"}
HEADER = re.compile(r"func\.func (@[\w$.]+)\((.*)\) \{")

Execute = Callable[[list[str], str], str]


@dataclass
class Argument:
    type: str
    element: str
    # None for a scalar.
    sizes: list[int] | None


def parse_arguments(path: Path, text: str) -> tuple[list[Argument], int]:
    """Also returns the value for integer arguments."""
    headers = HEADER.findall(text)
    if len(headers) != 1:
        sys.exit(f"{path}: expected one public function, without results or attributes")
    extents = [int(size) for size in re.findall(r"(?<=[<x])(\d+)x", text)]
    bounds = [int(bound) for bound in re.findall(r" to (\d+)", text)]
    dynamic = max(extents + bounds, default=64) + 2
    arguments = []
    for type_ in re.findall(r"%\w+: ([^,]+)", headers[0][1]):
        memref = re.fullmatch(r"memref<((?:[\d?]+x)*)(\w+)>", type_)
        element = memref[2] if memref else type_
        if element not in C_TYPES:
            sys.exit(f"{path}: cannot pass an argument of type {type_}")
        sizes = None
        if memref:
            sizes = [dynamic if size == "?" else int(size) for size in memref[1].split("x")[:-1]]
        arguments.append(Argument(type_, element, sizes))
    return arguments, min(extents, default=dynamic - 2)


def add_caller(text: str, name: str, arguments: list[Argument]) -> str:
    """Makes the kernel private. The caller is there for inference, and never runs."""
    lines = [f"func.func @{name}_caller() {{", "%size = arith.constant 1 : index"]
    for index, argument in enumerate(arguments):
        sizes = ", ".join(["%size"] * argument.type.count("?"))
        op = "ub.poison" if argument.sizes is None else f"memref.alloc({sizes})"
        lines.append(f"%a{index} = {op} : {argument.type}")
    operands = ", ".join(f"%a{index}" for index in range(len(arguments)))
    types = ", ".join(argument.type for argument in arguments)
    lines += [f"func.call @{name}({operands}) : ({types}) -> ()", "return", "}"]
    return text.replace(f"func.func @{name}(", "\n".join(lines) + f"\nfunc.func private @{name}(")


def compile_form(execute: Execute, opt: str, form: str, name: str, text: str) -> str:
    passes = {
        "private": ["--const-infer", "--const-to-llvm"],
        "public": [*SPECIALIZE, "--const-to-llvm"],
        "reordered": [*SPECIALIZE, "--const-reorder-loops", "--const-to-llvm"],
    }.get(form, ["--const-to-llvm=facts=false"])
    llvm = execute(["mlir-translate", "--mlir-to-llvmir"], execute([opt, *passes], text))
    # The C program keeps the buffers apart, as the caller that inference saw does.
    return llvm.replace(f"define internal void @{name}(", f"define void @{name}(")


def write_c(names: list[str], arguments: list[Argument], integer: int) -> tuple[str, str]:
    """Returns the functions that call each form, and the rest of the kernel's table entry."""
    types, values, buffers = [], [], list[str]()
    for argument in arguments:
        scalar, sizes = C_TYPES[argument.element], argument.sizes
        if sizes is None:
            types.append(scalar)
            values.append("1.5" if argument.element.startswith("f") else str(integer))
            continue
        strides = [math.prod(sizes[dim + 1 :]) for dim in range(len(sizes))]
        types += ["void *"] * 2 + ["int64_t"] * (1 + 2 * len(sizes))
        values += [f"data[{len(buffers)}]"] * 2 + list(map(str, [0, *sizes, *strides]))
        buffers.append(f"{{{math.prod(sizes)} * sizeof({scalar}), fill_{scalar}}}")
    functions = "".join(
        f"void {name}({', '.join(types)});\n"
        f"static void call_{name}(void **data) {{ {name}({', '.join(values)}); }}\n"
        for name in names
    )
    calls = ", ".join(f"call_{name}" for name in names)
    return functions, f"{{{calls}}}, {len(buffers)}, (Buffer[]){{{', '.join(buffers)}}}"


def write_sources(
    execute: Execute, opt: str, flags: list[str], files: list[Path], directory: Path
) -> list[str]:
    """Returns the files to link. The kernels among them are compiled with `flags`."""
    sources, functions, entries = [], [], []
    for number, path in enumerate(files):
        text = execute([opt, str(path)], "")
        arguments, integer = parse_arguments(path, text)
        names = [f"kernel{number}_{index}" for index in range(len(FORMS))]
        for form, name in zip(FORMS, names, strict=True):
            renamed = HEADER.sub(rf"func.func @{name}(\2) {{", text)
            if form == "private":
                renamed = add_caller(renamed, name, arguments)
            sources.append(directory / f"{name}.o")
            polly = ["-mllvm", "-polly"] if form == "Polly" else []
            clang = ["clang", *flags, *polly, "-c", "-x", "ir", "-", "-o", str(sources[-1])]
            execute(clang, compile_form(execute, opt, form, name, renamed))
        own_functions, entry = write_c(names, arguments, integer)
        functions.append(own_functions)
        entries.append(f"{{{entry}}},\n")
    sources.append(directory / "table.c")
    sources[-1].write_text(
        f'#include "{Path(__file__).with_suffix(".h").resolve()}"\n{"".join(functions)}'
        f"const Kernel kernels[] = {{\n{''.join(entries)}}};\n"
        f"const int kernelCount = {len(files)};\n"
    )
    return [str(Path(__file__).with_suffix(".c")), *map(str, sources)]


def report(files: list[Path], output: str) -> None:
    rounds: list[list[list[float]]] = [[] for _ in files]
    for line in output.splitlines():
        number, *times = line.split()
        rounds[int(number)].append(list(map(float, times)))
    print(f"{'kernel':<16}{'plain, us':>10}" + "".join(f"{form:>10}" for form in FORMS[1:]))
    table = []
    for path, rows in zip(files, rounds, strict=True):
        gains = [statistics.median(row[0] / row[k] for row in rows) for k in range(1, len(FORMS))]
        table.append(gains)
        plain = statistics.median(row[0] for row in rows) / 1e3
        print(f"{path.stem:<16}{plain:>10.1f}" + "".join(f"{gain:>10.2f}" for gain in gains))
    means = map(statistics.geometric_mean, zip(*table, strict=True))
    print(f"{'geometric mean':<26}" + "".join(f"{mean:>10.2f}" for mean in means))
