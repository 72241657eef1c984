//===- AddressTables.h - Addresses that are stored only to be compared ----===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_ANALYSIS_FLOW_BUILD_ADDRESSTABLES_H
#define CONSTMEMREF_LIB_ANALYSIS_FLOW_BUILD_ADDRESSTABLES_H

#include "Analysis/Calls/CallGraph.h"

namespace mlir::constmemref {

/// Returns whether `table` is a local allocation whose elements are only ever
/// compared. Lowered deallocation keeps addresses in such tables.
bool isOnlyCompared(Value table, const CallGraph &callGraph);

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_ANALYSIS_FLOW_BUILD_ADDRESSTABLES_H
