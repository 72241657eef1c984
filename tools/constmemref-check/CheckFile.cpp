//===- CheckFile.cpp - Parsing and checking one file ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "constmemref-check/CheckFile.h"

#include "Analysis/Checker/Checker.h"
#include "ConstMemRef/IR/ConstDialect.h"
#include "IR/References.h"
#include "Support/ForeignIR.h"
#include "Support/Limits.h"
#include "Transforms/LoadEffects.h"
#include "mlir/Bytecode/BytecodeReader.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Parser/Parser.h"
#include "llvm/Support/CrashRecoveryContext.h"
#include "llvm/Support/SourceMgr.h"

using namespace mlir;
using namespace mlir::constmemref;

namespace {
/// Has a context of its own, so that nothing of one file is kept for the next.
class FileChecker {
public:
  FileChecker(Report &report, const CheckOptions &options, StringRef contents);

  void checkParts();
  bool loadEffectTables(ModuleOp module);
  MLIRContext *getContext() { return &context; }

private:
  Place toPlace(Location location);
  void addProblem(Diagnostic &diagnostic);
  void addFinding(const Finding &finding);
  void addUndescribed(FlowAnalysis &flow);
  void check(std::unique_ptr<llvm::MemoryBuffer> part);

  Report &report;
  const CheckOptions &options;
  StringRef contents;
  /// Empty for bytecode, and until a place is asked for.
  SmallVector<StringRef, 0> lines;
  MLIRContext context{MLIRContext::Threading::DISABLED};
};
} // namespace

static bool isBytecode(StringRef contents) {
  return mlir::isBytecode(llvm::MemoryBufferRef(contents, ""));
}

FileChecker::FileChecker(Report &report, const CheckOptions &options,
                         StringRef contents)
    : report(report), options(options), contents(contents) {
  context.appendDialectRegistry(options.registry);
  allowOpaqueMemorySpaces(context, contents);
  context.allowUnregisteredDialects();
  context.printOpOnDiagnostic(false);
  context.getDiagEngine().registerHandler(
      [this](Diagnostic &diagnostic) { addProblem(diagnostic); });
  // The verifier stops at its first finding, which would hide the others.
  context.getOrLoadDialect<ConstDialect>()->verifiesBorrows = false;
}

//===----------------------------------------------------------------------===//
// Filling the report
//===----------------------------------------------------------------------===//

/// Of a call site or a fused location, this takes the innermost or first place.
Place FileChecker::toPlace(Location location) {
  auto range = location->findInstanceOf<FileLineColRange>();
  if (!range)
    return {report.file, 0, 0, ""};
  Place place{range.getFilename().str(), range.getStartLine(),
              range.getStartColumn(), ""};
  if (place.file != report.file || isBytecode(contents))
    return place;
  if (lines.empty())
    contents.split(lines, '\n');
  if (place.line && place.line <= lines.size())
    place.text = lines[place.line - 1].rtrim('\r');
  return place;
}

void FileChecker::addProblem(Diagnostic &diagnostic) {
  Entry &problem = report.problems.emplace_back();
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

void FileChecker::addFinding(const Finding &finding) {
  Entry &entry = report.findings.emplace_back();
  entry.message = {toPlace(finding.op->getLoc()), finding.message};
  entry.isErrorByDefault = finding.isError();
  entry.isError = finding.isError() || options.strict;
  entry.rule = finding.rule;
  for (const Finding::Note &note : finding.notes)
    entry.notes.push_back({toPlace(note.location), note.message});

  Operation *function =
      isa<AnyFunction>(finding.op) ? finding.op : getFunctionAround(finding.op);
  entry.function = function ? AnyFunction(function).getName() : "";
}

void FileChecker::addUndescribed(FlowAnalysis &flow) {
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
      report.undescribed[key].merge(one);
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

bool FileChecker::loadEffectTables(ModuleOp module) {
  return llvm::all_of(options.effectTables, [&](const auto &table) {
    return succeeded(loadEffects(module, *table));
  });
}

void FileChecker::check(std::unique_ptr<llvm::MemoryBuffer> part) {
  auto sources = std::make_shared<llvm::SourceMgr>();
  sources->AddNewSourceBuffer(std::move(part), SMLoc());
  OwningOpRef<ModuleOp> module = parseSourceFile<ModuleOp>(sources, &context);
  if (!module)
    return;
  warnOfEntriesForNoOp(*module);
  if (failed(verifyUnregisteredFunctions(*module)) ||
      !loadEffectTables(*module))
    return;
  ProgramAnalysis analysis(*module);
  for (const Finding &finding : checkAllRules(analysis))
    addFinding(finding);
  if (options.listsUndescribed)
    addUndescribed(analysis.getFlow());
}

void FileChecker::checkParts() {
  if (std::optional<ExceededLimit> limit =
          checkNesting({contents, report.file}, context.getDialectRegistry()))
    return report.addProblem({report.file, limit->line, limit->column, ""},
                             limit->message);
  SmallVector<StringRef> parts = splitAtMarkers(contents);
  if (isBytecode(contents) || parts.size() == 1)
    return check(llvm::MemoryBuffer::getMemBuffer(contents, report.file,
                                                  !isBytecode(contents)));

  // Each part starts with as many blank lines as stand before it in the file.
  std::string padding;
  for (StringRef part : parts) {
    check(llvm::MemoryBuffer::getMemBufferCopy(padding + part.str(),
                                               report.file));
    padding.append(part.count('\n'), '\n');
  }
}

Report constmemref::checkFile(StringRef path, const CheckOptions &options) {
  Report report;
  report.file = getInputName(path);
  llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>> input = readInput(path);
  if (!input) {
    report.addProblem({report.file, 0, 0, ""}, toString(input.takeError()));
    return report;
  }
  if (!llvm::CrashRecoveryContext().RunSafely([&] {
        FileChecker(report, options, (*input)->getBuffer()).checkParts();
      }))
    report.addProblem({report.file, 0, 0, ""},
                      "the checker crashed on this file, which may be damaged");
  return report;
}

Report constmemref::checkEffectTables(const CheckOptions &options) {
  Report report;
  FileChecker checker(report, options, "");
  OwningOpRef<ModuleOp> module =
      ModuleOp::create(UnknownLoc::get(checker.getContext()));
  checker.loadEffectTables(*module);
  return report;
}
