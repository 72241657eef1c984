//===- Timing.cpp - When an op does its work ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The half of `AccessModel` that is about time and about other threads. An op
// counts as finished when it returns only if something says so:
//
//   memref.copy %a, %b                     finished: it declares its effects
//   %t = "acme.copy"(%a, %b) : ... -> !t   running until a wait for %t
//   "acme.spawn"() ({ ... })               running for good, on many threads
//
//===----------------------------------------------------------------------===//

#include "IR/Access/AccessModel.h"

#include "IR/References.h"
#include "mlir/Interfaces/CallInterfaces.h"
#include "mlir/Interfaces/DataLayoutInterfaces.h"
#include "mlir/Interfaces/LoopLikeInterface.h"

using namespace mlir;
using namespace mlir::constmemref;

/// Returns whether a result of `op` with this type may stand for unfinished
/// work. A type with a data layout is only data. A callee's body shows whether
/// it leaves work running, so the result of a call must be a known token.
static bool mayBeToken(Type type, Operation *op) {
  return isToken(type) || (isHandle(type) && !isa<CallOpInterface>(op) &&
                           !isa<DataLayoutTypeInterface>(type));
}

static bool declaresEffects(Operation *op) {
  return isa<MemoryEffectOpInterface>(op) ||
         op->hasTrait<OpTrait::HasRecursiveMemoryEffects>();
}

static OpTiming getDefaultTiming(Operation *op) {
  OpTiming timing;
  if (op->getNumRegions()) {
    // The body of a function or module does not run where the op stands.
    if (isa<SymbolOpInterface, AnyFunction>(op) ||
        op->hasTrait<OpTrait::SymbolTable>()) {
      timing.isParallel = op->hasAttr("gpu.kernel");
      return timing;
    }
    if (isa<RegionBranchOpInterface>(op)) {
      timing.isParallel = op->hasTrait<OpTrait::HasParallelRegion>();
      return timing;
    }
    timing.isParallel = true;
    timing.isAsynchronous = !declaresEffects(op);
  }
  for (Value result : op->getResults())
    if (mayBeToken(result.getType(), op) && !isMemoryEffectFree(op))
      timing.tokens.push_back(result);
  timing.isAsynchronous |= !timing.tokens.empty();
  return timing;
}

OpTiming AccessModel::getTiming(Operation *op) {
  if (auto described = dyn_cast<TimingOpInterface>(op))
    return described.getTiming();
  OpEntry::TimingFn timing = getEntry(op).timing;
  return timing ? timing(op) : getDefaultTiming(op);
}

/// Returns whether an effect changes memory that is no buffer operand.
static bool isUnseenChange(const MemoryEffects::EffectInstance &instance) {
  Value value = instance.getValue();
  return isa<MemoryEffects::Write, MemoryEffects::Free>(instance.getEffect()) &&
         isa<SideEffects::DefaultResource>(instance.getResource()) &&
         !(value && isBuffer(value.getType()));
}

bool AccessModel::mayMakeHiddenChange(Operation *op) {
  // Behind a token from elsewhere may be any work. That of this function's own
  // ops is counted where they stand.
  auto isFromElsewhere = [&](Value token) {
    Operation *maker = token.getDefiningOp();
    return !maker || isa<CallOpInterface>(maker) ||
           !(getTiming(maker).isAsynchronous ||
             hasEffect<MemoryEffects::Allocate>(maker, token));
  };
  OpTiming timing = getTiming(op);
  if (timing.synchronizes || llvm::any_of(timing.waitsFor, isFromElsewhere))
    return true;
  if (op->hasTrait<OpTrait::IsTerminator>() ||
      op->hasTrait<OpTrait::SymbolTable>() ||
      isa<SymbolOpInterface, AnyFunction>(op) ||
      hasRole(op, role::TouchesOnlyOperands))
    return false;
  if (isDescribed(op))
    return llvm::any_of(op->getOpOperands(), [&](OpOperand &operand) {
      return isHandle(operand.get().getType()) && !get(operand).onlyReads();
    });

  if (auto declares = dyn_cast<MemoryEffectOpInterface>(op)) {
    SmallVector<MemoryEffects::EffectInstance> effects;
    declares.getEffects(effects);
    return llvm::any_of(effects, isUnseenChange);
  }
  if (op->hasTrait<OpTrait::HasRecursiveMemoryEffects>())
    return false;
  return !getEntry(op).describesAccess() ||
         llvm::any_of(op->getOperandTypes(), isHandle);
}

bool AccessModel::mayMakeHiddenRead(Operation *op) {
  auto declares = dyn_cast<MemoryEffectOpInterface>(op);
  if (!declares || llvm::any_of(op->getOperandTypes(), isBuffer))
    return false;
  SmallVector<MemoryEffects::EffectInstance> effects;
  declares.getEffectsOnResource(SideEffects::DefaultResource::get(), effects);
  return llvm::any_of(effects, [](const auto &instance) {
    return isa<MemoryEffects::Read>(instance.getEffect());
  });
}
