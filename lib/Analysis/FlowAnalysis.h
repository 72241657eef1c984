//===- FlowAnalysis.h - What may happen to each reference -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_ANALYSIS_FLOWANALYSIS_H
#define CONSTMEMREF_LIB_ANALYSIS_FLOWANALYSIS_H

#include "Analysis/Spread.h"

#include <array>

namespace mlir::constmemref {

/// What may happen to a reference, or to one derived from it, in its function
/// and in whatever that calls.
enum class Fate : uint8_t {
  Written,
  /// Freed without a condition.
  Freed,
  /// Freed under a run-time condition.
  MaybeFreed,
  /// Out of sight as a plain reference, or through `const.unsafe_cast`.
  Lost,
  /// Stored as a plain reference into a private global. This is a case of
  /// `Lost`, but a fault only for what came from an argument.
  Parked,
  /// Kept, as a const reference, beyond the call.
  Kept,
  /// Stored into any memory. The tag is the index of the edge, not of a sink.
  Stored,
  /// Handed to the function's own caller as a plain reference. The tag is the
  /// index of the edge into the port.
  Returned,
};

/// The whole-program analysis that all const passes share. It takes linear
/// time, and is invalid once the IR changes.
class FlowAnalysis {
public:
  /// `symbols` may bring lookups from outside `root`, cached beforehand.
  explicit FlowAnalysis(Operation *root,
                        SymbolTableCollection *symbols = nullptr);

  AccessModel &getModel() { return model; }
  const Program &getProgram() const { return program; }
  const FlowGraph &getGraph() const { return graph; }

  /// Returns the nodes that may meet `fate`, waived or not, tagged by sink.
  const Spread &getFate(Fate fate);

  /// Like `getFate`, for the first five, but only where being read-only would
  /// be a new finding: not waived, and not past a const value, which has its
  /// own.
  const Spread &getFault(Fate fate);

  /// Returns the nodes derived from origins of `kind`, tagged by the origin's
  /// node. Owned copies count only with `throughCopies`.
  const Spread &getReadOnly(OriginKind kind, bool throughCopies = true);

  bool mayBeFreed(Value value) {
    return has(value, Fate::Freed) || has(value, Fate::MaybeFreed);
  }
  bool has(Value value, Fate fate) {
    return getFate(fate).reaches(graph.lookup(value));
  }

  /// Returns whether `node` may be written, freed or lost.
  bool mayChange(NodeId node);

  /// Returns the first reason why an argument of a definition cannot be const.
  std::optional<Fate> findReasonToBeMutable(Value argument);

  /// Returns whether nothing writes, frees, loses or returns as mutable an
  /// argument, not even under a waiver. A declaration is taken at its word.
  bool isProvenReadOnly(FunctionOpInterface function, unsigned index);

private:
  Spread spreadFate(Fate fate, bool onlyFaults);

  SymbolTableCollection ownSymbols;
  AccessModel model;
  Program program;
  FlowGraph graph;
  std::array<std::optional<Spread>, size_t(Fate::Returned) + 1> fates, faults;
  std::array<std::array<std::optional<Spread>, 2>,
             size_t(OriginKind::TensorBuffer) + 1>
      readOnly;
};

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_ANALYSIS_FLOWANALYSIS_H
