//===- ForeignIR.cpp - Parsing the IR of other compilers ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Support/ForeignIR.h"

#include "Support/TextScanner.h"
#include "mlir/Bytecode/BytecodeReader.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/BuiltinDialect.h"
#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/DialectImplementation.h"
#include "mlir/IR/ExtensibleDialect.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MemoryBufferRef.h"

using namespace mlir;

namespace {
struct OpaqueElement
    : MemRefElementTypeInterface::ExternalModel<OpaqueElement, OpaqueType> {};

/// `MemRefType` accepts any attribute as a memory space that is not builtin,
/// but `OpaqueAttr` is builtin. This dialect takes the missing dialect's name,
/// and stores each attribute's text in an attribute of its own.
class StandInDialect : public ExtensibleDialect {
public:
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(StandInDialect)

  StandInDialect(StringRef name, MLIRContext *context)
      : ExtensibleDialect(name, context, TypeID::get<StandInDialect>()) {
    allowUnknownOperations();
    allowUnknownTypes();
    auto definition = DynamicAttrDefinition::get(
        "text", this, [](auto, ArrayRef<Attribute>) { return success(); });
    text = definition.get();
    registerDynamicAttr(std::move(definition));
  }

  Attribute parseAttribute(DialectAsmParser &parser, Type type) const override {
    Builder builder(getContext());
    StringRef body = parser.getFullSymbolSpec();
    // Keep an `OpaqueAttr` if there is a type, which a `DynamicAttr` cannot
    // hold, or if the text has a const type, since erasure rewrites only opaque
    // text.
    if ((type && !isa<NoneType>(type)) || body.contains("!const."))
      return OpaqueAttr::get(builder.getStringAttr(getNamespace()), body,
                             type ? type : builder.getNoneType());
    return DynamicAttr::get(text, {builder.getStringAttr(body)});
  }

  void printAttribute(Attribute attr,
                      DialectAsmPrinter &printer) const override {
    printer << cast<StringAttr>(cast<DynamicAttr>(attr).getParams().front())
                   .getValue();
  }

private:
  DynamicAttrDefinition *text;
};
} // namespace

void constmemref::allowOpaqueElements(DialectRegistry &registry) {
  registry.addExtension(+[](MLIRContext *context, BuiltinDialect *) {
    OpaqueType::attachInterface<OpaqueElement>(*context);
  });
}

/// Returns whether some `memref<...>` has an attribute or an alias in it.
static bool mayHaveMemorySpace(StringRef input) {
  if (!input.contains('#'))
    return false;
  // For each open '<', whether it is that of a memref.
  SmallVector<bool> open;
  for (StringRef token, previous;
       !(token = constmemref::takeToken(input)).empty(); previous = token) {
    if (token == "<")
      open.push_back(previous.ends_with("memref"));
    else if (token == ">" && !open.empty() && !input.starts_with("="))
      open.pop_back();
    else if (token.starts_with("#") && !open.empty() && open.back())
      return true;
  }
  return false;
}

/// Calls `visit` with the dialect of each attribute that may be a memory space.
/// Bytecode holds such attributes as text too, but not the memrefs around them.
static void forEachDialectName(StringRef input,
                               function_ref<void(StringRef)> visit) {
  if (!isBytecode(llvm::MemoryBufferRef(input, "")) &&
      !mayHaveMemorySpace(input))
    return;
  for (size_t at = 0; (at = input.find('#', at)) != StringRef::npos;) {
    StringRef name = input.substr(++at).take_while(
        [](char c) { return llvm::isAlnum(c) || c == '_' || c == '$'; });
    StringRef next = input.substr(at + name.size(), 1);
    if ((next == "." || next == "<") && !name.empty() &&
        !llvm::isDigit(name.front()) && name.front() != '$')
      visit(name);
  }
}

static void addStandIn(DialectRegistry &registry, StringRef name) {
  if (registry.getDialectAllocator(name))
    return;
  TypeID id = TypeID::get<StandInDialect>();
  registry.insert(id, name, [id, name = name.str()](MLIRContext *context) {
    // The dialect keeps a reference to its name.
    StringRef kept = StringAttr::get(context, name);
    return context->getOrLoadDialect(kept, id, [&] {
      return std::make_unique<StandInDialect>(kept, context);
    });
  });
}

void constmemref::allowOpaqueMemorySpaces(DialectRegistry &registry,
                                          StringRef input) {
  forEachDialectName(input,
                     [&](StringRef name) { addStandIn(registry, name); });
}

void constmemref::allowOpaqueMemorySpaces(MLIRContext &context,
                                          StringRef input) {
  DialectRegistry standIns;
  forEachDialectName(input, [&](StringRef name) {
    if (!context.getLoadedDialect(name) &&
        !context.getDialectRegistry().getDialectAllocator(name))
      addStandIn(standIns, name);
  });
  context.appendDialectRegistry(standIns);
}
