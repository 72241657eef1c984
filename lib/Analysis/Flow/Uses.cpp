//===- Uses.cpp - What a use may do with a reference ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Flow/Uses.h"

#include "IR/References.h"
#include "mlir/IR/BuiltinTypes.h"

using namespace mlir;
using namespace mlir::constmemref;

UseKinds constmemref::classifyUse(OpOperand &operand,
                                  const OperandAccess &access) {
  UseKinds kinds = use::None;
  if (access.reads)
    kinds |= use::Read;
  if (access.writes)
    kinds |= use::Write;
  if (access.frees)
    kinds |= use::Free;
  if (access.escapes)
    kinds |= access.unknown ? use::UnknownOp : use::Keep;
  if (access.storedIn)
    kinds |= use::Store;
  if (access.usesAddress)
    kinds |= use::Address;
  for (Value alias : access.aliases)
    if (!findMemRef(alias.getType()) && findMemRef(operand.get().getType()))
      kinds |=
          isa<TensorType>(alias.getType()) ? use::ShowAsTensor : use::Address;
  return kinds;
}

StringRef constmemref::getUseName(UseKinds kind) {
  static constexpr StringLiteral kNames[] = {"read",
                                             "write",
                                             "free",
                                             "conditional-free",
                                             "unknown-op",
                                             "keep",
                                             "external-call",
                                             "unknown-call",
                                             "unseen-memory",
                                             "private-global",
                                             "unsafe-cast",
                                             "store",
                                             "return",
                                             "store-for-caller",
                                             "read-only-return",
                                             "show-as-tensor",
                                             "const-escape",
                                             "trusted-op",
                                             "trusted-call",
                                             "trusted-unknown-call",
                                             "address"};
  static_assert(1U << (std::size(kNames) - 1) == use::Last);
  assert(llvm::has_single_bit(uint32_t(kind)) && "expected one kind");
  return kNames[llvm::countr_zero(uint32_t(kind))];
}
