//===- BufferizableModels.cpp - The tensor ops under One-Shot -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Under stock One-Shot, the two ops decide on their copies through its hooks:
//
//   verifyAnalysis      `BoundaryCopies` decides, by One-Shot's own placement
//   resolveConflicts    the copy is made if needed, and the op is marked
//   bufferize           the op shares the buffer of its operand
//
// One-Shot skips the first two in a nested module. So an op without the mark
// copies.
//
//===----------------------------------------------------------------------===//

#include "Bufferization/OneShot/BoundaryCopies.h"
#include "Bufferization/OneShot/Models.h"
#include "ConstMemRef/IR/ConstOps.h"
#include "Transforms/Utils/BufferCopies.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Bufferization/Transforms/OneShotAnalysis.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace mlir::constmemref;
using bufferization::AnalysisState;
using bufferization::BufferizableOpInterface;
using bufferization::BufferizationOptions;
using bufferization::BufferizationState;
using bufferization::OneShotAnalysisState;

static constexpr StringLiteral kResolvedAttrName = "const_scaffold.resolved";

namespace {
/// Which ops need a copy. It is decided before the first one is inserted,
/// because One-Shot's analysis does not follow changes to the IR.
class Decisions : public OneShotAnalysisState::Extension {
public:
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(Decisions)

  explicit Decisions(OneShotAnalysisState &state) : Extension(state) {}

  /// Decides for `op` and all others in its function.
  void decide(Operation *op);

  BoundaryCopies copies;

private:
  DenseMap<Operation *, std::unique_ptr<CallSummaries>> summaries;
};
} // namespace

static TensorAccess describeAsDecided(OpOperand &operand,
                                      const AnalysisState &state) {
  TensorAccess access;
  access.isInPlace = state.isInPlace(operand);
  if (!access.isInPlace || state.bufferizesToMemoryRead(operand))
    access.kinds |= use::Read;
  if (!access.isInPlace)
    return access;
  if (state.bufferizesToMemoryWrite(operand))
    access.kinds |= use::Write;
  for (bufferization::AliasingValue alias : state.getAliasingValues(operand))
    access.derived.push_back(alias.value);
  return access;
}

void Decisions::decide(Operation *op) {
  Operation *scope = op->getParentWithTrait<OpTrait::IsIsolatedFromAbove>();
  if (!scope || copies.obstacles.contains(op))
    return;
  // Otherwise another thread may be rewriting the functions beside this one.
  Operation *root = scope;
  if (getAnalysisState().getOptions().bufferizeFunctionBoundaries &&
      scope->getParentOp())
    root = scope->getParentOp();
  std::unique_ptr<CallSummaries> &calls = summaries[root];
  if (!calls)
    calls = std::make_unique<CallSummaries>(root);

  BufferGraph graph(scope, *calls, [&](OpOperand &operand) {
    return describeAsDecided(operand, getAnalysisState());
  });
  copies.decide(graph, /*mayTakeOverFrees=*/false);
}

static bool needsCopy(Operation *op, const AnalysisState &state) {
  const auto *oneShot = dyn_cast<OneShotAnalysisState>(&state);
  const Decisions *decisions =
      oneShot ? oneShot->getExtension<Decisions>() : nullptr;
  if (!decisions ||
      (isa<FromTensorOp>(op) && !state.isInPlace(op->getOpOperand(0))))
    return true;
  const auto *it = decisions->copies.obstacles.find(op);
  return it == decisions->copies.obstacles.end() || it->second;
}

/// Returns the memory behind `view` as a plain memref, writable if it can be.
static Value getBuffer(OpBuilder &builder, Value view) {
  if (Value buffer = castBack(builder, view.getLoc(), view))
    return buffer;
  return BorrowOp::create(builder, view.getLoc(), view);
}

FailureOr<bufferization::AllocTensorOp>
constmemref::copyTensor(OpBuilder &builder, Location loc, Value tensor) {
  auto type = dyn_cast<RankedTensorType>(tensor.getType());
  if (!type)
    return emitError(loc) << "cannot copy the unranked " << tensor.getType();
  return bufferization::AllocTensorOp::create(builder, loc, type, ValueRange(),
                                              tensor);
}

