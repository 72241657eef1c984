//===- ConstAttributes.cpp - Where the attributes may stand ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "IR/ConstAttributes.h"

#include "ConstMemRef/IR/ConstDialect.h"
#include "IR/Access/EffectTables.h"
#include "IR/ShieldAlarm.h"
#include "mlir/Interfaces/CallInterfaces.h"

using namespace mlir;
using namespace mlir::constmemref;

bool constmemref::isDeclaredReadOnly(AnyFunction function, unsigned index) {
  return isa<ConstMemRefType>(function.getArgumentTypes()[index]) ||
         function.getArgAttr(index, ConstDialect::kReadonlyAttrName);
}

bool constmemref::isPlainReadOnlyResult(AnyFunction function, unsigned index) {
  return index < function.getNumResults() &&
         isa<BaseMemRefType>(function.getResultTypes()[index]) &&
         function.getInterface().getResultAttr(index,
                                               ConstDialect::kReadonlyAttrName);
}

bool constmemref::hasPlainReadOnlyResult(AnyFunction function) {
  return llvm::any_of(llvm::seq(function.getNumResults()), [&](unsigned index) {
    return isPlainReadOnlyResult(function, index);
  });
}

bool constmemref::isReadOnlyResult(AnyFunction function, unsigned index) {
  return isPlainReadOnlyResult(function, index) ||
         (index < function.getNumResults() &&
          isa<ConstMemRefType>(function.getResultTypes()[index]));
}

bool constmemref::isDeclaredImmutable(AnyFunction function, unsigned index) {
  return !!function.getArgAttr(index, ConstDialect::kImmutableAttrName);
}

bool constmemref::isInferred(AnyFunction function, unsigned index) {
  return !!function.getArgAttr(index, ConstDialect::kInferredAttrName);
}

bool constmemref::isDeclaredExclusive(AnyFunction function, unsigned index) {
  return !!function.getArgAttr(index, ConstDialect::kExclusiveAttrName);
}

void constmemref::dropClaim(NamedAttrList &attrs, StringRef name) {
  attrs.erase(name);
  if (!attrs.get(ConstDialect::kImmutableAttrName) &&
      !attrs.get(ConstDialect::kExclusiveAttrName))
    attrs.erase(ConstDialect::kInferredAttrName);
}

void constmemref::dropClaim(FunctionOpInterface function, unsigned index,
                            StringRef name) {
  NamedAttrList attrs(function.getArgAttrDict(index));
  dropClaim(attrs, name);
  function.setArgAttrs(index, attrs);
}

std::optional<bool> constmemref::isAccessWritable(AnyFunction function,
                                                  unsigned index) {
  auto access = dyn_cast_if_present<StringAttr>(
      function.getArgAttr(index, "bufferization.access"));
  if (!access)
    return std::nullopt;
  return access.getValue().contains("write");
}

static bool isArgumentAttribute(StringRef name) {
  return name == ConstDialect::kReadonlyAttrName ||
         name == ConstDialect::kImmutableAttrName ||
         name == ConstDialect::kExclusiveAttrName ||
         name == ConstDialect::kInferredAttrName;
}

/// Reports an attribute that is unknown, or is known and in the wrong place.
static LogicalResult emitMisplaced(Operation *op, StringRef name) {
  InFlightDiagnostic error = emitError(op->getLoc()) << "'" << name << "' ";
  if (name == ConstDialect::kReadonlyAttrName)
    return error << "belongs on a function argument or result";
  if (isArgumentAttribute(name))
    return error << "belongs on a function argument";
  if (name == ConstDialect::kAllowAttrName)
    return error << "belongs on an op, a function or a module";
  if (name == ConstDialect::kDisjointAttrName)
    return error << "belongs on a call";
  if (name == ConstDialect::kEffectsAttrName)
    return error << "belongs on a module or an op";
  return error << "is not an attribute of the const dialect";
}

LogicalResult ConstDialect::verifyOperationAttribute(Operation *op,
                                                     NamedAttribute attr) {
  auto emitOpError = [&] { return emitError(op->getLoc()); };
  if (attr.getName() == kAllowAttrName) {
    auto reason = dyn_cast<StringAttr>(attr.getValue());
    if (!reason || reason.getValue().trim().empty())
      return emitOpError() << "'const.allow' must be a string that says why";
    return success();
  }
  if (attr.getName() == kDisjointAttrName && isa<CallOpInterface>(op)) {
    if (!isa<UnitAttr>(attr.getValue()))
      return emitOpError() << "'const.disjoint' takes no value";
    return success();
  }
  if (attr.getName() != kEffectsAttrName)
    return emitMisplaced(op, attr.getName());
  if (isEffectTable(attr.getValue(), op))
    return verifyEffectTable(attr.getValue(), emitOpError);
  if (op->getDialect() == this)
    return emitOpError()
           << "'const.effects' cannot redefine an op of the const dialect";
  return verifyEffectEntry(attr.getValue(), isa<FunctionOpInterface>(op),
                           [&] { return emitOpError() << "'const.effects'"; });
}

