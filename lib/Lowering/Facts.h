//===- Facts.h - What is known of a function's arguments ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
// The stock lowerings drop the attributes of a memref argument and keep those
// of a function. So the facts travel in one function attribute:
//
//   constmemref.facts = {args = ["immutable", "none"],
//                        signature = (memref<4xf32>, f32) -> ()}
//
// Its name is outside the const dialect, which is gone by then.
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_LOWERING_FACTS_H
#define CONSTMEMREF_LIB_LOWERING_FACTS_H

#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/SymbolTable.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

namespace mlir {
namespace LLVM {
class LLVMFuncOp;
} // namespace LLVM
namespace emitc {
class FuncOp;
} // namespace emitc
namespace spirv {
class FuncOp;
} // namespace spirv
} // namespace mlir

namespace mlir::constmemref {

constexpr llvm::StringLiteral kFactsAttrName = "constmemref.facts";

enum class Fact : uint8_t {
  None,
  /// The function neither writes nor frees the memory through this argument.
  ReadOnly,
  /// Also, nobody does during the call.
  Immutable,
};

struct FunctionFacts {
  /// The function's type when the facts were recorded.
  FunctionType signature;
  /// One for each input of `signature`. Only a memref has a fact.
  SmallVector<Fact> args;

  DictionaryAttr toAttribute() const;

  /// Returns nothing if `attr` is not a well-formed record.
  static std::optional<FunctionFacts> fromAttribute(Attribute attr);
};

/// Puts a record on each function in `root` that has a fact. The IR must still
/// be typed, and must pass the checker.
void recordFacts(Operation *root);

// Each of these fails, having changed nothing, if `function` is not what
// lowering makes of the recorded signature.

LogicalResult applyLLVMFacts(LLVM::LLVMFuncOp function,
                             const FunctionFacts &facts);

LogicalResult applySPIRVFacts(spirv::FuncOp function,
                              const FunctionFacts &facts,
                              SymbolTableCollection &symbols);

/// Makes parameters const in C. A call can be adapted only when the final
/// signatures of its caller and callee are known, hence the two steps.
class EmitCFacts {
public:
  LogicalResult apply(emitc::FuncOp function, const FunctionFacts &facts);

  /// Adapts the bodies and the calls in `root` to the new signatures.
  void finish(Operation *root, SymbolTableCollection &symbols);

private:
  /// The parameters that became const, each with its former type.
  SmallVector<std::pair<BlockArgument, Type>> parameters;
  DenseSet<Operation *> functions;
};

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_LOWERING_FACTS_H
