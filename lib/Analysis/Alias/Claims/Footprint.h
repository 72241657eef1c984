//===- Footprint.h - All memory that a function touches -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The *footprint* of a function lists the arguments and globals that it or its
// callees access. It has none if it may access any other memory, apart from
// constants and its own allocations:
//
//   func.func @f(%in, %out, %unused) {        %in       read
//     %bias = memref.get_global @bias         @bias     read
//     linalg.add ins(%in, %bias) outs(%out)   %out      written
//
// So if no written one overlaps another, all its arguments are exclusive,
// whoever the caller is.
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_ANALYSIS_ALIAS_CLAIMS_FOOTPRINT_H
#define CONSTMEMREF_LIB_ANALYSIS_ALIAS_CLAIMS_FOOTPRINT_H

#include "Analysis/Alias/Changes.h"

namespace mlir::constmemref {

struct Footprint {
  /// Each is one argument or one global, with whether it may be written.
  llvm::MapVector<const Origin *, bool> buffers;
  /// If set, there is no footprint, since this op does what `reason` says.
  Operation *obstacle = nullptr;
  StringRef reason;
};

class Footprints {
public:
  Footprints(FlowAnalysis &flow, const Origins &origins, const Changes &changes,
             const Changes &reads, const ExecutionOrder &order)
      : flow(flow), origins(origins), changes(changes), reads(reads),
        order(order) {}

  Footprint find(const Function &function);

private:
  StringRef findObstacle(const Change &access, const Origin &origin);
  bool mayBeWidened(const Origin &origin);

  FlowAnalysis &flow;
  const Origins &origins;
  const Changes &changes, &reads;
  const ExecutionOrder &order;
  std::optional<DenseSet<Operation *>> widenedGlobals;
};

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_ANALYSIS_ALIAS_CLAIMS_FOOTPRINT_H