/// Returns the attribute that says that an argument is written, if any.
static StringRef findWriteClaim(AnyFunction function, unsigned index) {
  // Bufferization leaves these behind on a definition, where they mean nothing.
  if (!function.isExternal() &&
      !isa<TensorType>(function.getArgumentTypes()[index]))
    return {};
  auto writable = dyn_cast_if_present<BoolAttr>(
      function.getArgAttr(index, "bufferization.writable"));
  if (writable && writable.getValue())
    return "bufferization.writable";
  if (isAccessWritable(function, index) == true)
    return "bufferization.access";
  return {};
}

LogicalResult ConstDialect::verifyRegionArgAttribute(Operation *op, unsigned,
                                                     unsigned index,
                                                     NamedAttribute attr) {
  auto function = dyn_cast<AnyFunction>(op);
  StringRef name = attr.getName();
  if (!function || !isArgumentAttribute(name))
    return emitMisplaced(op, name);
  getRegisteredInterface<ShieldAlarm>()->noteUnwatchedConst();
  // While const is hidden, a lowering may turn this parameter into a pointer
  // and keep the attribute. Restoring const then removes it.
  if (function.getArgAttr(index, kMarkerAttrName))
    return success();

  auto emitArgError = [&] {
    return emitError(op->getLoc())
           << "'" << name << "' on argument #" << index << " ";
  };
  if (!isa<UnitAttr>(attr.getValue()))
    return emitArgError() << "takes no value";
  Type type = function.getArgumentTypes()[index];
  if (!isa<BaseMemRefType, ConstMemRefType, TensorType>(type))
    return emitArgError() << "needs a memref or tensor, but got " << type;
  if (name == kInferredAttrName && !isDeclaredImmutable(function, index) &&
      !isDeclaredExclusive(function, index))
    return emitArgError() << "needs 'const.immutable' or 'const.exclusive'";
  if (name == kInferredAttrName || name == kExclusiveAttrName)
    return success();
  if (!isDeclaredReadOnly(function, index))
    return emitArgError() << "needs a const type or 'const.readonly'";
  if (StringRef claim = findWriteClaim(function, index); !claim.empty())
    return emitArgError() << "contradicts '" << claim << "'";
  return success();
}

LogicalResult ConstDialect::verifyRegionResultAttribute(Operation *op, unsigned,
                                                        unsigned index,
                                                        NamedAttribute attr) {
  auto function = dyn_cast<FunctionOpInterface>(op);
  if (!function || attr.getName() != kReadonlyAttrName)
    return emitMisplaced(op, attr.getName());
  getRegisteredInterface<ShieldAlarm>()->noteUnwatchedConst();
  // A lowering may keep the attribute. The shield removes it afterwards, but a
  // host without the dialect leaves it on the `llvm.func`.
  if (function.getResultAttr(index, kMarkerAttrName) ||
      op->getName().getDialectNamespace() == "llvm")
    return success();
  auto emitResultError = [&] {
    return emitError(op->getLoc())
           << "'const.readonly' on result #" << index << " ";
  };
  if (!isa<UnitAttr>(attr.getValue()))
    return emitResultError() << "takes no value";
  Type type = function.getResultTypes()[index];
  if (!isa<BaseMemRefType, ConstMemRefType>(type))
    return emitResultError() << "needs a memref, but got " << type;
  return success();
}

LogicalResult constmemref::verifyForeignSignature(Operation *op) {
  if (op->isRegistered())
    return success();
  // Calls of an unregistered function are unknown ops, so the checker could not
  // stop a caller from writing the result.
  if (auto results = op->getAttrOfType<ArrayAttr>("res_attrs"))
    for (Attribute entry : results)
      if (auto attrs = dyn_cast<DictionaryAttr>(entry);
          attrs && attrs.contains(ConstDialect::kReadonlyAttrName))
        return emitError(op->getLoc())
               << "cannot check 'const.readonly' on a result of the "
                  "unregistered '"
               << op->getName() << "': give the result a const type";

  auto all = op->getAttrOfType<ArrayAttr>("arg_attrs");
  if (!all || llvm::all_of(op->getRegions(), std::mem_fn(&Region::empty)))
    return success();
  auto function = dyn_cast<AnyFunction>(op);
  for (auto [index, entry] : llvm::enumerate(all)) {
    auto attrs = dyn_cast<DictionaryAttr>(entry);
    for (NamedAttribute attr :
         attrs ? attrs.getValue() : ArrayRef<NamedAttribute>()) {
      auto *dialect = dyn_cast_if_present<ConstDialect>(attr.getNameDialect());
      if (!dialect)
        continue;
      if (!function || function.getNumArguments() != all.size())
        return emitError(op->getLoc())
               << "cannot check '" << attr.getName().getValue() << "' on '"
               << op->getName()
               << "': an unregistered function needs 'sym_name', "
               << "'function_type', one region with an argument for each entry "
                  "of "
                  "'arg_attrs', and no function around it";
      if (failed(dialect->verifyRegionArgAttribute(op, 0, index, attr)))
        return failure();
    }
  }
  return success();
}
