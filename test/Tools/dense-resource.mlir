// Weights in a resource come out of every pass as they went in, from text and
// from bytecode, and the program that uses them still runs.

// RUN: constmemref-opt %s --emit-bytecode -o %t.mlirbc
// RUN: %{python} %S/Inputs/each_pass.py %s | FileCheck %s
// CHECK: checked {{[1-9][0-9]*}} passes
// RUN: constmemref-opt --const-to-llvm %t.mlirbc | %{run} | FileCheck --check-prefix=RESULT %s
// RESULT: ( 1, 2 )

memref.global "private" constant @weights : memref<2xf32> = dense_resource<blob>

func.func @main() {
  %c = const.get_global @weights : !const.memref<2xf32>
  %m = const.borrow %c : !const.memref<2xf32>
  %i = arith.constant 0 : index
  %v = vector.load %m[%i] : memref<2xf32>, vector<2xf32>
  vector.print %v : vector<2xf32>
  return
}

{-#
  dialect_resources: {
    builtin: {
      blob: "0x040000000000803F00000040"
    }
  }
#-}
