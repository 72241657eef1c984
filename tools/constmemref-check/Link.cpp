//===- Link.cpp - Several files as one program ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "constmemref-check/Link.h"

#include "Analysis/Flow/Explain.h"
#include "ConstMemRef/IR/ConstDialect.h"
#include "IR/ConstAttributes.h"
#include "Transforms/Erase/TypeErasure.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace mlir::constmemref;

namespace {
/// What a symbol is to other files. The greatest of one name is the definition.
enum class Binding : uint8_t { Local, Declaration, Weak, Strong };
} // namespace

static Binding getBinding(Operation *op) {
  if (auto global = dyn_cast<memref::GlobalOp>(op))
    return global.isExternal()  ? Binding::Declaration
           : global.isPrivate() ? Binding::Local
                                : Binding::Strong;
  auto function = dyn_cast<FunctionOpInterface>(op);
  if (!function)
    return Binding::Local;
  if (function.isExternal())
    return Binding::Declaration;
  std::string linkage = getLinkage(function);
  if (linkage.empty())
    return function.isPrivate() ? Binding::Local : Binding::Strong;
  if (linkage == "internal" || linkage == "private")
    return Binding::Local;
  return linkage == "external" ? Binding::Strong : Binding::Weak;
}

static Type getSymbolType(Operation *symbol) {
  if (auto global = dyn_cast<memref::GlobalOp>(symbol))
    return global.getType();
  auto function = cast<FunctionOpInterface>(symbol);
  return FunctionType::get(symbol->getContext(), function.getArgumentTypes(),
                           function.getResultTypes());
}

/// An argument that gains a promise also takes the location of the declaration,
/// since that is where a finding says that it was declared read-only.
static void movePromises(FunctionOpInterface from, FunctionOpInterface to) {
  auto unit = UnitAttr::get(to.getContext());
  SmallVector<DictionaryAttr> all;
  to.getAllArgAttrs(all);
  for (auto [index, dictionary] : llvm::enumerate(all)) {
    NamedAttrList attrs(dictionary);
    if (isDeclaredReadOnly(from, index) && !isDeclaredReadOnly(to, index)) {
      attrs.set(ConstDialect::kReadonlyAttrName, unit);
      to.getArgument(index).setLoc(from.getLoc());
    }
    // What was inferred for the definition must not become a promise.
    if (hasPromise(from, index) && isInferred(to, index)) {
      dropClaim(attrs, ConstDialect::kImmutableAttrName);
      dropClaim(attrs, ConstDialect::kExclusiveAttrName);
    }
    if (isPromisedImmutable(from, index))
      attrs.set(ConstDialect::kImmutableAttrName, unit);
    if (isPromisedExclusive(from, index))
      attrs.set(ConstDialect::kExclusiveAttrName, unit);
    dictionary = attrs.getDictionary(to.getContext());
  }
  to.setAllArgAttrs(all);
  for (unsigned index : llvm::seq(to.getNumResults()))
    if (isReadOnlyResult(from, index) && !isReadOnlyResult(to, index))
      to.setResultAttr(index, ConstDialect::kReadonlyAttrName, unit);
}

static void movePromises(Operation *from, Operation *to) {
  if (auto global = dyn_cast<memref::GlobalOp>(from)) {
    if (global.getConstant())
      cast<memref::GlobalOp>(to).setConstant(true);
    return;
  }
  movePromises(cast<FunctionOpInterface>(from), cast<FunctionOpInterface>(to));
}

