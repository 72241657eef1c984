// The copy of a contiguous tile goes, though its type has an offset.
// RUN: constmemref-opt %s --const-elide-copies | FileCheck %s
// RUN: constmemref-opt %s --const-elide-copies --const-to-llvm | %{run} | FileCheck %s --check-prefix=VALUES

!Row = memref<2xi32, strided<[1], offset: ?>>
!Column = memref<2xi32, strided<[2], offset: ?>>
memref.global "private" constant @table : memref<2x2xi32> = dense<[[1, 2], [3, 4]]>

// CHECK-LABEL: @row(
// CHECK-NOT: memref.alloc
// CHECK: affine.load %subview[0]
// CHECK-NEXT: return
func.func @row(%i: index) -> i32 {
  %table = memref.get_global @table : memref<2x2xi32>
  %row = memref.subview %table[%i, 0] [1, 2] [1, 1] : memref<2x2xi32> to !Row
  %copy = memref.alloc() : memref<2xi32>
  memref.copy %row, %copy : !Row to memref<2xi32>
  %x = affine.load %copy[0] : memref<2xi32>
  memref.dealloc %copy : memref<2xi32>
  return %x : i32
}

// CHECK-LABEL: @column(
// CHECK: memref.copy
func.func @column(%i: index) -> i32 {
  %table = memref.get_global @table : memref<2x2xi32>
  %column = memref.subview %table[0, %i] [2, 1] [1, 1] : memref<2x2xi32> to !Column
  %copy = memref.alloc() : memref<2xi32>
  memref.copy %column, %copy : !Column to memref<2xi32>
  %x = affine.load %copy[0] : memref<2xi32>
  return %x : i32
}

// It is contiguous, but a vector load needs the last stride to be 1.
// CHECK-LABEL: @turned(
// CHECK: memref.copy
func.func @turned(%m: memref<2x1xi32, strided<[1, 2]>> {const.readonly, const.immutable}, %i: index) -> vector<1xi32> {
  %copy = memref.alloc() : memref<2x1xi32>
  memref.copy %m, %copy : memref<2x1xi32, strided<[1, 2]>> to memref<2x1xi32>
  %v = vector.load %copy[%i, %i] : memref<2x1xi32>, vector<1xi32>
  return %v : vector<1xi32>
}

// CHECK-LABEL: @written(
// CHECK: memref.copy
func.func @written(%i: index) -> i32 {
  %table = memref.get_global @table : memref<2x2xi32>
  %row = memref.subview %table[%i, 0] [1, 2] [1, 1] : memref<2x2xi32> to !Row
  %copy = memref.alloc() : memref<2xi32>
  memref.copy %row, %copy : !Row to memref<2xi32>
  linalg.add ins(%copy, %copy : memref<2xi32>, memref<2xi32>) outs(%copy : memref<2xi32>)
  %x = affine.load %copy[0] : memref<2xi32>
  return %x : i32
}

func.func @main() {
  %c1 = arith.constant 1 : index
  %x = call @row(%c1) : (index) -> i32
  // VALUES: 3
  vector.print %x : i32
  return
}
