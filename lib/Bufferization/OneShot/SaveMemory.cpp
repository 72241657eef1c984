//===- SaveMemory.cpp - Fewer buffers and copies --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
//   %a = linalg.exp ins(%x) outs(%empty)
//   %b = linalg.abs ins(%a) outs(%empty)   =>   linalg.abs ins(%a) outs(%a)
//
//   memref.copy %zeros, %b   =>   linalg.fill ins(%zero) outs(%b)
//
// Reusing an input only changes the `outs` operand, whose contents the op
// ignores. `Placement` later checks each write as usual, so a bad choice costs
// at most a copy.
//
//===----------------------------------------------------------------------===//

#include "Bufferization/OneShot/Steps.h"

#include "IR/Access/Views.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/Transforms/Transforms.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;
using namespace mlir::constmemref;
using linalg::LinalgOp;

//===----------------------------------------------------------------------===//
// Dead inputs
//===----------------------------------------------------------------------===//

/// Returns whether the other users of `tensor` are earlier ops of the block
/// that only read it. `op` must read it with the identity map, so that each
/// element is read before it is overwritten.
static bool isLastUse(Value tensor, LinalgOp op) {
  return tensor.getParentBlock() == op->getBlock() &&
         llvm::all_of(tensor.getUses(), [&](OpOperand &use) {
           auto user = dyn_cast<LinalgOp>(use.getOwner());
           if (!user || !user.isDpsInput(&use) ||
               user->getBlock() != op->getBlock())
             return false;
           return user == op ? op.getMatchingIndexingMap(&use).isIdentity()
                             : user->isBeforeInBlock(op);
         });
}

/// Makes a dead input the destination of `op`, in place of a `tensor.empty`.
/// `owned` holds the tensors that will each be a whole, new buffer.
static void reuseDeadInput(LinalgOp op, const DenseSet<Value> &owned) {
  if (op.getNumDpsInits() != 1 || op.getNumReductionLoops())
    return;
  OpOperand *output = op.getDpsInitOperand(0);
  auto empty = output->get().getDefiningOp<tensor::EmptyOp>();
  if (!empty || op.payloadUsesValueFromOperand(output) ||
      !op.getMatchingIndexingMap(output).isIdentity())
    return;
  for (Value input : op.getDpsInputs()) {
    if (input.getType() != empty.getType() || !owned.contains(input) ||
        !isLastUse(input, op))
      continue;
    output->set(input);
    if (empty.use_empty())
      empty.erase();
    return;
  }
}

void constmemref::reuseDeadInputs(
    Operation *module, const bufferization::BufferizationOptions &options) {
  DenseSet<Value> owned;
  module->walk([&](Operation *op) {
    if (!options.isOpAllowed(op))
      return;
    if (isa<tensor::PadOp>(op) ||
        (isa<tensor::CollapseShapeOp, tensor::ExpandShapeOp>(op) &&
         owned.contains(op->getOperand(0)) && op->getOperand(0).hasOneUse()))
      owned.insert(op->getResult(0));
    auto linalgOp = dyn_cast<LinalgOp>(op);
    if (!linalgOp || !linalgOp.hasPureTensorSemantics())
      return;
    reuseDeadInput(linalgOp, owned);
    // A constant destination is copied first, so its result is a new buffer
    // too.
    for (auto [output, result] :
         llvm::zip(linalgOp.getDpsInits(), op->getResults()))
      if (owned.contains(output) ||
          isa_and_nonnull<tensor::EmptyOp, arith::ConstantOp>(
              output.getDefiningOp()))
        owned.insert(result);
  });
}

//===----------------------------------------------------------------------===//
// Fills
//===----------------------------------------------------------------------===//

/// Returns the value of each element, if `buffer` is a constant with only one.
static TypedAttr findSplat(Value buffer, SymbolTableCollection &symbols) {
  auto get =
      skipViews(buffer, staysWithinSource).getDefiningOp<memref::GetGlobalOp>();
  auto global = get ? symbols.lookupNearestSymbolFrom<memref::GlobalOp>(
                          get, get.getNameAttr())
                    : nullptr;
  auto splat = dyn_cast_if_present<SplatElementsAttr>(
      global ? global.getConstantInitValue() : nullptr);
  Type type = splat ? splat.getElementType() : Type();
  if (!type || !type.isSignlessIntOrIndexOrFloat())
    return {};
  return cast<TypedAttr>(splat.getSplatValue<Attribute>());
}

void constmemref::fillInsteadOfCopying(Operation *module) {
  // A program without `linalg` may have no lowering for it, and gets loops.
  bool usesLinalg =
      module->walk([](LinalgOp) { return WalkResult::interrupt(); })
          .wasInterrupted();
  SymbolTableCollection symbols;
  module->walk([&](memref::CopyOp copy) {
    TypedAttr splat = findSplat(copy.getSource(), symbols);
    if (!splat || !isa<MemRefType>(copy.getTarget().getType()) ||
        !copy->getAttrs().empty())
      return;
    IRRewriter rewriter(copy);
    Value value = arith::ConstantOp::create(rewriter, copy.getLoc(), splat);
    auto fill = linalg::FillOp::create(rewriter, copy.getLoc(), value,
                                       copy.getTarget());
    if (!usesLinalg && succeeded(linalg::linalgOpToLoops(rewriter, fill)))
      fill.erase();
    Operation *source = copy.getSource().getDefiningOp();
    copy.erase();
    if (source->use_empty())
      source->erase();
  });
}
