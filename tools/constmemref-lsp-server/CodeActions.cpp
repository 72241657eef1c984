//===- CodeActions.cpp - Quick fixes for findings -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
// The remedies are proposed as edits of the user's text, so that its names,
// comments and layout stay. A proposal is then applied to a copy of the text,
// which is checked again. Only those that pass are offered.

#include "CodeActions.h"

#include "Findings.h"
#include "Remedies.h"
#include "Support/TextScanner.h"
#include "llvm/Support/FormatVariadic.h"

#include <set>

using namespace mlir;
using namespace mlir::constmemref;
namespace lsp = llvm::lsp;

/// A request for a large selection gets fixes for only this many findings.
constexpr size_t kMaxFindings = 8;

/// Returns whether `diagnostic` reports a finding of `rule`. Only the message
/// can tell, since MLIR's server publishes the findings of the IR verifier.
static bool isOfRule(const lsp::Diagnostic &diagnostic, unsigned rule) {
  return StringRef(diagnostic.message)
      .ends_with(llvm::formatv("(rule C{0})", rule).str());
}

/// Tells findings apart before and after an edit: the offset of the op in the
/// edited text, the rule, and whether it is an error.
using FindingKey = std::tuple<size_t, unsigned, bool>;

static FindingKey getKey(const ParsedProgram &program, const Finding &finding,
                         ArrayRef<Edit> edits = {}) {
  Operation *op = finding.op;
  while (op && program.getText(op).empty())
    op = op->getParentOp();
  StringRef text = program.getText();
  const char *place = op ? program.getText(op).begin() : text.begin();
  return {getOffsetAfterEdits(text, edits, place), finding.rule,
          finding.isError()};
}

/// Returns whether the edits give a valid program that has no `finding`, and
/// no finding that `program` does not have.
static bool isFix(const ParsedProgram &program, const Finding &finding,
                  ArrayRef<Edit> edits) {
  std::string text = applyEdits(program.getText(), edits);
  auto edited = ParsedProgram::parse(text, "", *finding.op->getContext());
  if (!edited || (program.passesVerifier() && !edited->passesVerifier()))
    return false;
  std::set<FindingKey> mayRemain;
  for (const Finding &old : program.getAnalysis().getFindings())
    if (old.op != finding.op || old.rule != finding.rule)
      mayRemain.insert(getKey(program, old, edits));
  return llvm::all_of(edited->getAnalysis().getFindings(),
                      [&](const Finding &remaining) {
                        return mayRemain.count(getKey(*edited, remaining));
                      });
}

/// Returns the first proposal of each remedy that fixes `finding`.
static SmallVector<Proposal> findFixes(const ParsedProgram &program,
                                       const Finding &finding) {
  SmallVector<Proposal> fixes;
  for (Remedy &remedy : proposeRemedies(program, finding)) {
    for (Proposal &proposal : remedy) {
      llvm::sort(proposal.edits, [](const Edit &lhs, const Edit &rhs) {
        return std::pair(lhs.old.begin(), lhs.old.end()) <
               std::pair(rhs.old.begin(), rhs.old.end());
      });
      if (!proposal.edits.empty() && isFix(program, finding, proposal.edits)) {
        fixes.push_back(std::move(proposal));
        break;
      }
    }
  }
  return fixes;
}

namespace {
/// Collects the actions for one request.
struct ActionCollector {
  /// Adds the actions for the program `part`, which starts at line `firstLine`.
  void addPart(StringRef part, int firstLine) {
    MLIRContext context(registry, MLIRContext::Threading::DISABLED);
    context.allowUnregisteredDialects();
    context.printOpOnDiagnostic(false);
    context.getDiagEngine().registerHandler([](Diagnostic &) {});
    std::string source = part.str();
    auto program = ParsedProgram::parse(source, uri.file(), context);
    if (!program)
      return;

    DenseSet<std::pair<Operation *, unsigned>> seen;
    for (const Finding &finding : program->getAnalysis().getFindings()) {
      int line = locate(finding.op->getLoc(), uri, lines, firstLine).start.line;
      // Both checks start their messages with the name of the op.
      StringRef opName = StringRef(finding.message).split(' ').first;
      auto diagnostic = llvm::find_if(asked, [&](const lsp::Diagnostic &one) {
        return one.range.start.line == line && isOfRule(one, finding.rule) &&
               StringRef(one.message).starts_with(opName);
      });
      if (diagnostic == asked.end() || numFindings == kMaxFindings ||
          !seen.insert({finding.op, finding.rule}).second)
        continue;
      ++numFindings;
      for (Proposal &fix : findFixes(*program, finding)) {
        // The edits are slices of `source`. Make them slices of the document.
        for (Edit &edit : fix.edits)
          edit.old =
              part.substr(edit.old.begin() - source.data(), edit.old.size());
        addAction(fix, *diagnostic);
      }
    }
  }

  void addAction(const Proposal &fix, const lsp::Diagnostic &diagnostic) {
    lsp::CodeAction &action = actions.emplace_back();
    action.title = fix.title;
    action.kind = lsp::CodeAction::kQuickFix.str();
    action.diagnostics = {{diagnostic}};
    action.edit.emplace().changes[uri.uri().str()] =
        convertEdits(text, fix.edits);
  }

  const lsp::URIForFile &uri;
  StringRef text;
  ArrayRef<StringRef> lines;
  const DialectRegistry &registry;
  /// The diagnostics to find fixes for.
  ArrayRef<lsp::Diagnostic> asked;
  size_t numFindings = 0;
  std::vector<lsp::CodeAction> actions = {};
};
} // namespace

std::vector<lsp::CodeAction>
constmemref::collectCodeActions(const lsp::CodeActionParams &request,
                                StringRef text,
                                const DialectRegistry &registry) {
  const std::vector<std::string> &kinds = request.context.only;
  if (!kinds.empty() && !llvm::is_contained(kinds, lsp::CodeAction::kQuickFix))
    return {};
  std::vector<lsp::Diagnostic> asked;
  for (const lsp::Diagnostic &diagnostic : request.context.diagnostics)
    if (isOfRule(diagnostic, 3) || isOfRule(diagnostic, 6))
      asked.push_back(diagnostic);

  SmallVector<StringRef> lines;
  text.split(lines, '\n');
  ActionCollector collector{request.textDocument.uri, text, lines, registry,
                            asked};
  int firstLine = 0;
  for (StringRef part : splitAtMarkers(text)) {
    int lastLine = firstLine + static_cast<int>(part.count('\n'));
    // Editors ask whenever the cursor moves, so only parse what is asked about.
    if (llvm::any_of(asked, [&](const lsp::Diagnostic &diagnostic) {
          int line = diagnostic.range.start.line;
          return firstLine <= line && line <= lastLine;
        }))
      collector.addPart(part, firstLine);
    firstLine = lastLine;
  }
  return std::move(collector.actions);
}
