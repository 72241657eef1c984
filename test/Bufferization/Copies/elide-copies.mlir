// RUN: constmemref-opt %s --const-elide-copies | FileCheck %s --implicit-check-not=const.
// RUN: constmemref-opt %s --const-to-llvm | %{run} > %t
// RUN: constmemref-opt %s --const-elide-copies --const-to-llvm | %{run} | diff - %t
// RUN: FileCheck %s --check-prefix=PRINTS --match-full-lines < %t

!M = memref<2xi32>

func.func private @show(%m: !M) {
  %x = affine.load %m[0] : !M
  vector.print %x : i32
  return
}

// CHECK-LABEL: @shares
// CHECK-NEXT: call @show(%arg0)
// CHECK-NEXT: return
func.func @shares(%m: !M) {
  %copy = memref.alloc() {alignment = 64} : !M
  memref.copy %m, %copy : !M to !M
  call @show(%copy) : (!M) -> ()
  memref.dealloc %copy : !M
  return
}

// CHECK-LABEL: @source_changes
// CHECK-NEXT: %[[COPY:.*]] = memref.alloc() {alignment = 64 : i64}
// CHECK-NEXT: memref.copy %arg0, %[[COPY]]
// CHECK: memref.dealloc %[[COPY]]
func.func @source_changes(%m: !M, %x: i32) {
  %copy = memref.alloc() {alignment = 64} : !M
  memref.copy %m, %copy : !M to !M
  affine.store %x, %m[0] : !M
  call @show(%copy) : (!M) -> ()
  memref.dealloc %copy : !M
  return
}

// CHECK-LABEL: @moves
// CHECK-NEXT: %[[M:.*]] = memref.alloc()
// CHECK-NEXT: linalg.fill
// CHECK-NEXT: affine.store %arg0, %[[M]][1]
// CHECK-NEXT: return %[[M]]
func.func @moves(%x: i32) -> !M {
  %m = memref.alloc() : !M
  linalg.fill ins(%x : i32) outs(%m : !M)
  %first = memref.alloc() : !M
  memref.copy %m, %first : !M to !M
  memref.dealloc %m : !M
  %second = memref.alloc() : !M
  memref.copy %first, %second : !M to !M
  memref.dealloc %first : !M
  affine.store %x, %second[1] : !M
  return %second : !M
}

// CHECK-LABEL: @kept
func.func @kept(%strided: memref<2xi32, strided<[2]>>, %far: memref<2xi32, 1>, %m: !M) {
  // CHECK: memref.copy %arg0
  %dense = memref.alloc() : !M
  memref.copy %strided, %dense : memref<2xi32, strided<[2]>> to !M
  call @show(%dense) : (!M) -> ()
  // CHECK: memref.copy %arg1
  %near = memref.alloc() : !M
  memref.copy %far, %near : memref<2xi32, 1> to !M
  call @show(%near) : (!M) -> ()
  // CHECK: memref.copy %arg2
  %aligned = memref.alloc() {alignment = 64} : !M
  memref.copy %m, %aligned : !M to !M
  %assumed = memref.assume_alignment %aligned, 64 : !M
  call @show(%assumed) : (!M) -> ()
  // CHECK: memref.copy %arg2
  %packed = memref.alloc() : !M
  memref.copy %m, %packed : !M to !M
  %vector = vector.type_cast %packed : !M to memref<vector<2xi32>>
  %both = memref.load %vector[] : memref<vector<2xi32>>
  // CHECK: memref.copy %arg2
  %used_before = memref.alloc() : !M
  %view = memref.cast %used_before : !M to !M
  memref.copy %m, %used_before : !M to !M
  call @show(%view) : (!M) -> ()
  return
}

func.func @main() {
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %m = call @moves(%one) : (i32) -> !M
  // PRINTS: 1
  call @source_changes(%m, %two) : (!M, i32) -> ()
  // PRINTS-NEXT: 2
  call @shares(%m) : (!M) -> ()
  memref.dealloc %m : !M
  return
}
