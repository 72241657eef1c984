//===- CallGraph.h - Who may call this function? --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The functions inside a root op, and the calls between them:
//
//   func.func @main() {                           @main ──► @apply ──► @step
//     %f = func.constant @step
//     func.call @apply(%f)                        unknown callers: @main
//   }
//   func.func private @apply(%f) { func.call_indirect %f() }
//   func.func private @step()
//
// Unlike upstream's call graph, it resolves function values, and counts a
// kernel launch as a call. It also says where its knowledge ends: which
// functions have callers that it cannot see, and which calls may run a body
// that it cannot see.
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_ANALYSIS_CALLS_CALLGRAPH_H
#define CONSTMEMREF_LIB_ANALYSIS_CALLS_CALLGRAPH_H

#include "IR/Access/AccessModel.h"
#include "mlir/IR/SymbolTable.h"
#include "llvm/ADT/MapVector.h"

#include <deque>

namespace mlir::constmemref {

struct CallSite;

/// Returns the keyword of the LLVM linkage that `function` asks for, if any.
std::string getLinkage(AnyFunction function);

/// Returns the function that a direct call or a launch names, or null.
SymbolRefAttr getCalleeName(Operation *op);

struct Function {
  /// Mutable, because the accessors of an op handle are not const.
  mutable AnyFunction op;
  /// The position in `CallGraph::getFunctions`.
  unsigned index = 0;
  bool isDefined = false;
  /// A call may run a body that is not here: the function is a declaration, or
  /// its linkage lets the linker replace it.
  bool mayRunUnseenBody = false;
  /// Code outside the module can call it by name: it is public, or has a C
  /// wrapper or a visible linkage. A kernel that the program launches counts as
  /// private if its `gpu.module` is private, or was made by outlining.
  bool isExported = false;
  /// It is exported, or its address goes out of sight.
  bool hasUnknownCallers = false;
  /// An op other than a call or `func.constant` names it, or one outside the
  /// root may.
  bool hasOpaqueUses = false;
  /// A `func.constant` names it.
  bool isAddressTaken = false;
  /// The direct and indirect calls that may reach it.
  SmallVector<CallSite *, 1> callSites;
  /// The calls in its body.
  SmallVector<CallSite *, 1> calls;

  /// Returns whether it is called, and only by the calls in `callSites`.
  bool areAllCallsKnown() const {
    return !hasUnknownCallers && !callSites.empty();
  }

  /// Returns the result types that the operands of its return `exit` are for.
  /// The first result of an `async.func` may be a token with no operand.
  ArrayRef<Type> getTypesReturnedBy(Operation *exit) const {
    return op.getResultTypes().take_back(exit->getNumOperands());
  }
};

struct CallSite {
  Operation *op;
  /// The operands that become the callee's arguments.
  MutableArrayRef<OpOperand> arguments;
  /// Null for a call outside any function.
  Function *caller;
  /// The function value of an indirect call.
  Value target;
  SmallVector<Function *, 1> callees;
  /// It may also reach a function that is not among the callees.
  bool mayCallUnknown;

  bool mayRunUnseenBody() const {
    return mayCallUnknown || callees.empty() ||
           llvm::any_of(callees, [](const Function *callee) {
             return callee->mayRunUnseenBody;
           });
  }

  /// Returns which argument `operand` is, if it is one.
  std::optional<unsigned> getArgumentIndex(OpOperand &operand) const {
    if (&operand < arguments.begin() || &operand >= arguments.end())
      return std::nullopt;
    return &operand - arguments.begin();
  }
};

/// What a value of function type may be.
struct FunctionValue {
  SmallVector<Function *, 1> targets;
  /// It may also be a function that is not among the targets.
  bool mayBeUnknown = false;
  /// It has more targets than are listed, and so `mayBeUnknown`.
  bool hitBound = false;
  /// One of its uses takes it out of sight.
  bool escapes = false;
  /// The values that it is passed on to.
  SmallVector<Value, 1> flowsTo;
};

class CallGraph {
public:
  /// A function outside `root` counts as unknown: another thread may be
  /// changing it.
  CallGraph(Operation *root, AccessModel &model,
            SymbolTableCollection &symbols);
  CallGraph(const CallGraph &) = delete;
  CallGraph &operator=(const CallGraph &) = delete;

