//===- TypeTrial.h - Try const types on ops, and take them back -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_TRANSFORMS_LEGALIZE_TYPETRIAL_H
#define CONSTMEMREF_LIB_TRANSFORMS_LEGALIZE_TYPETRIAL_H

#include "mlir/IR/Diagnostics.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

namespace mlir::constmemref {

/// Changes types for as long as it lives, to see whether ops would verify.
class TypeTrial {
public:
  explicit TypeTrial(MLIRContext *context);
  ~TypeTrial();
  TypeTrial(const TypeTrial &) = delete;
  TypeTrial &operator=(const TypeTrial &) = delete;

  /// Changes the arguments of the body too.
  void setSignature(FunctionOpInterface function, TypeRange inputs,
                    TypeRange results);
  void addConst(Value value);
  /// Leaves the other uses of the value alone.
  void addConst(OpOperand &use);

  /// Runs the verifier of `op` alone, and reports nothing.
  bool isValid(Operation *op) const;

private:
  ScopedDiagnosticHandler silence;
  SmallVector<std::function<void()>> undo;
};

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_TRANSFORMS_LEGALIZE_TYPETRIAL_H
