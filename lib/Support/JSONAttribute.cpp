//===- JSONAttribute.cpp - JSON as builtin attributes ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// `llvm::json` keeps no positions, and drops a repeated key in silence. So the
// structure is read by LLVM's parser for YAML, of which JSON is a subset, and
// `llvm::json` reads only the strings and numbers.
//
//===----------------------------------------------------------------------===//

#include "Support/JSONAttribute.h"

#include "mlir/IR/Builders.h"
#include "mlir/IR/BuiltinTypes.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/YAMLParser.h"

using namespace mlir;
using namespace mlir::constmemref;

namespace yaml = llvm::yaml;

static Attribute convertScalar(const llvm::json::Value &value,
                               Builder builder) {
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

/// Never returns null. After an error, which goes to `stream`, the result has
/// no meaning.
static Attribute convert(yaml::Node *node, yaml::Stream &stream,
                         Builder builder) {
  if (auto *object = dyn_cast_if_present<yaml::MappingNode>(node)) {
    NamedAttrList entries;
    for (yaml::KeyValueNode &entry : *object) {
      auto key = dyn_cast<StringAttr>(convert(entry.getKey(), stream, builder));
      if (!key || key.empty())
        stream.printError(entry.getKey(), "expected a name in quotes");
      else if (entries.set(key, convert(entry.getValue(), stream, builder)))
        stream.printError(entry.getKey(),
                          "a key stands twice in one object; give an op's "
                          "alternatives as an array");
    }
    return entries.getDictionary(builder.getContext());
  }
  if (auto *array = dyn_cast_if_present<yaml::SequenceNode>(node)) {
    SmallVector<Attribute> elements;
    for (yaml::Node &element : *array)
      elements.push_back(convert(&element, stream, builder));
    return builder.getArrayAttr(elements);
  }
  auto *scalar = dyn_cast_if_present<yaml::ScalarNode>(node);
  if (std::optional<llvm::json::Value> value = expectedToOptional(
          llvm::json::parse(scalar ? scalar->getRawValue() : "")))
    return convertScalar(*value, builder);
  stream.printError(node, "expected a string, a number, an array or an object");
  return builder.getUnitAttr();
}

Attribute constmemref::parseJSONAttribute(StringRef text, StringRef file,
                                          MLIRContext *context) {
  std::vector<llvm::SMDiagnostic> errors;
  llvm::SourceMgr sources;
  sources.setDiagHandler(
      [](const llvm::SMDiagnostic &error, void *list) {
        static_cast<decltype(errors) *>(list)->push_back(error);
      },
      &errors);
  yaml::Stream stream(text, sources);
  yaml::document_iterator document = stream.begin();
  Attribute result = convert(document->getRoot(), stream, Builder(context));
  if (++document != stream.end())
    stream.printError(document->getRoot(), "expected nothing after the object");
  if (errors.empty())
    return result;
  const llvm::SMDiagnostic &first = errors.front();
  emitError(FileLineColLoc::get(context, file, std::max(first.getLineNo(), 1),
                                first.getColumnNo() + 1))
      << "invalid JSON: " << first.getMessage();
  return {};
}
