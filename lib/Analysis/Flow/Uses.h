//===- Uses.h - What a use may do with a reference ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// One vocabulary for the checker, inference and bufferization. The flow graph
// records each use of these kinds as a sink, and the analyses ask for the
// references that reach a sink of some set of kinds.
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_ANALYSIS_FLOW_USES_H
#define CONSTMEMREF_LIB_ANALYSIS_FLOW_USES_H

#include "ConstMemRef/IR/ConstTraits.h"
#include "Support/FlagSets.h"

namespace mlir::constmemref {

namespace use {
enum Flags : uint32_t {
  None = 0,
  /// The flow graph leaves out reads, which are most uses and break no rule.
  Read = 1 << 0,
  Write = 1 << 1,
  Free = 1 << 2,
  /// A free under a run-time condition that does not rule this reference out.
  ConditionalFree = 1 << 3,

  // A plain reference escapes: the checker can no longer rule out a write.

  /// An op takes it that says nothing about its operands.
  UnknownOp = 1 << 4,
  /// An op or an external function says that it keeps it.
  Keep = 1 << 5,
  /// It is passed to a function whose body we cannot rely on.
  ExternalCall = 1 << 6,
  /// It is passed to a callee that we cannot identify.
  UnknownCall = 1 << 7,
  /// It is in memory whose other readers we cannot find.
  UnseenMemory = 1 << 8,
  /// It is in a private global. The graph follows it from there, but no longer
  /// knows which call it came from.
  PrivateGlobal = 1 << 9,
  UnsafeCast = 1 << 10,

  // A reference is handed on, and the graph follows it.

  /// It is stored into a memref of memrefs.
  Store = 1 << 11,
  /// The function returns it as a mutable reference.
  Return = 1 << 12,
  /// The function leaves it, as mutable, in a memref that the caller sees.
  StoreForCaller = 1 << 13,
  /// The function returns it as a const memref or as a tensor.
  ReadOnlyReturn = 1 << 14,
  /// A stock op shows its memory as a tensor.
  ShowAsTensor = 1 << 15,

  // A read-only reference goes out of sight. Nobody can write through it.

  /// It may outlive the call, so others can name the memory from now on.
  ConstEscape = 1 << 16,
  /// An unknown op takes it, and is trusted not to keep it.
  TrustedOp = 1 << 17,
  /// An external function takes it, and is trusted not to keep it.
  TrustedCall = 1 << 18,
  /// An unknown callee takes it. That may be one of our functions that keeps
  /// it.
  TrustedUnknownCall = 1 << 19,

  /// The use could tell the memory from a copy at another address.
  Address = 1 << 20,
  Last = Address,

  AnyFree = Free | ConditionalFree,
  Escape = UnknownOp | Keep | ExternalCall | UnknownCall | UnseenMemory |
           PrivateGlobal | UnsafeCast,
  /// The memory may be written or freed.
  Change = Write | AnyFree | Escape,
  /// The reference leaves through a result or a container parameter. These
  /// kinds do not propagate to the operands of calls; summary edges do that.
  Exit = Return | StoreForCaller | ReadOnlyReturn,
  /// A reference stays in some memory, and its holder may come to own it.
  Retained = Keep | UnseenMemory | PrivateGlobal | Store | ConstEscape,
  /// Code that we cannot see gets a reference, and may remember it.
  Disclosed = UnknownOp | ExternalCall | UnknownCall | TrustedUnknownCall,

  LLVM_MARK_AS_BITMASK_ENUM(Last)
};
} // namespace use

/// A set of the flags in `use`.
using UseKinds = use::Flags;

/// Stands for no operand, and in the flow graph for no node, edge or boundary.
constexpr uint32_t kNone = ~uint32_t(0);

/// One thing that an op does with a reference.
struct ReferenceUse {
  Operation *op;
  /// The number of the operand, or `kNone` if the op does not take the
  /// reference as one.
  uint32_t operand;
  /// One flag of `use`.
  UseKinds kind;
  /// `const.allow` covers the op.
  bool isWaived;
};

/// Why a value is read-only, from the strongest reason to the weakest.
enum class ReadOnlyKind : uint8_t {
  /// A const or `const.readonly` parameter.
  Argument,
  /// Any other const value, or a result that its op calls read-only.
  Declared,
  /// A constant global, or `to_buffer read_only`.
  Stock,
  /// The storage of a tensor, as a `to_buffer` without `read_only` gives it.
  TensorBuffer,
};
constexpr ReadOnlyKind kReadOnlyKinds[] = {
    ReadOnlyKind::Argument, ReadOnlyKind::Declared, ReadOnlyKind::Stock,
    ReadOnlyKind::TensorBuffer};

/// Returns the kinds of use that `access` amounts to, for an op that is no call
/// and takes `operand` as a plain reference.
UseKinds classifyUse(OpOperand &operand, const OperandAccess &access);

/// Returns the name of one flag of `use`.
StringRef getUseName(UseKinds kind);

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_ANALYSIS_FLOW_USES_H
