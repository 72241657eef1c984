//===- ParsedProgram.cpp - A checked program, tied to its text ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ParsedProgram.h"

#include "ConstMemRef/IR/ConstDialect.h"
#include "SourceText.h"
#include "mlir/AsmParser/AsmParser.h"
#include "mlir/IR/AsmState.h"
#include "mlir/IR/Verifier.h"
#include "llvm/Support/SourceMgr.h"

using namespace mlir;
using namespace mlir::constmemref;

/// Parses `text` into a new module, and does not verify it.
static OwningOpRef<ModuleOp> parseUnverified(StringRef text, StringRef file,
                                             MLIRContext &context,
                                             AsmParserState *places) {
  llvm::SourceMgr sources;
  sources.AddNewSourceBuffer(llvm::MemoryBuffer::getMemBuffer(text, file), {});
  OwningOpRef<ModuleOp> module = ModuleOp::create(UnknownLoc::get(&context));
  FallbackAsmResourceMap resources;
  ParserConfig config(&context, /*verifyAfterParse=*/false, &resources);
  if (failed(parseAsmSourceFile(sources, module->getBody(), config, places)))
    return nullptr;
  return module;
}

std::unique_ptr<ParsedProgram>
ParsedProgram::parse(StringRef text, StringRef file, MLIRContext &context) {
  // Remedies make const types, even for a text that has none.
  context.loadDialect<ConstDialect>();

  // Recording places looks up symbols, which is safe only in valid IR. So a
  // first parse, which records none, is verified.
  OwningOpRef<ModuleOp> trial = parseUnverified(text, file, context, nullptr);
  if (!trial)
    return nullptr;
  auto program = std::make_unique<ParsedProgram>();
  program->text = text;
  program->verifies = succeeded(verify(*trial));
  if (!program->verifies) {
    // Under a waiver, the verifier reports only what else is wrong.
    (*trial)->setAttr(ConstDialect::kAllowAttrName,
                      StringAttr::get(&context, "left to the analysis"));
    if (failed(verify(*trial)))
      return nullptr;
  }

  program->module = parseUnverified(text, file, context, &program->places);
  if (!program->module)
    return nullptr;
  // As in the other tools, a module that is alone in the text is the root.
  Block &body = *program->module->getBody();
  if (llvm::hasSingleElement(body) && isa<ModuleOp>(body.front())) {
    auto root = cast<ModuleOp>(body.front());
    root->remove();
    program->module = OwningOpRef<ModuleOp>(root);
  }
  program->analysis.emplace(*program->module);
  return program;
}

StringRef ParsedProgram::getText(Operation *op) const {
  const AsmParserState::OperationDefinition *place = places.getOpDef(op);
  if (!place)
    return {};
  return getSlice(place->scopeLoc.Start.getPointer(),
                  place->scopeLoc.End.getPointer());
}

const char *ParsedProgram::getStart(Operation *op) const {
  const AsmParserState::OperationDefinition *place = places.getOpDef(op);
  if (!place || place->resultGroups.empty())
    return getText(op).data();
  return place->resultGroups.front().definition.loc.Start.getPointer();
}

const AsmParserState::SMDefinition *
ParsedProgram::getDefinition(Value value) const {
  if (auto argument = dyn_cast<BlockArgument>(value)) {
    const auto *block = places.getBlockDef(argument.getOwner());
    if (!block || argument.getArgNumber() >= block->arguments.size())
      return nullptr;
    const auto &definition = block->arguments[argument.getArgNumber()];
    return definition.loc.isValid() ? &definition : nullptr;
  }
  const auto *op = places.getOpDef(value.getDefiningOp());
  if (!op || op->resultGroups.empty() || op->op->getNumResults() != 1)
    return nullptr;
  return &op->resultGroups.front().definition;
}

StringRef ParsedProgram::getName(Value value) const {
  const AsmParserState::SMDefinition *definition = getDefinition(value);
  if (!definition)
    return {};
  return getSlice(definition->loc.Start.getPointer(),
                  definition->loc.End.getPointer());
}
