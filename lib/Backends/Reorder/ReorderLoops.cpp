//===- ReorderLoops.cpp - --const-reorder-loops ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Upstream's dependence analysis assumes that different memref values never
// alias. This pass proves that first. For each nest or op it asks:
//
//   1. Would another order have better strides?
//   2. Is that order legal, if no buffers alias?
//   3. Can a written buffer alias another?
//
// AffineNests.cpp and LinalgOps.cpp answer 1 and 2. All decisions come before
// the first rewrite, which invalidates the analysis.
//
//===----------------------------------------------------------------------===//

#include "Backends/Reorder/Reorder.h"

#include "Analysis/ProgramAnalysis.h"
#include "ConstMemRef/Transforms/Passes.h"
#include "Transforms/Erase/Premises.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

namespace mlir::constmemref {
#define GEN_PASS_DEF_CONSTREORDERLOOPSPASS
#include "ConstMemRef/Transforms/Passes.h.inc"
} // namespace mlir::constmemref

using namespace mlir;
using namespace mlir::constmemref;

namespace {
class AliasProof {
public:
  explicit AliasProof(ModuleOp module)
      : analysis(module), trustsCalls(!awaitsBufferization(module)) {}

  /// Returns why the `buffers` of `op` may overlap. If they cannot, adds what
  /// that rests on to `premises`.
  std::optional<Hindrance> findOverlap(Operation *op, const Buffers &buffers);

  ReliedPremises premises;

private:
  /// `needsCalls` is set if the answer rests on the calls in sight.
  OtherAccess getOtherAccess(Value parameter, bool &needsCalls);

  ProgramAnalysis analysis;
  bool trustsCalls;
};
} // namespace

OtherAccess AliasProof::getOtherAccess(Value parameter, bool &needsCalls) {
  const Function *function =
      analysis.getCallGraph().getOwnerOfArgument(parameter);
  unsigned index = cast<BlockArgument>(parameter).getArgNumber();
  for (auto [claim, access] :
       {std::pair(Claim::Exclusive, OtherAccess::Exclusive),
        std::pair(Claim::NoOtherWriter, OtherAccess::NoOtherWriter)}) {
    Verdict verdict = analysis.getClaims().judge(*function, index, claim);
    if (verdict == Verdict::Promised)
      return access;
    if (verdict == Verdict::Proved && trustsCalls) {
      needsCalls = true;
      return access;
    }
  }
  return OtherAccess::Unknown;
}

std::optional<Hindrance> AliasProof::findOverlap(Operation *op,
                                                 const Buffers &buffers) {
  const Origins &origins = analysis.getOrigins();
  bool needsCalls = false;
  auto mayOverlap = [&](Value other, Value written) {
    return origins.mayBeChanged(
        origins.of(other), origins.of(written),
        [&](Value parameter) { return getOtherAccess(parameter, needsCalls); });
  };
  for (auto [written, isWritten] : buffers) {
    if (!isWritten)
      continue;
    if (!hasDistinctElements(written))
      return Hindrance{"two indices of a written buffer may be one element",
                       written.getLoc()};
    // The alias analysis takes for granted that read-only memory is not
    // written.
    if (analysis.getFlow().mayBeReadOnly(written))
      return Hindrance{"a written buffer may be read-only", written.getLoc()};
    for (Value other : llvm::make_first_range(buffers))
      if (other != written && mayOverlap(other, written))
        return Hindrance{"a written buffer may have another name",
                         other.getLoc()};
  }

  Operation *function = getFunctionAround(op);
  if (needsCalls)
    premises.byCalls.insert(function);
  if (llvm::any_of(llvm::make_first_range(buffers), [&](Value buffer) {
        return analysis.getFlow().mayMeet(buffer, use::Exit);
      }))
    premises.bySignature.insert(function);
  return std::nullopt;
}

namespace {
struct ReorderLoopsPass
    : constmemref::impl::ConstReorderLoopsPassBase<ReorderLoopsPass> {
  using Base::Base;

  void runOnOperation() override;

private:
  template <typename OpT>
  bool mayReorder(OpT op, AliasProof &proof);
};
} // namespace

template <typename OpT>
bool ReorderLoopsPass::mayReorder(OpT op, AliasProof &proof) {
  Buffers buffers;
  std::optional<Hindrance> hindrance = findHindrance(op, buffers);
  if (!hindrance)
    hindrance = proof.findOverlap(op, buffers);
  if (explain && hindrance)
    (emitRemark(op.getLoc(), "not reordered: ") << hindrance->reason)
            .attachNote(hindrance->location)
        << "the cause is here";
  else if (explain)
    emitRemark(op.getLoc(),
               "reordered: a parallel loop of unit stride was moved inwards");
  return !hindrance;
}

void ReorderLoopsPass::runOnOperation() {
  ModuleOp module = getOperation();
  if (failed(enforcePremises(module)))
    return signalPassFailure();
  SmallVector<affine::AffineForOp> loops;
  SmallVector<std::pair<linalg::LinalgOp, unsigned>> ops;
  ReliedPremises premises;
  {
    AliasProof proof(module);
    // Inner loops come first. A loop around one that moves stays where it is.
    DenseSet<Operation *> aroundMoved;
    module.walk([&](Operation *op) {
      auto loop = dyn_cast<affine::AffineForOp>(op);
      if (aroundMoved.contains(op)) {
        aroundMoved.insert(op->getParentOp());
      } else if (loop && gainsBySinking(loop) && mayReorder(loop, proof)) {
        loops.push_back(loop);
        aroundMoved.insert(op->getParentOp());
      } else if (auto linalgOp = dyn_cast<linalg::LinalgOp>(op)) {
        std::optional<unsigned> dim = findBetterInnermost(linalgOp);
        if (dim && mayReorder(linalgOp, proof))
          ops.emplace_back(linalgOp, *dim);
      }
    });
    premises = proof.premises;
  }

  llvm::for_each(loops, sink);
  numReordered += loops.size();
  for (auto [op, dim] : ops)
    numReordered += succeeded(moveInnermost(op, dim));
  premises.record(module);
}
