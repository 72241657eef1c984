// RUN: constmemref-opt %s --canonicalize | FileCheck %s

memref.global "private" constant @table : memref<2x2xi32> = dense<[[1, 2], [3, 4]]>
memref.global "private" constant @ones : memref<8xf32> = dense<1.0>
memref.global "private" @variable : memref<8xf32> = dense<1.0>
memref.global "private" constant @elsewhere : memref<8xf32>

// CHECK-LABEL: @folds
// CHECK-DAG: %[[THREE:.*]] = arith.constant 3 : i32
// CHECK-DAG: %[[ONE:.*]] = arith.constant 1.0
// CHECK: return %[[THREE]], %[[ONE]]
func.func @folds(%i: index) -> (i32, f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %table = const.get_global @table : !const.memref<2x2xi32>
  %x = const.load %table[%c1, %c0] : !const.memref<2x2xi32>
  %ones = const.get_global @ones : !const.memref<8xf32>
  %y = const.load %ones[%i] : !const.memref<8xf32>
  return %x, %y : i32, f32
}

// CHECK-LABEL: @stays
// CHECK-COUNT-4: const.load
func.func @stays(%i: index) -> (i32, i32, f32, f32) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %table = const.get_global @table : !const.memref<2x2xi32>
  %any = const.load %table[%i, %c0] : !const.memref<2x2xi32>
  %beyond = const.load %table[%c0, %c2] : !const.memref<2x2xi32>
  %variable = const.get_global @variable : !const.memref<8xf32>
  %changing = const.load %variable[%c0] : !const.memref<8xf32>
  %elsewhere = const.get_global @elsewhere : !const.memref<8xf32>
  %unknown = const.load %elsewhere[%c0] : !const.memref<8xf32>
  return %any, %beyond, %changing, %unknown : i32, i32, f32, f32
}
