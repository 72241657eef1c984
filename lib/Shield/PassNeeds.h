//===- PassNeeds.h - Which passes see const types -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_SHIELD_PASSNEEDS_H
#define CONSTMEMREF_LIB_SHIELD_PASSNEEDS_H

#include "Shield/Hiding/Steps.h"
#include "mlir/Pass/Pass.h"

namespace mlir::constmemref {

/// Returns whether `pass` is MLIR's adaptor, which runs a nested pipeline.
bool isNestedPipeline(const Pass &pass);

/// Returns the flag of `pass`, or for a nested pipeline those of all its
/// passes.
SmallVector<std::string> listPassNames(Pass &pass);

/// In which form a pass is to see the program.
struct PassNeeds {
  enum Form : uint8_t {
    /// The pass prints the IR, or only runs other passes. Each of those is
    /// shielded in its turn.
    Untouched,
    /// With the const types.
    Typed,
    /// With the types, but it is also right without them.
    Either,
    /// Without the types. This is the default.
    Erased,
  };

  explicit PassNeeds(Pass &pass);

  /// Returns whether the pass can run on a program that is hidden already.
  bool accepts(ConstResults current) const {
    return form == Either ||
           (form == Erased && (!results || results == current));
  }

  /// For a nested pipeline, this is `Erased` only if all its passes can share
  /// one hiding. Otherwise it is `Untouched`.
  Form form = Untouched;
  /// What an `Erased` pass needs of const results, unless it does not matter.
  std::optional<ConstResults> results;
  /// The pass, or one in it, lists the const dialect among its dependent
  /// dialects. Only such a pass may make const types.
  bool declaresConst = false;
  /// The pass, or one in it, takes a memref result to be a new buffer.
  bool ownsResults = false;
  /// The pass, or one in it, is the inliner.
  bool inlines = false;
};

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_SHIELD_PASSNEEDS_H
