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
#include "IR/EffectTables.h"
#include "Transforms/TextNesting.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Support/FileUtilities.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Regex.h"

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

/// The nesting of the text has been checked. What no entry can hold becomes a
/// unit attribute, which the check of the table then reports.
static Attribute toAttribute(const llvm::json::Value &value, Builder &builder) {
  if (const llvm::json::Object *object = value.getAsObject()) {
    NamedAttrList entries;
    for (const auto &[key, entry] : *object)
      entries.append(StringRef(key).empty() ? "\"\"" : StringRef(key),
                     toAttribute(entry, builder));
    return entries.getDictionary(builder.getContext());
  }
  if (const llvm::json::Array *array = value.getAsArray())
    return builder.getArrayAttr(
        llvm::map_to_vector(*array, [&](const llvm::json::Value &each) {
          return toAttribute(each, builder);
        }));
  if (std::optional<StringRef> text = value.getAsString())
    return builder.getStringAttr(*text);
  if (std::optional<bool> flag = value.getAsBoolean())
    return builder.getBoolAttr(*flag);
  if (std::optional<uint64_t> large = value.getAsUINT64();
      large && *large > uint64_t(INT64_MAX))
    return builder.getIntegerAttr(
        builder.getIntegerType(64, /*isSigned=*/false), APInt(64, *large));
  if (std::optional<int64_t> integer = value.getAsInteger())
    return builder.getI64IntegerAttr(*integer);
  if (std::optional<double> number = value.getAsNumber())
    return builder.getF64FloatAttr(*number);
  return builder.getUnitAttr();
}

/// Of two equal keys in an object, the parser keeps the last in silence. So
/// this compares the keys that `parsed` has with the colons outside the
/// strings.
static bool hasLostKey(StringRef text, const llvm::json::Value &parsed) {
  auto countKeys = [](StringRef json) {
    size_t count = 0;
    bool isInString = false;
    for (size_t at = 0; at < json.size(); at += json[at] == '\\' ? 2 : 1) {
      isInString ^= json[at] == '"';
      count += !isInString && json[at] == ':';
    }
    return count;
  };
  return countKeys(text) != countKeys(llvm::formatv("{0}", parsed).str());
}

static Attribute parseJSON(StringRef text, StringRef file,
                           MLIRContext *context) {
  llvm::Expected<llvm::json::Value> value = llvm::json::parse(text);
  Builder builder(context);
  if (value && hasLostKey(text, *value)) {
    emitError(FileLineColLoc::get(context, file, 1, 1))
        << "a key stands twice in one object; give an op's alternatives as an "
           "array";
    return {};
  }
  if (value)
    return toAttribute(*value, builder);
  // The error has its place only as text: "[line:column, byte=n]: message".
  std::string error = toString(value.takeError());
  auto [place, message] = StringRef(error).split("]: ");
  unsigned line = 1, column = 1;
  place.consume_front("[");
  if (!place.consumeInteger(10, line) && place.consume_front(":"))
    place.consumeInteger(10, column);
  emitError(FileLineColLoc::get(context, file, line, column))
      << "invalid JSON: " << message;
  return {};
}

/// The two syntaxes differ at the first key, which only JSON follows by a
/// colon.
static bool isJSON(StringRef text) {
  return llvm::Regex(R"(^[[:space:]]*\{[[:space:]]*"[^"]*"[[:space:]]*:)")
      .match(text);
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

LogicalResult constmemref::loadEffects(Operation *module,
                                       llvm::MemoryBufferRef buffer) {
  MLIRContext *context = module->getContext();
  StringRef file = buffer.getBufferIdentifier(), text = buffer.getBuffer();
  text.consume_front("\xEF\xBB\xBF");

  if (std::optional<ExceededLimit> limit = checkTextNesting(text))
    return emitError(
               FileLineColLoc::get(context, file, limit->line, limit->column))
           << limit->message;
  Attribute parsed =
      (isJSON(text) ? parseJSON : parseDictionary)(text, file, context);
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
