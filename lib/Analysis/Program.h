//===- Program.h - Functions, and who calls them --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_ANALYSIS_PROGRAM_H
#define CONSTMEMREF_LIB_ANALYSIS_PROGRAM_H

#include "IR/AccessModel.h"
#include "mlir/IR/SymbolTable.h"
#include "llvm/ADT/MapVector.h"

#include <deque>

namespace mlir::constmemref {

struct CallSite;

struct Function {
  /// Mutable, because the accessors of an op handle are not const.
  mutable FunctionOpInterface op;
  /// The position in `Program::getFunctions`.
  unsigned index = 0;
  bool isDefined = false;
  /// It is public, or its address goes out of sight.
  bool hasUnknownCallers = false;
  /// An op other than a call or `func.constant` names it, or one outside the
  /// root may.
  bool hasOpaqueUses = false;
  bool isAddressTaken = false;
  /// The direct and indirect calls that may reach it.
  SmallVector<CallSite *, 1> callSites;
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
  bool mayCallUnknown;
};

/// What a value of function type may be.
struct FunctionValue {
  SmallVector<Function *, 1> targets;
  /// It may also be a function that is not among the targets.
  bool mayBeUnknown = false;
  /// One of its uses takes it out of sight.
  bool escapes = false;
  /// The values that it is passed on to.
  SmallVector<Value, 1> flowsTo;
};

/// The call graph of everything inside a root op, nested modules included.
/// Unlike upstream's, it knows `gpu.launch_func` and resolves function values.
class Program {
public:
  /// A function outside `root` counts as unknown: another thread may be
  /// changing it.
  Program(Operation *root, AccessModel &model, SymbolTableCollection &symbols);
  Program(const Program &) = delete;
  Program &operator=(const Program &) = delete;

  Operation *getRoot() const { return root; }
  const std::deque<Function> &getFunctions() const { return functions; }
  const std::deque<CallSite> &getCallSites() const { return callSites; }
  const llvm::MapVector<Value, FunctionValue> &getFunctionValues() const {
    return functionValues;
  }

  /// Returns the record of a function op, or null for any other op.
  const Function *lookup(Operation *op) const { return byOp.lookup(op); }

  /// Returns the function around `op`, if any.
  const Function *getEnclosing(Operation *op) const;

  /// Returns the function that `value` is a parameter of, if any.
  const Function *getOwnerOfArgument(Value value) const;

  /// Returns the function that `op` returns from, if it is a return.
  const Function *getReturnedFrom(Operation *op) const;

  /// Returns whether `op` is a call whose callee decides what it does.
  bool isCall(Operation *op) const;

  /// Returns the record of an op for which `isCall` holds.
  const CallSite &getCallSite(Operation *op) const;

  /// Returns the `memref.global` that `op` gets, if it is a `get_global`.
  Operation *getGlobal(Operation *op) const;

  /// Returns whether a global can be reached other than by `get_global`.
  bool isExposedGlobal(Operation *global) const;

private:
  void collect(Operation *op, Function *caller);
  void resolve(CallSite &site);
  void addSymbolUses(Operation *op);
  Function *lookupSymbol(Operation *from, SymbolRefAttr name) const;
  void addFunctionValueUse(OpOperand &use);
  void spreadFunctionValues();
  void resolveFunctionValues();

  Operation *root;
  AccessModel &model;
  SymbolTableCollection &symbols;
  std::deque<Function> functions;
  std::deque<CallSite> callSites;
  DenseMap<Operation *, Function *> byOp;
  mutable DenseMap<Operation *, const CallSite *> sitesByOp;
  SmallVector<Operation *> possibleSymbolUsers;
  DenseSet<Operation *> opaquelyUsedGlobals;
  llvm::MapVector<Value, FunctionValue> functionValues;
  bool hasFunctionValues = false;
};

/// Returns whether `op` is the registered op called `name`.
inline bool isOp(Operation *op, StringRef name) {
  return op && op->getName().getStringRef() == name && op->isRegistered();
}

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_ANALYSIS_PROGRAM_H
