//===- TensorArguments.cpp - Const for the tensors that are only read -----===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Immutability.h"
#include "Bufferization/Layouts.h"
#include "Bufferization/Steps.h"
#include "ConstMemRef/IR/ConstOps.h"
#include "IR/ConstAttributes.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

using namespace mlir;
using namespace mlir::constmemref;
using bufferization::BufferizationDialect;

TensorArguments::TensorArguments(ModuleOp module) : module(module) {
  Builder builder(module);
  for (auto function : module.getOps<func::FuncOp>()) {
    for (unsigned index : llvm::seq(function.getNumArguments())) {
      if (!isa<TensorType>(function.getArgumentTypes()[index]))
        continue;
      arguments.push_back({function, index});
      if (!isDeclaredReadOnly(function, index))
        continue;
      NamedAttribute attribute =
          function.isExternal()
              ? builder.getNamedAttr(
                    BufferizationDialect::kBufferAccessAttrName,
                    builder.getStringAttr("read"))
              : builder.getNamedAttr(BufferizationDialect::kWritableAttrName,
                                     builder.getBoolAttr(false));
      replaced.push_back({arguments.back(), attribute.getName(),
                          function.getArgAttr(index, attribute.getName())});
      function.setArgAttr(index, attribute.getName(), attribute.getValue());
    }
  }
}

void TensorArguments::restoreAttributes() {
  for (auto &[argument, name, original] : replaced) {
    auto [function, index] = argument;
    // One-Shot removes what it has used up.
    if (original && function.getArgAttr(index, name))
      function.setArgAttr(index, name, original);
    else
      function.removeArgAttr(index, name);
  }
}

LogicalResult TensorArguments::copyReturned(
    const bufferization::BufferizationOptions &options,
    function_ref<void(Operation *, Obstacle)> onCopy) {
  llvm::MapVector<Operation *, SmallVector<Value>> readOnly;
  for (auto [function, index] : arguments)
    if (!function.isExternal() && isDeclaredReadOnly(function, index))
      readOnly[function].push_back(function.getArgument(index));
  if (readOnly.empty())
    return success();

  CallSummaries calls(module);
  for (auto &[function, values] : readOnly) {
    for (BufferUse use : BufferGraph(function, calls).follow(values).uses) {
      Value returned = use.operand->get();
      if (!(use.kinds & use::Return) ||
          !isa<BaseMemRefType>(returned.getType()))
        continue;
      Operation *exit = use.getOwner(), *last = exit->getPrevNode();
      OpBuilder builder(exit);
      FailureOr<Value> copy =
          copyBuffer(builder, exit->getLoc(), returned, options);
      if (failed(copy))
        return failure();
      use.operand->set(*copy);
      for (Operation *op = exit->getPrevNode(); op != last;
           op = op->getPrevNode())
        onCopy(op, {"a read-only argument is returned", returned.getLoc()});
    }
  }
  return success();
}

static bool isOnlyRead(FunctionOpInterface function, unsigned index,
                       FlowAnalysis &flow) {
  if (isDeclaredReadOnly(function, index))
    return true;
  if (!function.isExternal())
    return !flow.findReasonToBeMutable(function.getArgument(index));
  auto access = function.getArgAttrOfType<StringAttr>(
      index, BufferizationDialect::kBufferAccessAttrName);
  return access && access.getValue() == "read" &&
         llvm::none_of(function.getResultTypes(),
                       llvm::IsaPred<BaseMemRefType>);
}

void constmemref::dropUnprovenImmutable(ModuleOp module,
                                        SmallVector<Argument> arguments) {
  // A call may hold only because its caller's own argument is immutable.
  for (size_t before = 0; !arguments.empty() && arguments.size() != before;) {
    before = arguments.size();
    FlowAnalysis flow(module);
    Immutability immutability(flow);
    auto *broken = llvm::partition(arguments, [&](Argument argument) {
      return immutability.holdsAtEveryCall(argument.function, argument.index);
    });
    for (auto [function, index] : llvm::make_range(broken, arguments.end()))
      function.removeArgAttr(index, ConstDialect::kImmutableAttrName);
    arguments.erase(broken, arguments.end());
  }
}

