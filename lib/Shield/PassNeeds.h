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
    /// It is not touched. It prints the IR, or it only runs other passes, each
    /// of
    /// which is shielded in its turn.
    AsItIs,
    /// With the const types.
    Typed,
    /// With the types, but it is also right without them.
    Either,
    /// Without the types. This is the default.
    Erased,
  };

  explicit PassNeeds(Pass &pass);

  /// Returns whether the pass can run on a program that is hidden already.
  bool accepts(ConstResults hidden) const {
    return form == Either ||
           (form == Erased && (!results || results == hidden));
  }

  /// For a nested pipeline, this is `Erased` only if all its passes can share
  /// one hiding. Otherwise it is `AsItIs`.
  Form form = AsItIs;
  /// What an `Erased` pass needs of const results, unless it does not matter.
  std::optional<ConstResults> results;
  /// It, or a pass in it, lists the const dialect among its dependent dialects.
  /// Only such a pass may make const types.
  bool declaresConst = false;
  /// It, or a pass in it, takes a memref result to be a new buffer.
  bool ownsResults = false;
  /// It, or a pass in it, is the inliner.
  bool inlines = false;
};

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_SHIELD_PASSNEEDS_H