Linker::Linker(ModuleOp root,
               function_ref<InFlightDiagnostic(Operation *)> emitError) {
  llvm::MapVector<StringAttr, SmallVector<Operation *, 2>> byName;
  for (auto file : root.getOps<ModuleOp>())
    for (Operation &op : *file.getBody())
      if (getBinding(&op) != Binding::Local)
        byName[SymbolTable::getSymbolName(&op)].push_back(&op);

  TypeEraser eraser;
  for (auto &[name, symbols] : byName) {
    Operation *definition =
        *llvm::max_element(symbols, [](Operation *a, Operation *b) {
          return getBinding(a) < getBinding(b);
        });
    if (getBinding(definition) == Binding::Declaration)
      continue;
    for (Operation *symbol : symbols) {
      if (symbol == definition)
        continue;
      if (getBinding(symbol) == Binding::Strong) {
        (emitError(symbol) << "@" << name.getValue()
                           << " has two public definitions")
                .attachNote(definition->getLoc())
            << "the other is here; make one private, or rename it";
      } else if (eraser.erase(getSymbolType(symbol)) !=
                 eraser.erase(getSymbolType(definition))) {
        (emitError(symbol) << "@" << name.getValue() << " has the type "
                           << getSymbolType(symbol)
                           << " here, which differs from "
                           << "its definition by more than const")
                .attachNote(definition->getLoc())
            << "it is defined here, with the type "
            << getSymbolType(definition);
      } else {
        movePromises(symbol, definition);
        // Which of two weak bodies runs is up to the real linker.
        if (getBinding(symbol) == Binding::Declaration ||
            getBinding(definition) == Binding::Strong)
          definitions[symbol] = definition;
      }
    }
  }
}

Operation *Linker::lookupSymbolIn(Operation *table, StringAttr name) {
  Operation *symbol = SymbolTableCollection::lookupSymbolIn(table, name);
  Operation *definition = definitions.lookup(symbol);
  return definition ? definition : symbol;
}

/// These promises, unlike const, may let the callee keep or return the
/// argument.
static bool promisesNoWrite(AnyFunction function, unsigned index,
                            AccessModel &model) {
  if (model.isDescribed(function))
    return !model.isDescribedAsChanging(function, index);
  return hasLLVMReadOnly(function, index) ||
         isAccessWritable(function, index) == false;
}

void Linker::checkPromises(FlowAnalysis &flow,
                           std::vector<Finding> &findings) const {
  // A finding may be about a promise at a return, a call or a `get_global`.
  DenseMap<Operation *, Operation *> promising;
  for (auto [symbol, definition] : definitions) {
    auto global = dyn_cast<memref::GlobalOp>(symbol);
    auto function = dyn_cast<AnyFunction>(symbol);
    if (global ? global.getConstant()
               : llvm::any_of(llvm::seq(function.getNumResults()),
                              [&](unsigned index) {
                                return isReadOnlyResult(function, index);
                              }))
      promising.try_emplace(definition, symbol);
  }
  DenseMap<Location, Operation *> constantsByUse;
  flow.getCallGraph().getRoot()->walk([&](memref::GetGlobalOp op) {
    if (Operation *symbol = promising.lookup(flow.getCallGraph().getGlobal(op)))
      constantsByUse[op.getLoc()] = symbol;
  });
  for (Finding &finding : findings) {
    Operation *symbol = nullptr;
    if (finding.rule == 8 && flow.getCallGraph().getReturnedFrom(finding.op))
      symbol = promising.lookup(finding.op->getParentOp());
    for (const Finding::Note &note : finding.notes)
      symbol = symbol ? symbol : constantsByUse.lookup(note.location);
    if (symbol)
      finding.addNote(symbol->getLoc(), "this declaration makes it read-only");
  }

  for (auto [symbol, definition] : definitions) {
    auto declared = dyn_cast<AnyFunction>(symbol);
    if (!declared || !declared.isExternal())
      continue;
    AnyFunction defined(definition);
    for (unsigned index : llvm::seq(declared.getNumArguments())) {
      // A write to a const argument has a finding already.
      if (isDeclaredReadOnly(defined, index) ||
          !promisesNoWrite(declared, index, flow.getModel()))
        continue;
      std::optional<FoundUse> change =
          flow.findUse(defined.getArgument(index), use::Write | use::Free);
      if (!change || change->isWaived)
        continue;
      Finding &finding = findings.emplace_back();
      finding.rule = change->kind == use::Write ? 3 : 4;
      finding.op = definition;
      finding.message =
          llvm::formatv("{0} may change argument #{1} of @{2}, which it is "
                        "declared only to read",
                        quoteName(definition), index, defined.getName());
      explainUse(finding.notes, flow, *change, definition);
      finding.addNote(symbol->getLoc(), "it is declared here");
    }
  }
}
