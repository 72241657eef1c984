//===- Adapters.h - Join values whose types differ in const ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_SHIELD_HIDING_ADAPTERS_H
#define CONSTMEMREF_LIB_SHIELD_HIDING_ADAPTERS_H

#include "Shield/Hiding/Records.h"

namespace mlir::constmemref {

/// Changes the types of values and operands, and keeps the IR valid by putting
/// a cast, a borrow or both between them. Where those cannot do it, since const
/// is dropped deep inside a type, it puts an unrealized cast.
class Adapters {
public:
  explicit Adapters(Records &records) : records(records) {}

  /// Makes `use` a value of `type`.
  void convertOperand(OpOperand &use, Type type);

  /// Gives `value` the type `type`, while its users see it as `seenAs`.
  void retypeValue(Value value, Type type, Type seenAs);

private:
  Value convert(OpBuilder &builder, Value value, Type type, Location loc);

  Records &records;
};

/// Swallows the diagnostics of this thread for as long as it lives.
class QuietDiagnostics : public ScopedDiagnosticHandler {
public:
  explicit QuietDiagnostics(MLIRContext *context);
};

/// Returns whether `op` passes its own verifier, and reports nothing. Whether
/// an op of an unknown kind takes a type can be learned in no other way.
bool acceptsItsTypes(Operation *op);

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_SHIELD_HIDING_ADAPTERS_H
