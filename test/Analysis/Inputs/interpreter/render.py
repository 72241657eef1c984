"""Prints a generated program as an MLIR module."""

M = "memref<2xi32>"
C = "!const.memref<2xi32>"
TABLE = f"memref<2x{M}>"
PAIR = "!llvm.struct<(ptr, ptr)>"
PARAMETERS = f"({M}, {M}, index, i1, i1)"


def apply_helper(name, results):
    signature = f"{PARAMETERS} -> ({results})"
    return f"""\
func.func private @{name}(%f: {signature}, %m0: {M}, %m1: {M}, %at: index, %p: i1, %q: i1) -> ({results}) {{
{"%r = " if results else ""}call_indirect %f(%m0, %m1, %at, %p, %q) : {signature}
return {f"%r : {results}" if results else ""}
}}"""


def slot_helper(slot):
    return f"""\
func.func private @store_in_slot{slot}(%table: {TABLE}, %x: i32) {{
%m = affine.load %table[{slot}] : {TABLE}
affine.store %x, %m[0] : {M}
return
}}"""


PRELUDE = f"""\
{apply_helper("apply", "")}
{apply_helper("apply_and_return", M)}
{slot_helper(0)}
{slot_helper(1)}
memref.global "private" @offset_slot : memref<index> = dense<0>
memref.global "private" @a : {M} = dense<0>
memref.global "private" @b : {M} = dense<0>
memref.global "private" constant @table : {M} = dense<0>
memref.global "private" @slot : memref<{M}> = uninitialized
memref.global "private" @const_slot : memref<{C}> = uninitialized
memref.global "private" @address_slot : memref<index> = dense<0>
func.func private @keep({M})
func.func private @tick()
func.func private @give() -> {M}
func.func private @echo({M}) -> {M}
func.func private @peek({M} {{const.readonly}})"""

# The IR verifier stops at a merge. A write that it found would end the whole batch.
BORROW = f"""RESULT_b = const.borrow RESULT_c : {C}
RESULT = arith.select %true, RESULT_b, RESULT_b : {M}"""

