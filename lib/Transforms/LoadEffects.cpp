//===- LoadEffects.cpp - The --const-load-effects pass --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
//   effects.txt:  {"acme.blur" = ["read", "write"]}
//   effects.json: {"acme.blur": ["read", "write"]}
//
//   module { ... }   =>   module attributes {const.effects = {...}} { ... }
//
// An error in the file is reported at its line there.
//
//===----------------------------------------------------------------------===//

#include "Transforms/LoadEffects.h"

#include "ConstMemRef/Transforms/Passes.h"
#include "IR/Access/EffectTables.h"
#include "Support/JSONAttribute.h"
#include "Support/TextNesting.h"
#include "Support/TextScanner.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Support/FileUtilities.h"
#include "llvm/Support/MemoryBuffer.h"

namespace mlir::constmemref {
#define GEN_PASS_DEF_CONSTLOADEFFECTSPASS
#include "ConstMemRef/Transforms/Passes.h.inc"
} // namespace mlir::constmemref

using namespace mlir;
using namespace mlir::constmemref;

/// Parses the dictionary as an attribute of a module that starts one line
/// before the file: `parseAttribute` could not say where in a file an error is.
static Attribute parseDictionary(StringRef text, StringRef file,
                                 MLIRContext *context) {
  StringRef rest = text;
  StringRef first = takeToken(rest);
  if (first.empty()) {
    emitError(FileLineColLoc::get(context, file, 1, 1))
        << "the table is empty; one with no entries is written {}";
    return {};
  }
  bool isNamed = first == ConstDialect::kEffectsAttrName;
  std::string source =
      (Twine("module attributes {") + (isNamed ? "" : "const.effects =") +
       "\n" + text + "\n} {}")
          .str();
  unsigned lastLine = text.rtrim().count('\n') + 1;
  std::optional<std::pair<Location, std::string>> error;
  Block block;
  {
    ScopedDiagnosticHandler capture(context, [&](Diagnostic &diagnostic) {
      auto loc = dyn_cast<FileLineColLoc>(diagnostic.getLocation());
      unsigned line = loc ? std::clamp(loc.getLine() - 1, 1U, lastLine) : 1;
      if (!error)
        error = {
            FileLineColLoc::get(context, file, line, loc ? loc.getColumn() : 1),
            diagnostic.str()};
    });
    (void)parseSourceString(source, &block,
                            ParserConfig(context, /*verifyAfterParse=*/false));
  }
  if (error) {
    emitError(error->first) << error->second;
    return {};
  }
  if (!llvm::hasSingleElement(block) || block.front().getAttrs().size() != 1) {
    emitError(FileLineColLoc::get(context, file, 1, 1))
        << "expected one dictionary of effects and nothing else";
    return {};
  }
  return block.front().getAttrs().front().getValue();
}

/// The two syntaxes differ at the first key, which only JSON follows by a
/// colon.
static bool isJSON(StringRef text) {
  return takeToken(text) == "{" && takeToken(text).starts_with("\"") &&
         takeToken(text) == ":";
}

/// Returns the place of `key` in the file, or else the file's start.
static Location findKey(StringRef text, StringRef file, StringAttr key) {
  StringRef rest = text, token;
  do
    token = takeToken(rest);
  while (!token.empty() && token.trim('"') != key.getValue());
  auto [line, column] = getLineAndColumn(text, token.empty() ? text : token);
  return FileLineColLoc::get(key.getContext(), file, line, column);
}

LogicalResult constmemref::loadEffects(Operation *module,
                                       llvm::MemoryBufferRef buffer) {
  MLIRContext *context = module->getContext();
  StringRef file = buffer.getBufferIdentifier(),
            text = dropByteOrderMark(buffer.getBuffer());

  if (std::optional<ExceededLimit> limit = checkTextNesting(text))
    return emitError(
               FileLineColLoc::get(context, file, limit->line, limit->column))
           << limit->message;
  Attribute parsed = (isJSON(text) ? parseJSONAttribute
                                   : parseDictionary)(text, file, context);
  if (!parsed)
    return failure();
  auto entries = dyn_cast<DictionaryAttr>(parsed);
  if (!entries)
    return verifyEffectTable(parsed, [&] {
      return emitError(FileLineColLoc::get(context, file, 1, 1));
    });

  NamedAttrList merged(
      module->getAttrOfType<DictionaryAttr>(ConstDialect::kEffectsAttrName));
  bool isValid = true;
  for (NamedAttribute entry : entries) {
    auto getLoc = [&] { return findKey(text, file, entry.getName()); };
    isValid &=
        succeeded(verifyEffectTable(DictionaryAttr::get(context, entry),
                                    [&] { return emitError(getLoc()); }));
    if (namesNoOp(entry.getName())) {
      warnOfNoSuchOp(entry.getName(), getLoc());
      continue;
    }
    Attribute own = merged.get(entry.getName());
    if (!own)
      merged.set(entry.getName(), entry.getValue());
    else if (own != entry.getValue())
      emitWarning(getLoc()) << "the module keeps its own entry "
                            << entry.getName() << " = " << own;
  }
  if (isValid)
    module->setAttr(ConstDialect::kEffectsAttrName,
                    merged.getDictionary(context));
  return success(isValid);
}

static LogicalResult loadFile(ModuleOp module, StringRef file) {
  if (file.empty())
    return emitError(module.getLoc())
           << "name the file, as in --const-load-effects=file=effects.txt";
  std::string message;
  std::unique_ptr<llvm::MemoryBuffer> buffer = openInputFile(file, &message);
  if (!buffer)
    return emitError(module.getLoc()) << message;
  return loadEffects(module, *buffer);
}

namespace {
struct LoadEffectsPass
    : constmemref::impl::ConstLoadEffectsPassBase<LoadEffectsPass> {
  using Base::Base;

  void runOnOperation() override {
    if (failed(loadFile(getOperation(), file)))
      signalPassFailure();
  }
};
} // namespace