SmallVector<Argument> constmemref::findProvenImmutable(ModuleOp module) {
  SmallVector<Argument> arguments;
  module.walk([&](FunctionOpInterface function) {
    for (unsigned index : llvm::seq(function.getNumArguments()))
      if (isDeclaredImmutable(function, index))
        arguments.push_back({function, index});
  });
  if (arguments.empty())
    return {};
  FlowAnalysis flow(module);
  Immutability immutability(flow);
  return llvm::filter_to_vector(arguments, [&](Argument argument) {
    return immutability.holdsAtEveryCall(argument.function, argument.index);
  });
}

void TensorArguments::mark() {
  llvm::erase_if(arguments, [](Argument argument) {
    return !isa<BaseMemRefType>(
        argument.function.getArgumentTypes()[argument.index]);
  });
  if (arguments.empty())
    return;
  {
    FlowAnalysis flow(module);
    llvm::erase_if(arguments, [&](Argument argument) {
      return !isOnlyRead(argument.function, argument.index, flow);
    });
  }

  auto unit = UnitAttr::get(module.getContext());
  SmallVector<Argument> assumed;
  for (auto [function, index] : arguments) {
    if (!isDeclaredImmutable(function, index))
      assumed.push_back({function, index});
    function.setArgAttr(index, ConstDialect::kReadonlyAttrName, unit);
    function.setArgAttr(index, ConstDialect::kImmutableAttrName, unit);
  }
  // A tensor does not change, but its buffer may where One-Shot knows that the
  // change is not read. So only the promises that the checker accepts are kept.
  dropUnprovenImmutable(module, assumed);
}

DenseSet<Operation *>
constmemref::findAddressTaken(ModuleOp module,
                              SymbolTableCollection &symbolTables) {
  DenseSet<Operation *> functions;
  module.walk([&](Operation *op) {
    if (isa<func::CallOp>(op))
      return;
    op->getAttrDictionary().walk([&](SymbolRefAttr symbol) {
      if (Operation *target = symbolTables.lookupNearestSymbolFrom(op, symbol))
        functions.insert(target);
    });
  });
  return functions;
}

static void makeArgumentConst(FunctionOpInterface function, unsigned index) {
  SmallVector<Type> types(function.getArgumentTypes());
  types[index] = addConst(types[index]);
  function.setType(function.cloneTypeWith(types, function.getResultTypes()));
  function.removeArgAttr(index, ConstDialect::kReadonlyAttrName);
  if (function.isExternal())
    return;
  BlockArgument argument = function.getArgument(index);
  argument.setType(types[index]);
  if (argument.use_empty())
    return;
  auto builder = OpBuilder::atBlockBegin(argument.getOwner());
  auto borrow = BorrowOp::create(builder, argument.getLoc(), argument);
  argument.replaceAllUsesExcept(borrow, borrow);
}

/// Lets a const value that is only passed on stay const.
static void foldCastsOfBorrows(ModuleOp module) {
  SetVector<Operation *> borrows;
  module.walk([&](CastOp cast) {
    auto borrow = cast.getSource().getDefiningOp<BorrowOp>();
    if (!borrow || borrow.getSource().getType() != cast.getType() ||
        borrow.getSource() == cast.getResult())
      return;
    cast.replaceAllUsesWith(borrow.getSource());
    cast.erase();
    borrows.insert(borrow);
  });
  for (Operation *borrow : borrows)
    if (borrow->use_empty())
      borrow->erase();
}

void TensorArguments::makeConst() {
  SymbolTableCollection symbolTables;
  DenseSet<Operation *> addressTaken = findAddressTaken(module, symbolTables);
  for (auto [function, index] : llvm::reverse(arguments))
    if (!addressTaken.contains(function))
      makeArgumentConst(function, index);

  module.walk([&](func::CallOp call) {
    auto callee = symbolTables.lookupNearestSymbolFrom<func::FuncOp>(
        call, call.getCalleeAttr());
    OpBuilder builder(call);
    for (auto [use, type] :
         llvm::zip_equal(call->getOpOperands(), callee.getArgumentTypes()))
      if (use.get().getType() != type && isa<ConstMemRefType>(type))
        use.set(CastOp::create(builder, call.getLoc(), type, use.get()));
  });
  foldCastsOfBorrows(module);
}
