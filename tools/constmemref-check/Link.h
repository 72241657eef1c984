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

namespace mlir::constmemref {

class CallGraph;
class FlowAnalysis;

class Linker : public SymbolTableCollection {
public:
  using EmitError = function_ref<InFlightDiagnostic(Operation *)>;

  /// Reports an error for two definitions that cannot go together, and for a
  /// declaration that does not fit its definition. Such a symbol is not linked.
  Linker(ModuleOp root, EmitError emitError);

  using SymbolTableCollection::lookupSymbolIn;
  Operation *lookupSymbolIn(Operation *table, StringAttr name) override;

  /// Adds a note at the declaration to each finding about a result or a global
  /// that the declaration has made read-only.
  void noteDeclarations(const CallGraph &callGraph,
                        std::vector<Finding> &findings) const;

  /// Adds a finding where a definition writes or frees an argument that its
  /// declaration promises only to read, by `llvm.readonly`,
  /// `bufferization.access` or an effect table.
  void checkForeignPromises(FlowAnalysis &flow,
                            std::vector<Finding> &findings) const;

private:
  /// Each symbol that is defined elsewhere, with each body that may run for it.
  SmallVector<std::pair<Operation *, Operation *>> links;
  /// What a lookup finds in place of such a symbol.
  DenseMap<Operation *, Operation *> definitions;
};

} // namespace mlir::constmemref

#endif // CONSTMEMREF_TOOLS_CONSTMEMREF_CHECK_LINK_H
