//===- Passes.td - Passes of the const dialect ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_TRANSFORMS_PASSES_TD
#define CONSTMEMREF_TRANSFORMS_PASSES_TD

include "mlir/Pass/PassBase.td"
include "ConstMemRef/Transforms/BufferizationPasses.td"
include "ConstMemRef/Transforms/LoweringPasses.td"

def ConstVerifyPass : Pass<"const-verify"> {
  let summary = "Check the const rules on the whole program";
  let description = [{
    Follows every read-only value through views, control flow, calls and memory,
    and reports each violation of the rules C1 to C8. It changes nothing, and it
    fails if it reported an error. Run it on the outermost module.
  }];
  let options = [
    Option<"strict", "strict", "bool", "false", "Make every warning an error">
  ];
  let dependentDialects = ["::mlir::constmemref::ConstDialect"];
}

#endif // CONSTMEMREF_TRANSFORMS_PASSES_TD
