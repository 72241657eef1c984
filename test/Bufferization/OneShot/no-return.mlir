// Stock One-Shot crashes on a function that has results and never returns.
// RUN: constmemref-opt %s --const-bufferize --const-deallocate | FileCheck %s

// CHECK: func.func @serve({{.*}}) -> memref<4xf32, strided<[?], offset: ?>>
func.func @serve(%t: tensor<4xf32>, %i: index) -> tensor<4xf32> {
  cf.br ^loop
^loop:
  %x = tensor.extract %t[%i] : tensor<4xf32>
  vector.print %x : f32
  cf.br ^loop
}
