//===- CheckFile.cpp - Checking one program -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "constmemref-check/CheckFile.h"

#include "Analysis/Checker/Checker.h"
#include "ConstMemRef/IR/ConstDialect.h"
#include "IR/References.h"
#include "Support/Limits.h"
#include "Transforms/LoadEffects.h"
#include "constmemref-check/Inputs.h"
#include "constmemref-check/Link.h"
#include "llvm/Support/CrashRecoveryContext.h"

using namespace mlir;
using namespace mlir::constmemref;

namespace {
/// Has a context of its own, so that nothing of one program is kept for the
/// next.
class Checker {
public:
  /// The checker points `current` at the report of the file that it is working
  /// on, so that the caller knows which file to blame after a crash.
  Checker(const CheckOptions &options, Report *&current);

  /// Checks each part of a file. If files are linked, only keeps the parts.
  void add(StringRef path, Report &report);
  void checkLinked();
  bool loadEffectTables(ModuleOp module);
  MLIRContext *getContext() { return &context; }

private:
  Place toPlace(Location location) const {
    return inputs.toPlace(location, current->file);
  }
  void selectReportOf(Operation *op);
  void addProblem(Diagnostic &diagnostic);
  void addFinding(const Finding &finding);
  void addUndescribed(FlowAnalysis &flow);
  void check(ModuleOp root, Linker *linker);

  const CheckOptions &options;
  Report *&current;
  MLIRContext context{MLIRContext::Threading::DISABLED};
  Inputs inputs{context};
  /// The parts that are linked, and the report of each.
  OwningOpRef<ModuleOp> linked;
  DenseMap<Operation *, Report *> reports;
};
} // namespace

Checker::Checker(const CheckOptions &options, Report *&current)
    : options(options), current(current) {
  context.appendDialectRegistry(options.registry);
  context.allowUnregisteredDialects();
  context.printOpOnDiagnostic(false);
  context.getDiagEngine().registerHandler(
      [this](Diagnostic &diagnostic) { addProblem(diagnostic); });
  // The verifier stops at its first finding, which would hide the others.
  context.getOrLoadDialect<ConstDialect>()->verifiesBorrows = false;
  linked = ModuleOp::create(UnknownLoc::get(&context));
}

//===----------------------------------------------------------------------===//
// Filling the reports
//===----------------------------------------------------------------------===//

void Checker::selectReportOf(Operation *op) {
  for (; op; op = op->getParentOp())
    if (Report *report = reports.lookup(op))
      current = report;
}

void Checker::addProblem(Diagnostic &diagnostic) {
  Entry &problem = current->problems.emplace_back();
  problem.message = {toPlace(diagnostic.getLocation()), diagnostic.str()};
  problem.isError = diagnostic.getSeverity() == DiagnosticSeverity::Error;
  // MLIR's own notes on an unknown dialect are about building a tool.
  if (StringRef text = problem.message.text;
      text.contains("not found for custom op") ||
      (text.starts_with("custom op") && text.contains("is unknown"))) {
    problem.notes.push_back(
        {problem.message.place,
         "print the IR in generic form, with --mlir-print-op-generic, or load "
         "the dialect's plugin, with --load-dialect-plugin"});
    return;
  }
  for (Diagnostic &note : diagnostic.getNotes())
    problem.notes.push_back({toPlace(note.getLocation()), note.str()});
}

void Checker::addFinding(const Finding &finding) {
  selectReportOf(finding.op);
  Entry &entry = current->findings.emplace_back();
  entry.message = {toPlace(finding.op->getLoc()), finding.message};
  entry.isErrorByDefault = finding.isError();
  entry.isError = finding.isError() || options.strict;
  entry.rule = finding.rule;
  for (const Finding::Note &note : finding.notes)
    entry.notes.push_back({toPlace(note.location), note.message});

  Operation *function =
      isa<AnyFunction>(finding.op) ? finding.op : getFunctionAround(finding.op);
  entry.function = function ? AnyFunction(function).getName() : "";
  entry.context =
      inputs.findContext(finding.op->getLoc(), current->file, entry.function);
}

