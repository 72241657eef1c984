//===- Cells.cpp - The slots of containers, and the fields of structs -----===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A container has one node for all of its contents, and a struct one for all of
// its fields. But a load from one *cell*, a slot or a field, gets only what was
// put into that cell:
//
//   memref.store %input, %table[0]
//   memref.store %output, %table[1]
//   %m = memref.load %table[1]               is %output, and never %input
//
// So the position of the cell is the context of a variant; see Variants.h. It
// is carried backwards through whatever keeps positions, calls included. For a
// container that only its own function sees, LocalSlots.cpp does better.
//
//===----------------------------------------------------------------------===//

#include "Analysis/Flow/Build/Steps.h"

#include "Analysis/Flow/Reachability.h"
#include "Analysis/Flow/Refine/LocalSlots.h"
#include "Analysis/Flow/Refine/Variants.h"
#include "IR/Access/Views.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/BuiltinOps.h"
#include "llvm/ADT/UniqueVector.h"

using namespace mlir;
using namespace mlir::constmemref;

/// The most cells that are told apart in one value. A load from another one may
/// get anything in it.
constexpr unsigned kMaxCells = 256;

namespace {
class CellSplitter {
public:
  CellSplitter(FlowGraph &graph, bool followsLocalStores)
      : graph(graph), followsLocalStores(followsLocalStores) {}

  void run();

private:
  Context toContext(const Position &position) {
    return position.empty() ? kNoContext : positions.insert(position);
  }
  std::optional<Position> getExtractedField(const Edge &edge);
  bool keepsPositions(const Edge &edge);
  std::optional<Context> crossContents(const Edge &edge, Context context);
  std::optional<Context> crossAggregate(const Edge &edge, Context context);
  void mixSlotsAtCalls();
  NodeId findLocalSlot(const Edge &load, const Position &slot);

  FlowGraph &graph;
  bool followsLocalStores;
  /// By context, which starts at 1.
  llvm::UniqueVector<Position> positions;
  LocalSlots localSlots;
  /// The `Store` edge of each op, once needed.
  DenseMap<Operation *, uint32_t> storeEdges;
};
} // namespace

//===----------------------------------------------------------------------===//
// Fields
//===----------------------------------------------------------------------===//

static Position getFieldPosition(Operation *op) {
  return Position(
      op->getAttrOfType<DenseI64ArrayAttr>("position").asArrayRef());
}

/// Upstream has no ops for tuples, so front ends pack and unpack them by a
/// cast. Returns whether `op` is one between `packed` and the `fields` of that
/// tuple.
static bool isTupleCast(Operation *op, TypeRange packed, TypeRange fields) {
  if (!isa<UnrealizedConversionCastOp>(op) || packed.size() != 1)
    return false;
  auto tuple = dyn_cast<TupleType>(packed.front());
  return tuple && llvm::equal(tuple.getTypes(), fields);
}

/// Returns the field that `edge` takes out of an aggregate, if it does that.
std::optional<Position> CellSplitter::getExtractedField(const Edge &edge) {
  Value to = graph.nodes[edge.to].value;
  if (!to || to.getDefiningOp() != edge.op || graph.nodes[edge.from].level)
    return std::nullopt;
  if (isTupleCast(edge.op, edge.op->getOperandTypes(),
                  edge.op->getResultTypes()))
    return Position{cast<OpResult>(to).getResultNumber()};
  if (graph.model.hasRole(edge.op, role::ExtractsField))
    return getFieldPosition(edge.op);
  return std::nullopt;
}

std::optional<Context> CellSplitter::crossAggregate(const Edge &edge,
                                                    Context context) {
  Position wanted = positions[context];
  Operation *op = edge.op;
  if (keepsPositions(edge))
    return context;
  if (std::optional<Position> outer = getExtractedField(edge)) {
    llvm::append_range(*outer, wanted);
    return toContext(*outer);
  }

  bool isPack = isTupleCast(op, op->getResultTypes(), op->getOperandTypes());
  if (!isPack && !graph.model.hasRole(op, role::InsertsField))
    return kNoContext;
  //   filled   wanted   the reference comes from
  //   [0]      [0, 1]   field [1] of the inserted value
  //   [0, 1]   [0]      the inserted value, or the old aggregate
  //   [0]      [1]      the old aggregate
  Position filled = isPack ? Position{edge.operand} : getFieldPosition(op);
  auto [restOfFilled, restOfWanted] = llvm::mismatch(filled, wanted);
  bool isOverwritten = restOfFilled == filled.end();
  // The first operand of an insertion is the aggregate as it was before.
  if (!isPack && edge.operand == 0)
    return isOverwritten ? std::nullopt : std::optional(context);
  if (isOverwritten)
    return toContext(Position(restOfWanted, wanted.end()));
  return restOfWanted == wanted.end() ? std::optional(kNoContext)
                                      : std::nullopt;
}

//===----------------------------------------------------------------------===//
// Slots
//===----------------------------------------------------------------------===//

