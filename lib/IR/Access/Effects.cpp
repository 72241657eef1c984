//===- Effects.cpp - From effect words to an operand's access -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "IR/Access/Effects.h"

#include "IR/Access/ControlFlow.h"
#include "IR/AnyFunction.h"
#include "IR/References.h"
#include "llvm/ADT/StringSwitch.h"

using namespace mlir;
using namespace mlir::constmemref;

std::optional<Effects> constmemref::parseEffect(StringRef word) {
  return llvm::StringSwitch<std::optional<Effects>>(word)
      .Case("none", effect::None)
      .Case("read", effect::Read)
      .Case("write", effect::Update)
      .Case("free", effect::Free)
      .Case("view", effect::View)
      .Case("escape", effect::Escape)
      .Default(std::nullopt);
}

/// Adds the results and entry block arguments of `op` that `accept` takes.
static void addDefinedValues(Operation *op, function_ref<bool(Type)> accept,
                             SmallVectorImpl<Value> &values) {
  for (Value value : getDefinedValues(op))
    if (accept(value.getType()))
      values.push_back(value);
}

/// A view is any memref or handle that the op defines, or else an address.
static void addViews(Operation *op, SmallVectorImpl<Value> &views) {
  addDefinedValues(
      op, [](Type type) { return !isData(type) && !isToken(type); }, views);
  if (views.empty())
    llvm::append_range(views, op->getResults());
}

/// Adds the values of the same type that the op, or the parent of a terminator,
/// defines. This stands in for the control-flow interfaces where an op lacks
/// them.
static void addForwarded(OpOperand &operand, SmallVectorImpl<Value> &values) {
  Operation *op = operand.getOwner();
  Type type = operand.get().getType();
  auto sameType = [&](Type other) { return other == type; };
  if (!op->hasTrait<OpTrait::IsTerminator>())
    return addDefinedValues(op, sameType, values);

  Operation *parent = op->getParentOp();
  if (parent->getNumResults() == 0)
    return;
  addDefinedValues(parent, sameType, values);
  if (parent->getNumResults() == op->getNumOperands())
    llvm::erase_if(values, [&](Value value) {
      auto result = dyn_cast<OpResult>(value);
      return result && result.getResultNumber() != operand.getOperandNumber();
    });
}

OperandAccess constmemref::expandEffects(OpOperand &operand, Effects effects) {
  OperandAccess access;
  access.reads = effects & effect::Read;
  access.writes = effects & effect::Write;
  access.frees = effects & effect::Free;
  access.unknown = effects & effect::Unknown;
  access.usesAddress = effects & effect::Address;
  access.escapes = effects & (effect::Escape | effect::Unknown);

  Operation *op = operand.getOwner();
  if (effects & effect::View) {
    addViews(op, access.aliases);
    // A terminator has no results: it passes the view on to its parent or to
    // its successors.
    if (access.aliases.empty() && op->mightHaveTrait<OpTrait::IsTerminator>()) {
      if (!op->getNumSuccessors() && !isa<AnyFunction>(op->getParentOp()))
        addViews(op->getParentOp(), access.aliases);
      for (Block *successor : op->getSuccessors())
        llvm::append_range(access.aliases, successor->getArguments());
    }
  }
  if (effects & effect::Forward)
    addForwarded(operand, access.aliases);
  if ((effects & (effect::View | effect::Forward)) && access.aliases.empty())
    access.escapes = true;
  return access;
}

OperandAccess OperandAccess::fromList(OpOperand &operand,
                                      ArrayRef<StringRef> effects) {
  std::optional<Effects> parsed;
  if (!effects.empty())
    parsed = parseEffect(effects[std::min<size_t>(operand.getOperandNumber(),
                                                  effects.size() - 1)]);
  return expandEffects(operand, parsed.value_or(effect::Unknown));
}
