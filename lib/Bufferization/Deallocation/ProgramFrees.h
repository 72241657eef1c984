//===- ProgramFrees.h - Does the program free it on all paths? ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A program *releases* a buffer where it frees, returns or stores it. It may
// also pass the buffer on to a value that is released in turn:
//
//   %r = scf.if %p { scf.yield %a } else { scf.yield %b }
//   memref.dealloc %r            releases %r, but %a only if %p holds
//
// A wrong answer costs a needless or a missing warning, and never a wrong free.
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_BUFFERIZATION_DEALLOCATION_PROGRAMFREES_H
#define CONSTMEMREF_LIB_BUFFERIZATION_DEALLOCATION_PROGRAMFREES_H

#include "Bufferization/Copies/BufferGraph.h"

namespace mlir::constmemref {

class ProgramFrees {
public:
  explicit ProgramFrees(const BufferGraph &graph) : graph(graph) {}

  /// Returns whether each path from the definition of `buffer` releases it.
  bool isAlwaysReleased(Value buffer);

private:
  const BufferGraph &graph;
  DenseMap<Value, bool> answers;
};

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_BUFFERIZATION_DEALLOCATION_PROGRAMFREES_H
