//===- Validity.h - References that may refer to nothing ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_ANALYSIS_VALIDITY_H
#define CONSTMEMREF_LIB_ANALYSIS_VALIDITY_H

#include "Analysis/Spread.h"

namespace mlir::constmemref {

/// Returns the nodes, parameters included, that may be poison, or that a caller
/// may have freed before it passed them. Such a reference is harmless while it
/// is not used, but `const.immutable` lets a back end read it at will.
Spread findInvalidReferences(const FlowGraph &graph);

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_ANALYSIS_VALIDITY_H
