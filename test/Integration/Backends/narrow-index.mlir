// Every dialect takes the width of an index from the data layout.
// RUN: constmemref-opt %s --const-to-llvm -o %t.mlir
// RUN: FileCheck %s --check-prefix=IR < %t.mlir
// The runner does not know the dlti dialect.
// RUN: sed 's/^module attributes.*/module {/' %t.mlir | mlir-runner --entry-point-result=f32 | FileCheck %s

// IR: llvm.func @sum({{.*}}: i32) -> f32
// CHECK: 1.5{{0*}}e+01
module attributes {dlti.dl_spec = #dlti.dl_spec<index = 32 : i32>} {
  memref.global "private" constant @table : memref<4xf32> = dense<[1.0, 2.0, 4.0, 8.0]>

  func.func @sum(%c: !const.memref<?xf32>) -> f32 {
    %c0 = arith.constant 0 : index
    %c2 = index.constant 2
    %zero = arith.constant 0.0 : f32
    %m = const.borrow %c : !const.memref<?xf32>
    %size = memref.dim %m, %c0 : memref<?xf32>
    %total = scf.for %i = %c0 to %size step %c2 iter_args(%sum = %zero) -> f32 {
      %pair = vector.load %m[%i] : memref<?xf32>, vector<2xf32>
      %next = vector.reduction <add>, %pair, %sum : vector<2xf32> into f32
      scf.yield %next : f32
    }
    return %total : f32
  }

  func.func @main() -> f32 {
    %table = memref.get_global @table : memref<4xf32>
    %c = const.cast %table : memref<4xf32> to !const.memref<?xf32>
    %total = call @sum(%c) : (!const.memref<?xf32>) -> f32
    return %total : f32
  }
}
