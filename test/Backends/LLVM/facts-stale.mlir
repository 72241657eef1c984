// A fact kept by position must not land on another argument.
// RUN: constmemref-opt %s --split-input-file --verify-diagnostics --const-erase=keep-facts \
// RUN:   --remove-dead-values --buffer-results-to-out-params --convert-to-llvm --const-apply-facts \
// RUN: | FileCheck %s --implicit-check-not=readonly --implicit-check-not=constmemref

// CHECK: llvm.func @shifted
// expected-warning @+2 {{dropping the const facts of 'shifted', whose signature has changed}}
// expected-note @+1 {{they were recorded for '(memref<f32>, memref<f32>, f32) -> ()'}}
func.func private @shifted(%unused: !const.memref<f32>, %out: memref<f32>, %x: f32) {
  memref.store %x, %out[] : memref<f32>
  return
}
func.func @caller(%m: memref<f32>, %x: f32) {
  %c = const.cast %m : memref<f32> to !const.memref<f32>
  call @shifted(%c, %m, %x) : (!const.memref<f32>, memref<f32>, f32) -> ()
  return
}

// -----

// One descriptor is left, which looks like two bare pointers and an index.
// expected-warning @+2 {{dropping the const facts of 'lookalike'}}
// expected-note @+1 {{they were recorded for}}
func.func private @lookalike(%out: memref<f32>, %unused: !const.memref<f32>, %i: index) {
  %x = arith.constant 1.0 : f32
  memref.store %x, %out[] : memref<f32>
  return
}
func.func @caller(%m: memref<f32>, %i: index) {
  %c = const.cast %m : memref<f32> to !const.memref<f32>
  call @lookalike(%m, %c, %i) : (memref<f32>, !const.memref<f32>, index) -> ()
  return
}

// -----

// One argument goes and another of its type comes.
// expected-warning @+2 {{dropping the const facts of 'replaced'}}
// expected-note @+1 {{they were recorded for}}
func.func private @replaced(%unused: !const.memref<f32>) -> memref<f32> {
  %m = memref.alloc() : memref<f32>
  return %m : memref<f32>
}
func.func @caller(%m: memref<f32>) -> f32 {
  %c = const.cast %m : memref<f32> to !const.memref<f32>
  %r = call @replaced(%c) : (!const.memref<f32>) -> memref<f32>
  %x = memref.load %r[] : memref<f32>
  return %x : f32
}

// -----

// CHECK: llvm.func @unchanged(%{{.*}}: !llvm.ptr {llvm.readonly}, %{{.*}}: !llvm.ptr {llvm.readonly},
func.func @unchanged(%unused: !const.memref<f32>) {
  return
}
