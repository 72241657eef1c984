//===- GuardRuntime.h - The functions that guards call --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
// A view is three values: the rank, a pointer to the ranked descriptor, and the
// size of an element in bytes. A shadow is a copy of a view's elements, each at
// its distance from the view's lowest address.
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_BACKENDS_GUARD_GUARDRUNTIME_H
#define CONSTMEMREF_LIB_BACKENDS_GUARD_GUARDRUNTIME_H

#include "mlir/IR/SymbolTable.h"

namespace mlir::constmemref::guard {

/// What the name of every symbol that a guard adds starts with.
constexpr llvm::StringLiteral kPrefix = "__const_guard_";

/// (view) -> shadow
constexpr llvm::StringLiteral kSave = "__const_guard_save";
/// (shadow, view, mutable view): accepts the changes inside the mutable view.
constexpr llvm::StringLiteral kExcuseView = "__const_guard_excuse_view";
/// (shadow, view, pointer): accepts all changes if the pointer leads into the
/// view's buffer, since its extent is unknown.
constexpr llvm::StringLiteral kExcusePointer = "__const_guard_excuse_pointer";
/// (shadow, view, message): frees the shadow, or aborts if it differs.
constexpr llvm::StringLiteral kCheck = "__const_guard_check";

/// Adds the functions to a module that lacks them. Reports a failure.
LogicalResult addRuntime(SymbolTable &symbols);

} // namespace mlir::constmemref::guard

#endif // CONSTMEMREF_LIB_BACKENDS_GUARD_GUARDRUNTIME_H
