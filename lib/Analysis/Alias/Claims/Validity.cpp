//===- Validity.cpp - Is this memory valid, and aligned? ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Alias/Claims/Validity.h"

#include "IR/Access/Views.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace mlir::constmemref;

/// With more frees than this to compare, one of them is taken to come first.
constexpr size_t kMaxFrees = 64;

//===----------------------------------------------------------------------===//
// Frees
//===----------------------------------------------------------------------===//

/// Returns whether `origin` is one allocation that no other origin stands for.
static bool isDistinct(const Origin *origin) {
  return (origin->kind & origin::Fresh) && origin->value;
}

void Validity::collectFrees(const Function *function, const Changes &changes) {
  // Code that we cannot see may free whatever it can write.
  UseKinds kinds = use::AnyFree;
  if (evidence == Evidence::Proof)
    kinds |= use::Escape;
  for (const Change &change : changes.getIn(function)) {
    if (!(change.kinds & kinds))
      continue;
    Frees &own = frees[function];
    own.all.push_back(change);
    for (const Origin *origin : origins.members(change.memory))
      own.byOrigin[origin].push_back(change);
    if (llvm::all_of(origins.members(change.memory), isDistinct))
      continue;
    own.vague.push_back(change);
    if (own.vagueMemory.size() <= kMaxFrees &&
        !llvm::is_contained(own.vagueMemory, change.memory))
      own.vagueMemory.push_back(change.memory);
  }
}

/// Returns whether `op` may still run when the scope of `allocation` ends.
static bool mayOutliveScope(Value allocation, Operation *op,
                            const ExecutionOrder &order) {
  Region &scope = findAllocationScope(allocation);
  if (isa<AnyFunction, ModuleOp>(scope.getParentOp()))
    return order.mayOutliveFunction(op);
  return llvm::any_of(scope, [&](Block &block) {
    return !block.empty() && block.hasNoSuccessors() &&
           order.mayBeRunningAt(op, &block.back());
  });
}

/// Returns whether `op` may still run when some stack memory of `node` has
/// ended.
bool Validity::mayOutliveStack(NodeId node, Operation *op) const {
  return order.isAsynchronous(op) &&
         llvm::any_of(origins.members(origins.of(node)),
                      [&](const Origin *origin) {
                        return origin->kind == origin::Stack &&
                               (!origin->value ||
                                mayOutliveScope(origin->value, op, order));
                      });
}

bool Validity::mayBeFreedBefore(NodeId node, Operation *op) const {
  if (mayOutliveStack(node, op))
    return true;
  auto own = frees.find(callGraph.getEnclosing(op));
  if (own == frees.end())
    return false;
  const Frees &candidates = own->second;
  auto getOtherAccess = [&](Value value) {
    return unchanged.getOtherAccess(value);
  };

  // Each run of an allocation gives new memory. So if the reference is a view
  // of one, a free from before that run does not count.
  Value base = skipViews(graph.getNode(node).value, staysWithinSource);
  for (const Origin *origin : origins.members(origins.of(node))) {
    if (origin->kind & (origin::Global | origin::NeverChanges))
      continue;
    Value held =
        origin->op && base.getDefiningOp() == origin->op ? base : Value();
    auto mayHit = [&](Origins::Set memory) {
      return origins.mayBeChanged(*origin, memory, getOtherAccess);
    };
    auto anyComesFirst = [&](ArrayRef<Change> list) {
      return list.size() > kMaxFrees ||
             llvm::any_of(list, [&](const Change &free) {
               return mayHit(free.memory) &&
                      order.mayRunAfter(free.op, op, held);
             });
    };
    if (auto it = candidates.byOrigin.find(origin);
        it != candidates.byOrigin.end() && anyComesFirst(it->second))
      return true;
    if (evidence == Evidence::Promise)
      continue;
    if (!origin->value && anyComesFirst(candidates.all))
      return true;
    if ((candidates.vagueMemory.size() > kMaxFrees ||
         llvm::any_of(candidates.vagueMemory, mayHit)) &&
        anyComesFirst(candidates.vague))
      return true;
  }
  return false;
}

//===----------------------------------------------------------------------===//
// Where validity starts and ends
//===----------------------------------------------------------------------===//

/// Returns whether `op`, an allocation or a global, asks for less alignment
/// than the elements of `type` may need.
static bool isUnderaligned(Operation *op, Type type) {
  constexpr uint64_t kLargestNeeded = 8;
  auto alignment = op->getAttrOfType<IntegerAttr>("alignment");
  if (!alignment || alignment.getValue().isZero())
    return false;
  Type element = getElementTypeOrSelf(dropConst(type));
  uint64_t size = element.isIntOrFloat() ? element.getIntOrFloatBitWidth() / 8
                                         : kLargestNeeded;
  return alignment.getValue().ult(std::min(size, kLargestNeeded));
}

