//===- ConstAnalysis.h - Queries for hosts --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// What the checker knows about a program, for other passes and for emitters:
//
//   auto &analysis = getAnalysis<ConstAnalysis>();
//   for (Value argument : function.getArguments())
//     os << (analysis.mayBeWritten(argument) ? "&mut " : "&");
//
// Every answer is conservative: "may" is true, and "is" false, unless the
// opposite is proved or promised.
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_ANALYSIS_CONSTANALYSIS_H
#define CONSTMEMREF_ANALYSIS_CONSTANALYSIS_H

#include "ConstMemRef/IR/Finding.h"
#include "mlir/Analysis/AliasAnalysis.h"

#include <memory>

namespace mlir::constmemref {

/// Analyzes everything inside a root op, which must verify. Whatever is outside
/// it counts as unknown, so the outermost module gives the best answers. The
/// analysis is invalid once the IR changes, and is for one thread at a time.
///
/// The queries are about memrefs and pointers. An integer or a tensor is
/// tracked only if it derives from one of those; for any other, `mayBeWritten`
/// is false.
class ConstAnalysis {
public:
  explicit ConstAnalysis(Operation *root);
  ConstAnalysis(ConstAnalysis &&) noexcept;
  ConstAnalysis &operator=(ConstAnalysis &&) noexcept;
  ~ConstAnalysis();

  /// Might a write through `value` break a rule? That is so if it may be
  /// read-only, or if a call in the program passes read-only memory to it.
  bool mayBeReadOnly(Value value) const;

  /// May anything write through `value` or a value derived from it, callees
  /// included? True if it is lost from sight, or is stored where the caller can
  /// get it. Being returned or freed is not being written.
  bool mayBeWritten(Value value) const;

  /// May `op`, an op in its regions, or its callee write through `value` or a
  /// value derived from it?
  bool mayWrite(Operation *op, Value value) const;

  /// Is it proved or promised that nobody writes the memory of `value` while
  /// its function runs? This does not say that the memory is valid, so it does
  /// not allow a speculative load.
  bool isImmutable(Value value) const;

  /// Returns what `--const-verify` would report, in the order of the IR.
  ArrayRef<Finding> getFindings() const;

  /// Returns the notes that lead from `value` back to why it is read-only in
  /// its own function. They are empty if it is not.
  SmallVector<Finding::Note> explainReadOnly(Value value) const;

  /// Prints the flow graph with these answers, for debugging. The format may
  /// change in any release.
  void print(raw_ostream &os) const;

private:
  friend class ConstAliasAnalysis;
  struct State;
  std::unique_ptr<State> state;
};

/// Gives the same knowledge to `mlir::AliasAnalysis`:
///
///   AliasAnalysis aliases(module);
///   aliases.addAnalysisImplementation(ConstAliasAnalysis(module));
///
/// As with LLVM's `noalias`, `NoAlias` means that no write through one value is
/// seen through the other. The answers are all worked out at once, so a pass
/// may go on asking while it moves and erases ops; a new value is unknown.
class ConstAliasAnalysis {
public:
  explicit ConstAliasAnalysis(Operation *root);

  AliasResult alias(Value lhs, Value rhs);
  ModRefResult getModRef(Operation *op, Value location);

private:
  ConstAnalysis analysis;
};

} // namespace mlir::constmemref

#endif // CONSTMEMREF_ANALYSIS_CONSTANALYSIS_H
