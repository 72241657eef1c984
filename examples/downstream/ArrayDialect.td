//===- ArrayDialect.td - The array language's own ops ---------------------===//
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

def Array : ConstOrPlainMemRefRankOf<[F32], [1]>;

def Array_ReverseOp
    : Op<Array_Dialect, "reverse", [ConstEffects<["read", "write"]>,
                                    AllMemRefShapesMatch<["source", "target"]>]> {
  let summary = "copies an array in reverse order, maybe onto itself";
  let arguments = (ins Array:$source, MemRefRankOf<[F32], [1]>:$target);
  let assemblyFormat = "operands attr-dict `:` type(operands)";
}

def Array_HeadOp : Op<Array_Dialect, "head", [ConstEffects<["view"]>]> {
  let summary = "a view of the first elements of an array";
  let arguments = (ins Array:$source);
  let results = (outs Array:$head);
  let assemblyFormat = "$source attr-dict `:` type($source) `to` type($head)";
}

#endif // ARRC_ARRAYDIALECT_TD
