//===- MissedCopies.cpp - Where One-Shot breaks value semantics -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// One-Shot takes each result of a call, and each tensor that a loop carries, to
// be a writable buffer of its own. It takes a region that is no loop it knows
// to run once. This finds the in-place writes that those assumptions make
// wrong. In each case, the `tensor.insert` needs a copy:
//
//   %t = call @returns_constant()         %a, %b = call @returns_one_twice()
//   tensor.insert into %t                 tensor.insert into %a; read %b
//
//   scf.for iter_args(%t) {               affine.for {
//     tensor.insert into %t                 tensor.insert into %from_outside
//     scf.yield %constant                 }
//   }
//
//===----------------------------------------------------------------------===//

#include "Bufferization/OneShot/Steps.h"
#include "ConstMemRef/IR/ConstOps.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace mlir::constmemref;
using bufferization::OneShotAnalysisState;

/// Returns the in-place writes. To One-Shot a loop writes whatever it carries,
/// but the graph follows that into the body.
static SmallVector<Operation *> findWrites(const Aliases &aliases) {
  SmallVector<Operation *> writes;
  for (BufferUse use : aliases.uses)
    if (use.kinds & use::Write &&
        !isa<scf::ForOp, scf::WhileOp>(use.getOwner()))
      writes.push_back(use.getOwner());
  return writes;
}

static bool isTensor(Value value) { return isa<TensorType>(value.getType()); }

static bool isArgument(Value value) {
  auto argument = dyn_cast<BlockArgument>(value);
  return argument && argument.getOwner()->isEntryBlock() &&
         isa<func::FuncOp>(argument.getOwner()->getParentOp());
}

/// Returns the tensors in one iteration of `loop` whose buffer `value` may
/// have.
static SmallVector<Value> findRootsInside(scf::ForOp loop, Value value,
                                          const BufferGraph &graph) {
  SetVector<Value> roots;
  auto add = [&](Value tensor) {
    if (isTensor(tensor) &&
        loop.getRegion().isAncestor(tensor.getParentRegion()) &&
        !llvm::is_contained(loop.getRegionIterArgs(), tensor))
      roots.insert(tensor);
  };
  add(value);
  for (size_t i = 0; i < roots.size(); ++i)
    llvm::for_each(graph.getDirectSources(roots[i]), add);
  return roots.takeVector();
}

namespace {
class Finder {
public:
  Finder(const TensorGraphs &graphs, const CallSummaries &calls,
         const OneShotAnalysisState &state)
      : graphs(graphs), calls(calls), state(state) {}

  SmallVector<MissedCopy> run();

private:
  /// What a function's callers are not told about its results.
  struct Results {
    DenseSet<unsigned> readOnly;
    DenseSet<std::pair<unsigned, unsigned>> overlapping;
  };

  const Results *lookupCallee(Value result);
  bool isReadOnly(Value root, const BufferGraph &graph);
  bool mayOverlap(Value first, Value second);
  bool mayOverlap(ArrayRef<Value> first, ArrayRef<Value> second);
  bool updateResults(func::FuncOp function, const BufferGraph &graph);
  void visitCall(func::CallOp call, BufferGraph &graph);
  void visitLoop(scf::ForOp loop, const BufferGraph &graph);
  void visitCapture(OpOperand &use, const BufferGraph &graph);

  const TensorGraphs &graphs;
  const CallSummaries &calls;
  const OneShotAnalysisState &state;
  DenseMap<Operation *, Results> results;
  SmallVector<MissedCopy> copies;
};
} // namespace

const Finder::Results *Finder::lookupCallee(Value result) {
  auto call = result.getDefiningOp<func::CallOp>();
  const CallSite *site = call ? calls.getCallGraph().lookupCall(call) : nullptr;
  if (!site || site->callees.empty())
    return nullptr;
  auto it = results.find(site->callees.front()->op);
  return it == results.end() ? nullptr : &it->second;
}

