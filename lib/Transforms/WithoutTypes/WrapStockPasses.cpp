//===- WrapStockPasses.cpp - Run blind passes without types ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Puts each run of blind passes into one `--const-without-types`:
//
//   const-infer, lower-affine, cse, sroa, const-verify
//     =>
//   const-infer, const-without-types{lower-affine, cse, sroa}, const-verify
//
// The wrapper stands in the outermost pipeline even for a nested pass, since
// only there may it change signatures and check the whole program.
//
//===----------------------------------------------------------------------===//

#include "ConstMemRef/Transforms/WithoutTypes.h"

#include "Transforms/WithoutTypes/PassLists.h"
#include "Transforms/WithoutTypes/StockPasses.h"

using namespace mlir;
using namespace mlir::constmemref;

/// Returns which of `passes` are to run without types: the blind ones, and a
/// `canonicalize` or `cse` in two cases.
///
///   - A blind pass comes later, at any distance. It may be right only on what
///     the clean-up makes of the erased program, such as one `get_global` where
///     there was a const and a plain one.
///   - It directly follows a wrapped pass. It then joins that wrapper, so that
///     the rules are checked only once the leftover ops are folded. With
///     `oneByOne` no wrapper is shared, so there is nothing to gain.
static SmallVector<bool> choosePasses(ArrayRef<std::unique_ptr<Pass>> passes,
                                      bool oneByOne) {
  SmallVector<bool> isChosen(passes.size());
  SmallVector<size_t> cleanUps;
  bool mayBeTyped = true;
  for (auto [index, pass] : llvm::enumerate(passes)) {
    PassKinds kinds(*pass);
    if (kinds.has(PassKind::Other))
      mayBeTyped = pass->getArgument() != "const-erase";
    if (!mayBeTyped) {
      cleanUps.clear();
    } else if (kinds.hasBlind()) {
      isChosen[index] = true;
      for (size_t earlier : std::exchange(cleanUps, {}))
        isChosen[earlier] = true;
    } else if (!kinds.hasTyped()) {
      isChosen[index] = !oneByOne && index && isChosen[index - 1];
      cleanUps.push_back(index);
    }
  }
  return isChosen;
}

LogicalResult constmemref::wrapStockPasses(PassManager &pm, bool oneByOne) {
  if (failed(splitNestedPipelines(pm, pm.getContext(), [&](Pass &adaptor) {
        PassKinds kinds(adaptor);
        return kinds.hasBlind() && (kinds.hasTyped() || oneByOne);
      })))
    return failure();

  OpPassManager group(pm.getOpAnchorName());
  auto endGroup = [&] {
    if (!group.empty())
      pm.addPass(createConstWithoutTypesPassWith(
          std::exchange(group, OpPassManager(pm.getOpAnchorName())),
          /*tolerateFindings=*/true));
  };
  std::vector<std::unique_ptr<Pass>> passes = takePasses(pm);
  SmallVector<bool> isChosen = choosePasses(passes, oneByOne);
  for (auto [pass, chosen] : llvm::zip_equal(passes, isChosen)) {
    if (!chosen || oneByOne)
      endGroup();
    (chosen ? group : pm).addPass(std::move(pass));
  }
  endGroup();
  return success();
}
