//===- Globals.cpp - Tensors in globals -----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A load from an `ml_program.global` is a snapshot, and a store is a copy into
// the global's memory. Saying so gives both their value semantics:
//
//   %t = ml_program.global_load @g    =>   %m = memref.get_global @g
//                                          %t = const.to_tensor (cast %m)
//
//   ml_program.global_store @g = %t   =>   %m = memref.get_global @g
//                                          materialize_in_destination %t, %m
//
//===----------------------------------------------------------------------===//

#include "Bufferization/OneShot/Steps.h"
#include "ConstMemRef/IR/ConstOps.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MLProgram/IR/MLProgram.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace mlir::constmemref;
using bufferization::BufferizationOptions;

/// Returns the type of the memory for `global`, or reports that there is none.
static FailureOr<MemRefType>
getMemoryType(ml_program::GlobalOp global,
              const BufferizationOptions &options) {
  auto type = cast<TensorType>(global.getType());
  Attribute value = global.getValueAttr();
  if (!type.hasStaticShape() ||
      !MemRefType::isValidElementType(type.getElementType()))
    return emitError(global.getLoc())
           << "cannot bufferize a global of type " << type
           << "; it needs a static shape, and elements that a memref can hold";
  auto elements = dyn_cast_if_present<ElementsAttr>(value);
  if (value && !isa<ml_program::ExternAttr>(value) &&
      !(elements && elements.getType() == type))
    return emitError(global.getLoc())
           << "the initial value must be the elements of a " << type;
  return MemRefType::get(type.getShape(), type.getElementType(), AffineMap(),
                         options.defaultMemorySpaceFn(type).value_or(nullptr));
}

static void rewriteAccess(Operation *op, memref::GlobalOp global) {
  OpBuilder builder(op);
  Location loc = op->getLoc();
  MemRefType type = global.getType();
  auto getMemory = [&]() -> Value {
    return memref::GetGlobalOp::create(builder, loc, type, global.getSymName());
  };
  if (auto store = dyn_cast<ml_program::GlobalStoreOp>(op)) {
    bufferization::MaterializeInDestinationOp::create(
        builder, loc, Type(), store.getValue(), getMemory(), /*restrict=*/false,
        /*writable=*/true);
  } else {
    Value view = global.getConstant()
                     ? GetGlobalOp::create(builder, loc, addConst(type),
                                           global.getSymName())
                     : Value(CastOp::create(builder, loc, getMemory()));
    op->replaceAllUsesWith(
        ToTensorOp::create(builder, loc, op->getResult(0).getType(), view));
  }
  op->erase();
}

LogicalResult
constmemref::lowerMLProgramGlobals(Operation *module,
                                   const BufferizationOptions &options) {
  DenseMap<Attribute, memref::GlobalOp> lowered;
  for (auto global : llvm::make_early_inc_range(
           module->getRegion(0).getOps<ml_program::GlobalOp>())) {
    if (!isa<TensorType>(global.getType()) || !options.isOpAllowed(global))
      continue;
    FailureOr<MemRefType> type = getMemoryType(global, options);
    if (failed(type))
      return failure();
    OpBuilder builder(global);
    Attribute value = global.getValueAttr();
    if (!value)
      value = builder.getUnitAttr();
    else if (isa<ml_program::ExternAttr>(value))
      value = nullptr;
    lowered[global.getSymNameAttr()] = memref::GlobalOp::create(
        builder, global.getLoc(), global.getSymNameAttr(),
        global.getSymVisibilityAttr(), TypeAttr::get(*type), value,
        global.getIsMutable() ? UnitAttr() : builder.getUnitAttr(),
        /*alignment=*/nullptr);
    global.erase();
  }

  SmallVector<std::pair<Operation *, SymbolRefAttr>> accesses;
  walkModule(module, [&](Operation *op) {
    if (isa_and_nonnull<ml_program::MLProgramDialect>(op->getDialect()) &&
        bufferization::hasTensorSemantics(op) && options.isOpAllowed(op))
      if (auto name = op->getAttrOfType<SymbolRefAttr>("global"))
        accesses.emplace_back(op, name);
  });
  for (auto [op, name] : accesses) {
    memref::GlobalOp global = lowered.lookup(name.getRootReference());
    if (!global)
      return op->emitOpError("cannot be bufferized unless its global is in the "
                             "same module");
    if (isa<ml_program::GlobalLoadGraphOp, ml_program::GlobalStoreGraphOp>(op))
      return op->emitOpError("cannot be bufferized; use the form without "
                             "ordering tokens");
    rewriteAccess(op, global);
  }
  return success();
}

void constmemref::returnConstantsInPlace(Operation *module,
                                         const BufferizationOptions &options) {
  SymbolTableCollection symbols;
  for (auto function : module->getRegion(0).getOps<func::FuncOp>()) {
    if (!function.isPrivate() || !options.isOpAllowed(function) ||
        llvm::none_of(function.getResultTypes(), llvm::IsaPred<TensorType>))
      continue;
    function.walk([&](ToTensorOp snapshot) {
      Operation *source =
          skipViews(snapshot.getSource(), isCast).getDefiningOp();
      memref::GlobalOp global;
      if (isa_and_nonnull<GetGlobalOp, memref::GetGlobalOp>(source))
        global = symbols.lookupNearestSymbolFrom<memref::GlobalOp>(
            source, source->getAttrOfType<FlatSymbolRefAttr>("name"));
      if (!global || !global.getConstant() || !options.isOpAllowed(snapshot) ||
          global.getType().getShape() != snapshot.getType().getShape() ||
          options.defaultMemorySpaceFn(snapshot.getType()) !=
              global.getType().getMemorySpace())
        return;
      // Without `writable` this is to One-Shot what an `arith.constant` is.
      OpBuilder builder(snapshot);
      Value memory = memref::GetGlobalOp::create(
          builder, source->getLoc(), global.getType(), global.getSymName());
      snapshot->replaceAllUsesWith(bufferization::ToTensorOp::create(
          builder, snapshot.getLoc(), snapshot.getType(), memory,
          /*restrict=*/true));
      snapshot.erase();
      if (source->use_empty())
        source->erase();
    });
  }
}
