//===- Conditions.cpp - The run-time conditions of a free -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "IR/Conditions.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace mlir::constmemref;

/// The most literals kept, and the most blocks and operators looked through.
constexpr unsigned kMaxLiterals = 16;

void Conditions::assume(Value condition, bool truth) {
  SmallVector<Literal> pending = {{condition, truth}};
  for (unsigned step = 0; step < kMaxLiterals && !pending.empty(); ++step) {
    auto [value, holds] = pending.pop_back_val();
    Operation *op = value.getDefiningOp();
    if (APInt constant; matchPattern(value, m_ConstantInt(&constant))) {
      impossible |= constant.isZero() == holds;
    } else if (isa_and_nonnull<arith::XOrIOp>(op) &&
               matchPattern(op->getOperand(1), m_One())) {
      pending.emplace_back(op->getOperand(0), !holds);
    } else if (holds ? isa_and_nonnull<arith::AndIOp>(op)
                     : isa_and_nonnull<arith::OrIOp>(op)) {
      for (Value operand : op->getOperands())
        pending.emplace_back(operand, holds);
    } else if (llvm::is_contained(literals, Literal(value, !holds))) {
      impossible = true;
    } else if (literals.size() < kMaxLiterals &&
               !llvm::is_contained(literals, Literal(value, holds))) {
      literals.emplace_back(value, holds);
    }
  }
}

void Conditions::assumeSuccessor(Operation *op, unsigned index) {
  if (isa<cf::CondBranchOp>(op))
    assume(op->getOperand(0), index == 0);
}

void Conditions::assumeEntryOf(Block *block) {
  if (block->isEntryBlock() && isa<scf::IfOp>(block->getParentOp())) {
    assume(block->getParentOp()->getOperand(0),
           block->getParent()->getRegionNumber() == 0);
  } else if (block->hasOneUse()) {
    BlockOperand &edge = *block->use_begin();
    assumeSuccessor(edge.getOwner(), edge.getOperandNumber());
  }
}

Conditions Conditions::ofFree(OpOperand &operand) {
  Conditions conditions;
  Operation *op = operand.getOwner();
  if (auto dealloc = dyn_cast<bufferization::DeallocOp>(op))
    if (operand.getOperandNumber() < dealloc.getMemrefs().size())
      conditions.assume(dealloc.getConditions()[operand.getOperandNumber()],
                        true);
  Block *block = op->getBlock();
  for (unsigned step = 0; block && step < kMaxLiterals; ++step) {
    conditions.assumeEntryOf(block);
    Operation *parent = block->getParentOp();
    if (Block *predecessor = block->getSinglePredecessor())
      block = predecessor;
    else if (!parent->mightHaveTrait<OpTrait::IsIsolatedFromAbove>())
      block = parent->getBlock();
    else
      break;
  }
  return conditions;
}