# RESULT is the statement's name, and also the stem of its temporaries. The ops that
# clone elision may remove carry that name as an attribute.
TEMPLATES = {
    "alloc": f"RESULT = memref.alloc() : {M}",
    "alloca": f"RESULT = memref.alloca() : {M}",
    "global": f"RESULT = memref.get_global @DETAIL : {M}",
    "constant": f"RESULT = memref.get_global @table : {M}",
    "select": f"RESULT = arith.select OP0, OP1, OP2 : {M}",
    "borrow": f"""RESULT_c = const.cast OP0 : {M} to {C}
{BORROW}""",
    "clone": f"""RESULT_c = const.cast OP0 : {M} to {C}
RESULT = const.clone RESULT_c {{name = "RESULT"}} : {C} to {M}""",
    "free": f'memref.dealloc OP0 {{name = "RESULT"}} : {M}',
    "store": f"memref.store %one, OP0[%c0] : {M}",
    "print": f"""RESULT = memref.load OP0[%c0] : {M}
vector.print RESULT : i32""",
    "address": f"RESULT = memref.extract_aligned_pointer_as_index OP0 : {M} -> index",
    "compare": f"""RESULT_a = memref.extract_aligned_pointer_as_index OP0 : {M} -> index
RESULT_b = memref.extract_aligned_pointer_as_index OP1 : {M} -> index
RESULT = arith.cmpi eq, RESULT_a, RESULT_b : index
vector.print RESULT : i1""",
    "poke": """RESULT_i = arith.index_cast OP0 : index to i64
RESULT = llvm.inttoptr RESULT_i : i64 to !llvm.ptr
llvm.store %one, RESULT : i32, !llvm.ptr""",
    "save_address": """RESULT_g = memref.get_global @address_slot : memref<index>
memref.store OP0, RESULT_g[] : memref<index>""",
    "load_address": """RESULT_g = memref.get_global @address_slot : memref<index>
RESULT = memref.load RESULT_g[] : memref<index>""",
    "save": f"""RESULT_g = memref.get_global @slot : memref<{M}>
memref.store OP0, RESULT_g[] : memref<{M}>""",
    "restore": f"""RESULT_g = memref.get_global @slot : memref<{M}>
RESULT = memref.load RESULT_g[] : memref<{M}>""",
    "save_const": f"""RESULT_g = memref.get_global @const_slot : memref<{C}>
RESULT_c = const.cast OP0 : {M} to {C}
memref.store RESULT_c, RESULT_g[] : memref<{C}>""",
    "restore_const": f"""RESULT_g = memref.get_global @const_slot : memref<{C}>
RESULT_c = memref.load RESULT_g[] : memref<{C}>
{BORROW}""",
    "keep": f"func.call @keep(OP0) : ({M}) -> ()",
    "peek": f"func.call @peek(OP0) : ({M}) -> ()",
    "tick": "func.call @tick() : () -> ()",
    "give": f"RESULT = func.call @give() : () -> {M}",
    "echo": f"RESULT = func.call @echo(OP0) : ({M}) -> {M}",
    "flag not": "RESULT = arith.xori OP0, %true : i1",
    "flag and": """RESULT_no = arith.constant false
RESULT = arith.select OP0, OP1, RESULT_no : i1""",
    "flag or": "RESULT = arith.select OP0, %true, OP1 : i1",
    "flag one": """RESULT_n = arith.extui OP0 : i1 to i32
RESULT = arith.cmpi eq, %one, RESULT_n : i32""",
    "flag odd": """RESULT_n = arith.extui OP0 : i1 to i8
RESULT = arith.trunci RESULT_n : i8 to i1""",
    "flag %true": "RESULT = arith.constant true",
    "flag %false": "RESULT = arith.constant false",
    "guarded": f"scf.if OP0 {{\nmemref.store %one, OP1[%c0] : {M}\n}}",
    "half": f"RESULT = memref.view %arena[%cDETAIL][] : memref<16xi8> to {M}",
    "table": f"""RESULT = memref.alloca() : {TABLE}
memref.store OP0, RESULT[%c0] : {TABLE}
memref.store OP0, RESULT[%c1] : {TABLE}""",
    "put": f"memref.store OP2, OP0[%cDETAIL] : {TABLE}",
    "put any": f"""RESULT = arith.index_castui OP1 : i1 to index
memref.store OP2, OP0[RESULT] : {TABLE}""",
    "get": f"RESULT = memref.load OP0[%cDETAIL] : {TABLE}",
    "get any": f"""RESULT_i = arith.index_castui OP1 : i1 to index
RESULT = memref.load OP0[RESULT_i] : {TABLE}""",
    "store_in_slot": f"func.call @store_in_slotDETAIL(OP0, %one) : ({TABLE}, i32) -> ()",
    "field": f"""RESULT_i = arith.index_cast OP0 : index to i64
RESULT_j = arith.index_cast OP1 : index to i64
RESULT_p = llvm.inttoptr RESULT_i : i64 to !llvm.ptr
RESULT_q = llvm.inttoptr RESULT_j : i64 to !llvm.ptr
RESULT_0 = llvm.mlir.poison : {PAIR}
RESULT_1 = llvm.insertvalue RESULT_p, RESULT_0[0] : {PAIR}
RESULT_2 = llvm.insertvalue RESULT_q, RESULT_1[1] : {PAIR}
RESULT_f = llvm.extractvalue RESULT_2[DETAIL] : {PAIR}
RESULT_k = llvm.ptrtoint RESULT_f : !llvm.ptr to i64
RESULT = arith.index_cast RESULT_k : i64 to index""",
    "difference": "RESULT = arith.subi OP0, OP1 : index",
    "rebase": "RESULT = index.add OP1, OP0",
    "save_offset": """RESULT_g = memref.get_global @offset_slot : memref<index>
memref.store OP0, RESULT_g[] : memref<index>""",
    "load_offset": """RESULT_g = memref.get_global @offset_slot : memref<index>
RESULT = memref.load RESULT_g[] : memref<index>""",
    "swap": f"""\
RESULT, RESULT_b = scf.for RESULT_i = %c0 to %c2 step %c1 iter_args(OP2 = OP0, OP3 = OP1) -> ({M}, {M}) {{
BODY0
scf.yield OP3, YIELD0 : {M}, {M}
}}""",
    "omp_task": "omp.task {\nBODY0\nomp.terminator\n}",
    "taskwait": "omp.taskwait",
    "jump": "cf.br ^LABEL\n^LABEL:",
    "await": "async.await OP0 : !async.token",
    "task": "RESULT = async.execute {\nBODY0\nasync.yield\n}",
    "if scf": f"""RESULT = scf.if OP0 -> {M} {{
BODY0
scf.yield YIELD0 : {M}
}} else {{
BODY1
scf.yield YIELD1 : {M}
}}""",
    "if cf": f"""cf.cond_br OP0, ^LABEL_then, ^LABEL_else
^LABEL_then:
BODY0
cf.br ^LABEL(YIELD0 : {M})
^LABEL_else:
BODY1
cf.br ^LABEL(YIELD1 : {M})
^LABEL(RESULT: {M}):""",
    "loop scf": f"""\
RESULT = scf.for RESULT_i = %c0 to %c2 step %c1 iter_args(OP1 = OP0) -> {M} {{
OP2 = arith.cmpi eq, RESULT_i, %c0 : index
BODY0
scf.yield YIELD0 : {M}
}}""",
    "loop cf": f"""cf.br ^LABEL_body(OP0, %true : {M}, i1)
^LABEL_body(OP1: {M}, OP2: i1):
BODY0
cf.cond_br OP2, ^LABEL_body(YIELD0, %false : {M}, i1), ^LABEL(YIELD0 : {M})
^LABEL(RESULT: {M}):""",
}

