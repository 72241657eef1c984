//===- Program.cpp - Functions, and who calls them ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Program.h"

#include "ConstMemRef/IR/ConstOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Interfaces/CallInterfaces.h"

using namespace mlir;
using namespace mlir::constmemref;

/// Looking for symbols in an op's properties is slow, and the dialects that
/// most ops belong to keep none there, other than in `get_global`.
static bool mayNameSymbol(Operation *op) {
  if (!op->getRawDictionaryAttrs().empty())
    return true;
  StringRef dialect = op->getName().getDialectNamespace();
  return !llvm::is_contained<StringRef>({"arith", "memref", "const", "scf",
                                         "affine", "cf", "func", "linalg",
                                         "math", "tensor", "vector", "builtin"},
                                        dialect);
}

static MutableArrayRef<OpOperand> toOperands(OperandRange range) {
  return {range.getBase(), range.size()};
}

/// The kernel's operands are the last group but one of `gpu.launch_func`.
static OperandRange getKernelOperands(Operation *launch) {
  ArrayRef<int32_t> sizes =
      launch->getAttrOfType<DenseI32ArrayAttr>("operandSegmentSizes");
  return launch->getOperands()
      .drop_back(sizes.back())
      .take_back(sizes[sizes.size() - 2]);
}

static SymbolRefAttr getCalleeName(Operation *op) {
  if (auto call = dyn_cast<CallOpInterface>(op))
    return dyn_cast_if_present<SymbolRefAttr>(call.getCallableForCallee());
  return op->getAttrOfType<SymbolRefAttr>("kernel");
}

Program::Program(Operation *root, AccessModel &model,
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
  if (hasFunctionValues)
    resolveFunctionValues();
}

void Program::collect(Operation *op, Function *caller) {
  auto function =
      op->getNumRegions() ? dyn_cast<FunctionOpInterface>(op) : nullptr;
  if (function) {
    caller = &functions.emplace_back();
    caller->op = function;
    caller->index = functions.size() - 1;
    caller->isDefined = !function.isExternal();
    caller->hasOpaqueUses =
        root->getParentOp() && (op == root || !function.isPrivate());
    caller->hasUnknownCallers = function.isPublic() || caller->hasOpaqueUses;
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
  }
  hasFunctionValues |= isa<func::ConstantOp>(op);
  if (mayNameSymbol(op))
    possibleSymbolUsers.push_back(op);
  for (Region &region : op->getRegions())
    for (Block &block : region)
      for (Operation &nested : block)
        collect(&nested, caller);
}

Function *Program::lookupSymbol(Operation *from, SymbolRefAttr name) const {
  return byOp.lookup(symbols.lookupNearestSymbolFrom(from, name));
}

void Program::resolve(CallSite &site) {
  SymbolRefAttr name = getCalleeName(site.op);
  Function *callee = name ? lookupSymbol(site.op, name) : nullptr;
  site.mayCallUnknown = !callee;
  if (callee) {
    site.callees.push_back(callee);
    callee->callSites.push_back(&site);
  }
}

void Program::addSymbolUses(Operation *op) {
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
        opaquelyUsedGlobals.insert(symbol);
    }
    return WalkResult::skip();
  });
}

bool Program::isCall(Operation *op) const {
  return (isa<CallOpInterface>(op) || isOp(op, "gpu.launch_func")) &&
         !isa<OperandAccessOpInterface>(op) && !model.isDescribed(op);
}

const CallSite &Program::getCallSite(Operation *op) const {
  if (sitesByOp.empty())
    for (const CallSite &site : callSites)
      sitesByOp[site.op] = &site;
  return *sitesByOp.lookup(op);
}

const Function *Program::getEnclosing(Operation *op) const {
  return lookup(op->getParentOfType<FunctionOpInterface>());
}

const Function *Program::getOwnerOfArgument(Value value) const {
  auto argument = dyn_cast_if_present<BlockArgument>(value);
  if (!argument || !argument.getOwner()->isEntryBlock())
    return nullptr;
  const Function *function = lookup(argument.getOwner()->getParentOp());
  // A `gpu.func` has more block arguments than parameters.
  if (!function || argument.getArgNumber() >= function->op.getNumArguments())
    return nullptr;
  return function;
}

const Function *Program::getReturnedFrom(Operation *op) const {
  if (op->getNextNode() || op->getNumSuccessors() ||
      !op->hasTrait<OpTrait::IsTerminator>())
    return nullptr;
  const Function *function = lookup(op->getParentOp());
  if (!function || op->getNumOperands() > function->op.getNumResults())
    return nullptr;
  return function;
}

Operation *Program::getGlobal(Operation *op) const {
  FlatSymbolRefAttr name;
  if (auto get = dyn_cast_if_present<memref::GetGlobalOp>(op))
    name = get.getNameAttr();
  else if (auto get = dyn_cast_if_present<GetGlobalOp>(op))
    name = get.getNameAttr();
  if (!name)
    return nullptr;
  return symbols.lookupNearestSymbolFrom<memref::GlobalOp>(op, name);
}

bool Program::isExposedGlobal(Operation *global) const {
  auto op = cast<memref::GlobalOp>(global);
  return !op.isPrivate() || op.isExternal() ||
         opaquelyUsedGlobals.contains(global);
}
