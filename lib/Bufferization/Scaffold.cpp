//===- Scaffold.cpp - Ops that live only inside a pass --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Bufferization/Scaffold.h"

#include "Support/MLIRVersion.h"
#include "Transforms/Utils/BufferCopies.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Bufferization/IR/BufferDeallocationOpInterface.h"

using namespace mlir;
using namespace mlir::bufferization;
using namespace mlir::constmemref;
using namespace mlir::constmemref::scaffold;

MLIR_DEFINE_EXPLICIT_TYPE_ID(mlir::constmemref::scaffold::ScaffoldDialect)
MLIR_DEFINE_EXPLICIT_TYPE_ID(mlir::constmemref::scaffold::UpdateOp)
MLIR_DEFINE_EXPLICIT_TYPE_ID(mlir::constmemref::scaffold::OwnOp)
MLIR_DEFINE_EXPLICIT_TYPE_ID(mlir::constmemref::scaffold::HandOverOp)
MLIR_DEFINE_EXPLICIT_TYPE_ID(mlir::constmemref::scaffold::DeadEndOp)

static constexpr StringLiteral kBufferTypeAttrName = "buffer_type";

UpdateOp UpdateOp::create(OpBuilder &builder, Location loc, Value tensor,
                          MemRefType bufferType) {
  Type type =
      cast<RankedTensorType>(tensor.getType()).clone(bufferType.getShape());
  return ScaffoldOp::create(
      builder, loc, type, tensor,
      builder.getNamedAttr(kBufferTypeAttrName, TypeAttr::get(bufferType)));
}

MemRefType UpdateOp::getBufferType() {
  return cast<MemRefType>(
      (*this)->getAttrOfType<TypeAttr>(kBufferTypeAttrName).getValue());
}

namespace {
struct UpdateModel
    : BufferizableOpInterface::ExternalModel<UpdateModel, UpdateOp> {
  bool bufferizesToMemoryRead(Operation *, OpOperand &,
                              const AnalysisState &) const {
    return true;
  }

  bool bufferizesToMemoryWrite(Operation *, OpOperand &,
                               const AnalysisState &) const {
    return true;
  }

  AliasingValueList getAliasingValues(Operation *op, OpOperand &,
                                      const AnalysisState &) const {
    return {{op->getResult(0), BufferRelation::Equivalent}};
  }

  FailureOr<BufferLikeType> getBufferType(Operation *op, Value,
                                          const BufferizationOptions &,
                                          const BufferizationState &,
                                          SmallVector<Value> &) const {
    return cast<BufferLikeType>(cast<UpdateOp>(op).getBufferType());
  }

  LogicalResult bufferize(Operation *op, RewriterBase &rewriter,
                          const BufferizationOptions &options,
                          BufferizationState &state) const {
    FailureOr<Value> buffer =
        getBuffer(rewriter, op->getOperand(0), options, state);
    if (succeeded(buffer))
      buffer = convertBuffer(rewriter, op->getLoc(), *buffer,
                             cast<UpdateOp>(op).getBufferType(), options);
    if (failed(buffer))
      return failure();
    replaceOpWithBufferizedValues(rewriter, op, *buffer);
    return success();
  }
};

struct OwnModel
    : BufferDeallocationOpInterface::ExternalModel<OwnModel, OwnOp> {
  FailureOr<Operation *> process(Operation *op, DeallocationState &state,
                                 const DeallocationOptions &) const {
    state.resetOwnerships(op->getOperand(0), op->getBlock());
    state.updateOwnership(op->getOperand(0), op->getOperand(1));
    return op;
  }
};

struct HandOverModel
    : BufferDeallocationOpInterface::ExternalModel<HandOverModel, HandOverOp> {
  FailureOr<Operation *> process(Operation *op, DeallocationState &state,
                                 const DeallocationOptions &) const {
    OpBuilder builder(op);
    Value yes = createFlag(builder, op->getLoc(), true);
    state.updateOwnership(op->getResult(0), yes);
    return op;
  }
};

struct DeadEndModel
    : BufferDeallocationOpInterface::ExternalModel<DeadEndModel, DeadEndOp> {
  FailureOr<Operation *> process(Operation *op, DeallocationState &,
                                 const DeallocationOptions &) const {
    return op;
  }
};
} // namespace

ScaffoldDialect::ScaffoldDialect(MLIRContext *context)
    : Dialect(getDialectNamespace(), context, TypeID::get<ScaffoldDialect>()) {
  addOperations<UpdateOp, OwnOp, HandOverOp, DeadEndOp>();
  UpdateOp::attachInterface<UpdateModel>(*context);
  OwnOp::attachInterface<OwnModel>(*context);
  HandOverOp::attachInterface<HandOverModel>(*context);
  DeadEndOp::attachInterface<DeadEndModel>(*context);
}