void Checker::addUndescribed(FlowAnalysis &flow) {
  DenseSet<std::pair<Operation *, const Function *>> seen;
  auto add = [&](Operation *op, const Function *callee, ValueRange operands) {
    if (!seen.insert({op, callee}).second)
      return;
    UndescribedOp one{1, {}};
    // A number or a tensor may stem from a reference.
    for (Value operand : operands)
      one.mayRefer.push_back(!isData(operand.getType()) ||
                             flow.isReference(operand));
    std::string key = callee ? ("@" + callee->op.getName()).str()
                             : op->getName().getStringRef().str();
    // No table can name an op that is in no dialect.
    if (callee || StringRef(key).contains('.'))
      current->undescribed[key].merge(one);
  };
  for (ReferenceUse each : flow.getUses()) {
    if (each.kind & (use::UnknownOp | use::TrustedOp))
      add(each.op, nullptr, each.op->getOperands());
    const CallSite *site = flow.getCallGraph().lookupCall(each.op);
    if (each.kind != use::ExternalCall || !site)
      continue;
    for (const Function *callee : site->callees)
      if (!callee->isDefined)
        add(each.op, callee,
            OperandRange(site->arguments.data(), site->arguments.size()));
  }
}

//===----------------------------------------------------------------------===//
// Checking
//===----------------------------------------------------------------------===//

bool Checker::loadEffectTables(ModuleOp module) {
  return llvm::all_of(options.effectTables, [&](const auto &table) {
    return succeeded(loadEffects(module, *table));
  });
}

void Checker::check(ModuleOp root, Linker *linker) {
  ProgramAnalysis analysis(root, linker);
  std::vector<Finding> findings = checkAllRules(analysis);
  if (linker) {
    linker->noteDeclarations(analysis.getCallGraph(), findings);
    linker->checkForeignPromises(analysis.getFlow(), findings);
  }
  for (const Finding &finding : findings)
    addFinding(finding);
  current->followed += analysis.getFlow().countReadOnlySources();
  if (options.listsUndescribed)
    addUndescribed(analysis.getFlow());
}

void Checker::add(StringRef path, Report &report) {
  current = &report;
  inputs.read(path, report, [&](OwningOpRef<ModuleOp> module) {
    warnOfEntriesForNoOp(*module);
    if (failed(verifyUnregisteredFunctions(*module)) ||
        !loadEffectTables(*module))
      return;
    if (!options.links)
      return check(*module, nullptr);
    // Two files may give their modules one name.
    module->removeSymNameAttr();
    reports[*module] = &report;
    linked->push_back(module.release());
  });
}

void Checker::checkLinked() {
  Linker linker(*linked, [&](Operation *op) {
    selectReportOf(op);
    return emitError(op->getLoc());
  });
  check(*linked, &linker);
}

std::vector<Report> constmemref::checkFiles(ArrayRef<std::string> paths,
                                            const CheckOptions &options) {
  std::vector<Report> reports(paths.size());
  for (auto [path, report] : llvm::zip_equal(paths, reports))
    report.file = getInputName(path);
  Report *current = &reports.front();
  if (!llvm::CrashRecoveryContext().RunSafely([&] {
        Checker checker(options, current);
        for (auto [path, report] : llvm::zip_equal(paths, reports))
          checker.add(path, report);
        if (options.links)
          checker.checkLinked();
      }))
    current->addError({current->file, 0, 0, ""},
                      "the checker crashed on this file, which may be damaged");
  return reports;
}

Report constmemref::checkEffectTables(const CheckOptions &options) {
  Report report, *current = &report;
  Checker checker(options, current);
  OwningOpRef<ModuleOp> module =
      ModuleOp::create(UnknownLoc::get(checker.getContext()));
  checker.loadEffectTables(*module);
  return report;
}
