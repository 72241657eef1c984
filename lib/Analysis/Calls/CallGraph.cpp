//===- CallGraph.cpp - Who may call this function? ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Calls/CallGraph.h"

#include "ConstMemRef/IR/ConstDialect.h"
#include "IR/Access/Views.h"
#include "IR/ConstAttributes.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Interfaces/CallInterfaces.h"

using namespace mlir;
using namespace mlir::constmemref;

/// By this string, a linalg op names the function that it is lowered to call.
static constexpr StringLiteral kLibraryCallAttrName = "library_call";

/// Looking for symbols in an op's properties is slow, and the dialects that
/// most ops belong to keep none there, other than in `get_global`.
static bool mayNameSymbol(Operation *op) {
  if (!op->getRawDictionaryAttrs().empty())
    return true;
  StringRef dialect = op->getName().getDialectNamespace();
  if (dialect == "linalg")
    return op->hasAttr(kLibraryCallAttrName);
  return !llvm::is_contained<StringRef>({"arith", "memref", "const", "scf",
                                         "affine", "cf", "func", "math",
                                         "tensor", "vector", "builtin"},
                                        dialect);
}

static MutableArrayRef<OpOperand> toOperands(OperandRange range) {
  return {range.getBase(), range.size()};
}

SymbolRefAttr constmemref::getCalleeName(Operation *op) {
  if (auto call = dyn_cast<CallOpInterface>(op))
    return dyn_cast_if_present<SymbolRefAttr>(call.getCallableForCallee());
  return op->getAttrOfType<SymbolRefAttr>("kernel");
}

CallGraph::CallGraph(Operation *root, AccessModel &model,
                     SymbolTableCollection &symbols)
    : root(root), model(model), symbols(symbols) {
  collect(root, nullptr);
  byOp.reserve(functions.size());
  for (Function &function : functions)
    byOp[function.op] = &function;
  for (CallSite &site : callSites)
    resolve(site);
  for (Operation *op : possibleSymbolUsers)
    addSymbolUses(op);
  for (Function &function : functions) {
    function.isExported |=
        function.op.isPublic() && !isLaunchedOnlyHere(function);
    function.hasUnknownCallers |= function.isExported;
  }
  if (hasFunctionValues)
    resolveFunctionValues();
  matchUnknownCalls();
}

void CallGraph::matchUnknownCalls() {
  for (const CallSite &site : callSites)
    if (site.mayCallUnknown && site.target)
      unknownCalls[site.target.getType()].push_back(&site);
  for (const Function &function : functions)
    if (!unknownCalls.empty() && function.hasUnknownCallers &&
        unknownCalls.contains(function.op.getFunctionType()))
      candidates[function.op.getFunctionType()].push_back(&function);
  // Where files are linked, a function value has the type of a declaration,
  // which may differ from that of the function in const.
  for (const auto &[value, info] : functionValues)
    for (const Function *target : info.targets)
      if (target->op.getFunctionType() != value.getType() &&
          !llvm::is_contained(candidates[value.getType()], target))
        candidates[value.getType()].push_back(target);
}

ArrayRef<const Function *>
CallGraph::getCandidates(const CallSite &site) const {
  if (!site.mayCallUnknown || !site.target)
    return {};
  auto it = candidates.find(site.target.getType());
  return it == candidates.end() ? ArrayRef<const Function *>() : it->second;
}

bool CallGraph::mayReturnReadOnly(const CallSite &site, unsigned result) const {
  auto isReadOnly = [&](const Function *callee) {
    return isReadOnlyResult(callee->op, result);
  };
  return llvm::any_of(site.callees, isReadOnly) ||
         llvm::any_of(getCandidates(site), isReadOnly);
}

SmallVector<const CallSite *>
CallGraph::findPossibleCalls(const Function &function) const {
  SmallVector<const CallSite *> calls(function.callSites.begin(),
                                      function.callSites.end());
  if (function.isAddressTaken && function.hasUnknownCallers)
    llvm::append_range(calls,
                       unknownCalls.lookup(function.op.getFunctionType()));
  return calls;
}

std::string constmemref::getLinkage(AnyFunction function) {
  if (Attribute linkage = function->getDiscardableAttr("llvm.linkage"))
    return getEnumKeyword(linkage);
  // An `llvm.func` always has one. Its default says nothing about its callers.
  Attribute linkage = function->getAttr("linkage");
  std::string keyword = linkage ? getEnumKeyword(linkage) : "";
  return keyword == "external" ? "" : keyword;
}

