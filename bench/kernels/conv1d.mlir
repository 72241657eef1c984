// y[i] += sum over k of x[i + k] * w[k], nine taps, accumulating in memory.
func.func @conv1d(%x: !const.memref<?xf32> {const.immutable},
                  %w: !const.memref<9xf32> {const.immutable},
                  %y: memref<?xf32>) attributes {llvm.emit_c_interface} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c9 = arith.constant 9 : index
  %n = memref.dim %y, %c0 : memref<?xf32>
  scf.for %i = %c0 to %n step %c1 {
    scf.for %k = %c0 to %c9 step %c1 {
      %j = arith.addi %i, %k : index
      %a = const.load %x[%j] : !const.memref<?xf32>
      %b = const.load %w[%k] : !const.memref<9xf32>
      %s = memref.load %y[%i] : memref<?xf32>
      %p = arith.mulf %a, %b : f32
      %t = arith.addf %s, %p : f32
      memref.store %t, %y[%i] : memref<?xf32>
    }
  }
  return
}
