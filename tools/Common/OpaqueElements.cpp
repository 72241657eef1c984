//===- OpaqueElements.cpp - Memrefs of unregistered types -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Common/OpaqueElements.h"

#include "mlir/IR/BuiltinDialect.h"
#include "mlir/IR/BuiltinTypes.h"

using namespace mlir;

namespace {
struct OpaqueElement
    : MemRefElementTypeInterface::ExternalModel<OpaqueElement, OpaqueType> {};
} // namespace

void constmemref::allowOpaqueElements(DialectRegistry &registry) {
  registry.addExtension(+[](MLIRContext *context, BuiltinDialect *) {
    OpaqueType::attachInterface<OpaqueElement>(*context);
  });
}
