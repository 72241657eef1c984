//===- ArrayDialect.td - The array language's own op ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef ARRC_ARRAYDIALECT_TD
#define ARRC_ARRAYDIALECT_TD

include "ConstMemRef/IR/ConstBase.td"
include "ConstMemRef/IR/ConstTraits.td"

def Array_Dialect : Dialect {
  let name = "array";
  let cppNamespace = "::arrc";
}

def Array_ReverseOp
    : Op<Array_Dialect, "reverse", [ConstEffects<["read", "write"]>]> {
  let summary = "copies an array in reverse order, maybe onto itself";
  let arguments = (ins AnyConstOrPlainMemRef:$source, AnyMemRef:$target);
  let assemblyFormat = "operands attr-dict `:` type(operands)";
}

#endif // ARRC_ARRAYDIALECT_TD
