//===- WrapStockPasses.cpp - The shield in one pass manager ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// An instrumentation knows two things that the action handler does not: it is
// called even if the host owns that handler, and it can see which pass comes
// next. So neighbours share one hiding:
//
//   const-infer, lower-affine, cse, sroa, const-verify
//                └─ hide        restore ─┘
//
//===----------------------------------------------------------------------===//

#include "ConstMemRef/IR/ConstDialect.h"
#include "ConstMemRef/Pipelines/VerifyEach.h"
#include "ConstMemRef/Transforms/WithoutTypes.h"
#include "IR/ShieldAlarm.h"
#include "Shield/PassAccess.h"
#include "Shield/PassRun.h"
#include "Shield/Shield.h"
#include "Support/MLIRVersion.h"
#include "llvm/Support/ManagedStatic.h"

using namespace mlir;
using namespace mlir::constmemref;

namespace {
/// The pass manager calls an instrumentation under a lock.
class ShieldInstrumentation : public PassInstrumentation {
public:
  /// Returns the one of `pm`, and adds it on the first call.
  static ShieldInstrumentation &get(PassManager &pm);

  explicit ShieldInstrumentation(PassManager &pm)
      : pm(pm), shield(Shield::getOrInstall(*pm.getContext())),
        alarm(ShieldAlarm::get(pm.getContext())) {}
  ~ShieldInstrumentation() override;

  void runBeforePass(Pass *pass, Operation *op) override;
  void runAfterPass(Pass *pass, Operation *op) override {
    end(*pass, op, false);
  }
  void runAfterPassFailed(Pass *pass, Operation *op) override {
    end(*pass, op, true);
  }

  bool sharesHiding = false;
  CheckEach checkEach = CheckEach::Off;

private:
  struct Entry {
    std::unique_ptr<PassRun> run;
    /// It is for this class to finish the run, and not for the handler.
    bool mustFinish = false;
    bool armsAlarm = false;
  };

  Pass *findNext(Pass *pass);
  void end(Pass &pass, Operation *op, bool hasFailed);

  PassManager &pm;
  Shield &shield;
  ShieldAlarm &alarm;
  DenseMap<std::pair<Pass *, Operation *>, Entry> entries;
  /// The hiding that the last pass has left for the next.
  std::unique_ptr<HiddenProgram> shared;
  /// A failure that MLIR 21 cannot be told of until the next pass starts.
  bool hasPendingFailure = false;
};

/// A pass manager does not show its instrumentations, so they are listed here.
struct Instrumentations {
  std::mutex mutex;
  DenseMap<PassManager *, ShieldInstrumentation *> byManager;
};
llvm::ManagedStatic<Instrumentations> instrumentations;

/// MLIR 21 can fail a pass only before it runs, so this empty pass carries the
/// failure of the last real one.
struct EndPass : PassWrapper<EndPass, OperationPass<>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(EndPass)

  void getDependentDialects(DialectRegistry &registry) const override {
    registry.insert<ConstDialect>();
  }
  void runOnOperation() override { markAllAnalysesPreserved(); }
};
} // namespace

ShieldInstrumentation &ShieldInstrumentation::get(PassManager &pm) {
  std::scoped_lock lock(instrumentations->mutex);
  ShieldInstrumentation *&known = instrumentations->byManager[&pm];
  if (!known) {
    auto added = std::make_unique<ShieldInstrumentation>(pm);
    known = added.get();
    known->alarm.isWrapped = true;
    pm.addInstrumentation(std::move(added));
  }
  return *known;
}

ShieldInstrumentation::~ShieldInstrumentation() {
  std::scoped_lock lock(instrumentations->mutex);
  instrumentations->byManager.erase(&pm);
}

/// Returns the pass after `pass` in the outermost pipeline, or null.
Pass *ShieldInstrumentation::findNext(Pass *pass) {
  for (auto [each, next] :
       llvm::zip(pm.getPasses(), llvm::drop_begin(pm.getPasses())))
    if (&each == pass)
      return &next;
  return nullptr;
}

void ShieldInstrumentation::runBeforePass(Pass *pass, Operation *op) {
  bool isOutermost = entries.empty();
  Entry &entry = entries[{pass, op}];
  entry.run = std::make_unique<PassRun>(shield, *pass, op);
  if (isOutermost) {
    entry.run->requestChecks(checkEach);
    entry.run->adoptHiding(std::move(shared));
    entry.run->offerHidingTo(sharesHiding ? findNext(pass) : nullptr);
  }
  if (alarm.hasHandler())
    return;

  entry.mustFinish = !hasPendingFailure &&
                     succeeded(entry.run->prepare(PassRun::AfterVerifier));
  if (!entry.mustFinish)
    PassAccess::fail(*pass);
  entry.armsAlarm = PassNeeds(*pass).form == PassNeeds::Erased;
  alarm.numPassesWithoutTypes += entry.armsAlarm;
  alarm.acceptChanges();
}

void ShieldInstrumentation::end(Pass &pass, Operation *op, bool hasFailed) {
  Entry entry = std::move(entries[{&pass, op}]);
  entries.erase({&pass, op});
  alarm.numPassesWithoutTypes -= entry.armsAlarm;
  alarm.acceptChanges();
  if (entry.mustFinish && hasFailed) {
    entry.run->finishAfterFailure();
  } else if (entry.mustFinish && failed(entry.run->finish())) {
    PassAccess::fail(pass);
    hasPendingFailure = !kCanFailAfterPass;
  }
  alarm.acceptChanges();
  if (!entries.empty())
    return;

  shared = entry.run->releaseHiding();
  if (hasFailed && shared)
    std::exchange(shared, nullptr)->restoreAfterFailure();
  if (hasFailed || !findNext(&pass))
    hasPendingFailure = false;
}

LogicalResult constmemref::wrapStockPasses(PassManager &pm, bool oneByOne) {
  ShieldInstrumentation::get(pm).sharesHiding = !oneByOne;
  if (!kCanFailAfterPass && !ShieldAlarm::get(pm.getContext()).hasHandler())
    pm.addPass(std::make_unique<EndPass>());
  return success();
}

void constmemref::enableConstVerifyEach(PassManager &pm, bool strict) {
  ShieldInstrumentation::get(pm).checkEach =
      strict ? CheckEach::Strict : CheckEach::Errors;
}
