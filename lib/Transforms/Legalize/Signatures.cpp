//===- Signatures.cpp - From const.readonly to const types ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
//   func.func @f(%m: memref<4xf32> {const.readonly})
//     =>
//   func.func @f(%c: !const.memref<4xf32>) {
//     %m = const.borrow %c
//
// Each call gets a `const.cast` of its operand.
//
// Functions that meet in one function value must keep one type. They form a
// group, and an argument is retyped only if it is read-only in all of them.
//
//===----------------------------------------------------------------------===//

#include "Transforms/Legalize/Legalize.h"

#include "ConstMemRef/IR/ConstOps.h"
#include "llvm/ADT/IntEqClasses.h"
#include "llvm/ADT/SmallBitVector.h"

using namespace mlir;
using namespace mlir::constmemref;

using Arguments = llvm::SmallBitVector;

/// Ops of other dialects may not allow a const type in a signature or a call.
static bool canRetype(const Function &function, AccessModel &model) {
  return !function.hasOpaqueUses &&
         model.hasRole(function.op, role::AllowsConstTypes) &&
         llvm::all_of(function.callSites, [&](const CallSite *site) {
           return site->arguments.size() == function.op.getNumArguments() &&
                  model.hasRole(site->op, role::AllowsConstTypes);
         });
}

/// `getInterface` is null only for a foreign function. None gets here, because
/// a function value that such a function takes is unknown, and so is never
/// retyped.
static void setSignature(const Function &function, TypeRange inputs,
                         TypeRange results) {
  FunctionOpInterface op = function.op.getInterface();
  op.setType(op.cloneTypeWith(inputs, results));
}

static Arguments
findReadOnlyMemRefs(const Function &function, AccessModel &model,
                    function_ref<bool(const Function &, unsigned)> filter) {
  Arguments arguments(function.op.getNumArguments());
  if (!function.op.getArgAttrsAttr() || !canRetype(function, model))
    return arguments;
  for (auto [index, type] : llvm::enumerate(function.op.getArgumentTypes()))
    arguments[index] =
        isa<BaseMemRefType, ConstMemRefType>(type) &&
        function.op.getArgAttr(index, ConstDialect::kReadonlyAttrName) &&
        (!filter || filter(function, index));
  return arguments;
}

static SmallVector<Type> withConst(ArrayRef<Type> types,
                                   const Arguments &arguments) {
  SmallVector<Type> result(types);
  for (unsigned index : arguments.set_bits())
    result[index] = addConst(result[index]);
  return result;
}

static void retypeFunction(FunctionOpInterface function,
                           const Arguments &arguments) {
  function.setType(
      function.cloneTypeWith(withConst(function.getArgumentTypes(), arguments),
                             function.getResultTypes()));

  SmallVector<DictionaryAttr> attrs;
  function.getAllArgAttrs(attrs);
  for (unsigned index : arguments.set_bits()) {
    NamedAttrList list(attrs[index]);
    list.erase(ConstDialect::kReadonlyAttrName);
    attrs[index] = list.getDictionary(function.getContext());
  }
  function.setAllArgAttrs(attrs);
  if (function.isExternal())
    return;

  auto builder = OpBuilder::atBlockBegin(&function.front());
  for (unsigned index : arguments.set_bits()) {
    BlockArgument argument = function.getArgument(index);
    Type plain = argument.getType();
    argument.setType(addConst(plain));
    if (plain == argument.getType() || argument.use_empty())
      continue;
    auto borrow = BorrowOp::create(builder, argument.getLoc(), plain, argument);
    argument.replaceAllUsesExcept(borrow, borrow);
  }
}

static void castArguments(const CallSite &site, const Arguments &arguments) {
  OpBuilder builder(site.op);
  for (unsigned index : arguments.set_bits()) {
    OpOperand &use = site.arguments[index];
    if (!isa<ConstMemRefType>(use.get().getType()))
      use.set(CastOp::create(builder, site.op->getLoc(), use.get()));
  }
}

/// Retypes a function value, and the signature that it is passed or returned
/// by.
static void retypeValue(Value value, const Arguments &arguments,
                        const CallGraph &callGraph) {
  auto type = cast<FunctionType>(value.getType());
  value.setType(
      type.clone(withConst(type.getInputs(), arguments), type.getResults()));
  if (const Function *owner = callGraph.getOwnerOfArgument(value)) {
    SmallVector<Type> inputs(owner->op.getArgumentTypes());
    inputs[cast<BlockArgument>(value).getArgNumber()] = value.getType();
    setSignature(*owner, inputs, owner->op.getResultTypes());
  }
  for (OpOperand &use : value.getUses()) {
    const Function *owner = callGraph.getReturnedFrom(use.getOwner());
    if (!owner)
      continue;
    SmallVector<Type> results(owner->op.getResultTypes());
    results[use.getOperandNumber()] = value.getType();
    setSignature(*owner, owner->op.getArgumentTypes(), results);
  }
}

void constmemref::retypeSignatures(
    Operation *root, function_ref<bool(const Function &, unsigned)> filter) {
  AccessModel model;
  SymbolTableCollection symbols;
  CallGraph callGraph(root, model, symbols);
  const auto &values = callGraph.getFunctionValues();
  unsigned numFunctions = callGraph.getFunctions().size();
  auto getMember = [&](Value value) -> unsigned {
    return numFunctions + (values.find(value) - values.begin());
  };

  llvm::IntEqClasses groups(numFunctions + values.size());
  for (const auto &[value, info] : values) {
    for (const Function *target : info.targets)
      groups.join(getMember(value), target->index);
    for (Value next : info.flowsTo)
      groups.join(getMember(value), getMember(next));
  }
  groups.compress();

  std::vector<std::optional<Arguments>> retyped(groups.getNumClasses());
  for (const Function &function : callGraph.getFunctions()) {
    std::optional<Arguments> &shared = retyped[groups[function.index]];
    Arguments own = findReadOnlyMemRefs(function, model, filter);
    shared = shared ? *shared & own : own;
  }
  for (const auto &[value, info] : values)
    if (info.escapes || info.mayBeUnknown)
      retyped[groups[getMember(value)]].reset();
  auto getRetyped = [&](unsigned member) -> const Arguments * {
    const std::optional<Arguments> &arguments = retyped[groups[member]];
    return arguments && arguments->any() ? &*arguments : nullptr;
  };

  for (const CallSite &site : callGraph.getCallSites()) {
    const Arguments *arguments = nullptr;
    if (values.contains(site.target))
      arguments = getRetyped(getMember(site.target));
    else if (!site.callees.empty())
      arguments = getRetyped(site.callees.front()->index);
    if (arguments)
      castArguments(site, *arguments);
  }
  for (const Function &function : callGraph.getFunctions())
    if (const Arguments *arguments = getRetyped(function.index))
      retypeFunction(function.op.getInterface(), *arguments);
  for (const auto &[value, info] : values)
    if (const Arguments *arguments = getRetyped(getMember(value)))
      retypeValue(value, *arguments, callGraph);
}
