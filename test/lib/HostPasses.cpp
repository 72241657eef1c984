//===- HostPasses.cpp - Passes that use the C++ API -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ConstMemRef/Analysis/ConstAnalysis.h"
#include "ConstMemRef/Transforms/Bufferize.h"
#include "TestDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/Transforms/Transforms.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "mlir/Pass/PassManager.h"

using namespace mlir;
using namespace mlir::constmemref;

namespace {
/// Prints the answers for each value whose location is a name, as in
/// `%m: memref<f32> loc("m")`, and then the findings. Ops with the attribute
/// `test.writes` are asked about each such value of their function.
struct QueriesPass : PassWrapper<QueriesPass, OperationPass<>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(QueriesPass)

  StringRef getArgument() const final { return "test-const-queries"; }

  static void printAnswers(Value value, Operation *function,
                           const ConstAnalysis &analysis) {
    auto name = dyn_cast<NameLoc>(value.getLoc());
    if (!name)
      return;
    raw_ostream &os = llvm::errs();
    os << name.getName().getValue() << ":"
       << (analysis.mayBeReadOnly(value) ? " read-only" : "")
       << (analysis.mayBeWritten(value) ? " written" : "")
       << (analysis.isImmutable(value) ? " immutable" : "");
    function->walk([&](Operation *op) {
      auto label = op->getAttrOfType<StringAttr>("test.writes");
      if (label && analysis.mayWrite(op, value))
        os << " by-" << label.getValue();
    });
    for (const Finding::Note &note : analysis.explainReadOnly(value))
      os << " (" << note.message << ")";
    os << "\n";
  }

  void runOnOperation() final {
    auto &analysis = getAnalysis<ConstAnalysis>();
    getOperation()->walk([&](FunctionOpInterface function) {
      if (function.isExternal())
        return;
      for (Value argument : function.getArguments())
        printAnswers(argument, function, analysis);
      function.walk([&](Operation *op) {
        for (Value result : op->getResults())
          printAnswers(result, function, analysis);
      });
    });
    for (const Finding &finding : analysis.getFindings())
      llvm::errs() << "rule " << finding.rule << ", "
                   << (finding.isError() ? "error" : "warning") << ", at "
                   << finding.op->getName() << ", " << finding.notes.size()
                   << " notes: " << finding.message << "\n";
    markAllAnalysesPreserved();
  }
};

/// Upstream's fusion of `scf.parallel` ops, with or without our alias analysis.
struct FusePass : PassWrapper<FusePass, OperationPass<>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(FusePass)

  FusePass() = default;
  FusePass(const FusePass &other) : PassWrapper(other) {}
  StringRef getArgument() const final { return "test-fuse-parallel"; }

  void runOnOperation() final {
    AliasAnalysis aliases(getOperation());
    if (withConst)
      aliases.addAnalysisImplementation(ConstAliasAnalysis(getOperation()));
    getOperation()->walk([&](FunctionOpInterface function) {
      function.walk([&](memref::LoadOp load) {
        Operation *op = function.front().getTerminator()->getPrevNode();
        if (isa<CallOpInterface>(op) &&
            !aliases.getModRef(op, load.getMemRef()).isMod())
          load->setAttr("test.not_modified", UnitAttr::get(&getContext()));
      });
      scf::naivelyFuseParallelOps(function.getFunctionBody(),
                                  [&](Value lhs, Value rhs) {
                                    return !aliases.alias(lhs, rhs).isNo();
                                  });
    });
  }

  Option<bool> withConst{*this, "const"};
};
} // namespace

/// Bufferizes with an allocator and a way to copy of the host's own.
static void buildHostBufferization(OpPassManager &pm) {
  bufferization::OneShotBufferizationOptions options;
  options.bufferizeFunctionBoundaries = true;
  options.setFunctionBoundaryTypeConversion(
      bufferization::LayoutMapOption::IdentityLayoutMap);
  options.allocationFn = [](OpBuilder &builder, Location loc, MemRefType type,
                            ValueRange sizes, unsigned) -> FailureOr<Value> {
    return memref::AllocaOp::create(builder, loc, type, sizes).getResult();
  };
  options.memCpyFn = [](OpBuilder &builder, Location loc, Value from,
                        Value to) {
    memref::CopyOp::create(builder, loc, from, to)
        ->setAttr("test.host", builder.getUnitAttr());
    return success();
  };
  pm.addPass(createConstBufferizePassWith(options));
}

void acme::registerHostPasses() {
  PassRegistration<QueriesPass>();
  PassRegistration<FusePass>();
  PassPipelineRegistration<>("test-host-bufferize", "", buildHostBufferization);
}
