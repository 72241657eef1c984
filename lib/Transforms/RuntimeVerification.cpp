//===- RuntimeVerification.cpp - Run-time checks of const ops -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A const op gets the checks of its stock twin. The twin is built on a borrow,
// generates its checks, and is erased again:
//
//                                        %m = const.borrow %c
//   %x = const.load %c[%i]        =>     cf.assert (%i < memref.dim %m)
//                                        %x = const.load %c[%i]
//
//===----------------------------------------------------------------------===//

#include "Transforms/RuntimeVerification.h"

#include "ConstMemRef/IR/ConstOps.h"
#include "Support/MLIRVersion.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Interfaces/RuntimeVerifiableOpInterface.h"

using namespace mlir;
using namespace mlir::constmemref;

static Value borrowSource(OpBuilder &builder, Operation *op) {
  Value source = op->getOperand(0);
  if (!isa<ConstMemRefType>(source.getType()))
    return source;
  return BorrowOp::create(builder, op->getLoc(), source);
}

/// Builds a cast of the source of `op` to `type`, or returns null if that would
/// have nothing to check. Const in the elements does not matter to the checks.
static Operation *buildCast(OpBuilder &builder, Operation *op,
                            BaseMemRefType type) {
  auto source = cast<BaseMemRefType>(dropConst(op->getOperand(0).getType()));
  type = type.cloneWith(std::nullopt, source.getElementType());
  if (type == source)
    return nullptr;
  return memref::CastOp::create(builder, op->getLoc(), type,
                                borrowSource(builder, op));
}

static Operation *buildTwin(OpBuilder &builder, LoadOp op) {
  return memref::LoadOp::create(builder, op.getLoc(), borrowSource(builder, op),
                                op.getIndices());
}

static Operation *buildTwin(OpBuilder &builder, CastOp op) {
  return buildCast(builder, op, op.getType().getMemRefType());
}

/// The source of a clone must have the shape of the result, in any layout.
static Operation *buildTwin(OpBuilder &builder, CloneOp op) {
  BaseMemRefType source = op.getSource().getType().getMemRefType();
  ArrayRef<int64_t> shape = op.getType().getShape();
  if (source.hasRank() && source.getShape() == shape)
    return nullptr;
  auto anyLayout = StridedLayoutAttr::get(
      op.getContext(), ShapedType::kDynamic,
      SmallVector<int64_t>(shape.size(), ShapedType::kDynamic));
  return buildCast(builder, op,
                   MemRefType::get(shape, source.getElementType(), anyLayout,
                                   source.getMemorySpace()));
}

namespace {
template <typename Op>
struct TwinModel
    : RuntimeVerifiableOpInterface::ExternalModel<TwinModel<Op>, Op> {
  void generateRuntimeVerification(
      Operation *op, OpBuilder &builder, Location loc,
      function_ref<std::string(Operation *, StringRef)> describe = {}) const {
    Operation *twin = buildTwin(builder, cast<Op>(op));
    if (!twin)
      return;
    // A host that registers no checks for `memref` gets none for const either.
    if (auto checked = dyn_cast<RuntimeVerifiableOpInterface>(twin))
      generateChecks(checked, builder, loc,
                     [&](Operation *, StringRef problem) {
                       return describe(op, problem);
                     });
    twin->erase();
  }
};
} // namespace

void constmemref::registerRuntimeVerification(DialectRegistry &registry) {
  registry.addExtension(+[](MLIRContext *context, ConstDialect *) {
    CastOp::attachInterface<TwinModel<CastOp>>(*context);
    CloneOp::attachInterface<TwinModel<CloneOp>>(*context);
    LoadOp::attachInterface<TwinModel<LoadOp>>(*context);
  });
}