bool Finder::isReadOnly(Value root, const BufferGraph &graph) {
  // One-Shot does tell a caller which results are arguments.
  if (isArgument(root))
    return false;
  if (!state.isWritable(root))
    return true;
  // If this function writes the result, `visitCall` copies it, and the copy is
  // not
  // read-only.
  const Results *callee = lookupCallee(root);
  return callee &&
         callee->readOnly.contains(cast<OpResult>(root).getResultNumber()) &&
         findWrites(graph.follow(root)).empty();
}

bool Finder::mayOverlap(Value first, Value second) {
  if (first == second)
    return true;
  const Results *callee = lookupCallee(first);
  return callee && first.getDefiningOp() == second.getDefiningOp() &&
         callee->overlapping.contains(
             {cast<OpResult>(first).getResultNumber(),
              cast<OpResult>(second).getResultNumber()});
}

bool Finder::mayOverlap(ArrayRef<Value> first, ArrayRef<Value> second) {
  return llvm::any_of(first, [&](Value one) {
    return llvm::any_of(second,
                        [&](Value other) { return mayOverlap(one, other); });
  });
}

/// Returns whether anything new was found.
bool Finder::updateResults(func::FuncOp function, const BufferGraph &graph) {
  Results &known = results[function];
  bool changed = false;
  for (auto op : function.getOps<func::ReturnOp>()) {
    SmallVector<SmallVector<Value>> roots;
    for (Value operand : op.getOperands())
      roots.push_back(llvm::filter_to_vector(
          graph.findOrigins(operand).roots,
          [&](Value root) { return isTensor(operand) && isTensor(root); }));
    for (unsigned i : llvm::seq(op.getNumOperands())) {
      if (llvm::any_of(roots[i],
                       [&](Value root) { return isReadOnly(root, graph); }))
        changed |= known.readOnly.insert(i).second;
      for (unsigned j : llvm::seq(op.getNumOperands()))
        if (i != j && mayOverlap(roots[i], roots[j]))
          changed |= known.overlapping.insert({i, j}).second;
    }
  }
  return changed;
}

void Finder::visitCall(func::CallOp call, BufferGraph &graph) {
  CopyAnalysis analysis(graph);
  DenseSet<Value> copied;
  auto findObstacle = [&](OpResult result,
                          const Results &callee) -> std::optional<Obstacle> {
    for (Operation *write : findWrites(graph.follow(result))) {
      if (callee.readOnly.contains(result.getResultNumber()))
        return Obstacle{"the callee may return a constant, which is written",
                        write->getLoc()};
      for (OpResult other : call.getResults())
        if (other != result && !copied.contains(other) &&
            mayOverlap(result, other) &&
            !state.areAliasingBufferizedValues(result, other) &&
            analysis.isInUseAt(graph.follow(other), write))
          return Obstacle{"two results may share a buffer, and one is written",
                          write->getLoc()};
    }
    return std::nullopt;
  };
  for (OpResult result : call.getResults()) {
    const Results *callee = lookupCallee(result);
    if (!callee || !isTensor(result) ||
        (callee->readOnly.empty() && callee->overlapping.empty()))
      continue;
    if (auto obstacle = findObstacle(result, *callee)) {
      copies.push_back({result, nullptr, state.isValueRead(result), *obstacle});
      copied.insert(result);
    }
  }
}

