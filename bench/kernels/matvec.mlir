// y += A * x, accumulating in memory.
func.func @matvec(%A: !const.memref<?x?xf32> {const.immutable},
                  %x: !const.memref<?xf32> {const.immutable},
                  %y: memref<?xf32>) attributes {llvm.emit_c_interface} {
  %plainA = const.borrow %A : !const.memref<?x?xf32>
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %m = memref.dim %plainA, %c0 : memref<?x?xf32>
  %n = memref.dim %plainA, %c1 : memref<?x?xf32>
  scf.for %i = %c0 to %m step %c1 {
    scf.for %j = %c0 to %n step %c1 {
      %a = const.load %A[%i, %j] : !const.memref<?x?xf32>
      %b = const.load %x[%j] : !const.memref<?xf32>
      %s = memref.load %y[%i] : memref<?xf32>
      %p = arith.mulf %a, %b : f32
      %t = arith.addf %s, %p : f32
      memref.store %t, %y[%i] : memref<?xf32>
    }
  }
  return
}
