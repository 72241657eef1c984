//===- BufferizableModels.cpp - The tensor ops under One-Shot -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// One-Shot treats `const.from_tensor` and `const.to_tensor` as copies. After
// its analysis, `CopyAnalysis` decides which of those copies can be skipped:
//
//   %view = const.from_tensor %t    =>    %view = const.cast %buffer_of_t
//   %t = const.to_tensor %view      =>    the buffer of %t is that of %view
//
//===----------------------------------------------------------------------===//

#include "Bufferization/OneShot/Models.h"
#include "ConstMemRef/IR/ConstOps.h"
#include "Transforms/BufferCopies.h"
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

namespace {
/// Which ops need a copy. It is decided before the first one is inserted,
/// because One-Shot's analysis does not follow changes to the IR.
class Decisions : public OneShotAnalysisState::Extension {
public:
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(Decisions)

  explicit Decisions(OneShotAnalysisState &state) : Extension(state) {}

  /// Decides for `op` and all others in its function.
  void decide(Operation *op);

  DenseMap<Operation *, std::optional<Obstacle>> obstacles;
  /// Where to list the frees that must go, or null if all have to stay.
  SmallVectorImpl<Operation *> *takenFrees = nullptr;

private:
  DenseMap<Operation *, std::unique_ptr<CallSummaries>> summaries;
};
} // namespace

/// Returns the free that alone keeps `copy` from taking over its source, and
/// runs just as often, or null.
static Operation *findFreeToTakeOver(Operation *copy, const BufferGraph &graph,
                                     CopyAnalysis &analysis) {
  Value source = skipViews(copy->getOperand(0), isCast);
  if (graph.getOriginKinds(source) != origin::Heap ||
      !graph.getDirectSources(source).empty() ||
      source.getDefiningOp()->hasAttr(
          bufferization::BufferizationDialect::kManualDeallocation))
    return nullptr;
  auto frees = findDirectFrees(source, graph.follow(source));
  if (!frees || frees->size() != 1 ||
      frees->front()->getBlock() != copy->getBlock() ||
      analysis.findObstacleToMoving(copy, use::Free))
    return nullptr;
  return frees->front();
}

void Decisions::decide(Operation *op) {
  Operation *scope = op->getParentWithTrait<OpTrait::IsIsolatedFromAbove>();
  if (!scope || obstacles.contains(op))
    return;
  // Otherwise another thread may be rewriting the functions beside this one.
  Operation *root = scope;
  if (getAnalysisState().getOptions().bufferizeFunctionBoundaries &&
      scope->getParentOp())
    root = scope->getParentOp();
  std::unique_ptr<CallSummaries> &calls = summaries[root];
  if (!calls)
    calls = std::make_unique<CallSummaries>(root);

  BufferGraph graph(scope, *calls, &getAnalysisState());
  CopyAnalysis analysis(graph);
  walkScope(scope, [&](Operation *copy) {
    if (!isa<FromTensorOp, ToTensorOp>(copy))
      return;
    std::optional<Obstacle> obstacle = analysis.findObstacleToSharing(copy);
    if (obstacle && isa<ToTensorOp>(copy))
      obstacle =
          analysis.choose(copy, *obstacle, analysis.findObstacleToMoving(copy));
    if (obstacle && takenFrees && isa<ToTensorOp>(copy)) {
      if (Operation *free = findFreeToTakeOver(copy, graph, analysis)) {
        graph.dropFree(free);
        takenFrees->push_back(free);
        obstacle.reset();
      }
    }
    obstacles.try_emplace(copy, obstacle);
    if (obstacle)
      return;
    Value source = copy->getOperand(0);
    Value buffer = isa<ToTensorOp>(copy) ? findMutableSource(source) : Value();
    graph.share(buffer ? buffer : source, copy->getResult(0));
  });
}

void constmemref::allowTakingOverFrees(OneShotAnalysisState &state,
                                       SmallVectorImpl<Operation *> &frees) {
  state.addExtension<Decisions>().takenFrees = &frees;
}

std::optional<Obstacle>
constmemref::findReasonToCopy(Operation *op, const AnalysisState &state) {
  if (const auto *oneShot = dyn_cast<OneShotAnalysisState>(&state))
    if (const auto *decisions = oneShot->getExtension<Decisions>())
      if (auto it = decisions->obstacles.find(op);
          it != decisions->obstacles.end())
        return it->second;
  return Obstacle{"its function was not analyzed", op->getLoc()};
}

/// Returns the memory behind `view` as a plain memref, writable if it can be.
static Value getBuffer(OpBuilder &builder, Value view) {
  if (Value buffer = castBack(builder, view.getLoc(), view))
    return buffer;
  return BorrowOp::create(builder, view.getLoc(), view);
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

  LogicalResult resolveConflicts(Operation *op, RewriterBase &rewriter,
                                 const AnalysisState &analysis,
                                 const BufferizationState &state) const {
    if (analysis.isInPlace(op->getOpOperand(0)) &&
        !findReasonToCopy(op, analysis))
      return success();
    FailureOr<Value> copy = bufferization::allocateTensorForShapedValue(
        rewriter, op->getLoc(), op->getOperand(0), analysis.getOptions(),
        state);
    if (failed(copy))
      return failure();
    rewriter.modifyOpInPlace(op, [&] { op->setOperand(0, *copy); });
    return success();
  }

  LogicalResult bufferize(Operation *op, RewriterBase &rewriter,
                          const BufferizationOptions &options,
                          BufferizationState &state) const {
    auto view = cast<FromTensorOp>(op);
    BaseMemRefType type = view.getType().getMemRefType();
    FailureOr<Value> buffer =
        bufferization::getBuffer(rewriter, view.getTensor(), options, state);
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

  /// Copies the source and not the result. A new tensor would be missing from
  /// the alias sets, by which loops go on to resolve their own conflicts.
  LogicalResult resolveConflicts(Operation *op, RewriterBase &rewriter,
                                 const AnalysisState &analysis,
                                 const BufferizationState &) const {
    if (!findReasonToCopy(op, analysis))
      return success();
    Value view = op->getOperand(0);
    FailureOr<Value> copy =
        copyBuffer(rewriter, op->getLoc(), getBuffer(rewriter, view),
                   analysis.getOptions(), /*dense=*/true);
    if (failed(copy))
      return failure();
    Value copied = CastOp::create(rewriter, op->getLoc(), *copy);
    rewriter.modifyOpInPlace(op, [&] { op->setOperand(0, copied); });
    return success();
  }

  FailureOr<bufferization::BufferLikeType>
  getBufferType(Operation *op, Value, const BufferizationOptions &,
                const BufferizationState &, SmallVector<Value> &) const {
    return cast<bufferization::BufferLikeType>(
        dropConst(op->getOperand(0).getType()));
  }

  LogicalResult bufferize(Operation *op, RewriterBase &rewriter,
                          const BufferizationOptions &,
                          BufferizationState &) const {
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
