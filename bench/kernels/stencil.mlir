// Sum of the four neighbours of each interior point. No accumulation in memory.
func.func @stencil(%u: !const.memref<?x?xf32> {const.immutable},
                   %v: memref<?x?xf32>) attributes {llvm.emit_c_interface} {
  %plainU = const.borrow %u : !const.memref<?x?xf32>
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %m = memref.dim %plainU, %c0 : memref<?x?xf32>
  %n = memref.dim %plainU, %c1 : memref<?x?xf32>
  %m1 = arith.subi %m, %c1 : index
  %n1 = arith.subi %n, %c1 : index
  scf.for %i = %c1 to %m1 step %c1 {
    scf.for %j = %c1 to %n1 step %c1 {
      %im = arith.subi %i, %c1 : index
      %ip = arith.addi %i, %c1 : index
      %jm = arith.subi %j, %c1 : index
      %jp = arith.addi %j, %c1 : index
      %a = const.load %u[%im, %j] : !const.memref<?x?xf32>
      %b = const.load %u[%ip, %j] : !const.memref<?x?xf32>
      %c = const.load %u[%i, %jm] : !const.memref<?x?xf32>
      %d = const.load %u[%i, %jp] : !const.memref<?x?xf32>
      %s = arith.addf %a, %b : f32
      %t = arith.addf %c, %d : f32
      %r = arith.addf %s, %t : f32
      memref.store %r, %v[%i, %j] : memref<?x?xf32>
    }
  }
  return
}
