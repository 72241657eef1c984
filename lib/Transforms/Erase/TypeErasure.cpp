//===- TypeErasure.cpp - Erase const from types and attributes ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Transforms/Erase/TypeErasure.h"

#include "ConstMemRef/IR/ConstDialect.h"
#include "IR/ConstAttributes.h"
#include "Support/TextScanner.h"
#include "mlir/AsmParser/AsmParser.h"
#include "mlir/IR/BuiltinDialect.h"
#include "mlir/IR/Diagnostics.h"
#include "llvm/Support/ScopedPrinter.h"

using namespace mlir;
using namespace mlir::constmemref;

/// Returns `text`, the body of a type or attribute, without const types. Both
/// `!const.memref<...>` and `!const<memref<...>>` spell one.
static std::string eraseInText(StringRef text) {
  std::string result;
  const char *copiedUpTo = text.begin();
  auto drop = [&](const char *from, const char *to) {
    result.append(copiedUpTo, from);
    copiedUpTo = to;
  };
  // For each open '<', whether it was dropped.
  SmallVector<bool> dropped;
  for (StringRef token; !(token = takeToken(text)).empty();) {
    if (token == "!const.memref" && text.starts_with("<")) {
      drop(token.begin(), token.begin() + strlen("!const."));
    } else if (token == "!const" && text.consume_front("<")) {
      drop(token.begin(), text.begin());
      dropped.push_back(true);
    } else if (token == "<") {
      dropped.push_back(false);
    } else if (token == ">" && !text.starts_with("=") && !dropped.empty() &&
               dropped.pop_back_val()) {
      drop(token.begin(), token.end());
    }
  }
  return result.append(copiedUpTo, text.end());
}

/// Returns whether a type or attribute may hold types that no walk shows, as
/// those of a dialect that was written without TableGen do.
template <typename T>
static bool mayHideTypes(T element) {
  if (isa<BuiltinDialect>(element.getDialect()))
    return false;
  bool hasParts = false;
  auto note = [&](auto) { hasParts = true; };
  element.walkImmediateSubElements(note, note);
  return !hasParts;
}

/// Returns what `text` spells, or null. The caller knows a better location for
/// the error than the parser does.
template <typename T>
static T parseQuietly(StringRef text, MLIRContext *context) {
  ScopedDiagnosticHandler silence(context, [&](Diagnostic &diagnostic) {
    // The parser names its buffer after the text. Other errors are those of
    // other threads.
    auto loc = dyn_cast<FileLineColLoc>(diagnostic.getLocation());
    return success(loc && loc.getFilename() == text);
  });
  if constexpr (std::is_same_v<T, Type>)
    return parseType(text, context);
  else
    return parseAttribute(text, context);
}

template <typename T>
static T eraseThroughText(T element) {
  std::string text = llvm::to_string(element), erased = eraseInText(text);
  return erased == text ? element
                        : parseQuietly<T>(erased, element.getContext());
}

static bool isConstAttribute(NamedAttribute attr) {
  return llvm::is_contained(
      {ConstDialect::kReadonlyAttrName, ConstDialect::kImmutableAttrName,
       ConstDialect::kExclusiveAttrName, ConstDialect::kDisjointAttrName,
       ConstDialect::kInferredAttrName, ConstDialect::kAllowAttrName,
       ConstDialect::kEffectsAttrName, kMarkerAttrName},
      attr.getName().getValue());
}

/// Erases const from the attribute itself. The replacer goes on to its parts.
static Attribute eraseAtTop(Attribute attr) {
  while (auto tag = dyn_cast<OpaqueLoc>(attr)) {
    if (tag.getUnderlyingTypeID() != TypeID::get<LocationTag>())
      break;
    attr = LocationAttr(tag.getFallbackLocation());
  }
  if (auto dictionary = dyn_cast<DictionaryAttr>(attr)) {
    if (llvm::none_of(dictionary, isConstAttribute))
      return attr;
    SmallVector<NamedAttribute> kept(dictionary.getValue());
    llvm::erase_if(kept, isConstAttribute);
    return DictionaryAttr::getWithSorted(attr.getContext(), kept);
  }
  if (auto opaque = dyn_cast<OpaqueAttr>(attr))
    return OpaqueAttr::get(opaque.getDialectNamespace(),
                           eraseInText(opaque.getAttrData()), opaque.getType());
  return mayHideTypes(attr) ? eraseThroughText(attr) : attr;
}

