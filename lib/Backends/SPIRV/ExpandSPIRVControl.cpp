//===- ExpandSPIRVControl.cpp - Control flow for SPIR-V -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A shader has only structured control flow, and calls that take no buffers. So
// calls are inlined, branches become `scf` ops, and the loops that upstream
// cannot convert become ones that it can.
//
//===----------------------------------------------------------------------===//

#include "Backends/SPIRV/ExpandSPIRV.h"
#include "Support/MLIRVersion.h"
#include "mlir/Analysis/CallGraph.h"
#include "mlir/Conversion/ControlFlowToSCF/ControlFlowToSCF.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/SCF/Transforms/Transforms.h"
#include "mlir/IR/Dominance.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/Transforms/RegionUtils.h"
#include "llvm/ADT/SCCIterator.h"

using namespace mlir;

/// Copies `block` to the insertion point, and returns what it yields.
static SmallVector<Value> cloneBody(OpBuilder &builder, Block &block,
                                    ValueRange arguments, IRMapping &mapping) {
  mapping.map(block.getArguments(), arguments);
  for (Operation &op : block.without_terminator())
    builder.clone(op, mapping);
  return llvm::map_to_vector(block.back().getOperands(), [&](Value value) {
    return mapping.lookupOrDefault(value);
  });
}

static LogicalResult liftBranches(gpu::GPUModuleOp device) {
  IRRewriter rewriter(device.getContext());
  (void)eraseUnreachableBlocks(rewriter, device->getRegions());
  SmallVector<Region *> regions;
  device.walk([&](Region *region) {
    if (region->getBlocks().size() > 1 &&
        isa<func::FuncOp, gpu::GPUFuncOp, scf::ExecuteRegionOp>(
            region->getParentOp()))
      regions.push_back(region);
  });
  ControlFlowToSCFTransformation transformation;
  for (Region *region : regions) {
    DominanceInfo dominance;
    if (failed(transformCFGToSCF(*region, transformation, dominance)))
      return failure();
  }
  return success();
}

/// The stock inliner does not inline into a `gpu.func`.
static LogicalResult inlineCalls(gpu::GPUModuleOp device) {
  const CallGraph graph(device);
  SmallVector<Region *> calleesFirst;
  for (auto group = llvm::scc_begin(&graph); !group.isAtEnd(); ++group) {
    const CallGraphNode *node = group->front();
    if (node->isExternal())
      continue;
    if (group.hasCycle())
      return emitError(node->getCallableRegion()->getLoc())
             << "a function cannot be recursive in SPIR-V";
    calleesFirst.push_back(node->getCallableRegion());
  }
  SymbolTable symbols(device);
  for (Region *body : calleesFirst) {
    body->walk([&](func::CallOp call) {
      auto callee = symbols.lookup<func::FuncOp>(call.getCallee());
      if (!callee || !callee.getBody().hasOneBlock())
        return;
      OpBuilder builder(call);
      IRMapping mapping;
      call->replaceAllUsesWith(
          cloneBody(builder, callee.front(), call.getOperands(), mapping));
      call.erase();
    });
  }
  return success();
}

LogicalResult constmemref::structureControlFlow(gpu::GPUModuleOp device) {
  return success(succeeded(liftBranches(device)) &&
                 succeeded(inlineCalls(device)));
}

static LogicalResult expandParallel(scf::ParallelOp op,
                                    PatternRewriter &rewriter) {
  // A loop that is mapped to processors is not meant for one invocation.
  if (op->hasAttr("mapping"))
    return failure();
  auto reduce = cast<scf::ReduceOp>(op.getBody()->getTerminator());
  scf::LoopNest nest = scf::buildLoopNest(
      rewriter, op.getLoc(), op.getLowerBound(), op.getUpperBound(),
      op.getStep(), op.getInitVals(),
      [&](OpBuilder &builder, Location, ValueRange indices, ValueRange sums) {
        IRMapping mapping;
        SmallVector<Value> terms =
            cloneBody(builder, *op.getBody(), indices, mapping);
        scf::ValueVector next;
        for (auto [region, sum, term] :
             llvm::zip(reduce.getReductions(), sums, terms))
          next.push_back(
              cloneBody(builder, region.front(), {sum, term}, mapping).front());
        return next;
      });
  rewriter.replaceOp(op, nest.results);
  return success();
}

static LogicalResult expandForall(scf::ForallOp op, PatternRewriter &rewriter) {
  if (op.getMapping() || !op.getOutputs().empty())
    return failure();
  return scf::forallToForLoop(rewriter, op);
}

static LogicalResult expandSwitch(scf::IndexSwitchOp op,
                                  PatternRewriter &rewriter) {
  Location loc = op.getLoc();
  auto fill = [&](Block &block) {
    IRMapping mapping;
    return cloneBody(rewriter, block, {}, mapping);
  };
  SmallVector<scf::IfOp> chain;
  for (auto [value, region] : llvm::zip(op.getCases(), op.getCaseRegions())) {
    Value matches = arith::CmpIOp::create(
        rewriter, loc, arith::CmpIPredicate::eq, op.getArg(),
        constmemref::createIndex(rewriter, loc, value));
    auto branch = scf::IfOp::create(rewriter, loc, op.getResultTypes(), matches,
                                    /*addThenBlock=*/true,
                                    /*addElseBlock=*/true);
    rewriter.setInsertionPointToEnd(branch.thenBlock());
    scf::YieldOp::create(rewriter, loc, fill(region.front()));
    rewriter.setInsertionPointToEnd(branch.elseBlock());
    chain.push_back(branch);
  }
  SmallVector<Value> results = fill(op.getDefaultBlock());
  for (scf::IfOp branch : llvm::reverse(chain)) {
    rewriter.setInsertionPointToEnd(branch.elseBlock());
    scf::YieldOp::create(rewriter, loc, results);
    results.assign(branch.result_begin(), branch.result_end());
  }
  rewriter.replaceOp(op, results);
  return success();
}

void constmemref::populateSCFExpansionPatterns(RewritePatternSet &patterns) {
  patterns.add(expandParallel).add(expandForall).add(expandSwitch);
  scf::ExecuteRegionOp::getCanonicalizationPatterns(patterns,
                                                    patterns.getContext());
  // These turn a choice between buffers into a select.
  scf::IfOp::getCanonicalizationPatterns(patterns, patterns.getContext());
}
