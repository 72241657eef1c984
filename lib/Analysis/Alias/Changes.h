//===- Changes.h - Which memory may each op change? -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Lists the ops of each function that may write or free memory, with the
// origins that they may hit. A call counts twice:
//
//   func.func private @step(%m) {
//     memref.store %x, %m[%i]
//     memref.store %x, %counter[]            %counter is a global
//   }
//
//   func.call @step(%a)                      changes %a, through operand 0
//                                            changes @counter, through no
//                                            operand
//
// The second is a *hidden* change. Code that we cannot see, and an atomic that
// lets another thread in, have all exposed memory as their hidden change.
//
// A second instance lists the reads in the same form. Only `Exclusivity` and
// `Footprint` need those.
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_ANALYSIS_ALIAS_CHANGES_H
#define CONSTMEMREF_LIB_ANALYSIS_ALIAS_CHANGES_H

#include "Analysis/Alias/Origins.h"

namespace mlir::constmemref {

struct Change {
  Operation *op;
  Origins::Set memory;
  /// The operand that refers to the memory, or `kNone`.
  uint32_t operand;
  /// Some flags of `use::Change`, or else `use::Read`.
  UseKinds kinds;
  bool isHidden;
};

class Changes {
public:
  enum Kind : uint8_t { WritesAndFrees, Reads };

  Changes(FlowAnalysis &flow, Origins &origins, const ExecutionOrder &order,
          Kind kind = WritesAndFrees);

  /// Returns the changes in `function`, or for null those outside any.
  ArrayRef<Change> getIn(const Function *function) const {
    return getSummary(function).changes;
  }

  /// Returns the changes that `op` itself, or its callee, makes.
  ArrayRef<Change> getAt(Operation *op) const {
    auto it = changesAt.find(op);
    return it == changesAt.end() ? ArrayRef<Change>() : it->second;
  }

  /// Returns the memory that a call may change without being given it.
  Origins::Set getHidden(const CallSite &site) const;
  Origins::Set getHidden(const Function &callee) const {
    return getSummary(&callee).hidden;
  }

  /// Returns whether a call may run code that we cannot see, or synchronize
  /// with another thread.
  bool mayRunUnseenCode(const CallSite &site) const;
  bool mayRunUnseenCode(const Function &callee) const {
    return getSummary(&callee).mayRunUnseenCode;
  }

private:
  struct Summary {
    SmallVector<Change, 0> changes;
    Origins::Set hidden = Origins::kEmpty;
    bool mayRunUnseenCode = false;
  };

  const Summary &getSummary(const Function *function) const {
    return summaries[function ? function->index : summaries.size() - 1];
  }
  Summary &getSummary(const Function *function) {
    return summaries[function ? function->index : summaries.size() - 1];
  }
  Summary &add(const Change &change);
  void addOwnChanges(FlowAnalysis &flow);
  void addOwnReads(FlowAnalysis &flow);
  void addHiddenChanges(Kind kind);

  const CallGraph &callGraph;
  Origins &origins;
  const ExecutionOrder &order;
  /// One for each function, and a last one for the ops outside any.
  std::vector<Summary> summaries;
  DenseMap<Operation *, SmallVector<Change, 1>> changesAt;
};

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_ANALYSIS_ALIAS_CHANGES_H
