"""A front end that builds its IR with MLIR's Python bindings."""

import inspect
import io

import constmemref
from mlir import ir
from mlir.dialects import func, memref


def get_callers_location():
    frame = inspect.stack()[2]
    return ir.Location.file(frame.filename, frame.lineno, 1)


def assign(target, source):
    memref.CopyOp(source, target, loc=get_callers_location())


with ir.Context(), ir.Location.unknown():
    module = ir.Module.create()
    array = ir.MemRefType.get([4], ir.F32Type.get())
    with ir.InsertionPoint(module.body):
        kernel = func.FuncOp("kernel", ([array, array], []))
    kernel.arg_attrs = [ir.DictAttr.get({"const.readonly": ir.UnitAttr.get()}), ir.DictAttr.get()]
    with ir.InsertionPoint(kernel.add_entry_block()):
        weights, result = kernel.arguments
        assign(result, weights)
        # CHECK-COUNT-3: front_end.py:[[@LINE+1]]: error: 'memref.copy' writes to read-only memory (rule C3)
        assign(weights, result)
        func.ReturnOp([])

# Later versions hold the properties of an op, whose order differs between releases of MLIR.
bytecode = io.BytesIO()
module.operation.write_bytecode(bytecode, desired_version=4)
for form in (module, bytecode.getvalue(), constmemref.run(module, "const-infer")):
    (finding,) = constmemref.check(form)
    print(finding)


def run_or_refuse(module):
    try:
        return constmemref.run(module, "const-infer")
    except constmemref.Error as error:
        return str(error)


# Versions of MLIR number the kinds of an atomic differently, and the generic form has the number.
ATOMIC = """func.func @f(%m: memref<f32>, %x: f32) {
  %old = memref.atomic_rmw mulf %x, %m[] : (f32, memref<f32>) -> f32
  return
}"""
with ir.Context():
    module = ir.Module.parse(ATOMIC)
assert "atomic_rmw mulf" in run_or_refuse(module)
bytecode = io.BytesIO()
module.operation.write_bytecode(bytecode, desired_version=4)
assert run_or_refuse(bytecode.getvalue()) == "this bytecode is from MLIR 19; pass its text instead"

# This clause is a property that later versions have renamed.
with ir.Context():
    module = ir.Module.parse("omp.parallel proc_bind(close) { omp.terminator }")
assert "proc_bind(close)" in run_or_refuse(module)
