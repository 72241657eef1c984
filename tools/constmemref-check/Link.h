//===- Link.h - Several files as one program ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each file is a module in one root, so its private symbols stay its own.
// Linking moves nothing. It makes each lookup of a declaration find the
// definition, and puts the promises of the declaration on that:
//
//   main.mlir   func.func private @show(!const.memref<f32>)
//   lib.mlir    func.func @show(%m: memref<f32>)    gains const.readonly
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_TOOLS_CONSTMEMREF_CHECK_LINK_H
#define CONSTMEMREF_TOOLS_CONSTMEMREF_CHECK_LINK_H

#include "ConstMemRef/IR/Finding.h"
#include "IR/AnyFunction.h"
#include "mlir/IR/BuiltinOps.h"
#include "llvm/ADT/MapVector.h"

namespace mlir::constmemref {

class FlowAnalysis;

class Linker : public SymbolTableCollection {
public:
  /// Reports an error for two definitions that cannot go together, and for a
  /// declaration that does not fit its definition. Such a symbol is not linked.
  Linker(ModuleOp root,
         function_ref<InFlightDiagnostic(Operation *)> emitError);

  using SymbolTableCollection::lookupSymbolIn;
  Operation *lookupSymbolIn(Operation *table, StringAttr name) override;

  /// Adds a finding wherever a definition writes an argument that its
  /// declaration says it only reads, in other words than const. Also points
  /// each finding about a promise that was moved to where that was made.
  void checkPromises(FlowAnalysis &flow, std::vector<Finding> &findings) const;

private:
  /// For each symbol that is linked, its definition.
  llvm::MapVector<Operation *, Operation *> definitions;
};

} // namespace mlir::constmemref

#endif // CONSTMEMREF_TOOLS_CONSTMEMREF_CHECK_LINK_H