Function &CallGraph::addFunction(AnyFunction op) {
  Function &function = functions.emplace_back();
  function.op = op;
  function.index = functions.size() - 1;
  function.isDefined = !op.isExternal();
  function.hasOpaqueUses =
      root->getParentOp() && (op == root || !op.isPrivate());

  std::string linkage = getLinkage(op);
  bool isLocal =
      llvm::is_contained<StringRef>({"", "internal", "private"}, linkage);
  // With the last three, any other definition must behave as this one does.
  bool isFinal = isLocal || llvm::is_contained<StringRef>(
                                {"external", "available_externally",
                                 "linkonce_odr", "weak_odr"},
                                linkage);
  function.mayRunUnseenBody = !function.isDefined || !isFinal;
  // The C wrapper of a function is exported, even if the function is private.
  function.isExported =
      !isLocal || op->getDiscardableAttr("llvm.emit_c_interface");
  function.hasUnknownCallers = function.hasOpaqueUses;
  return function;
}

void CallGraph::collect(Operation *op, Function *caller) {
  if (auto function = dyn_cast<AnyFunction>(op)) {
    caller = &addFunction(function);
  } else if (isCall(op)) {
    auto call = dyn_cast<CallOpInterface>(op);
    callSites.push_back(
        {op,
         toOperands(call ? call.getArgOperands() : getKernelOperands(op)),
         caller,
         call ? dyn_cast_if_present<Value>(call.getCallableForCallee())
              : Value(),
         {},
         false});
    if (caller)
      caller->calls.push_back(&callSites.back());
  }
  hasFunctionValues |= isa<func::ConstantOp>(op);
  if (mayNameSymbol(op))
    possibleSymbolUsers.push_back(op);
  for (Region &region : op->getRegions())
    for (Block &block : region)
      for (Operation &nested : block)
        collect(&nested, caller);
}

Function *CallGraph::lookupSymbol(Operation *from, SymbolRefAttr name) const {
  return byOp.lookup(symbols.lookupNearestSymbolFrom(from, name));
}

void CallGraph::resolve(CallSite &site) {
  SymbolRefAttr name = getCalleeName(site.op);
  Function *callee = name ? lookupSymbol(site.op, name) : nullptr;
  site.mayCallUnknown = !callee;
  if (callee) {
    site.callees.push_back(callee);
    callee->callSites.push_back(&site);
  }
}

/// Returns whether `kernel` is the body of a `gpu.launch` in `launcher`, with
/// the names that `--gpu-kernel-outlining` makes up when the user has chosen
/// none.
static bool isOutlinedFrom(const Function &kernel, StringRef moduleName,
                           const Function *launcher) {
  return launcher &&
         kernel.op.getName() == (launcher->op.getName() + "_kernel").str() &&
         moduleName.starts_with(kernel.op.getName());
}

/// A kernel has to be public for a launch to name it. So it is its `gpu.module`
/// that says whether others may load and launch it.
bool CallGraph::isLaunchedOnlyHere(const Function &function) const {
  auto module =
      dyn_cast_if_present<SymbolOpInterface>(function.op->getParentOp());
  if (!module || opaquelyUsedSymbols.contains(module))
    return false;
  return llvm::any_of(function.callSites, [&](const CallSite *site) {
    return model.hasRole(site->op, role::Launch) &&
           (module.isPrivate() ||
            isOutlinedFrom(function, module.getName(), site->caller));
  });
}

void CallGraph::addLibraryCall(Operation *op) {
  auto name = op->getAttrOfType<StringAttr>(kLibraryCallAttrName);
  if (Function *callee =
          name ? lookupSymbol(op, SymbolRefAttr::get(name)) : nullptr)
    callee->hasUnknownCallers = callee->hasOpaqueUses = true;
}

void CallGraph::addSymbolUses(Operation *op) {
  addLibraryCall(op);
  SymbolRefAttr callee = isCall(op) ? getCalleeName(op) : SymbolRefAttr();
  op->getAttrDictionary().walk<WalkOrder::PreOrder>([&](SymbolRefAttr name) {
    if (name == callee)
      return WalkResult::skip();
    // An unregistered op around the use may or may not be a symbol table.
    for (Operation *scope = op; scope; scope = scope->getParentOp()) {
      if (!scope->hasTrait<OpTrait::SymbolTable>() || !root->isAncestor(scope))
        continue;
      Operation *symbol = symbols.lookupSymbolIn(scope, name);
      Function *function = byOp.lookup(symbol);
      if (function && !isa<func::ConstantOp>(op))
        function->hasUnknownCallers = function->hasOpaqueUses = true;
      else if (symbol && !isa<memref::GetGlobalOp, GetGlobalOp>(op))
        opaquelyUsedSymbols.insert(symbol);
      if (symbol && op->isRegistered())
        break;
    }
    return WalkResult::skip();
  });
}

