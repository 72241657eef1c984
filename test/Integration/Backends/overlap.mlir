// Const is not immutable: with facts on and LLVM at its best, a const input
// still shows what is written through an output that overlaps it.
// RUN: constmemref-opt %s --const-to-llvm -o %t
// RUN: FileCheck %s --check-prefix=FACTS < %t
// RUN: %{run} -O3 %t | FileCheck %s

// FACTS: llvm.func @add_twice(%{{.*}}: !llvm.ptr {llvm.readonly}, %{{.*}}: !llvm.ptr {llvm.readonly},
func.func @add_twice(%in: !const.memref<i32>, %out: memref<i32>) attributes {no_inline} {
  affine.for %i = 0 to 2 {
    %x = const.load %in[] : !const.memref<i32>
    %y = memref.load %out[] : memref<i32>
    %sum = arith.addi %x, %y : i32
    memref.store %sum, %out[] : memref<i32>
  }
  return
}

func.func @main() {
  %m = memref.alloca() : memref<i32>
  %one = arith.constant 1 : i32
  memref.store %one, %m[] : memref<i32>
  %c = const.cast %m : memref<i32> to !const.memref<i32>
  call @add_twice(%c, %m) : (!const.memref<i32>, memref<i32>) -> ()
  %x = memref.load %m[] : memref<i32>
  // A second load that was folded into the first would give 3.
  // CHECK: {{^}}4{{$}}
  vector.print %x : i32
  return
}