/// One-Shot copies what a loop yields from outside, but not what it defines.
void Finder::visitLoop(scf::ForOp loop, const BufferGraph &graph) {
  MutableArrayRef<OpOperand> yields = *loop.getYieldedValuesMutable();
  SmallVector<SmallVector<Value>> roots;
  for (auto [yield, carried] :
       llvm::zip_equal(yields, loop.getRegionIterArgs()))
    roots.push_back(isTensor(carried) && !state.areEquivalentBufferizedValues(
                                             yield.get(), carried)
                        ? findRootsInside(loop, yield.get(), graph)
                        : SmallVector<Value>());

  for (auto [i, yield] : llvm::enumerate(yields)) {
    // It overlooks the copies that it has itself made before the loop.
    if (yield.get().getDefiningOp<bufferization::AllocTensorOp>() &&
        loop.isDefinedOutsideOfLoop(yield.get()) &&
        !findWrites(graph.follow(yield.get())).empty())
      copies.push_back({nullptr,
                        &yield,
                        /*keepsContents=*/true,
                        {"the loop yields a buffer that is not its own",
                         yield.get().getLoc()}});
    if (roots[i].empty())
      continue;
    SmallVector<Operation *> writes = findWrites(graph.follow(yield));
    if (writes.empty())
      continue;
    StringRef reason;
    for (Value root : roots[i])
      if (!state.isWritable(root))
        reason = "the loop may yield a constant, which is written";
    for (auto [j, other] : llvm::enumerate(yields))
      if (i != j && mayOverlap(roots[i], roots[j]) &&
          graph.follow(other).kinds & use::Read)
        reason = "the loop may yield one buffer twice, and it is written";
    if (reason.empty())
      continue;
    copies.push_back({nullptr,
                      &yield,
                      /*keepsContents=*/true,
                      {reason, writes.front()->getLoc()}});
    roots[i].clear();
  }
}

bool constmemref::isKnownToOneShot(
    Region &region, const bufferization::BufferizationOptions &options) {
  // The body of `linalg.generic` and its like runs once for each element, which
  // its arguments stand for. No interface says so.
  Operation *op = region.getParentOp();
  return options.dynCastBufferizableOp(op) &&
         (isa<RegionBranchOpInterface, LoopLikeOpInterface>(op) ||
          region.getNumArguments() == 0);
}

/// Each run of an unknown loop's body must see a tensor from outside unchanged.
void Finder::visitCapture(OpOperand &use, const BufferGraph &graph) {
  for (Region *region = use.getOwner()->getParentRegion();
       region != use.get().getParentRegion();
       region = region->getParentRegion()) {
    Operation *loop = region->getParentOp();
    if (isKnownToOneShot(*region, state.getOptions()) ||
        !graph.getOrder().mayRepeat(*region))
      continue;
    if (llvm::any_of(findWrites(graph.follow(use)),
                     [&](Operation *write) { return loop->isAncestor(write); }))
      copies.push_back(
          {nullptr,
           &use,
           !state.canOmitTensorCopy(use),
           {"each iteration needs the old value", loop->getLoc()}});
    return;
  }
}

SmallVector<MissedCopy> Finder::run() {
  // The copies that `const.from_tensor` and `const.to_tensor` need have been
  // made,
  // so each now shares its operand's buffer.
  for (const auto &entry : graphs)
    walkScope(entry.first, [&](Operation *op) {
      if (isa<FromTensorOp, ToTensorOp>(op))
        entry.second->share(op->getOperand(0), op->getResult(0));
    });

  calls.getCallGraph().updateCalleesFirst([&](const Function &function) {
    const auto *it = graphs.find(function.op);
    return it != graphs.end() &&
           updateResults(cast<func::FuncOp>(it->first), *it->second);
  });

  for (const auto &entry : graphs) {
    BufferGraph &graph = *entry.second;
    walkScope(entry.first, [&](Operation *op) {
      for (OpOperand &use : op->getOpOperands())
        if (isTensor(use.get()))
          visitCapture(use, graph);
      if (auto loop = dyn_cast<scf::ForOp>(op))
        visitLoop(loop, graph);
      auto call = dyn_cast<func::CallOp>(op);
      if (call && state.getOptions().bufferizeFunctionBoundaries)
        visitCall(call, graph);
    });
  }
  return std::move(copies);
}

SmallVector<MissedCopy>
constmemref::findMissedCopies(const TensorGraphs &graphs,
                              const CallSummaries &calls,
                              const OneShotAnalysisState &state) {
  return Finder(graphs, calls, state).run();
}
