//===- Scaffold.h - Ops that live only inside a pass ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Upstream's bufferization and deallocation take instructions only through the
// interfaces of ops. These ops carry ours, and are gone when their pass ends:
//
//   %new = const_scaffold.update %t          the buffer of %t is written
//   const_scaffold.own %m, %flag             this block owns %m if %flag
//   %r = const_scaffold.hand_over %m         %m may be returned uncopied
//   const_scaffold.dead_end %m               %m is alive, and nothing is freed
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_BUFFERIZATION_SCAFFOLD_H
#define CONSTMEMREF_LIB_BUFFERIZATION_SCAFFOLD_H

#include "mlir/IR/Builders.h"
#include "mlir/IR/Dialect.h"
#include "mlir/IR/OpDefinition.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

namespace mlir::constmemref::scaffold {

class ScaffoldDialect : public Dialect {
public:
  explicit ScaffoldDialect(MLIRContext *context);
  static constexpr StringLiteral getDialectNamespace() {
    return "const_scaffold";
  }
};

template <typename ConcreteOp, template <typename> class... Traits>
class ScaffoldOp
    : public Op<ConcreteOp, MemoryEffectOpInterface::Trait, Traits...> {
public:
  using Op<ConcreteOp, MemoryEffectOpInterface::Trait, Traits...>::Op;

  static ArrayRef<StringRef> getAttributeNames() { return {}; }
  void getEffects(SmallVectorImpl<MemoryEffects::EffectInstance> &) {}

  static ConcreteOp create(OpBuilder &builder, Location loc, TypeRange results,
                           ValueRange operands,
                           ArrayRef<NamedAttribute> attributes = {}) {
    return cast<ConcreteOp>(builder.create(OperationState(
        loc, ConcreteOp::getOperationName(), operands, results, attributes)));
  }
};

/// Stands for all writes to a clone of a tensor. The result is the tensor once
/// they are done, in a buffer of the clone's type.
class UpdateOp
    : public ScaffoldOp<UpdateOp, OpTrait::OneOperand, OpTrait::OneResult> {
public:
  using ScaffoldOp::ScaffoldOp;
  static constexpr StringLiteral getOperationName() {
    return "const_scaffold.update";
  }
  static UpdateOp create(OpBuilder &builder, Location loc, Value tensor,
                         MemRefType bufferType);
  MemRefType getBufferType();
};

/// Says under which condition, the second operand, its block owns the first.
class OwnOp : public ScaffoldOp<OwnOp, OpTrait::ZeroResults> {
public:
  using ScaffoldOp::ScaffoldOp;
  static constexpr StringLiteral getOperationName() {
    return "const_scaffold.own";
  }
};

/// Gives its operand a second name that passes for owned, so that a function
/// can return it without a copy.
class HandOverOp
    : public ScaffoldOp<HandOverOp, OpTrait::OneOperand, OpTrait::OneResult> {
public:
  using ScaffoldOp::ScaffoldOp;
  static constexpr StringLiteral getOperationName() {
    return "const_scaffold.hand_over";
  }
};

/// Ends a block in which nothing needs a free: one that stands in for the head
/// of a loop, or whose end is never reached. Its operands are alive there.
class DeadEndOp : public ScaffoldOp<DeadEndOp, OpTrait::ZeroResults,
                                    OpTrait::IsTerminator> {
public:
  using ScaffoldOp::ScaffoldOp;
  static constexpr StringLiteral getOperationName() {
    return "const_scaffold.dead_end";
  }
};

} // namespace mlir::constmemref::scaffold

MLIR_DECLARE_EXPLICIT_TYPE_ID(mlir::constmemref::scaffold::ScaffoldDialect)
MLIR_DECLARE_EXPLICIT_TYPE_ID(mlir::constmemref::scaffold::UpdateOp)
MLIR_DECLARE_EXPLICIT_TYPE_ID(mlir::constmemref::scaffold::OwnOp)
MLIR_DECLARE_EXPLICIT_TYPE_ID(mlir::constmemref::scaffold::HandOverOp)
MLIR_DECLARE_EXPLICIT_TYPE_ID(mlir::constmemref::scaffold::DeadEndOp)

#endif // CONSTMEMREF_LIB_BUFFERIZATION_SCAFFOLD_H
