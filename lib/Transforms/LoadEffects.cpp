//===- LoadEffects.cpp - The --const-load-effects pass --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
//   effects.txt:  {"acme.blur" = ["read", "write"]}
//
//   module { ... }   =>   module attributes {const.effects = {...}} { ... }
//
// An error in the file is reported at its line there.
//
//===----------------------------------------------------------------------===//

#include "ConstMemRef/Transforms/Passes.h"
#include "IR/ConstAttributes.h"
#include "Transforms/TextNesting.h"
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

/// Returns `text` without its leading blanks and comments.
static StringRef skipTrivia(StringRef text) {
  for (text = text.ltrim(); text.starts_with("//"); text = text.ltrim())
    text = text.split('\n').second;
  return text;
}

/// Parses the dictionary as an attribute of a module that starts one line
/// before the file: `parseAttribute` could not say where in a file an error is.
static Attribute parseDictionary(StringRef text, StringRef file,
                                 MLIRContext *context) {
  bool isNamed = skipTrivia(text).starts_with(ConstDialect::kEffectsAttrName);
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

/// Returns the place of `key` in the file, or else the file's start.
static Location findKey(StringRef text, StringRef file, StringAttr key) {
  size_t offset = text.find((Twine('"') + key.getValue() + "\"").str());
  if (offset == StringRef::npos)
    offset = text.find(key.getValue());
  StringRef before = text.take_front(offset == StringRef::npos ? 0 : offset);
  return FileLineColLoc::get(key.getContext(), file, before.count('\n') + 1,
                             before.size() - before.rfind('\n'));
}

static LogicalResult loadEffects(ModuleOp module, StringRef file) {
  MLIRContext *context = module.getContext();
  if (file.empty())
    return emitError(module.getLoc())
           << "name the file, as in --const-load-effects=file=effects.txt";
  std::string message;
  std::unique_ptr<llvm::MemoryBuffer> buffer = openInputFile(file, &message);
  if (!buffer)
    return emitError(module.getLoc()) << message;
  StringRef text = buffer->getBuffer();
  text.consume_front("\xEF\xBB\xBF");

  if (std::optional<ExceededLimit> limit = checkTextNesting(text))
    return emitError(
               FileLineColLoc::get(context, file, limit->line, limit->column))
           << limit->message;
  Attribute parsed = parseDictionary(text, file, context);
  if (!parsed)
    return failure();
  auto entries = dyn_cast<DictionaryAttr>(parsed);
  if (!entries)
    return verifyEffects(parsed, [&] {
      return emitError(FileLineColLoc::get(context, file, 1, 1));
    });

  NamedAttrList merged(
      module->getAttrOfType<DictionaryAttr>(ConstDialect::kEffectsAttrName));
  bool isValid = true;
  for (NamedAttribute entry : entries) {
    auto getLoc = [&] { return findKey(text, file, entry.getName()); };
    isValid &= succeeded(verifyEffects(DictionaryAttr::get(context, entry),
                                       [&] { return emitError(getLoc()); }));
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

namespace {
struct LoadEffectsPass
    : constmemref::impl::ConstLoadEffectsPassBase<LoadEffectsPass> {
  using Base::Base;

  void runOnOperation() override {
    if (failed(loadEffects(getOperation(), file)))
      signalPassFailure();
  }
};
} // namespace
