// RUN: constmemref-opt %s --const-to-llvm | mlir-translate --mlir-to-llvmir \
// RUN: | opt -passes=verify -S | sed -E 's/ %[0-9]+//g' | FileCheck %s
// RUN: constmemref-opt %s --const-to-llvm | not grep constmemref
// RUN: constmemref-opt %s --const-to-llvm=facts=false | not grep -E 'readonly|noalias|constmemref'

// CHECK: define void @kinds(ptr readonly, ptr readonly, i64, float, ptr readonly, ptr readonly, i64, ptr, ptr, i64)
func.func @kinds(%a: !const.memref<f32>, %x: f32, %b: memref<f32> {const.readonly}, %c: memref<f32>) {
  return
}

// CHECK: declare void @immutable(ptr readonly, ptr noalias readonly align 8 dereferenceable(48), i64,
func.func private @immutable(!const.memref<2x3xf64> {const.immutable})

// CHECK: declare void @vectors(ptr readonly, ptr noalias readonly align 2 dereferenceable(12), i64,
func.func private @vectors(!const.memref<2xvector<3xi16>> {const.immutable})

// CHECK: declare void @indices(ptr readonly, ptr noalias readonly align 8 dereferenceable(16), i64,
func.func private @indices(!const.memref<2xindex> {const.immutable})

// The bytes after the pointer are not known to be the memref's in any of these.
// CHECK: declare void @dynamic(ptr readonly, ptr noalias readonly, i64,
func.func private @dynamic(!const.memref<?xf32> {const.immutable})
// CHECK: declare void @empty(ptr readonly, ptr noalias readonly, i64,
func.func private @empty(!const.memref<0xf32> {const.immutable})
// CHECK: declare void @gaps(ptr readonly, ptr noalias readonly, i64,
func.func private @gaps(!const.memref<4xf32, strided<[2]>> {const.immutable})
// CHECK: declare void @broadcast(ptr readonly, ptr noalias readonly, i64,
func.func private @broadcast(!const.memref<4xf32, strided<[0]>> {const.immutable})
// CHECK: declare void @offset(ptr readonly, ptr noalias readonly, i64,
func.func private @offset(!const.memref<4xf32, strided<[1], offset: 2>> {const.immutable})
// CHECK: declare void @packed(ptr readonly, ptr noalias readonly, i64,
func.func private @packed(!const.memref<8xi4> {const.immutable})
// CHECK: declare void @huge(ptr readonly, ptr noalias readonly, i64,
func.func private @huge(!const.memref<4611686018427387904xf32> {const.immutable})

// CHECK: declare void @unranked(i64, ptr, ptr readonly, ptr readonly, i64)
func.func private @unranked(!const.memref<*xf32> {const.immutable}, !const.memref<f32>)

// CHECK: declare void @bare(ptr noalias readonly align 4 dereferenceable(16), ptr, ptr readonly)
func.func private @bare(!const.memref<4xf32> {const.immutable}, memref<4xf32>, !const.memref<4xf32>)
    attributes {llvm.bareptr}

// CHECK: declare void @annotated(ptr readnone, ptr noalias readonly align 64 dereferenceable(4))
func.func private @annotated(!const.memref<f32> {llvm.readnone},
                             !const.memref<f32> {const.immutable, llvm.align = 64})
    attributes {llvm.bareptr}

// CHECK: define void @wrapped(ptr readonly, ptr readonly, i64)
// CHECK: define void @_mlir_ciface_wrapped(ptr)
func.func @wrapped(%a: !const.memref<f32>) attributes {llvm.emit_c_interface} {
  return
}

// CHECK: define private void @external(ptr readonly, ptr readonly, i64)
// CHECK: declare void @_mlir_ciface_external(ptr)
func.func private @external(!const.memref<f32>) attributes {llvm.emit_c_interface}
