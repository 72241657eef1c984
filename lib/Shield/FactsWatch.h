//===- FactsWatch.h - Facts through a pass that ignores them --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Erasure records facts by the position of an argument. A lowering then takes
// away the types by which `--const-apply-facts` could tell that the positions
// still fit. So they are compared around each pass, while the types are still
// there.
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_SHIELD_FACTSWATCH_H
#define CONSTMEMREF_LIB_SHIELD_FACTSWATCH_H

#include "mlir/Interfaces/FunctionInterfaces.h"

namespace mlir::constmemref {

/// Is made before a pass, and asked after it.
class FactsWatch {
public:
  explicit FactsWatch(Operation *root);

  /// Drops the facts that the pass has outdated, with a warning. Fails if it
  /// has broken a premise that code relies on.
  /// Also takes `constmemref.returns_view` from the functions that are lowered.
  LogicalResult updateAfterPass();

private:
  Operation *root;
  /// A hash of all that `enforcePremises` reads of the functions themselves.
  llvm::hash_code signatures;
  /// For each function with facts, a hash of the uses of each argument. The key
  /// is its name and its record, since the pass may rebuild the op.
  DenseMap<std::pair<StringAttr, Attribute>, SmallVector<size_t>> argumentUses;
};

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_SHIELD_FACTSWATCH_H
