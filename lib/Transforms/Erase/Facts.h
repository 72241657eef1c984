//===- Facts.h - What is known of a function's arguments ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The stock lowerings drop the attributes of a memref argument and keep those
// of a function. So the facts travel in one function attribute:
//
//   constmemref.facts = {args = ["immutable", "none"],
//                        signature = (memref<4xf32>, f32) -> ()}
//
// Its name is outside the const dialect, which is gone by then. Users store IR
// with this attribute, so a word of `args` never changes its meaning.
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_TRANSFORMS_ERASE_FACTS_H
#define CONSTMEMREF_LIB_TRANSFORMS_ERASE_FACTS_H

#include "mlir/IR/BuiltinTypes.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

namespace mlir::constmemref {

class ProgramAnalysis;

constexpr llvm::StringLiteral kFactsAttrName = "constmemref.facts";

enum class Fact : uint8_t {
  None,
  /// The function neither writes nor frees the memory through this argument.
  ReadOnly,
  /// Also, nobody else does during the call.
  Unchanged,
  /// Also, the memory is valid: allocated, as large as the type says, and
  /// aligned for its elements.
  Immutable,
  /// The function may write it, and reaches it in no other way.
  Exclusive,
  /// It is read-only, but a launch may also pass it as a buffer that is
  /// written.
  Overlapped,
};

inline bool isReadOnly(Fact fact) {
  return fact != Fact::None && fact != Fact::Exclusive;
}

/// Returns whether `fact` implies LLVM's `noalias`.
inline bool isNoAlias(Fact fact) {
  return fact == Fact::Unchanged || fact == Fact::Immutable ||
         fact == Fact::Exclusive;
}

struct FunctionFacts {
  /// The function's type when the facts were recorded.
  FunctionType signature;
  /// One for each input of `signature`. Only a memref has a fact.
  SmallVector<Fact> args;

  DictionaryAttr toAttribute() const;

  /// Returns nothing if `attr` is not a well-formed record.
  static std::optional<FunctionFacts> fromAttribute(Attribute attr);
};

/// Puts a record on each analyzed function that has a fact, and the premises
/// that it rests on; see Premises.h. The IR must still be typed, and must pass
/// the checker.
void recordFacts(ProgramAnalysis &analysis);

/// Removes the record of `function`, which no longer fits it, with a warning.
void dropOutdatedFacts(FunctionOpInterface function,
                       const FunctionFacts &facts);

/// Returns whether `function` is of a back end's dialect, where a signature no
/// longer has memrefs.
bool isLowered(FunctionOpInterface function);

/// Returns whether `function` is the C wrapper that a lowering has made for
/// another function. It has a copy of that function's attributes.
bool isCWrapper(FunctionOpInterface function);

/// Returns whether `function` has as many parameters as `signature`, and has
/// its memrefs with the same shapes, elements and layouts.
bool takesSameBuffers(FunctionOpInterface function, FunctionType signature);

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_TRANSFORMS_ERASE_FACTS_H