/// Returns whether each cell is at the same position on both sides of `edge`.
/// A summary does not say what the callee did to them.
bool CellSplitter::keepsPositions(const Edge &edge) {
  if (edge.kind == Edge::Pass || edge.kind == Edge::Return)
    return true;
  if (edge.kind == Edge::Global)
    return !!getGlobalName(edge.op);
  return edge.kind == Edge::Alias &&
         (forwardsUnchanged(edge.op) || isCast(edge.op) ||
          isa<memref::CopyOp>(edge.op) ||
          graph.callGraph.getReturnedFrom(edge.op));
}

std::optional<Context> CellSplitter::crossContents(const Edge &edge,
                                                   Context context) {
  if (edge.kind == Edge::Store) {
    std::optional<Position> slot = getConstantSlot(edge.op);
    return slot && *slot != positions[context] ? std::nullopt
                                               : std::optional(kNoContext);
  }
  // A container that is loaded or stored is the same one on both sides.
  bool keeps = keepsPositions(edge) ||
               (edge.kind == Edge::Alias && isElementAccess(edge.op));
  return keeps && graph.nodes[edge.from].level ? context : kNoContext;
}

/// A callee that writes a container may move a reference from one slot to
/// another. A summary edge from the contents to themselves says so, since no
/// position is kept across a summary.
void CellSplitter::mixSlotsAtCalls() {
  std::vector<Reachability::Seed> seeds;
  for (const Sink &sink : graph.sinks)
    if ((sink.kind & use::Change) && graph.nodes[sink.node].hasContents)
      seeds.push_back({sink.node, sink.node});
  if (seeds.empty())
    return;
  Reachability written(
      graph, Reachability::Backward, seeds,
      [](const Edge &edge) { return edge.isLocalOrIntoCallee(); });
  for (uint32_t id = 0, end = graph.edges.size(); id < end; ++id)
    if (Edge edge = graph.edges[id]; edge.kind == Edge::Pass &&
                                     graph.nodes[edge.from].hasContents &&
                                     written.reaches(edge.to))
      graph.addEdge(edge.from + 1, edge.from + 1, Edge::Summary, edge.op,
                    kNone);
}

/// Returns a variant of the contents that has only the stores which `load` may
/// see, or `kNone` if those are not known.
NodeId CellSplitter::findLocalSlot(const Edge &load, const Position &slot) {
  if (!followsLocalStores || graph.nodes[load.from].isReadOnlySource)
    return kNone;
  auto [outcome, stores] = localSlots.findReachingStores(load.op, slot);
  graph.nodes[load.from].hitBound |= outcome == ReachingStores::HitBound;
  if (outcome != ReachingStores::Complete)
    return kNone;
  if (storeEdges.empty())
    for (auto [id, edge] : llvm::enumerate(graph.edges))
      if (edge.kind == Edge::Store)
        storeEdges[edge.op] = id;
  // A store op that has `const.effects` gets no `Store` edge.
  if (!llvm::all_of(
          stores, [&](Operation *store) { return storeEdges.contains(store); }))
    return kNone;
  NodeId variant = addVariant(graph, load.from, load.op);
  for (Operation *store : stores) {
    const Edge &edge = graph.edges[storeEdges.at(store)];
    graph.addEdge(edge.from, variant, Edge::Store, store, edge.operand);
  }
  return variant;
}

void CellSplitter::run() {
  mixSlotsAtCalls();
  std::vector<UseInContext> uses;
  std::vector<std::pair<uint32_t, NodeId>> localLoads, otherReads;
  for (uint32_t id = 0, end = graph.edges.size(); id < end; ++id) {
    Edge edge = graph.edges[id];
    bool mayReadCell = edge.kind == Edge::Alias || edge.kind == Edge::Address;
    if (!mayReadCell || graph.nodes[edge.to].level)
      continue;
    std::optional<Position> position;
    if (graph.nodes[edge.from].level) {
      position = getConstantSlot(edge.op);
      if (NodeId variant = position ? findLocalSlot(edge, *position) : kNone;
          variant != kNone) {
        localLoads.emplace_back(id, variant);
        continue;
      }
    } else if (!isa<MemRefType>(graph.nodes[edge.from].value.getType())) {
      position = getExtractedField(edge);
    }
    if (position) {
      uses.push_back({edge.from, toContext(*position)});
      otherReads.emplace_back(id, kNone);
    }
  }
  moveEdges(graph, localLoads);

  std::vector<NodeId> variants = findVariants(
      graph, uses, kMaxCells, [&](const Edge &edge, Context context) {
        return graph.nodes[edge.to].level ? crossContents(edge, context)
                                          : crossAggregate(edge, context);
      });
  for (auto [other, variant] : llvm::zip_equal(otherReads, variants))
    other.second = variant;
  moveEdges(graph, otherReads);
}

void constmemref::splitByCells(FlowGraph &graph, bool followsLocalStores) {
  CellSplitter(graph, followsLocalStores).run();
}