LogicalResult
constmemref::resolveBoundaryOp(Operation *op, bool copies,
                               const BufferizationOptions &options) {
  OpBuilder builder(op);
  op->setAttr(kResolvedAttrName, builder.getUnitAttr());
  if (!copies)
    return success();
  Location loc = op->getLoc();
  Value source = op->getOperand(0);
  if (isa<FromTensorOp>(op)) {
    auto copy = copyTensor(builder, loc, source);
    if (failed(copy))
      return failure();
    op->setOperand(0, copy->getResult());
    return success();
  }
  // This copies the source and not the result. A new tensor would be missing
  // from the alias sets, by which loops go on to resolve their own conflicts.
  FailureOr<Value> copy = copyBuffer(builder, loc, getBuffer(builder, source),
                                     options, /*dense=*/true);
  if (failed(copy))
    return failure();
  op->setOperand(0, CastOp::create(builder, loc, *copy));
  return success();
}

namespace {
template <typename Model, typename Op>
struct BoundaryModel : BufferizableOpInterface::ExternalModel<Model, Op> {
  /// This is the only hook between the analysis and the first change.
  LogicalResult verifyAnalysis(Operation *op,
                               const AnalysisState &state) const {
    auto *oneShot =
        dyn_cast<OneShotAnalysisState>(const_cast<AnalysisState *>(&state));
    if (!oneShot)
      return success();
    auto *decisions = oneShot->getExtension<Decisions>();
    if (!decisions)
      decisions = &oneShot->addExtension<Decisions>();
    decisions->decide(op);
    return success();
  }

  LogicalResult resolveConflicts(Operation *op, RewriterBase &,
                                 const AnalysisState &analysis,
                                 const BufferizationState &) const {
    return resolveBoundaryOp(op, needsCopy(op, analysis),
                             analysis.getOptions());
  }
};

struct FromTensorModel : BoundaryModel<FromTensorModel, FromTensorOp> {
  bool bufferizesToMemoryRead(Operation *, OpOperand &,
                              const AnalysisState &) const {
    return true;
  }

  bool bufferizesToMemoryWrite(Operation *, OpOperand &,
                               const AnalysisState &) const {
    return false;
  }

  bufferization::AliasingValueList
  getAliasingValues(Operation *, OpOperand &, const AnalysisState &) const {
    return {};
  }

  LogicalResult bufferize(Operation *op, RewriterBase &rewriter,
                          const BufferizationOptions &options,
                          BufferizationState &state) const {
    auto view = cast<FromTensorOp>(op);
    BaseMemRefType type = view.getType().getMemRefType();
    FailureOr<Value> buffer =
        bufferization::getBuffer(rewriter, view.getTensor(), options, state);
    if (succeeded(buffer) && !op->hasAttr(kResolvedAttrName))
      buffer =
          copyBuffer(rewriter, op->getLoc(), *buffer, options, /*dense=*/true);
    if (failed(buffer))
      return failure();
    if (!alwaysFits(cast<BaseMemRefType>(buffer->getType()), type))
      buffer = convertBuffer(rewriter, op->getLoc(), *buffer, type, options);
    if (failed(buffer))
      return failure();
    rewriter.replaceOpWithNewOp<CastOp>(op, view.getType(), *buffer);
    return success();
  }
};

struct ToTensorModel : BoundaryModel<ToTensorModel, ToTensorOp> {
  bool bufferizesToAllocation(Operation *, Value) const { return true; }

  FailureOr<bufferization::BufferLikeType>
  getBufferType(Operation *op, Value, const BufferizationOptions &,
                const BufferizationState &, SmallVector<Value> &) const {
    return cast<bufferization::BufferLikeType>(
        dropConst(op->getOperand(0).getType()));
  }

  LogicalResult bufferize(Operation *op, RewriterBase &rewriter,
                          const BufferizationOptions &options,
                          BufferizationState &) const {
    if (!op->hasAttr(kResolvedAttrName) &&
        failed(resolveBoundaryOp(op, /*copies=*/true, options)))
      return failure();
    Value view = op->getOperand(0);
    bufferization::replaceOpWithBufferizedValues(rewriter, op,
                                                 getBuffer(rewriter, view));
    if (view.use_empty() && view.getDefiningOp<CastOp>())
      rewriter.eraseOp(view.getDefiningOp());
    return success();
  }
};
} // namespace

void constmemref::registerBufferizableModels(DialectRegistry &registry) {
  registry.addExtension(+[](MLIRContext *context, ConstDialect *) {
    FromTensorOp::attachInterface<FromTensorModel>(*context);
    ToTensorOp::attachInterface<ToTensorModel>(*context);
    // Stock One-Shot does not know that the models build these.
    context->loadDialect<arith::ArithDialect, scf::SCFDialect>();
  });
}
