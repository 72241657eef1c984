//===- Clones.cpp - Copies for on-write=copy ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Where a borrow would be written, freed or lost, it becomes a copy:
//
//   %m = const.borrow %c             =>     %m = const.clone %c
//   memref.store %x, %m[%i]                 memref.store %x, %m[%i]
//
// The write then no longer reaches the original. That changes what the program
// means, so each copy gets a remark.
//
//===----------------------------------------------------------------------===//

#include "Transforms/Legalize/Legalize.h"

#include "Analysis/Flow/Explain.h"
#include "Analysis/Flow/Queries.h"
#include "ConstMemRef/IR/ConstOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace mlir::constmemref;

static StringRef describeOwner(FlowAnalysis &flow, Value value) {
  if (flow.mayMeet(value, use::AnyFree))
    return "the program's own free releases the copy";
  if (flow.mayMeet(value, use::Return | use::StoreForCaller))
    return "the caller must free the copy";
  return "this function must free the copy, with --const-deallocate or "
         "'memref.dealloc'";
}

/// Replaces the uses of `plain`, a borrow or a read-only argument, with a copy.
static LogicalResult replaceWithClone(Value plain) {
  auto type = dyn_cast<MemRefType>(plain.getType());
  if (!type)
    return failure();
  MemRefType identity = MemRefType::Builder(type).setLayout({});
  if (identity != type && !memref::CastOp::areCastCompatible(identity, type))
    return failure();

  SmallVector<OpOperand *> uses(llvm::make_pointer_range(plain.getUses()));
  OpBuilder builder(plain.getContext());
  builder.setInsertionPointAfterValue(plain);
  Location loc = plain.getLoc();
  auto borrow = plain.getDefiningOp<BorrowOp>();
  Value source = borrow ? Value(borrow.getSource())
                        : CastOp::create(builder, loc, plain).getResult();
  Value copy = CloneOp::create(builder, loc, identity, source);
  if (identity != type)
    copy = memref::CastOp::create(builder, loc, type, copy);
  for (OpOperand *use : llvm::reverse(uses))
    use->set(copy);
  return success();
}

FailureOr<unsigned> constmemref::cloneForbiddenDrops(FlowAnalysis &flow) {
  // The analysis is asked before the IR changes.
  SmallVector<std::tuple<Value, Finding::Note, StringRef>> drops;
  for (auto [value, misuse] : findMisusedReadOnlyValues(flow)) {
    std::string action = misuse.kind & use::Exit
                             ? "hands it to the caller as mutable"
                             : describeUse(misuse, flow.getCallGraph(), "it");
    drops.push_back({value,
                     {misuse.op->getLoc(), quoteName(misuse.op) + " " + action},
                     describeOwner(flow, value)});
  }

  bool copiedAll = true;
  for (auto &[value, cause, owner] : drops) {
    bool copied = succeeded(replaceWithClone(value));
    copiedAll &= copied;
    InFlightDiagnostic diagnostic =
        copied
            ? emitRemark(value.getLoc()) << "copied read-only memory; " << owner
            : emitError(value.getLoc())
                  << "cannot copy read-only memory as " << value.getType()
                  << ": a clone is ranked and has the identity layout";
    diagnostic.attachNote(cause.location) << cause.message;
  }
  if (!copiedAll)
    return failure();
  return drops.size();
}
