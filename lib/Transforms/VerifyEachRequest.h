//===- VerifyEachRequest.h - What --const-verify=each asks for ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_TRANSFORMS_VERIFYEACHREQUEST_H
#define CONSTMEMREF_LIB_TRANSFORMS_VERIFYEACHREQUEST_H

#include "mlir/IR/Operation.h"

namespace mlir::constmemref {

enum class CheckEach : uint8_t { Off, Errors, Strict };

/// Tells the shield to check the rules after every later pass. It is kept as an
/// analysis, since those are all that lives exactly as long as one run of a
/// pass manager.
struct VerifyEachRequest {
  explicit VerifyEachRequest(Operation *) {}

  CheckEach mode = CheckEach::Off;
};

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_TRANSFORMS_VERIFYEACHREQUEST_H
