//===- CheckSPIRVLayout.h - Buffers as the host lays them out -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_BACKENDS_SPIRV_CHECKSPIRVLAYOUT_H
#define CONSTMEMREF_LIB_BACKENDS_SPIRV_CHECKSPIRVLAYOUT_H

#include "mlir/Conversion/MemRefToSPIRV/MemRefToSPIRV.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/SPIRV/Transforms/SPIRVConversion.h"

namespace mlir::constmemref {

/// Reports the buffers and kernel arguments in `device` that `types` would lay
/// out wrongly, or that are not valid in their storage class. Run it before the
/// memory spaces are mapped, so that it prints types as the user wrote them.
LogicalResult
checkSPIRVLayout(gpu::GPUModuleOp device, const SPIRVTypeConverter &types,
                 const spirv::MemorySpaceToStorageClassMap &mapSpace);

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_BACKENDS_SPIRV_CHECKSPIRVLAYOUT_H
