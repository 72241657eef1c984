//===- ProgramAnalysis.h - All analyses of one program --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each question about a program has one class that answers it. Each class
// builds on those above it, and all but the first two are built on first use:
//
//   Calls/CallGraph        Who may call this function?
//   Flow/FlowAnalysis      What may happen to this reference? Is it read-only?
//   Order/ExecutionOrder   May B run after, or during, A?
//   Alias/Origins          Where may it come from, and who else can name it?
//   Alias/Changes          Which memory may each op change?
//   Alias/Claims/Claims    Is this argument immutable, or exclusive?
//
// docs/architecture.md follows one program through them. `ConstAnalysis` is the
// public face of this class.
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_ANALYSIS_PROGRAMANALYSIS_H
#define CONSTMEMREF_LIB_ANALYSIS_PROGRAMANALYSIS_H

#include "Analysis/Alias/Claims/Claims.h"

namespace mlir::constmemref {

/// It is invalid once the IR changes.
class ProgramAnalysis : public MemoryAnalysis {
public:
  using MemoryAnalysis::MemoryAnalysis;

  Claims &getClaims() { return claims; }

private:
  Claims claims{*this};
};

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_ANALYSIS_PROGRAMANALYSIS_H
