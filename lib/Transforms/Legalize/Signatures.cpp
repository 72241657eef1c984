//===- Signatures.cpp - From const.readonly to const types ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
//   func.func @f(%m: memref<4xf32> {const.readonly})
//     =>
//   func.func @f(%c: !const.memref<4xf32>) {
//     %m = const.borrow %c
//
// Each call gets a `const.cast` of its operand. For a result it is the other
// way round: each return gets a cast, and each call a borrow.
//
// Functions that meet in one function value must keep one type. They form a
// group, and an argument or result is retyped only if it is read-only in all.
//
//===----------------------------------------------------------------------===//

#include "Transforms/Legalize/Legalize.h"

#include "Analysis/Flow/Explain.h"
#include "ConstMemRef/IR/ConstOps.h"
#include "IR/ConstAttributes.h"
#include "Transforms/Legalize/TypeTrial.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "llvm/ADT/IntEqClasses.h"
#include "llvm/ADT/SmallBitVector.h"

using namespace mlir;
using namespace mlir::constmemref;

namespace {
/// The arguments and results of a signature that become const.
struct Positions {
  llvm::SmallBitVector arguments, results;

  bool any() const { return arguments.any() || results.any(); }
};
} // namespace

/// `getInterface` is null only for a foreign function. None gets here, because
/// a function value that such a function takes is unknown, and so is never
/// retyped.
static void setSignature(const Function &function, TypeRange inputs,
                         TypeRange results) {
  FunctionOpInterface op = function.op.getInterface();
  op.setType(op.cloneTypeWith(inputs, results));
}

static Positions findReadOnlyMemRefs(const Function &function,
                                     ArgumentFilter filter) {
  AnyFunction op = function.op;
  Positions positions{llvm::SmallBitVector(op.getNumArguments()),
                      llvm::SmallBitVector(op.getNumResults())};
  for (auto [index, type] : llvm::enumerate(op.getArgumentTypes()))
    positions.arguments[index] =
        isa<BaseMemRefType, ConstMemRefType>(type) &&
        op.getArgAttr(index, ConstDialect::kReadonlyAttrName) &&
        filter(function, index);
  for (unsigned index : llvm::seq(op.getNumResults()))
    positions.results[index] = op.getInterface().getResultAttr(
                                   index, ConstDialect::kReadonlyAttrName) &&
                               isReadOnlyResult(op, index);
  return positions;
}

static SmallVector<Type> withConst(ArrayRef<Type> types,
                                   const llvm::SmallBitVector &indices) {
  SmallVector<Type> result(types);
  for (unsigned index : indices.set_bits())
    result[index] = addConst(result[index]);
  return result;
}

static SmallVector<Operation *> findReturns(const Function &function,
                                            const CallGraph &callGraph) {
  SmallVector<Operation *> returns;
  for (Block &block : function.op.getFunctionBody())
    if (!block.empty() && callGraph.getReturnedFrom(&block.back()) &&
        block.back().getNumOperands() == function.op.getNumResults())
      returns.push_back(&block.back());
  return returns;
}

//===----------------------------------------------------------------------===//
// May a function be retyped?
//===----------------------------------------------------------------------===//

/// Returns the first of `function`, its calls and its returns whose verifier
/// refuses const at `positions`. No interface says that, so this tries it out.
static Operation *findRefusingOp(const Function &function,
                                 const Positions &positions,
                                 const CallGraph &callGraph) {
  TypeTrial trial(function.op.getContext());
  trial.setSignature(
      function.op.getInterface(),
      withConst(function.op.getArgumentTypes(), positions.arguments),
      withConst(function.op.getResultTypes(), positions.results));
  SmallVector<Operation *> ops = {function.op};
  for (const CallSite *site : function.callSites) {
    // This op takes its types from the function value, which is retyped with
    // the function.
    if (isa<func::CallIndirectOp>(site->op))
      continue;
    if (site->target || site->arguments.size() != positions.arguments.size() ||
        (positions.results.any() &&
         site->op->getNumResults() != positions.results.size()))
      return site->op;
    ops.push_back(site->op);
    for (unsigned index : positions.arguments.set_bits())
      trial.addConst(site->arguments[index]);
    for (unsigned index : positions.results.set_bits())
      trial.addConst(site->op->getResult(index));
  }
  if (positions.results.any()) {
    for (Operation *op : findReturns(function, callGraph)) {
      ops.push_back(op);
      for (unsigned index : positions.results.set_bits())
        trial.addConst(op->getOpOperand(index));
    }
  }
  auto *refusing =
      llvm::find_if(ops, [&](Operation *op) { return !trial.isValid(op); });
  return refusing == ops.end() ? nullptr : *refusing;
}

/// Returns whether `function` can take const at `positions`. If not, emits a
/// remark with the reason.
static bool canRetype(const Function &function, const Positions &positions,
                      const CallGraph &callGraph) {
  auto explain = [&] {
    return emitRemark(function.op.getLoc())
           << symbolName(function) << " keeps 'const.readonly', because ";
  };
  if (!function.op.getInterface()) {
    explain() << "its op is not registered";
    return false;
  }
  if (function.hasOpaqueUses) {
    explain() << "it may be used other than by a call that this pass sees";
    return false;
  }
  Operation *refusing = findRefusingOp(function, positions, callGraph);
  if (refusing)
    (explain() << quoteName(refusing) << " does not take a const type")
            .attachNote(refusing->getLoc())
        << "let it take one, such as with 'AnyConstOrPlainMemRef'";
  return !refusing;
}

//===----------------------------------------------------------------------===//
// Retyping
//===----------------------------------------------------------------------===//

