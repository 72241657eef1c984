//===- Immutability.h - Who else may write an argument --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_ANALYSIS_IMMUTABILITY_H
#define CONSTMEMREF_LIB_ANALYSIS_IMMUTABILITY_H

#include "Analysis/Concurrency.h"
#include "Analysis/Roots.h"

namespace mlir::constmemref {

/// Decides whether memory passed to a call is written, during that call, other
/// than through the parameter itself. Checking `const.immutable` (C7) and
/// inferring it both ask this.
class Immutability {
public:
  /// A way in which an argument may change during a call.
  struct Conflict {
    enum Kind : uint8_t {
      /// The call also passes it where it may be written.
      OtherArgument,
      /// The callee may reach it without being given it.
      Callee,
      /// `op` may run at the same time.
      Concurrent,
    };
    Kind kind;
    Operation *op;
    /// The other operand, for `OtherArgument`.
    uint32_t operand;
    /// The two are known to overlap.
    bool isCertain;
  };

  explicit Immutability(FlowAnalysis &analysis);

  std::optional<Conflict> findConflict(const CallSite &site, unsigned index);

  /// Returns whether no call in the program has a conflict for an argument, or
  /// may pass an invalid one.
  bool holdsAtEveryCall(FunctionOpInterface function, unsigned index);

  /// Returns whether no call has a conflict for a parameter, and its callers
  /// are all known or have promised `const.immutable`.
  bool isProven(Value argument) {
    return exclusive.contains(argument) && isValid(argument);
  }

private:
  /// An op that may write or free the memory of `roots`.
  struct Change {
    Operation *op;
    Roots::Set roots;
    uint32_t operand;
  };
  struct FunctionInfo {
    /// What it, or a callee, may change without being given it.
    Roots::Set hidden = Roots::kEmpty;
    bool isConcurrent = false;
    bool hasConcurrentCaller = false;
    bool leavesWorkRunning = false;
    /// Only kept for a concurrent function.
    SmallVector<Change, 0> changes, asynchronousChanges;
  };
  using IsExclusive = function_ref<bool(Value)>;

  FunctionInfo &getInfo(const Function *function) {
    return infos[function ? function->index : infos.size() - 1];
  }
  void collectChanges();
  void propagateThroughCalls();
  void groupConcurrentChanges();
  void solve();
  Roots::Set getHidden(const CallSite &site);
  bool mayBeWidened(Value value);
  bool isValid(Value value);
  bool mayOverlap(Roots::Set read, Roots::Set written, IsExclusive isExclusive,
                  Operation *parallel = nullptr);
  Operation *findConcurrentWriter(const CallSite &site, Roots::Set read,
                                  IsExclusive isExclusive);
  std::optional<Conflict> findConflict(const CallSite &site, unsigned index,
                                       IsExclusive isExclusive);

  FlowAnalysis &analysis;
  const Program &program;
  const FlowGraph &graph;
  Roots roots;
  Timeline timeline;
  /// One for each function, and a last one for the ops outside any.
  std::vector<FunctionInfo> infos;
  std::vector<Change> changes;
  DenseMap<Operation *, SmallVector<Change, 1>> changesAtCall,
      changesInParallel;
  DenseSet<Value> exclusive;
  std::optional<Spread> widened, invalid;
  /// How many more pairs of concurrent ops may be compared.
  size_t budget = 0;
};

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_ANALYSIS_IMMUTABILITY_H
