//===- ConstTraits.td - What an op does to its operands -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_IR_CONSTTRAITS_TD
#define CONSTMEMREF_IR_CONSTTRAITS_TD

include "mlir/IR/OpBase.td"

def OperandAccessOpInterface : OpInterface<"OperandAccessOpInterface"> {
  let cppNamespace = "::mlir::constmemref";
  let description = [{
    Says what an op does to the memory behind each operand. It takes precedence
    over upstream's interfaces, and every const pass believes it.
  }];
  let methods = [
    InterfaceMethod<"Returns what the op does through `operand`.",
      "::mlir::constmemref::OperandAccess", "getOperandAccess",
      (ins "::mlir::OpOperand &":$operand)>
  ];
}

def TimingOpInterface : OpInterface<"TimingOpInterface"> {
  let cppNamespace = "::mlir::constmemref";
  let description = [{
    Says when an op does its work: whether it may return before that is done,
    by which tokens it can be waited for, and whether its regions run in
    parallel.
  }];
  let methods = [
    InterfaceMethod<"Returns when the op does its work.",
      "::mlir::constmemref::OpTiming", "getTiming">
  ];
}

def ReadOnlyResultOpInterface : OpInterface<"ReadOnlyResultOpInterface"> {
  let cppNamespace = "::mlir::constmemref";
  let description = [{
    Says which memref results of an op are read-only, though their type is not
    const. Unlike the trait `ConstReadOnlyResults`, it can be attached to an op
    of another project, and can depend on the op's attributes.
  }];
  let methods = [
    InterfaceMethod<"Returns whether `result` must not be written or freed.",
      "bool", "isReadOnlyResult", (ins "::mlir::OpResult":$result)>
  ];
}

/// Implements `OperandAccessOpInterface` from a list in the words of
/// `const.effects`, one for each operand. The last one repeats.
class ConstEffects<list<string> effects> : TraitList<[
  OperandAccessOpInterface,
  NativeOpTrait<"constmemref::ListsEffects", [], [{
    ::mlir::constmemref::OperandAccess
    getOperandAccess(::mlir::OpOperand &operand) {
      return ::mlir::constmemref::OperandAccess::fromList(operand, {"}] #
        !interleave(effects, "\", \"") # [{"});
    }
  }]>
]> {
  assert !not(!empty(effects)), "ConstEffects needs at least one effect";
  assert !empty(!filter(e, effects, !empty(!filter(known,
      ["none", "read", "write", "free", "view", "escape"], !eq(e, known))))),
    "an effect is one of none, read, write, free, view and escape";
}

/// The op only reads its operands, and keeps none of them.
def ConstReadsOperands : ConstEffects<["read"]>;

/// The op's memref results are read-only, whether or not their type is const.
def ConstReadOnlyResults : NativeOpTrait<"constmemref::ReadOnlyResults">;

#endif // CONSTMEMREF_IR_CONSTTRAITS_TD
