// C += A * B in i-k-j order.
func.func @gemm(%A: !const.memref<?x?xf32> {const.immutable},
                %B: !const.memref<?x?xf32> {const.immutable},
                %C: memref<?x?xf32>) attributes {llvm.emit_c_interface} {
  %plainA = const.borrow %A : !const.memref<?x?xf32>
  %plainB = const.borrow %B : !const.memref<?x?xf32>
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %m = memref.dim %plainA, %c0 : memref<?x?xf32>
  %l = memref.dim %plainA, %c1 : memref<?x?xf32>
  %n = memref.dim %plainB, %c1 : memref<?x?xf32>
  scf.for %i = %c0 to %m step %c1 {
    scf.for %k = %c0 to %l step %c1 {
      scf.for %j = %c0 to %n step %c1 {
        %a = const.load %A[%i, %k] : !const.memref<?x?xf32>
        %b = const.load %B[%k, %j] : !const.memref<?x?xf32>
        %s = memref.load %C[%i, %j] : memref<?x?xf32>
        %p = arith.mulf %a, %b : f32
        %t = arith.addf %s, %p : f32
        memref.store %t, %C[%i, %j] : memref<?x?xf32>
      }
    }
  }
  return
}
