//===- Conditions.cpp - The run-time conditions of an op ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "IR/Access/Conditions.h"

#include "IR/AnyFunction.h"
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
    if (literals.size() == kMaxLiterals) {
      literals.erase(literals.begin());
      isIncomplete = true;
    }
    literals.push_back(literal);
  }
}

/// Recognizes the argument of a block at which the two ways from one
/// `cf.cond_br` meet again, with at most one block on each way.
static std::optional<Choice> findChoiceOfBranch(BlockArgument argument) {
  cf::CondBranchOp split;
  std::array<Value, 2> arms;
  for (BlockOperand &edge : argument.getOwner()->getUses()) {
    BlockOperand *first = &edge;
    if (Block *between = edge.getOwner()->getBlock();
        isa<cf::BranchOp>(edge.getOwner()) && between->hasOneUse())
      first = &*between->use_begin();
    auto branch = dyn_cast<cf::CondBranchOp>(first->getOwner());
    if (!branch || (split && branch != split) ||
        branch->getBlock() == argument.getOwner())
      return std::nullopt;
    split = branch;
    arms[first->getOperandNumber()] =
        cast<BranchOpInterface>(edge.getOwner())
            .getSuccessorOperands(
                edge.getOperandNumber())[argument.getArgNumber()];
  }
  if (!arms[0] || !arms[1])
    return std::nullopt;
  return Choice{split.getCondition(), arms[0], arms[1]};
}

std::optional<Choice> constmemref::findChoice(Value value) {
  if (auto argument = dyn_cast<BlockArgument>(value))
    return findChoiceOfBranch(argument);
  if (auto select = value.getDefiningOp<SelectLikeOpInterface>();
      select && select.getCondition().getType().isInteger(1))
    return Choice{select.getCondition(), select.getTrueValue(),
                  select.getFalseValue()};
  auto branch = value.getDefiningOp<scf::IfOp>();
  if (!branch)
    return std::nullopt;
  unsigned index = cast<OpResult>(value).getResultNumber();
  return Choice{branch.getCondition(), branch.thenYield().getOperand(index),
                branch.elseYield().getOperand(index)};
}

/// Returns the truth of `flag` if it is a constant.
static std::optional<bool> getConstantTruth(Value flag) {
  APInt constant;
  if (!matchPattern(flag, m_ConstantInt(&constant)))
    return std::nullopt;
  // The attribute of an `llvm.mlir.constant` may be wider than its result.
  if (auto type = dyn_cast<IntegerType>(flag.getType()))
    constant = constant.zextOrTrunc(type.getWidth());
  return !constant.isZero();
}

/// If one of the two operands of `op` is a constant, returns the other one, and
/// the truth of that constant.
static std::optional<std::pair<Value, bool>> splitOffConstant(Operation *op) {
  for (unsigned index : {1, 0})
    if (std::optional<bool> truth = getConstantTruth(op->getOperand(index)))
      return std::pair(op->getOperand(1 - index), *truth);
  return std::nullopt;
}

/// `lookThrough` for a comparison with a constant:
///
///   x == 0   means that x is false
///   x != 0   means that x is true
///   x == 5   only implies that x is true
///   x != 5   says nothing of x
static bool lookThroughCompare(arith::CmpIOp compare, bool truth,
                               SmallVectorImpl<Conditions::Literal> &implied) {
  auto operands = splitOffConstant(compare);
  bool testsEqual = compare.getPredicate() == arith::CmpIPredicate::eq;
  if (!operands ||
      (!testsEqual && compare.getPredicate() != arith::CmpIPredicate::ne))
    return false;
  auto [number, isNonZero] = *operands;
  bool isEqual = truth == testsEqual;
  if (!isNonZero)
    implied.emplace_back(number, !isEqual);
  else if (isEqual)
    implied.emplace_back(number, true);
  return !isNonZero;
}

