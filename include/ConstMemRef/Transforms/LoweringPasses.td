//===- LoweringPasses.td - Passes towards the back ends -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_TRANSFORMS_LOWERINGPASSES_TD
#define CONSTMEMREF_TRANSFORMS_LOWERINGPASSES_TD

include "mlir/Pass/PassBase.td"

#endif // CONSTMEMREF_TRANSFORMS_LOWERINGPASSES_TD