bool CallGraph::isCall(Operation *op) const {
  if (!isa<CallOpInterface>(op) && !model.hasRole(op, role::Launch))
    return false;
  if (!model.isDescribed(op))
    return true;
  // Prefer the callee's body. The attribute lists effects by position, and goes
  // stale when a pass removes a parameter.
  SymbolRefAttr name = getCalleeName(op);
  if (!name || !op->getDiscardableAttr(ConstDialect::kEffectsAttrName))
    return false;
  Operation *callee = symbols.lookupNearestSymbolFrom(op, name);
  return isa_and_nonnull<FunctionOpInterface>(callee) &&
         root->isAncestor(callee) && !AnyFunction(callee).isExternal();
}

const CallSite *CallGraph::lookupCall(Operation *op) const {
  if (!isa<CallOpInterface>(op) && !model.hasRole(op, role::Launch))
    return nullptr;
  if (sitesByOp.empty())
    for (const CallSite &site : callSites)
      sitesByOp[site.op] = &site;
  return sitesByOp.lookup(op);
}

const Function *CallGraph::getEnclosing(Operation *op) const {
  return lookup(getFunctionAround(op));
}

const Function *CallGraph::getOwnerOfArgument(Value value) const {
  auto argument = dyn_cast_if_present<BlockArgument>(value);
  if (!argument || !argument.getOwner()->isEntryBlock())
    return nullptr;
  const Function *function = lookup(argument.getOwner()->getParentOp());
  // A `gpu.func` has more block arguments than parameters.
  if (!function || argument.getArgNumber() >= function->op.getNumArguments())
    return nullptr;
  return function;
}

const Function *CallGraph::getReturnedFrom(Operation *op) const {
  if (!op->getBlock() || op->getNextNode() || op->getNumSuccessors() ||
      !op->hasTrait<OpTrait::IsTerminator>())
    return nullptr;
  const Function *function = lookup(op->getParentOp());
  if (!function || op->getNumOperands() > function->op.getNumResults())
    return nullptr;
  return function;
}

Operation *CallGraph::getGlobal(Operation *op) const {
  FlatSymbolRefAttr name = getGlobalName(op);
  if (!name)
    return nullptr;
  return symbols.lookupNearestSymbolFrom<memref::GlobalOp>(op, name);
}

bool CallGraph::isExposedGlobal(Operation *global) const {
  auto op = cast<memref::GlobalOp>(global);
  return !op.isPrivate() || op.isExternal() || !root->isAncestor(global) ||
         opaquelyUsedSymbols.contains(global);
}

/// Returns the functions in post-order of a depth-first search.
std::vector<const Function *> CallGraph::sortCalleesFirst() const {
  std::vector<const Function *> sorted;
  std::vector<bool> isSeen(functions.size());
  // An entry is visited twice: to push its callees, and after they are done.
  SmallVector<std::pair<const Function *, bool>> stack;
  for (const Function &function : llvm::reverse(functions))
    stack.emplace_back(&function, false);
  while (!stack.empty()) {
    auto [function, areCalleesDone] = stack.pop_back_val();
    if (areCalleesDone)
      sorted.push_back(function);
    if (isSeen[function->index])
      continue;
    isSeen[function->index] = true;
    stack.emplace_back(function, true);
    for (const CallSite *site : function->calls)
      for (const Function *callee : site->callees)
        stack.emplace_back(callee, false);
  }
  assert(sorted.size() == functions.size() && "each function is there once");
  return sorted;
}

void CallGraph::updateCalleesFirst(
    function_ref<bool(const Function &)> update) const {
  std::vector<const Function *> queue = sortCalleesFirst();
  std::vector<bool> isQueued(functions.size(), true);
  for (size_t next = 0; next < queue.size(); ++next) {
    const Function *function = queue[next];
    isQueued[function->index] = false;
    if (!update(*function))
      continue;
    for (const CallSite *site : function->callSites) {
      if (!site->caller || isQueued[site->caller->index])
        continue;
      isQueued[site->caller->index] = true;
      queue.push_back(site->caller);
    }
  }
}
