// RUN: constmemref-opt %s --const-bufferize | FileCheck %s --implicit-check-not=memref.alloc --implicit-check-not=memref.copy
// RUN: constmemref-opt %s --const-to-llvm | %{run} | FileCheck %s --check-prefix=VALUES

!T = tensor<2xf32>

// CHECK-LABEL: @dead_input(
// CHECK: %[[ONLY:.*]] = memref.alloc
// CHECK: linalg.mul ins(%[[ONLY]], %[[ONLY]] {{.*}} outs(%[[ONLY]]
func.func @dead_input(%x: !T) -> !T {
  %empty = tensor.empty() : !T
  %a = linalg.add ins(%x, %x : !T, !T) outs(%empty : !T) -> !T
  %b = linalg.mul ins(%a, %a : !T, !T) outs(%empty : !T) -> !T
  return %b : !T
}

// CHECK-LABEL: @read_again(
// CHECK-COUNT-2: memref.alloc
func.func @read_again(%x: !T) -> !T {
  %empty = tensor.empty() : !T
  %a = linalg.add ins(%x, %x : !T, !T) outs(%empty : !T) -> !T
  %b = linalg.mul ins(%a, %a : !T, !T) outs(%empty : !T) -> !T
  %c = linalg.sub ins(%b, %a : !T, !T) outs(%empty : !T) -> !T
  return %c : !T
}

// CHECK-LABEL: @splat(
// CHECK: memref.alloc
// CHECK: linalg.fill
// CHECK: memref.alloc
// CHECK: memref.copy
func.func @splat(%x: f32, %i: index) -> (!T, !T) {
  %splat = arith.constant dense<7.0> : !T
  %a = tensor.insert %x into %splat[%i] : !T
  %twin = arith.constant dense<[7.0, 8.0]> : !T
  %b = tensor.insert %x into %twin[%i] : !T
  return %a, %b : !T, !T
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %one = arith.constant 1.0 : f32
  %a, %b = call @splat(%one, %c0) : (f32, index) -> (!T, !T)
  %c = call @dead_input(%a) : (!T) -> !T
  %d = call @read_again(%b) : (!T) -> !T
  %v = vector.transfer_read %c[%c0], %one : !T, vector<2xf32>
  // VALUES: ( 4, 196 )
  vector.print %v : vector<2xf32>
  %w = vector.transfer_read %d[%c0], %one : !T, vector<2xf32>
  // VALUES-NEXT: ( 2, 240 )
  vector.print %w : vector<2xf32>
  return
}