void Validity::findMisaligned() {
  std::vector<Reachability::Seed> seeds;
  for (NodeId id = 0; id < graph.size(); ++id) {
    const Node &node = graph.getNode(id);
    Operation *op =
        node.value && !node.level ? node.value.getDefiningOp() : nullptr;
    if (!op || node.firstIn != kNone)
      continue;
    Operation *global = callGraph.getGlobal(op);
    if (isUnderaligned(global ? global : op, node.value.getType()))
      seeds.push_back({id, id});
  }
  // A view that changes the type of the elements may start at any byte.
  auto getElement = [&](NodeId id) {
    return getElementTypeOrSelf(dropConst(graph.getNode(id).value.getType()));
  };
  for (const Edge &edge : graph.edges)
    if (edge.kind == Edge::Alias && mayReinterpret(edge.op) &&
        !graph.getNode(edge.from).level &&
        isa<BaseMemRefType>(
            dropConst(graph.getNode(edge.to).value.getType())) &&
        getElement(edge.from) != getElement(edge.to) &&
        !getElement(edge.to).isInteger(8))
      seeds.push_back({edge.to, edge.to});
  misaligned.emplace(graph, Reachability::Forward, seeds,
                     [](const Edge &) { return true; });
}

/// Returns whether the type of `value` says exactly which bytes it covers.
static bool hasStaticExtent(Value value) {
  auto type = dyn_cast<MemRefType>(dropConst(value.getType()));
  SmallVector<int64_t> strides;
  int64_t offset = 0;
  return type && type.hasStaticShape() &&
         succeeded(type.getStridesAndOffset(strides, offset)) &&
         ShapedType::isStatic(offset) && ShapedType::isStaticShape(strides);
}

bool Validity::isDoubtful(NodeId id) const {
  const Node &node = graph.getNode(id);
  // A container may be loaded from before anything was stored in it.
  if (node.level)
    return evidence == Evidence::Proof;
  if (!node.value)
    return false;
  Operation *op = node.value.getDefiningOp();
  OriginKinds kind = graph.getOwnOrigin(id);
  if (misaligned->reaches(id))
    return true;
  if (evidence == Evidence::Promise)
    return isa_and_nonnull<ub::PoisonOp>(op);
  if (kind == origin::Argument)
    return callGraph.getOwnerOfArgument(node.value)->hasUnknownCallers;
  if (kind == origin::Tensor)
    return freesTensors;
  // Another allocator may give memory that only a device can read.
  if (kind == origin::OtherAllocator)
    return !isa<bufferization::CloneOp>(op);
  return kind & origin::Untraced;
}

/// Returns whether the target of `edge` may be invalid though its source was
/// valid when it was defined.
bool Validity::isDoubtful(const Edge &edge) const {
  const Node &from = graph.getNode(edge.from), &to = graph.getNode(edge.to);
  if (from.level || to.level || !from.value || edge.kind == Edge::Variant)
    return false;
  if (edge.kind == Edge::Pass)
    return mayBeFreedBefore(edge.from, edge.op);
  // A cast or subview to a static extent claims a size that nothing has
  // checked.
  if (staysWithinSource(edge.op))
    return evidence == Evidence::Proof && hasStaticExtent(to.value) &&
           !hasStaticExtent(from.value);
  if (!edge.op->hasTrait<OpTrait::IsTerminator>())
    return mayReinterpret(edge.op) && !edge.mayCopy();

  // Stack memory ends with the scope that it was allocated in.
  Operation *scope = edge.op->getParentOp();
  bool isReturn = !to.value;
  if (!edge.op->getNumSuccessors() &&
      (isReturn || scope->hasTrait<OpTrait::AutomaticAllocationScope>()) &&
      llvm::any_of(origins.members(origins.of(edge.from)),
                   [&](const Origin *origin) {
                     return origin->kind == origin::Stack &&
                            (!origin->op || scope->isAncestor(origin->op));
                   }))
    return true;
  return isReturn && mayBeFreedBefore(edge.from, edge.op);
}

Validity::Validity(FlowAnalysis &flow, const Origins &origins,
                   const Changes &changes, const ExecutionOrder &order,
                   const ParameterSet &unchanged, Evidence evidence)
    : callGraph(flow.getCallGraph()), graph(flow.getGraph()), origins(origins),
      order(order), unchanged(unchanged), evidence(evidence) {
  for (const Function &function : callGraph.getFunctions())
    collectFrees(&function, changes);
  collectFrees(nullptr, changes);
  callGraph.getRoot()->walk(
      [&](bufferization::DeallocTensorOp) { freesTensors = true; });
  findMisaligned();

  // Inside a function, a promised parameter is as good as a proved one.
  auto isPromised = [&](NodeId node) {
    return evidence == Evidence::Proof &&
           graph.getOwnOrigin(node) == origin::ImmutableArgument;
  };
  std::vector<Reachability::Seed> seeds;
  for (NodeId node = 0; node < graph.size(); ++node)
    if (isDoubtful(node))
      seeds.push_back({node, node});
  for (const Edge &edge : graph.edges)
    if (isDoubtful(edge) && !isPromised(edge.to))
      seeds.push_back({edge.to, edge.to});
  doubtful.emplace(graph, Reachability::Forward, seeds, [&](const Edge &edge) {
    return edge.kind != Edge::Pass || !isPromised(edge.to);
  });
}

bool Validity::holdsAt(const CallSite &site, unsigned index) const {
  if (index >= site.arguments.size())
    return false;
  NodeId node = graph.lookup(site.arguments[index].get());
  return node != kNone && !doubtful->reaches(node) &&
         !mayBeFreedBefore(node, site.op);
}
