// An OpenMP kernel runs on two threads, and with facts its loop needs no check for overlap.

// REQUIRES: clang, openmp
// DEFINE: %{parallel} = constmemref-opt %s --const-infer --convert-linalg-to-parallel-loops --convert-scf-to-openmp=num-threads=2
// DEFINE: %{optimize} = mlir-translate --mlir-to-llvmir | clang -O3 --target=x86_64-linux-gnu -Wno-override-module -x ir - -S -emit-llvm -o -
// RUN: %{parallel} --const-to-llvm | %{run} -O3 --shared-libs=%{llvm-lib}/libomp.so | FileCheck %s
// RUN: %{parallel} --symbol-privatize --const-to-llvm | %{optimize} | FileCheck %s --check-prefix=FACTS
// RUN: %{parallel} --symbol-privatize --const-to-llvm=facts=false | %{optimize} | FileCheck %s --check-prefix=PLAIN

// FACTS: define internal void @add..omp_par
// FACTS-NOT: memcheck
// FACTS: fadd <4 x float>
// PLAIN: define internal void @add..omp_par
// PLAIN: memcheck

!M = memref<?xf32>
func.func private @omp_get_thread_num() -> i32

func.func private @add(%a: !M, %b: !M, %out: !M) {
  linalg.add ins(%a, %b : !M, !M) outs(%out : !M)
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = arith.constant 1000 : index
  %last = arith.constant 999 : index
  %threads = memref.alloc(%n) : !M
  %counts = memref.alloc(%n) : !M
  %out = memref.alloc(%n) : !M
  // The body has a loop and stack memory, which the stock lowering cannot take together.
  scf.parallel (%i) = (%c0) to (%n) step (%c1) {
    %thread = func.call @omp_get_thread_num() : () -> i32
    %number = arith.sitofp %thread : i32 to f32
    memref.store %number, %threads[%i] : !M
    %count = memref.alloca() : memref<f32>
    %step = arith.constant 2.0 : f32
    memref.store %step, %count[] : memref<f32>
    scf.for %j = %c0 to %i step %c1 {
      %old = memref.load %count[] : memref<f32>
      %new = arith.addf %old, %step : f32
      memref.store %new, %count[] : memref<f32>
    }
    memref.copy %count, %count : memref<f32> to memref<f32>
    %total = memref.load %count[] : memref<f32>
    memref.store %total, %counts[%i] : !M
  }
  call @add(%threads, %counts, %out) : (!M, !M, !M) -> ()
  // CHECK: {{^2$}}
  %first = memref.load %out[%c0] : !M
  vector.print %first : f32
  // CHECK-NEXT: {{^2001$}}
  %end = memref.load %out[%last] : !M
  vector.print %end : f32
  return
}
