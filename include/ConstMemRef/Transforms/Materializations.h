//===- Materializations.h - Const casts for conversions -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_TRANSFORMS_MATERIALIZATIONS_H
#define CONSTMEMREF_TRANSFORMS_MATERIALIZATIONS_H

namespace mlir {
class TypeConverter;

namespace constmemref {

/// Makes `converter` cross between const and plain memrefs with `const.cast`
/// and `const.borrow`. The conversion's pass must depend on `ConstDialect`.
void populateConstMaterializations(TypeConverter &converter);

} // namespace constmemref
} // namespace mlir

#endif // CONSTMEMREF_TRANSFORMS_MATERIALIZATIONS_H