/// Appends what `flag == truth` implies for the operands of its defining op.
/// Returns true if that is equivalent to it. Otherwise, even if something was
/// appended, the flag itself must be kept.
static bool lookThrough(Value flag, bool truth,
                        SmallVectorImpl<Conditions::Literal> &implied) {
  Operation *op = flag.getDefiningOp();
  if (isa_and_nonnull<arith::ExtSIOp, arith::ExtUIOp>(op)) {
    implied.emplace_back(op->getOperand(0), truth);
    return true;
  }
  if (!flag.getType().isInteger(1))
    return false;
  // `select %a, %b, false` is `a && b`, and so is a branch that short-circuits.
  // If it is true, its constant arm was not taken, so %a and %b are true.
  if (std::optional<Choice> choice = findChoice(flag)) {
    for (bool arm : {true, false})
      if (getConstantTruth(choice->get(arm)) == !truth)
        implied.append({{choice->condition, !arm}, {choice->get(!arm), truth}});
    return false;
  }
  if (!op)
    return false;
  if (truth ? isa<arith::AndIOp>(op) : isa<arith::OrIOp>(op)) {
    for (Value operand : op->getOperands())
      implied.emplace_back(operand, truth);
    // Keep `a && b` itself too. Otherwise a later `!(a && b)`, which implies
    // nothing about a or b, would not be seen to contradict it.
    return false;
  }
  if (auto operands =
          isa<arith::XOrIOp>(op) ? splitOffConstant(op) : std::nullopt) {
    implied.emplace_back(operands->first, truth != operands->second);
    return true;
  }
  if (auto compare = dyn_cast<arith::CmpIOp>(op))
    return lookThroughCompare(compare, truth, implied);

  if (truth && isa<arith::TruncIOp>(op))
    implied.emplace_back(op->getOperand(0), true);
  return false;
}

void Conditions::assume(Value flag, bool truth) {
  SmallVector<Literal> pending = {{flag, truth}};
  for (unsigned step = 0; step < kMaxLiterals && !pending.empty(); ++step) {
    auto [value, holds] = pending.pop_back_val();
    if (std::optional<bool> constant = getConstantTruth(value))
      impossible |= *constant != holds;
    else if (!lookThrough(value, holds, pending))
      add({value, holds});
  }
  isIncomplete |= !pending.empty();
}

void Conditions::assume(const Conditions &other) {
  impossible |= other.impossible;
  isIncomplete |= other.isIncomplete;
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

static bool comparesInputs(arith::CmpIOp compare) {
  Value lhs = compare.getLhs(), rhs = compare.getRhs();
  bool mayCompareAddresses =
      lhs.getType().isIndex() && !splitOffConstant(compare) &&
      llvm::is_contained({arith::CmpIPredicate::eq, arith::CmpIPredicate::ne},
                         compare.getPredicate());
  // The canonicalizer turns `!(a < b)` into `a >= b`. If both comparisons
  // exist, they are tied in a way that we do not follow, so neither is a free
  // input.
  auto isNegation = [&](Operation *user) {
    auto other = dyn_cast<arith::CmpIOp>(user);
    return other && other.getLhs() == lhs && other.getRhs() == rhs &&
           other.getPredicate() ==
               arith::invertPredicate(compare.getPredicate());
  };
  return !mayCompareAddresses && !lhs.getType().isInteger(1) &&
         llvm::none_of(lhs.getUsers(), isNegation);
}

static bool isInput(Value flag) {
  Operation *op = flag.getDefiningOp();
  if (!op)
    return flag.getParentBlock()->isEntryBlock() &&
           isa<AnyFunction>(flag.getParentBlock()->getParentOp());
  if (auto compare = dyn_cast<arith::CmpIOp>(op))
    return comparesInputs(compare);
  // Deallocation keeps its flags as `i1`, and takes them from its own ops and
  // from calls.
  return !flag.getType().isInteger(1) || isa<arith::CmpFOp>(op);
}

bool Conditions::testsOnlyInputs() const {
  return !isIncomplete &&
         llvm::all_of(llvm::make_first_range(literals), isInput);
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

/// Returns the branch into `block` if there is only one, other than those that
/// come back to it in a loop.
static BlockOperand *findSoleEntry(Block *block,
                                   const DominanceInfo &dominance) {
  return llvm::find_singleton<BlockOperand>(
      block->getUses(), [&](BlockOperand &edge, bool) {
        return dominance.dominates(block, edge.getOwner()->getBlock()) ? nullptr
                                                                       : &edge;
      });
}

/// Returns what the one way into `block` says.
static Conditions getConditionsOfEntry(Block *block,
                                       const DominanceInfo &dominance) {
  Conditions conditions;
  auto loop = dyn_cast<scf::WhileOp>(block->getParentOp());
  if (loop && block == loop.getAfterBody()) {
    conditions.assume(loop.getConditionOp().getCondition(), true);
  } else if (block->isEntryBlock() && isa<scf::IfOp>(block->getParentOp())) {
    conditions.assume(block->getParentOp()->getOperand(0),
                      block->getParent()->getRegionNumber() == 0);
  } else if (BlockOperand *edge = findSoleEntry(block, dominance)) {
    conditions.assumeSuccessor(edge->getOwner(), edge->getOperandNumber());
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
    Conditions own = getConditionsOfEntry(next, dominance);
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
