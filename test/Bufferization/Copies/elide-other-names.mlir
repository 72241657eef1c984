// RUN: constmemref-opt %s --const-elide-copies --const-elide-clones | FileCheck %s

// A copy stays if its source has another name, or if a use needs its alignment. The twin
// of each function lacks just that, and loses its copy.

!M = memref<4xi32>
func.func private @keep(!M)
func.func private @hand_back() -> !M

// CHECK-LABEL: @written_through_result
// CHECK: memref.copy
func.func @written_through_result(%i: index, %x: i32) -> i32 {
  %source = memref.alloc() : !M
  call @keep(%source) : (!M) -> ()
  %same = call @hand_back() : () -> !M
  %copy = memref.alloc() : !M
  memref.copy %source, %copy : !M to !M
  memref.store %x, %same[%i] : !M
  %y = memref.load %copy[%i] : !M
  %z = memref.load %source[%i] : !M
  return %y : i32
}

// CHECK-LABEL: @never_given_away
// CHECK-NOT: memref.copy
func.func @never_given_away(%i: index, %x: i32) -> i32 {
  %source = memref.alloc() : !M
  %other = call @hand_back() : () -> !M
  %copy = memref.alloc() : !M
  memref.copy %source, %copy : !M to !M
  memref.store %x, %other[%i] : !M
  %y = memref.load %copy[%i] : !M
  return %y : i32
}

memref.global "private" @saved : memref<!M>
func.func private @read_saved(%i: index) -> i32 {
  %slot = memref.get_global @saved : memref<!M>
  %m = memref.load %slot[] : memref<!M>
  %x = memref.load %m[%i] : !M
  return %x : i32
}

// CHECK-LABEL: @read_by_callee
// CHECK: memref.copy
func.func @read_by_callee(%i: index, %x: i32) -> i32 {
  %source = memref.alloc() : !M
  call @keep(%source) : (!M) -> ()
  %same = call @hand_back() : () -> !M
  %slot = memref.get_global @saved : memref<!M>
  memref.store %same, %slot[] : memref<!M>
  %copy = memref.alloc() : !M
  memref.copy %source, %copy : !M to !M
  memref.store %x, %copy[%i] : !M
  %y = call @read_saved(%i) : (index) -> i32
  return %y : i32
}

// CHECK-LABEL: @restrict_destination
// CHECK: memref.copy
func.func @restrict_destination(%i: index, %x: i32) -> i32 {
  %source = memref.alloc() : !M
  %copy = memref.alloc() : !M
  memref.copy %source, %copy : !M to !M
  %empty = tensor.empty() : tensor<4xi32>
  %t = linalg.fill ins(%x : i32) outs(%empty : tensor<4xi32>) -> tensor<4xi32>
  %y = memref.load %copy[%i] : !M
  bufferization.materialize_in_destination %t in restrict writable %source : (tensor<4xi32>, !M) -> ()
  return %y : i32
}

// CHECK-LABEL: @other_destination
// CHECK-NOT: memref.copy
func.func @other_destination(%i: index, %x: i32) -> i32 {
  %source = memref.alloc() : !M
  %copy = memref.alloc() : !M
  memref.copy %source, %copy : !M to !M
  %empty = tensor.empty() : tensor<4xi32>
  %t = linalg.fill ins(%x : i32) outs(%empty : tensor<4xi32>) -> tensor<4xi32>
  %y = memref.load %copy[%i] : !M
  bufferization.materialize_in_destination %t in writable %source : (tensor<4xi32>, !M) -> ()
  return %y : i32
}

// The first copy may go, so it proves nothing of the second one's source.
// CHECK-LABEL: @chain
// CHECK: %[[COPY:.*]] = memref.alloc() {alignment = 64
// CHECK: vector.load %[[COPY]]
func.func @chain(%m: !M, %i: index) -> vector<4xi32> {
  %first = memref.alloc() {alignment = 64} : !M
  memref.copy %m, %first : !M to !M
  %second = memref.alloc() {alignment = 64} : !M
  memref.copy %first, %second : !M to !M
  %v = vector.load %second[%i] {alignment = 16} : !M, vector<4xi32>
  return %v : vector<4xi32>
}

func.func private @aligned(%m: !M {llvm.align = 64}) { return }
func.func private @unaligned(%m: !M) { return }

// CHECK-LABEL: @parameters
// CHECK: call @aligned(%alloc)
// CHECK: call @unaligned(%arg0)
func.func @parameters(%m: !M) {
  %a = memref.alloc() {alignment = 64} : !M
  memref.copy %m, %a : !M to !M
  call @aligned(%a) : (!M) -> ()
  %b = memref.alloc() {alignment = 64} : !M
  memref.copy %m, %b : !M to !M
  call @unaligned(%b) : (!M) -> ()
  return
}

// The tensor is updated in place, so its buffer is the memref that the callee writes.
// CHECK-LABEL: @snapshot
// CHECK: const.clone
func.func private @snapshot(%in: !const.memref<4xi32>, %out: !M, %i: index, %x: i32) -> i32 {
  %old = const.clone %in : !const.memref<4xi32> to !M
  memref.store %x, %out[%i] : !M
  %y = memref.load %old[%i] : !M
  return %y : i32
}
func.func @shown_as_tensor(%i: index, %x: i32) -> i32 {
  %m = memref.alloc() : !M
  %t = bufferization.to_tensor %m restrict writable : !M to tensor<4xi32>
  %u = tensor.insert %x into %t[%i] : tensor<4xi32>
  %buffer = bufferization.to_buffer %u read_only : tensor<4xi32> to !M
  %view = const.cast %buffer : !M to !const.memref<4xi32>
  %y = call @snapshot(%view, %m, %i, %x) : (!const.memref<4xi32>, !M, index, i32) -> i32
  return %y : i32
}
