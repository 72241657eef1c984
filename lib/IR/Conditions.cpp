//===- Conditions.cpp - The run-time conditions of an op ------------------===//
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

/// The most literals kept, and the most operators looked through for one flag.
constexpr unsigned kMaxLiterals = 16;

void Conditions::add(Literal literal) {
  if (llvm::is_contained(literals, Literal(literal.first, !literal.second))) {
    impossible = true;
  } else if (!llvm::is_contained(literals, literal)) {
    if (literals.size() == kMaxLiterals)
      literals.erase(literals.begin());
    literals.push_back(literal);
  }
}

/// If `flag == truth` implies truths for the operands of its defining op,
/// appends them to `implied` and returns true.
static bool lookThrough(Value flag, bool truth,
                        SmallVectorImpl<Conditions::Literal> &implied) {
  Operation *op = flag.getDefiningOp();
  if (isa_and_nonnull<arith::ExtSIOp, arith::ExtUIOp>(op)) {
    implied.emplace_back(op->getOperand(0), truth);
    return true;
  }
  if (!op || !flag.getType().isInteger(1))
    return false;
  if (auto compare = dyn_cast<arith::CmpIOp>(op)) {
    bool isEqual = compare.getPredicate() == arith::CmpIPredicate::eq;
    if ((!isEqual && compare.getPredicate() != arith::CmpIPredicate::ne) ||
        !matchPattern(compare.getRhs(), m_Zero()))
      return false;
    implied.emplace_back(compare.getLhs(), truth != isEqual);
  } else if (isa<arith::XOrIOp>(op) &&
             matchPattern(op->getOperand(1), m_One())) {
    implied.emplace_back(op->getOperand(0), !truth);
  } else if (truth ? isa<arith::AndIOp>(op) : isa<arith::OrIOp>(op)) {
    for (Value operand : op->getOperands())
      implied.emplace_back(operand, truth);
  } else {
    return false;
  }
  return true;
}

void Conditions::assume(Value flag, bool truth) {
  SmallVector<Literal> pending = {{flag, truth}};
  for (unsigned step = 0; step < kMaxLiterals && !pending.empty(); ++step) {
    auto [value, holds] = pending.pop_back_val();
    if (APInt constant; matchPattern(value, m_ConstantInt(&constant)))
      impossible |= constant.isZero() == holds;
    else if (!lookThrough(value, holds, pending))
      add({value, holds});
  }
}

void Conditions::assume(const Conditions &other) {
  impossible |= other.impossible;
  for (Literal literal : other.literals)
    add(literal);
}

void Conditions::assumeSuccessor(Operation *op, unsigned index) {
  if (isa<cf::CondBranchOp>(op) ||
      op->getName().getStringRef() == "llvm.cond_br")
    assume(op->getOperand(0), index == 0);
}

void Conditions::keepOnly(function_ref<bool(Value)> isWanted) {
  llvm::erase_if(literals,
                 [&](Literal literal) { return !isWanted(literal.first); });
}

/// Returns the nearest block that has always been entered before `block` is, in
/// the same function, or null.
Block *PathConditions::getDominator(Block *block) {
  if (!block->isEntryBlock())
    if (DominanceInfoNode *node = dominance.getNode(block))
      return node->getIDom()->getBlock();
  Operation *parent = block->getParentOp();
  return parent->mightHaveTrait<OpTrait::IsIsolatedFromAbove>()
             ? nullptr
             : parent->getBlock();
}

/// Returns what the branch into `block` says, if there is only one.
static Conditions getConditionsOfEntry(Block *block) {
  Conditions conditions;
  auto loop = dyn_cast<scf::WhileOp>(block->getParentOp());
  if (loop && block == loop.getAfterBody()) {
    conditions.assume(loop.getConditionOp().getCondition(), true);
  } else if (block->isEntryBlock() && isa<scf::IfOp>(block->getParentOp())) {
    conditions.assume(block->getParentOp()->getOperand(0),
                      block->getParent()->getRegionNumber() == 0);
  } else if (block->hasOneUse()) {
    BlockOperand &edge = *block->use_begin();
    conditions.assumeSuccessor(edge.getOwner(), edge.getOperandNumber());
  }
  return conditions;
}

const Conditions &PathConditions::getAt(Block *block) {
  const Conditions *known = &conditions.front();
  // Most ops stand right in the body of a function.
  if (block->isEntryBlock() &&
      block->getParentOp()->hasTrait<OpTrait::IsIsolatedFromAbove>())
    return *known;

  SmallVector<Block *> unseen;
  for (; block; block = getDominator(block)) {
    if (const Conditions *found = byBlock.lookup(block)) {
      known = found;
      break;
    }
    unseen.push_back(block);
  }
  for (Block *next : llvm::reverse(unseen)) {
    Conditions own = getConditionsOfEntry(next);
    if (own.isImpossible() || !own.getLiterals().empty()) {
      Conditions &both = conditions.emplace_back(*known);
      both.assume(own);
      known = &both;
    }
    byBlock[next] = known;
  }
  return *known;
}

Conditions PathConditions::getAt(OpOperand &operand) {
  Conditions result = getAt(operand.getOwner()->getBlock());
  if (auto dealloc = dyn_cast<bufferization::DeallocOp>(operand.getOwner()))
    if (operand.getOperandNumber() < dealloc.getMemrefs().size())
      result.assume(dealloc.getConditions()[operand.getOperandNumber()], true);
  return result;
}