CONSTANTS = """%c0 = arith.constant 0 : index
%c1 = arith.constant 1 : index
%c2 = arith.constant 2 : index
%c8 = arith.constant 8 : index
%arena = memref.alloca() : memref<16xi8>
%one = arith.constant 1 : i32
%true = arith.constant true
%false = arith.constant false"""

ATTRIBUTES = {
    "": "",
    "readonly": " {const.readonly}",
    "immutable": " {const.immutable, const.readonly}",
    "exclusive": " {const.exclusive}",
}


def call_template(callees):
    """Of two callees, the first flag picks one."""
    signature = f"{PARAMETERS} -> {M if callees[0].returns else '()'}"
    result = "RESULT = " if callees[0].returns else ""
    tail = f"(OP0, OP1, OP2, OP3, OP4) : {signature}"
    if len(callees) == 1:
        return f"{result}func.call @{callees[0].name}{tail}"
    return f"""RESULT_a = func.constant @{callees[0].name} : {signature}
RESULT_b = func.constant @{callees[1].name} : {signature}
RESULT_f = arith.select OP3, RESULT_a, RESULT_b : {signature}
{result}func.call_indirect RESULT_f{tail}"""


def apply_template(callee):
    results = M if callee.returns else ""
    signature = f"{PARAMETERS} -> ({results})"
    call = "RESULT = func.call @apply_and_return" if results else "func.call @apply"
    return f"""RESULT_f = func.constant @{callee.name} : {signature}
{call}(RESULT_f, OP0, OP1, OP2, OP3, OP4) : ({signature}, {PARAMETERS[1:]} -> ({results})"""


def render_statement(statement):
    if statement.kind == "call":
        text = call_template(statement.detail)
    elif statement.kind == "apply":
        text = apply_template(statement.detail[0])
    else:
        text = TEMPLATES.get(f"{statement.kind} {statement.detail}")
        text = text or TEMPLATES[statement.kind]
    text = text.replace("RESULT", statement.result).replace("LABEL", statement.result[1:])
    text = text.replace("DETAIL", str(statement.detail))
    for index, operand in enumerate(statement.operands):
        text = text.replace(f"OP{index}", operand)
    for index, (body, yielded) in enumerate(statement.regions):
        text = text.replace(f"YIELD{index}", yielded)
        text = text.replace(f"BODY{index}", render_body(body))
    return text


def render_body(body):
    return "\n".join(map(render_statement, body))


def render_function(function):
    buffers = "".join(
        f"%m{index}: {M}{ATTRIBUTES[promise]}, "
        for index, promise in enumerate(function.promises)
    )
    private = "" if function.name == "main" else "private "
    return f"""\
func.func {private}@{function.name}({buffers}%at: index, %p: i1, %q: i1)\
{f" -> {M}" if function.returns else ""} {{
{CONSTANTS}
{render_body(function.body)}
return{f" {function.returned} : {M}" if function.returns else ""}
}}"""


def render(name, program):
    return "\n".join([f"module @{name} {{", PRELUDE, *map(render_function, program), "}"])
