//===- ToNVVM.h - The --const-to-nvvm pipeline ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_PIPELINES_TONVVM_H
#define CONSTMEMREF_LIB_PIPELINES_TONVVM_H

namespace mlir::constmemref {

void registerConstToNVVMPipeline();

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_PIPELINES_TONVVM_H