TypeEraser::TypeEraser() {
  replacer.addReplacement(
      [](Attribute attr) -> AttrTypeReplacer::ReplaceFnResult<Attribute> {
        return {{eraseAtTop(attr), WalkResult::advance()}};
      });
  replacer.addReplacement(
      [this](Type type) -> AttrTypeReplacer::ReplaceFnResult<Type> {
        return {{eraseInside(type), WalkResult::skip()}};
      });
}

Type TypeEraser::eraseInside(Type type) {
  if (isa<ConstMemRefType>(type))
    return erase(dropConst(type));
  if (auto opaque = dyn_cast<OpaqueType>(type))
    return OpaqueType::get(opaque.getDialectNamespace(),
                           eraseInText(opaque.getTypeData()));
  if (mayHideTypes(type))
    return eraseThroughText(type);

  SmallVector<Attribute> attrs;
  SmallVector<Type> types;
  bool changed = false, valid = true;
  auto erasePart = [&](auto part, auto &parts) {
    parts.push_back(replacer.replace(part));
    changed |= parts.back() != part;
    valid &= !!parts.back();
  };
  type.walkImmediateSubElements([&](Attribute a) { erasePart(a, attrs); },
                                [&](Type t) { erasePart(t, types); });
  if (!changed)
    return type;
  if (!valid || type.hasTrait<TypeTrait::IsMutable>())
    return {};
  if (isa<BaseMemRefType, FunctionType, TupleType>(type))
    return type.replaceImmediateSubElements(attrs, types);
  // Another container may refuse a memref, as a tensor does. Rebuilding it
  // would only assert that, whereas its parser checks.
  return eraseThroughText(type);
}

/// Removes a list of argument or result attributes that erasure has emptied.
static void dropEmptiedList(Operation *op, StringRef name, Attribute before) {
  auto list = op->getAttrOfType<ArrayAttr>(name);
  auto empty = DictionaryAttr::get(op->getContext());
  // MLIR cannot remove a property of an unregistered op.
  if (list && list != before &&
      (op->isRegistered() || op->getDiscardableAttr(name)) &&
      llvm::all_of(list, [&](Attribute entry) { return entry == empty; }))
    op->removeAttr(name);
}

LogicalResult TypeEraser::eraseInAttributes(Operation *op) {
  auto emitInvalid = [&] {
    return emitError(op->getLoc()) << "an attribute of '" << op->getName()
                                   << "' would be invalid without const";
  };
  Attribute argAttrs = op->getAttr("arg_attrs");
  Attribute resAttrs = op->getAttr("res_attrs");

  auto attrs = dyn_cast_or_null<DictionaryAttr>(
      replacer.replace(Attribute(op->getRawDictionaryAttrs())));
  if (!attrs)
    return emitInvalid();
  op->setDiscardableAttrs(attrs);

  // Unlike the attribute dictionary, this covers native properties and those
  // of unregistered ops.
  if (Attribute properties = op->getPropertiesAsAttribute()) {
    Attribute erased = replacer.replace(properties);
    if (!erased)
      return emitInvalid();
    if (erased != properties &&
        failed(op->setPropertiesFromAttribute(
            erased, [&] { return emitInvalid() << ": "; })))
      return failure();
  }
  dropEmptiedList(op, "arg_attrs", argAttrs);
  dropEmptiedList(op, "res_attrs", resAttrs);
  return success();
}

LogicalResult TypeEraser::eraseIn(Operation *op) {
  SmallVector<Value> values(op->getResults());
  for (Region &region : op->getRegions())
    for (Block &block : region)
      llvm::append_range(values, block.getArguments());
  for (Value value : values) {
    Type erased = erase(value.getType());
    if (!erased)
      return emitError(value.getLoc())
             << "type " << value.getType() << " would be invalid without const";
    value.setType(erased);
  }
  replacer.replaceElementsIn(op, /*replaceAttrs=*/false, /*replaceLocs=*/true);
  return eraseInAttributes(op);
}
