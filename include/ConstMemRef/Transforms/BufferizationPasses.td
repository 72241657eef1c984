//===- BufferizationPasses.td - Passes at the tensor boundary -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_TRANSFORMS_BUFFERIZATIONPASSES_TD
#define CONSTMEMREF_TRANSFORMS_BUFFERIZATIONPASSES_TD

include "mlir/Pass/PassBase.td"

#endif // CONSTMEMREF_TRANSFORMS_BUFFERIZATIONPASSES_TD
