//===- Printer.h - Printing the analysis ----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_ANALYSIS_PRINTER_H
#define CONSTMEMREF_LIB_ANALYSIS_PRINTER_H

#include "Analysis/ProgramAnalysis.h"

namespace mlir::constmemref {

/// Prints each node of the flow graph, with its origins, why it is read-only,
/// its sinks and its outgoing edges.
void printAnalysis(raw_ostream &os, ProgramAnalysis &analysis);

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_ANALYSIS_PRINTER_H
