//===- Interface.h - A module as C and Rust see it ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
// The one description of the calling conventions, of which the C header and the
// Rust bindings are two spellings.
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_BACKENDS_BINDINGS_INTERFACE_H
#define CONSTMEMREF_LIB_BACKENDS_BINDINGS_INTERFACE_H

#include "mlir/IR/BuiltinOps.h"

namespace mlir::constmemref {

/// A scalar, a record or `void`, or a pointer to one.
struct BindingType {
  /// An integer, a float or a complex type. Else null. A signless integer other
  /// than `i1` is spelled as signed.
  Type scalar;
  /// The name of a record. Else empty.
  std::string record;
  bool isPointer = false;
  bool pointsToConst = false;

  bool isVoid() const { return !scalar && record.empty() && !isPointer; }

  BindingType pointer(bool toConst) const {
    return {scalar, record, /*isPointer=*/true, toConst};
  }
};

/// A parameter, or a field of a record.
struct BindingVariable {
  std::string name;
  BindingType type;
  /// The length of a field that is an array. Else 0.
  int64_t length = 0;
};

/// A memref descriptor or a tuple of results. Its name fixes its fields.
struct BindingRecord {
  std::string name;
  std::vector<BindingVariable> fields;
};

struct BindingFunction {
  /// What the linker sees. It may hold any byte but NUL.
  std::string symbol;
  /// `symbol` if the language allows that, else a stand-in.
  std::string identifier;
  /// Whether the module only calls the function.
  bool isExternal = false;
  bool isVariadic = false;
  std::vector<BindingVariable> parameters;
  BindingType result;
  /// The lines of its comment. They hold no text from the module.
  std::vector<std::string> comment;
};

struct BindingInterface {
  /// Each stands after those that it uses.
  std::vector<BindingRecord> records;
  std::vector<BindingFunction> functions;
};

/// What a language can spell.
struct BindingLanguage {
  StringRef name;
  /// Returns whether a well-formed identifier cannot name a function.
  bool (*isReserved)(StringRef identifier);
  /// Returns why a function cannot link as `symbol`, or nothing if it can.
  StringRef (*refuseSymbol)(StringRef symbol);
  bool hasHalf;
};

/// Describes the public and the external functions directly inside `module`, as
/// they are after lowering. Reports each that `language` cannot declare.
FailureOr<BindingInterface> describeInterface(ModuleOp module,
                                              const BindingLanguage &language,
                                              bool barePointers);

/// Writes the declarations, or reports why not and writes nothing.
LogicalResult emitCHeader(ModuleOp module, bool barePointers, raw_ostream &os);
LogicalResult emitRustBindings(ModuleOp module, bool barePointers,
                               raw_ostream &os);

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_BACKENDS_BINDINGS_INTERFACE_H
