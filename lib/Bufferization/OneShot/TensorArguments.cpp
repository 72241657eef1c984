//===- TensorArguments.cpp - Const for the tensors that are only read -----===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A tensor never changes, and bufferization forgets that. This keeps it, for
// the arguments whose buffer is only read afterwards:
//
//   func.func @f(%t: tensor<4xf32>)
//     =>
//   func.func @f(%t: !const.memref<4xf32> {const.immutable})
//
// One that is overwritten becomes `const.exclusive`.
//
//===----------------------------------------------------------------------===//

#include "Analysis/ProgramAnalysis.h"
#include "Bufferization/OneShot/Steps.h"
#include "ConstMemRef/IR/ConstOps.h"
#include "IR/ConstAttributes.h"
#include "Transforms/Legalize/Legalize.h"
#include "Transforms/Utils/BufferCopies.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

using namespace mlir;
using namespace mlir::constmemref;

TensorArguments::TensorArguments(Operation *module) : module(module) {
  for (auto function : module->getRegion(0).getOps<func::FuncOp>())
    for (auto [index, type] : llvm::enumerate(function.getArgumentTypes()))
      if (isa<TensorType>(type))
        arguments.push_back({function, unsigned(index)});
}

LogicalResult TensorArguments::copyReturned(
    const bufferization::BufferizationOptions &options, OnCopy onCopy) {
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
    return flow.isProvenReadOnly(function, index);
  return isAccessWritable(function, index) == false &&
         llvm::none_of(function.getResultTypes(),
                       llvm::IsaPred<BaseMemRefType>);
}

/// An outside caller promises that nothing else changes a tensor's buffer. So
/// two of those cannot overlap where one is written, but a memref argument or a
/// global that is only read could.
static bool touchesOnly(const DenseSet<Value> &tensors,
                        FunctionOpInterface function,
                        ProgramAnalysis &analysis) {
  if (function.isExternal())
    return false;
  Footprint footprint = analysis.getClaims().getExclusivity().findFootprint(
      *analysis.getCallGraph().lookup(function));
  // With only one buffer, the attribute would say nothing.
  return footprint.buffers.size() > 1 &&
         llvm::all_of(llvm::make_first_range(footprint.buffers),
                      [&](const Origin *origin) {
                        return tensors.contains(origin->value);
                      });
}

void TensorArguments::mark() {
  llvm::erase_if(arguments, [](Argument argument) {
    return !isa<BaseMemRefType>(
        argument.function.getArgumentTypes()[argument.index]);
  });
  if (arguments.empty())
    return;
  DenseSet<Operation *> withKnownCalls;
  SmallVector<Argument> written;
  {
    ProgramAnalysis analysis(module);
    for (const Function &function : analysis.getCallGraph().getFunctions())
      if (function.isDefined && function.areAllCallsKnown())
        withKnownCalls.insert(function.op);
    auto isWritten = [&](Argument argument) {
      return !isOnlyRead(argument.function, argument.index, analysis.getFlow());
    };
    DenseSet<Value> tensors;
    for (auto [function, index] : arguments)
      if (!function.isExternal())
        tensors.insert(function.getArgument(index));
    for (Argument argument : llvm::make_filter_range(arguments, isWritten))
      if (withKnownCalls.contains(argument.function) ||
          touchesOnly(tensors, argument.function, analysis))
        written.push_back(argument);
    llvm::erase_if(arguments, isWritten);
  }

  auto unit = UnitAttr::get(module->getContext());
  SmallVector<Argument> assumed;
  ArgumentAttributes attributes;
  auto claim = [&](Argument argument, StringRef name) {
    auto [function, index] = argument;
    if (function.getArgAttr(index, name))
      return;
    // Where callers are out of sight, value semantics is their promise.
    if (withKnownCalls.contains(function) && !hasPromise(function, index))
      attributes[argument].set(ConstDialect::kInferredAttrName, unit);
    else
      assumed.push_back(argument);
    attributes[argument].set(name, unit);
  };
  for (Argument argument : arguments) {
    attributes[argument].set(ConstDialect::kReadonlyAttrName, unit);
    claim(argument, ConstDialect::kImmutableAttrName);
  }
  for (Argument argument : written)
    claim(argument, ConstDialect::kExclusiveAttrName);
  attributes.apply();
  // A tensor does not change, but its buffer may where the placement knows that
  // the change is not read. So only the promises that the checker accepts are
  // kept.
  dropBrokenPromises(module, assumed, Evidence::Proof);
}

void TensorArguments::makeConst() {
  DenseSet<std::pair<Operation *, unsigned>> marked;
  for (auto [function, index] : arguments)
    marked.insert({function, index});
  if (marked.empty())
    return;
  retypeSignatures(module, [&](const Function &function, unsigned index) {
    return !function.isAddressTaken && marked.contains({function.op, index});
  });
  // A const value that is only passed on stays const.
  foldCasts(module);
}
