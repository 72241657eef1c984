//===- Ownership.cpp - Who frees a function's results ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The origins of a result say what its caller has to do:
//
//   return (memref.alloc)         new memory: free it
//   return (memref.subview %a)    part of an argument: do not
//   return (select %new, %a)      either: compare the `allocated` pointers
//
// A caller is told to free a result only if every origin is known, since a
// wrong free is worse than a leak.
//
//===----------------------------------------------------------------------===//

#include "Backends/Bindings/Ownership.h"

#include "ConstMemRef/IR/ConstDialect.h"
#include "IR/ConstAttributes.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/LLVMIR/LLVMTypes.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace mlir::constmemref;

/// The memory that a result may refer to.
struct Ownership::Sources {
  /// Allocations by `malloc` to which the module keeps no reference.
  SmallVector<const Origin *> allocations;
  std::set<unsigned> arguments;
  bool mayBeGlobal = false;
  /// It may be any other memory too.
  bool isUnknown = false;

  std::string describeMemory() const;
  std::string describeDuty(bool isBare) const;
};

static bool isReference(Type type) {
  return isa<BaseMemRefType, ConstMemRefType, LLVM::LLVMPointerType>(type);
}

Ownership::Ownership(Operation *module)
    : flow(module), order(flow.getCallGraph(), flow.getModel()),
      summaries(flow, order) {}

/// `bufferization.clone` is lowered to a `memref.alloc`.
static bool isFromMalloc(const Origin &source) {
  Operation *op = source.value ? source.value.getDefiningOp() : nullptr;
  return source.kind == origin::Heap ||
         (source.kind == origin::OtherAllocator &&
          isa_and_nonnull<bufferization::CloneOp>(op));
}

Ownership::Sources Ownership::findSources(func::FuncOp function,
                                          unsigned index) const {
  Sources sources;
  // A pointer has lost the address that `free` would need.
  const Function &record = *flow.getCallGraph().lookup(function);
  if (isa<LLVM::LLVMPointerType>(function.getResultTypes()[index]) ||
      record.mayRunUnseenBody) {
    sources.isUnknown = true;
    return sources;
  }
  SmallVector<const Origin *> returned = summaries.findReturned(record, index);
  sources.isUnknown = returned.empty();
  for (const Origin *source : returned) {
    if ((source->kind & origin::AnyArgument) && source->value)
      sources.arguments.insert(
          cast<BlockArgument>(source->value).getArgNumber());
    else if (source->kind & (origin::Global | origin::Constant))
      sources.mayBeGlobal = true;
    else if (isFromMalloc(*source) && source->exposure != Exposure::Retained)
      sources.allocations.push_back(source);
    else
      sources.isUnknown = true;
  }
  return sources;
}

std::set<unsigned> Ownership::findFreedArguments(func::FuncOp function) {
  std::set<unsigned> freed;
  if (!function.isExternal())
    for (BlockArgument argument : function.getArguments())
      if (flow.mayMeet(argument, use::AnyFree, Copies::AreDistinct))
        freed.insert(argument.getArgNumber());
  return freed;
}

static std::string listArguments(const std::set<unsigned> &arguments) {
  return llvm::join(llvm::map_range(arguments,
                                    [](unsigned index) {
                                      return "arg" + std::to_string(index);
                                    }),
                    " or ");
}

std::string Ownership::Sources::describeMemory() const {
  if (isUnknown)
    return "may be any memory, even part of an argument";
  SmallVector<std::string> kinds;
  if (!allocations.empty())
    kinds.emplace_back("new memory");
  if (!arguments.empty())
    kinds.push_back("part of " + listArguments(arguments));
  if (mayBeGlobal)
    kinds.emplace_back("part of a global");
  return "is " + llvm::join(kinds, ", or ");
}

std::string Ownership::Sources::describeDuty(bool isBare) const {
  if (!isUnknown && allocations.empty())
    return "The caller does not free it.";
  // A caller can tell new memory from its arguments, but not from a global. A
  // bare pointer to part of an argument need not equal that argument.
  if (isUnknown || mayBeGlobal || (isBare && !arguments.empty()))
    return "It is not known who frees it.";
  if (isBare)
    return "The caller calls free() on it.";
  std::string duty = "The caller calls free() on its `allocated`";
  if (!arguments.empty())
    duty += ", unless that equals the one of " + listArguments(arguments);
  return duty + ".";
}

/// Says what the module expects of a result of a function that it only calls.
static void describeExpected(const std::string &name, Type type,
                             std::vector<std::string> &lines) {
  if (!isa<BaseMemRefType>(dropConst(type)))
    return;
  lines.push_back(name + (isa<ConstMemRefType>(type)
                              ? " is never freed by the module."
                              : " must be part of an argument, or new memory "
                                "from malloc(), which the module may free."));
  if (isa<UnrankedMemRefType>(dropConst(type)))
    lines.emplace_back(
        "  Its `descriptor` must come from malloc(), and the module frees it.");
}

std::vector<std::string> Ownership::describe(func::FuncOp function,
                                             bool isBare) {
  SmallVector<Sources> results;
  for (unsigned index = 0; index < function.getNumResults(); ++index)
    results.push_back(findSources(function, index));

  std::vector<std::string> lines;
  if (std::set<unsigned> freed = findFreedArguments(function); !freed.empty())
    lines.push_back("It may free " + listArguments(freed) + ".");
  for (auto [index, written] : llvm::enumerate(function.getResultTypes())) {
    Type type = isReadOnlyResult(function, index) ? addConst(written) : written;
    std::string name =
        results.size() == 1 ? "The result" : "result" + std::to_string(index);
    if (function.isExternal()) {
      describeExpected(name, type, lines);
      continue;
    }
    if (!isReference(type))
      continue;
    const Sources &own = results[index];
    lines.push_back(name + " " + own.describeMemory() + ".");
    // By C8, a const result never owns its memory.
    lines.push_back("  " + (isa<ConstMemRefType>(type)
                                ? "The caller does not free it."
                                : own.describeDuty(isBare)));
    if (llvm::any_of(results, [&](const Sources &other) {
          return &other != &own &&
                 mayShareAllocation(own.allocations, other.allocations);
        }))
      lines.emplace_back("  Another result may have the same `allocated`, "
                         "which must be freed only once.");

    auto memref = dyn_cast<BaseMemRefType>(dropConst(type));
    if (memref && isReference(memref.getElementType()))
      lines.emplace_back("  It is not known who frees what its elements "
                         "refer to.");
    if (memref && !memref.hasRank())
      lines.emplace_back(
          "  The caller always calls free() on its `descriptor`, last.");
  }
  return lines;
}
