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
/// How other files see a symbol. Among the symbols of one name, the one with
/// the greatest binding is the definition.
enum class Binding : uint8_t { Local, Declaration, Weak, Strong };
} // namespace

static Binding getBinding(Operation *op) {
  if (auto global = dyn_cast<memref::GlobalOp>(op))
    return global.isExternal()  ? Binding::Declaration
           : global.isPrivate() ? Binding::Local
                                : Binding::Strong;
  auto function = dyn_cast<AnyFunction>(op);
  if (!function)
    return Binding::Local;
  if (function.isExternal())
    return Binding::Declaration;
  std::string linkage = getLinkage(function);
  if (linkage.empty())
    return SymbolTable::getSymbolVisibility(op) ==
                   SymbolTable::Visibility::Private
               ? Binding::Local
               : Binding::Strong;
  if (linkage == "internal" || linkage == "private")
    return Binding::Local;
  return linkage == "external" ? Binding::Strong : Binding::Weak;
}

static Type getSymbolType(Operation *symbol) {
  if (auto global = dyn_cast<memref::GlobalOp>(symbol))
    return global.getType();
  auto function = dyn_cast<FunctionOpInterface>(symbol);
  if (!function) {
    auto type = symbol->getAttrOfType<TypeAttr>("function_type");
    return type ? type.getValue() : NoneType::get(symbol->getContext());
  }
  return FunctionType::get(symbol->getContext(), function.getArgumentTypes(),
                           function.getResultTypes());
}

/// An argument that gains a promise also takes the location of the declaration,
/// since that is where a finding says that it was declared read-only.
static void movePromises(AnyFunction from, AnyFunction to) {
  auto unit = UnitAttr::get(to.getContext());
  SmallVector<DictionaryAttr> all;
  for (unsigned index : llvm::seq(to.getNumArguments())) {
    NamedAttrList attrs(to.getArgAttrDict(index));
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
    all.push_back(attrs.getDictionary(to.getContext()));
  }
  to.setAllArgAttrs(all);
  for (unsigned index : llvm::seq(to.getNumResults()))
    if (isReadOnlyResult(from, index) && !isReadOnlyResult(to, index))
      to.getInterface().setResultAttr(index, ConstDialect::kReadonlyAttrName,
                                      unit);
}

static void movePromisesOfSymbol(Operation *from, Operation *to) {
  if (auto global = dyn_cast<memref::GlobalOp>(from)) {
    if (global.getConstant())
      cast<memref::GlobalOp>(to).setConstant(true);
    return;
  }
  // The body of an unregistered function may have other arguments than its
  // type.
  if (AnyFunction(from).getNumArguments() == AnyFunction(to).getNumArguments())
    movePromises(AnyFunction(from), AnyFunction(to));
}

/// Reports an error if `symbol` cannot stand for `definition`.
static bool fits(Operation *symbol, Operation *definition, TypeEraser &eraser,
                 Linker::EmitError emitError) {
  StringRef name = SymbolTable::getSymbolName(symbol);
  Type own = getSymbolType(symbol), defined = getSymbolType(definition);
  if (getBinding(symbol) == Binding::Strong) {
    (emitError(symbol) << "@" << name << " has two public definitions")
            .attachNote(definition->getLoc())
        << "the other is here; make one private, or rename it";
    return false;
  }
  if (eraser.erase(own) == eraser.erase(defined))
    return true;
  (emitError(symbol)
   << "@" << name << " has the type " << own
   << " here, which differs from its definition by more than const")
          .attachNote(definition->getLoc())
      << "it is defined here, with the type " << defined;
  return false;
}

Linker::Linker(ModuleOp root, EmitError emitError) {
  llvm::MapVector<StringAttr, SmallVector<Operation *, 2>> byName;
  for (auto file : root.getOps<ModuleOp>())
    for (Operation &op : *file.getBody())
      if (getBinding(&op) != Binding::Local)
        byName[SymbolTable::getSymbolName(&op)].push_back(&op);

  TypeEraser eraser;
  for (ArrayRef<Operation *> symbols : llvm::make_second_range(byName)) {
    Operation *definition =
        *llvm::max_element(symbols, [](Operation *a, Operation *b) {
          return getBinding(a) < getBinding(b);
        });
    if (getBinding(definition) == Binding::Declaration)
      continue;
    // Without a strong definition, any of the weak ones may run.
    SmallVector<Operation *> bodies = {definition}, others;
    for (Operation *symbol : symbols) {
      if (symbol == definition || !fits(symbol, definition, eraser, emitError))
        continue;
      (getBinding(symbol) == getBinding(definition) ? bodies : others)
          .push_back(symbol);
    }
    for (Operation *symbol : others) {
      for (Operation *body : bodies) {
        movePromisesOfSymbol(symbol, body);
        links.emplace_back(symbol, body);
      }
      // The returns of an unregistered function are not followed, so to its
      // callers it stays external.
      if (definition->isRegistered())
        definitions[symbol] = definition;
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

void Linker::noteDeclarations(const CallGraph &callGraph,
                              std::vector<Finding> &findings) const {
  // A finding may be about a promise at a return, a call or a `get_global`.
  DenseMap<Operation *, Operation *> promising;
  for (auto [symbol, definition] : links) {
    auto global = dyn_cast<memref::GlobalOp>(symbol);
    auto function = dyn_cast<AnyFunction>(symbol);
    if (global ? global.getConstant()
               : llvm::any_of(llvm::seq(function.getNumResults()),
                              [&](unsigned index) {
                                return isReadOnlyResult(function, index);
                              }))
      promising.try_emplace(definition, symbol);
  }
  DenseMap<Location, Operation *> promisesByUse;
  callGraph.getRoot()->walk([&](memref::GetGlobalOp op) {
    if (Operation *symbol = promising.lookup(callGraph.getGlobal(op)))
      promisesByUse[op.getLoc()] = symbol;
  });
  for (const CallSite &site : callGraph.getCallSites())
    for (const Function *callee : site.callees)
      if (Operation *symbol = promising.lookup(callee->op))
        promisesByUse[site.op->getLoc()] = symbol;
  for (Finding &finding : findings) {
    Operation *symbol = nullptr;
    if (finding.rule == 8 && callGraph.getReturnedFrom(finding.op))
      symbol = promising.lookup(finding.op->getParentOp());
    for (const Finding::Note &note : finding.notes)
      symbol = symbol ? symbol : promisesByUse.lookup(note.location);
    if (symbol)
      finding.addNote(symbol->getLoc(), "this declaration makes it read-only");
  }
}

void Linker::checkForeignPromises(FlowAnalysis &flow,
                                  std::vector<Finding> &findings) const {
  for (auto [symbol, definition] : links) {
    auto declared = dyn_cast<AnyFunction>(symbol);
    if (!declared || !declared.isExternal())
      continue;
    AnyFunction defined(definition);
    for (unsigned index : llvm::seq(
             std::min(declared.getNumArguments(), defined.getNumArguments()))) {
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