static void dropReadOnlyAttrs(MutableArrayRef<DictionaryAttr> attrs,
                              const llvm::SmallBitVector &indices) {
  for (unsigned index : indices.set_bits()) {
    NamedAttrList list(attrs[index]);
    list.erase(ConstDialect::kReadonlyAttrName);
    attrs[index] = list.getDictionary(attrs[index].getContext());
  }
}

/// Makes `value` const, and gives its users a borrow.
static void retypeAndBorrow(OpBuilder &builder, Value value) {
  Type plain = value.getType();
  value.setType(addConst(plain));
  if (plain == value.getType() || value.use_empty())
    return;
  auto borrow = BorrowOp::create(builder, value.getLoc(), plain, value);
  value.replaceAllUsesExcept(borrow, borrow);
}

static void castOperands(MutableArrayRef<OpOperand> operands,
                         const llvm::SmallBitVector &indices) {
  for (unsigned index : indices.set_bits()) {
    OpOperand &use = operands[index];
    OpBuilder builder(use.getOwner());
    if (!isa<ConstMemRefType>(use.get().getType()))
      use.set(CastOp::create(builder, use.getOwner()->getLoc(), use.get()));
  }
}

static void retypeFunction(const Function &function, const Positions &positions,
                           const CallGraph &callGraph) {
  FunctionOpInterface op = function.op.getInterface();
  setSignature(function, withConst(op.getArgumentTypes(), positions.arguments),
               withConst(op.getResultTypes(), positions.results));
  SmallVector<DictionaryAttr> argumentAttrs, resultAttrs;
  op.getAllArgAttrs(argumentAttrs);
  dropReadOnlyAttrs(argumentAttrs, positions.arguments);
  op.setAllArgAttrs(argumentAttrs);
  op.getAllResultAttrs(resultAttrs);
  dropReadOnlyAttrs(resultAttrs, positions.results);
  op.setAllResultAttrs(resultAttrs);
  if (op.isExternal())
    return;

  auto builder = OpBuilder::atBlockBegin(&op.front());
  for (unsigned index : positions.arguments.set_bits())
    retypeAndBorrow(builder, op.getArgument(index));
  for (Operation *exit : findReturns(function, callGraph))
    castOperands(exit->getOpOperands(), positions.results);
}

static void retypeCall(const CallSite &site, const Positions &positions) {
  castOperands(site.arguments, positions.arguments);
  OpBuilder builder(site.op);
  builder.setInsertionPointAfter(site.op);
  for (unsigned index : positions.results.set_bits())
    retypeAndBorrow(builder, site.op->getResult(index));
}

/// Retypes a function value, and the signature that it is passed or returned
/// by.
static void retypeValue(Value value, const Positions &positions,
                        const CallGraph &callGraph) {
  auto type = cast<FunctionType>(value.getType());
  value.setType(type.clone(withConst(type.getInputs(), positions.arguments),
                           withConst(type.getResults(), positions.results)));
  if (const Function *owner = callGraph.getOwnerOfArgument(value)) {
    SmallVector<Type> inputs(owner->op.getArgumentTypes());
    inputs[cast<BlockArgument>(value).getArgNumber()] = value.getType();
    setSignature(*owner, inputs, owner->op.getResultTypes());
  }
  for (OpOperand &use : value.getUses()) {
    const Function *owner = callGraph.getReturnedFrom(use.getOwner());
    if (!owner)
      continue;
    SmallVector<Type> results(owner->op.getResultTypes());
    results[use.getOperandNumber()] = value.getType();
    setSignature(*owner, owner->op.getArgumentTypes(), results);
  }
}

void constmemref::retypeSignatures(Operation *root, ArgumentFilter filter) {
  AccessModel model;
  SymbolTableCollection symbols;
  CallGraph callGraph(root, model, symbols);
  const auto &values = callGraph.getFunctionValues();
  unsigned numFunctions = callGraph.getFunctions().size();
  auto getMember = [&](Value value) -> unsigned {
    return numFunctions + (values.find(value) - values.begin());
  };

  llvm::IntEqClasses groups(numFunctions + values.size());
  for (const auto &[value, info] : values) {
    for (const Function *target : info.targets)
      groups.join(getMember(value), target->index);
    for (Value next : info.flowsTo)
      groups.join(getMember(value), getMember(next));
  }
  groups.compress();

  std::vector<std::optional<Positions>> retyped(groups.getNumClasses());
  for (const Function &function : callGraph.getFunctions()) {
    Positions own = findReadOnlyMemRefs(function, filter);
    if (own.any() && !canRetype(function, own, callGraph))
      own = {};
    std::optional<Positions> &shared = retyped[groups[function.index]];
    shared = shared ? Positions{shared->arguments & own.arguments,
                                shared->results & own.results}
                    : own;
  }
  for (const auto &[value, info] : values)
    if (info.escapes || info.mayBeUnknown)
      retyped[groups[getMember(value)]].reset();
  auto getRetyped = [&](unsigned member) -> const Positions * {
    const std::optional<Positions> &positions = retyped[groups[member]];
    return positions && positions->any() ? &*positions : nullptr;
  };

  for (const CallSite &site : callGraph.getCallSites()) {
    const Positions *positions = nullptr;
    if (values.contains(site.target))
      positions = getRetyped(getMember(site.target));
    else if (!site.callees.empty())
      positions = getRetyped(site.callees.front()->index);
    if (positions)
      retypeCall(site, *positions);
  }
  for (const Function &function : callGraph.getFunctions())
    if (const Positions *positions = getRetyped(function.index))
      retypeFunction(function, *positions, callGraph);
  for (const auto &[value, info] : values)
    if (const Positions *positions = getRetyped(getMember(value)))
      retypeValue(value, *positions, callGraph);
}
