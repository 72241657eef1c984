//===- LayoutCasts.cpp - Casts to a denser layout -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Where a buffer has to take a layout, One-Shot casts it if the types do not
// rule that out. But the identity layout says more than its type's strides:
//
//   memref<?x?xi32, strided<[?, 1]>>  to  memref<?x?xi32>
//
// is false of a slice with gaps between its rows. So each cast that the types
// do not prove becomes a comparison of the strides, with a copy to fall back
// on.
//
//===----------------------------------------------------------------------===//

#include "Bufferization/OneShot/Steps.h"
#include "Transforms/Utils/BufferCopies.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace mlir::constmemref;

static constexpr StringLiteral kExistingAttrName = "const_scaffold.existing";

static bool isProved(memref::CastOp cast) {
  auto target = dyn_cast<MemRefType>(cast.getType());
  if (!target)
    return true;
  if (auto layout = dyn_cast<StridedLayoutAttr>(target.getLayout());
      layout && ShapedType::isDynamic(layout.getOffset()) &&
      llvm::all_of(layout.getStrides(), ShapedType::isDynamic))
    return true;
  for (; cast; cast = cast.getSource().getDefiningOp<memref::CastOp>())
    if (alwaysFits(cast.getSource().getType(), target))
      return true;
  return false;
}

void constmemref::markExistingCasts(Operation *module) {
  module->walk([](memref::CastOp cast) {
    cast->setAttr(kExistingAttrName, UnitAttr::get(cast.getContext()));
  });
}

LogicalResult constmemref::validateLayoutCasts(
    Operation *module, const bufferization::BufferizationOptions &options,
    OnCopy onCopy) {
  SmallVector<memref::CastOp> unproved;
  module->walk([&](memref::CastOp cast) {
    if (!cast->removeAttr(kExistingAttrName) && !cast.use_empty() &&
        !isProved(cast))
      unproved.push_back(cast);
  });
  for (memref::CastOp cast : unproved) {
    onCopy(cast, {"the buffer may have gaps that the new layout does not allow",
                  cast->user_begin()->getLoc()});
    OpBuilder builder(cast);
    FailureOr<Value> converted = convertBuffer(
        builder, cast.getLoc(), cast.getSource(), cast.getType(), options);
    if (failed(converted))
      return failure();
    cast.replaceAllUsesWith(*converted);
    cast.erase();
  }
  return success();
}
