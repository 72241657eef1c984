//===- Shield.cpp - Protects const from every pass of a context -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Shield/Shield.h"

#include "ConstMemRef/IR/ConstDialect.h"
#include "IR/ShieldAlarm.h"
#include "Shield/Hiding/Adapters.h"
#include "Shield/PassAccess.h"
#include "Shield/PassRun.h"
#include "mlir/IR/Action.h"

using namespace mlir;
using namespace mlir::constmemref;

PassRun *Shield::findRun(Operation *op) {
  std::scoped_lock lock(mutex);
  for (; op; op = op->getParentOp())
    if (PassRun *run = runs.lookup(op))
      return run;
  return nullptr;
}

void Shield::setRun(Operation *op, PassRun *run) {
  std::scoped_lock lock(mutex);
  if (run)
    runs[op] = run;
  else
    runs.erase(op);
}

/// Makes the pass manager see `pass` as failed. It reads that flag only at the
/// end of `runPass`, so a handler can fail a pass only by running it once more.
/// A module is empty for that time, so that the pass has nothing to do. A
/// function keeps its body, which a host's pass may take for granted.
static void failExecution(Pass &pass, Operation *op,
                          function_ref<void()> runPass) {
  Region body;
  bool isEmptied = op->hasTrait<OpTrait::SymbolTable>() &&
                   op->hasTrait<OpTrait::NoTerminator>();
  if (isEmptied) {
    body.takeBody(op->getRegion(0));
    op->getRegion(0).emplaceBlock();
  }
  PassAccess::getAnalyses(pass).clear();
  PassAccess::fail(pass);
  {
    QuietDiagnostics quiet(op->getContext());
    runPass();
  }
  if (isEmptied)
    op->getRegion(0).takeBody(body);
}

static void handleAction(Shield &shield, function_ref<void()> runPass,
                         const tracing::Action &action) {
  const auto *execution = dyn_cast<PassExecutionAction>(&action);
  if (!execution)
    return runPass();
  auto &pass = const_cast<Pass &>(execution->getPass());
  Operation *op = execution->getOp();

  // The instrumentation of `wrapStockPasses` may have made the run already.
  PassRun *run = shield.findRun(op);
  std::optional<PassRun> ownRun;
  if (!run || !run->isFor(pass, op))
    run = &ownRun.emplace(shield, pass, op);

  if (failed(run->prepare(PassRun::BeforeVerifier)))
    return failExecution(pass, op, runPass);
  runPass();
  if (PassAccess::hasFailed(pass))
    run->finishAfterFailure();
  else if (failed(run->finish()))
    failExecution(pass, op, runPass);
}

namespace {
/// Erased IR does not use the const dialect, but its `constmemref.` attributes
/// need the shield too. MLIR's parser loads the dialect that an attribute's
/// name starts with, and this one loads ours.
struct ErasureRecordsDialect : Dialect {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(ErasureRecordsDialect)

  static StringRef getDialectNamespace() { return "constmemref"; }

  explicit ErasureRecordsDialect(MLIRContext *context)
      : Dialect(getDialectNamespace(), context,
                TypeID::get<ErasureRecordsDialect>()) {
    context->loadDialect<ConstDialect>();
  }
};
} // namespace

void constmemref::registerShield(DialectRegistry &registry) {
  registry.insert<ErasureRecordsDialect>();
  registry.addExtension(+[](MLIRContext *context, ConstDialect *) {
    Shield::getOrInstall(*context);
  });
}

Shield &Shield::getOrInstall(MLIRContext &context) {
  auto *dialect = context.getOrLoadDialect<ConstDialect>();
  if (auto *shield = dialect->getRegisteredInterface<Shield>())
    return *shield;
  Shield &shield = dialect->addInterface<Shield>();
  if (context.hasActionHandler())
    return shield;

  // Only the handler owns this, so the alarm can tell when it is displaced.
  auto token = std::make_shared<Shield *>(&shield);
  ShieldAlarm::get(&context).handler = token;
  context.registerActionHandler(
      [token](function_ref<void()> runPass, const tracing::Action &action) {
        handleAction(**token, runPass, action);
      });
  return shield;
}