  Operation *getRoot() const { return root; }

  /// These two are in the order of the IR.
  const std::deque<Function> &getFunctions() const { return functions; }
  const std::deque<CallSite> &getCallSites() const { return callSites; }

  const llvm::MapVector<Value, FunctionValue> &getFunctionValues() const {
    return functionValues;
  }

  /// Returns the record of a function op, or null for any other op.
  const Function *lookup(Operation *op) const { return byOp.lookup(op); }

  /// Returns the record of a call, or null for any other op. A call that the
  /// user describes is an op like any other, and has no record. The exception
  /// is one with its own `const.effects` whose callee has a body here.
  const CallSite *lookupCall(Operation *op) const;

  /// Returns our own functions that the unknown callee of `site` may be: those
  /// of its type that have unknown callers.
  ArrayRef<const Function *> getCandidates(const CallSite &site) const;

  /// Returns whether a function that `site` may run declares that result
  /// read-only.
  bool mayReturnReadOnly(const CallSite &site, unsigned result) const;

  /// Returns the calls in the program that may run `function`. If the program
  /// loses track of its address, that includes each unknown call of its type.
  SmallVector<const CallSite *>
  findPossibleCalls(const Function &function) const;

  /// Returns the function around `op`, if any.
  const Function *getEnclosing(Operation *op) const;

  /// Returns the function that `value` is a parameter of, if any.
  const Function *getOwnerOfArgument(Value value) const;

  /// Returns the function that `op` returns from, if it is a return.
  const Function *getReturnedFrom(Operation *op) const;

  /// Returns the `memref.global` that `op` gets, if it is a `get_global`.
  Operation *getGlobal(Operation *op) const;

  /// Returns whether a global can be reached other than by the `get_global` ops
  /// in the root.
  bool isExposedGlobal(Operation *global) const;

  /// Computes a summary of each function from those of its callees. It calls
  /// `update` on each function, callees before their callers. Whenever `update`
  /// returns true, to say that the summary has grown, the callers are updated
  /// again. If the program has no recursive calls, `update` runs once for each
  /// function.
  void updateCalleesFirst(function_ref<bool(const Function &)> update) const;

private:
  bool isCall(Operation *op) const;
  void collect(Operation *op, Function *caller);
  Function &addFunction(AnyFunction op);
  void resolve(CallSite &site);
  bool isLaunchedOnlyHere(const Function &function) const;
  void addSymbolUses(Operation *op);
  void addLibraryCall(Operation *op);
  void matchUnknownCalls();
  Function *lookupSymbol(Operation *from, SymbolRefAttr name) const;
  std::vector<const Function *> sortCalleesFirst() const;

  // In FunctionValues.cpp.
  void addFunctionValueUse(OpOperand &use);
  void propagateFunctionValues();
  void resolveFunctionValues();

  Operation *root;
  AccessModel &model;
  SymbolTableCollection &symbols;
  std::deque<Function> functions;
  std::deque<CallSite> callSites;
  DenseMap<Operation *, Function *> byOp;
  /// Filled on first use, since most programs never need it.
  mutable DenseMap<Operation *, const CallSite *> sitesByOp;
  /// Both are by function type, for the types of unknown indirect calls.
  DenseMap<Type, SmallVector<const CallSite *>> unknownCalls;
  DenseMap<Type, SmallVector<const Function *>> candidates;
  SmallVector<Operation *> possibleSymbolUsers;
  DenseSet<Operation *> opaquelyUsedSymbols;
  llvm::MapVector<Value, FunctionValue> functionValues;
  bool hasFunctionValues = false;
};

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_ANALYSIS_CALLS_CALLGRAPH_H
