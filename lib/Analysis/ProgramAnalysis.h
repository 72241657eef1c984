//===- ProgramAnalysis.h - All answers about one program ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each question about a program has one class that answers it. Each class
// builds on those above it, and all but the first three are built on first use:
//
//   CallGraph        Who may call this function?
//   FlowGraph        Which references derive from which?
//   FlowAnalysis     What may happen to this reference, and is it read-only?
//   ExecutionOrder   May B run after, or during, A?
//   Origins          Where may it come from, and who else can name that memory?
//   Changes          Which memory may each op change?
//   Immutability     Who else may write this argument during the call?
//   Exclusivity      And who else may read it, if the callee writes it?
//   Validity         Is this memory valid, and aligned?
//
// docs/architecture.md follows one program through them. `ConstAnalysis` is the
// public face of this class.
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_ANALYSIS_PROGRAMANALYSIS_H
#define CONSTMEMREF_LIB_ANALYSIS_PROGRAMANALYSIS_H

#include "Analysis/Exclusivity.h"
#include "Analysis/Validity.h"

namespace mlir::constmemref {

/// It is invalid once the IR changes.
class ProgramAnalysis {
public:
  /// `symbols` may bring lookups from outside `root`, cached beforehand.
  explicit ProgramAnalysis(Operation *root,
                           SymbolTableCollection *symbols = nullptr)
      : flow(root, symbols) {}

  AccessModel &getModel() { return flow.getModel(); }
  const CallGraph &getCallGraph() const { return flow.getCallGraph(); }
  const FlowGraph &getGraph() const { return flow.getGraph(); }
  FlowAnalysis &getFlow() { return flow; }

  Origins &getOrigins() {
    return origins ? *origins : origins.emplace(flow, getOrder());
  }

  const ExecutionOrder &getOrder() {
    return order ? *order : order.emplace(getCallGraph(), getModel());
  }

  const Changes &getChanges() {
    return changes ? *changes : changes.emplace(flow, getOrigins(), getOrder());
  }

  Immutability &getImmutability() {
    if (!immutability)
      immutability.emplace(flow, getOrigins(), getChanges(), getOrder());
    return *immutability;
  }

  Exclusivity &getExclusivity() {
    if (!exclusivity)
      exclusivity.emplace(flow, getOrigins(), getChanges(), getOrder());
    return *exclusivity;
  }

  const Validity &getValidity(Evidence evidence) {
    std::optional<Validity> &validity =
        evidence == Evidence::Proof ? provedValidity : promisedValidity;
    if (!validity)
      validity.emplace(flow, getOrigins(), getChanges(), getOrder(),
                       getImmutability(), evidence);
    return *validity;
  }

  /// Returns whether every call of `function` is in sight, and proves what
  /// `const.immutable` says of a read-only parameter.
  bool isProvedImmutable(const Function &function, unsigned index) {
    return function.isDefined && function.areAllCallsKnown() &&
           getImmutability().hasNoOtherWriter(function.op.getArgument(index)) &&
           getValidity(Evidence::Proof).holdsAtEveryCall(function, index);
  }

private:
  FlowAnalysis flow;
  std::optional<ExecutionOrder> order;
  std::optional<Origins> origins;
  std::optional<Changes> changes;
  std::optional<Immutability> immutability;
  std::optional<Exclusivity> exclusivity;
  std::optional<Validity> provedValidity, promisedValidity;
};

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_ANALYSIS_PROGRAMANALYSIS_H
