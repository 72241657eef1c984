//===- Alignment.cpp - Copies that are there for their alignment ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Bufferization/Copies/Alignment.h"

#include "Analysis/Flow/Queries.h"
#include "IR/Access/Views.h"

using namespace mlir;
using namespace mlir::constmemref;

/// Returns the alignment that `op` asks for or counts on, or 0.
static uint64_t getAlignment(Operation *op) {
  auto alignment = op->getAttrOfType<IntegerAttr>("alignment");
  return alignment ? alignment.getValue().getLimitedValue() : 0;
}

static uint64_t getOwnAlignment(memref::AllocOp alloc) {
  // That is what `malloc` gives on the 64-bit targets. Assuming less would let
  // a copy go that a use relies on.
  constexpr uint64_t kMallocAlignment = 16;
  return std::max(getAlignment(alloc), kMallocAlignment);
}

/// Returns whether a function or a call has `llvm.align` on an argument or
/// result.
static bool promisesAlignment(Operation *op) {
  for (StringRef name : {"arg_attrs", "res_attrs"})
    if (auto list = op->getAttrOfType<ArrayAttr>(name))
      for (Attribute entry : list)
        if (auto attrs = dyn_cast<DictionaryAttr>(entry);
            attrs && attrs.contains("llvm.align"))
          return true;
  return false;
}

AlignmentCheck::AlignmentCheck(
    FlowAnalysis &flow,
    ArrayRef<std::pair<memref::AllocOp, memref::CopyOp>> copies)
    : flow(flow) {
  // A copy's source may be another copy that may go. All start at 0, so that
  // one which the next loop has not reached yet counts as unaligned.
  for (auto [alloc, copy] : copies)
    alignmentOfCopies[alloc] = 0;
  for (auto [alloc, copy] : copies)
    alignmentOfCopies[alloc] =
        std::min(getOwnAlignment(alloc), getKnownAlignment(copy.getSource()));
}

/// Returns 0 if nothing is known.
uint64_t AlignmentCheck::getKnownAlignment(Value buffer) const {
  Operation *op = skipViews(buffer, isCast).getDefiningOp();
  if (!op)
    return 0;
  if (auto it = alignmentOfCopies.find(op); it != alignmentOfCopies.end())
    return it->second;
  if (Operation *global = flow.getCallGraph().getGlobal(op))
    return getAlignment(global);
  if (auto alloc = dyn_cast<memref::AllocOp>(op))
    return getOwnAlignment(alloc);
  return isa<memref::AllocaOp>(op) ? getAlignment(op) : 0;
}

bool AlignmentCheck::mayCountOnAlignment(Operation *user) const {
  const CallGraph &callGraph = flow.getCallGraph();
  if (const CallSite *site = callGraph.lookupCall(user))
    return promisesAlignment(user) ||
           llvm::any_of(site->callees, [](const Function *callee) {
             return promisesAlignment(callee->op);
           });
  if (const Function *function = callGraph.getReturnedFrom(user))
    return promisesAlignment(function->op);
  // An op of these dialects says so if it needs more than its elements do.
  constexpr StringLiteral kKnownDialects[] = {
      "affine", "arith",  "async",  "bufferization", "cf",
      "const",  "linalg", "memref", "scf",           "vector"};
  return getAlignment(user) ||
         !llvm::is_contained(kKnownDialects,
                             user->getName().getDialectNamespace());
}

bool AlignmentCheck::mayNeedCopy(memref::AllocOp alloc, Value source) {
  if (getOwnAlignment(alloc) <= getKnownAlignment(source))
    return false;
  // A view may have larger elements, and code out of sight may know of the
  // attribute.
  constexpr UseKinds kOutOfSight = use::Escape | use::Exit | use::Retained |
                                   use::TrustedCall | use::TrustedUnknownCall;
  if (flow.mayBeWidened(alloc) ||
      (getAlignment(alloc) && flow.mayMeet(alloc, kOutOfSight)))
    return true;
  // What is returned is followed into the callers.
  Reach reach = flow.mayMeet(alloc, use::Exit | use::Retained) ? Reach::Program
                                                               : Reach::Callees;
  DerivedValues derived = findDerivedValues(flow, alloc.getResult(), reach);
  return llvm::any_of(derived.getAll(), [&](Value value) {
    return llvm::any_of(value.getUsers(), [&](Operation *user) {
      return mayCountOnAlignment(user);
    });
  });
}
