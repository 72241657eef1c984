//===- TensorSummaries.cpp - What a callee does to tensors ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A callee assumes that a parameter which it writes shares its buffer with no
// other. Its callers ensure that: the summary marks the operand as written, so
// `WriteCheck` has it copied if it is shared.
//
//===----------------------------------------------------------------------===//

#include "Bufferization/Validation/TensorSummaries.h"

#include "Bufferization/Validation/Sharing.h"
#include "IR/ConstAttributes.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"

using namespace mlir;
using namespace mlir::constmemref;

static SmallVector<unsigned> findTensors(TypeRange types) {
  return llvm::filter_to_vector(
      llvm::seq<unsigned>(types.size()),
      [&](unsigned index) { return isa<TensorType>(types[index]); });
}

TensorSummary constmemref::summarizeUnseenBody(func::FuncOp function) {
  TensorSummary summary;
  SmallVector<unsigned> results = findTensors(function.getResultTypes());
  for (unsigned index : findTensors(function.getArgumentTypes())) {
    TensorSummary::Parameter &parameter = summary.parameters[index];
    auto access = function.getArgAttrOfType<StringAttr>(
        index, bufferization::BufferizationDialect::kBufferAccessAttrName);
    parameter.isNeeded =
        !access || access.strref().contains("read") || !results.empty();
    parameter.isWritten = !isDeclaredReadOnly(function, index) &&
                          isAccessWritable(function, index).value_or(true);
    for (unsigned result : results)
      parameter.results[result] = TensorOverlap::Partial;
  }
  for (unsigned first : results)
    for (unsigned second : results)
      if (first != second)
        summary.sharingResults[first].insert(second);
  return summary;
}

/// Returns each tensor that `value` may have its buffer from, and how.
static llvm::MapVector<Value, TensorOverlap>
findOverlaps(const TensorGraph &graph, Value value) {
  llvm::MapVector<Value, TensorOverlap> overlaps;
  SmallVector<std::pair<Value, TensorOverlap>> worklist = {
      {value, TensorOverlap::Same}};
  while (!worklist.empty()) {
    auto [source, overlap] = worklist.pop_back_val();
    auto [it, isNew] = overlaps.try_emplace(source, overlap);
    if (!isNew && overlap <= it->second)
      continue;
    it->second = overlap;
    for (const TensorLink *link : graph.getLinksInto(source))
      worklist.emplace_back(link->from->get(),
                            std::max(overlap, link->overlap));
  }
  return overlaps;
}

namespace {
/// Adds to a summary, and notes whether that changes it.
class Extender {
public:
  Extender(TensorSummary &summary, const TensorGraph &graph,
           const TensorGroups &groups)
      : summary(summary), graph(graph), groups(groups) {}

  void addParameters(func::FuncOp function);
  void addReturn(func::ReturnOp op);

  bool changed = false;

private:
  void raise(bool &flag, bool value) {
    changed |= value && !flag;
    flag |= value;
  }

  TensorSummary &summary;
  const TensorGraph &graph;
  const TensorGroups &groups;
};
} // namespace

void Extender::addParameters(func::FuncOp function) {
  SmallVector<Value> destinations;
  for (OpOperand *operand : graph.getOperands())
    if (!graph.isCopied(*operand) && graph.getUse(*operand).writes)
      destinations.push_back(operand->get());
  SetVector<Value> written = graph.findSources(destinations);

  for (BlockArgument argument : function.getArguments()) {
    if (!isTensor(argument))
      continue;
    TensorSummary::Parameter &parameter =
        summary.parameters[argument.getArgNumber()];
    for (OpOperand &use : argument.getUses())
      raise(parameter.isNeeded, graph.needsContents(use));
    raise(parameter.isWritten, written.contains(argument));
  }
}

void Extender::addReturn(func::ReturnOp op) {
  Block &entry = op->getParentRegion()->front();
  Sharing sharing(graph);
  DenseMap<TensorGroups::Group, SmallVector<unsigned, 1>> resultsByGroup;
  for (unsigned result : findTensors(op.getOperandTypes())) {
    if (graph.isCopied(op->getOpOperand(result)))
      continue;
    Value value = op.getOperand(result);
    for (auto [source, overlap] : findOverlaps(graph, value)) {
      auto argument = dyn_cast<BlockArgument>(source);
      if (!argument || argument.getOwner() != &entry) {
        if (graph.isReadOnlyRoot(source))
          changed |= summary.readOnlyResults.insert(result).second;
        continue;
      }
      auto [it, isNew] =
          summary.parameters[argument.getArgNumber()].results.try_emplace(
              result, overlap);
      changed |= isNew || overlap > it->second;
      it->second = std::max(overlap, it->second);
    }
    auto &earlier = resultsByGroup[groups.getGroup(value)];
    for (unsigned other : earlier) {
      if (sharing.mayShare(value, op.getOperand(other))) {
        changed |= summary.sharingResults[result].insert(other).second;
        summary.sharingResults[other].insert(result);
      }
    }
    earlier.push_back(result);
  }
}

bool constmemref::extendSummary(TensorSummary &summary, func::FuncOp function,
                                const TensorGraph &graph,
                                const TensorGroups &groups) {
  Extender extender(summary, graph, groups);
  extender.addParameters(function);
  for (auto op : function.getOps<func::ReturnOp>())
    extender.addReturn(op);
  return extender.changed;
}
