// y[i] = peek(x, i) * sqrt(w[0] / w[1]). The body of peek is in another object file.
func.func private @peek(!const.memref<?xf32>, index) -> f32
func.func @opaque(%x: !const.memref<?xf32> {const.immutable},
                  %w: !const.memref<2xf32> {const.immutable},
                  %y: memref<?xf32>) attributes {llvm.emit_c_interface} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = memref.dim %y, %c0 : memref<?xf32>
  scf.for %i = %c0 to %n step %c1 {
    %v = func.call @peek(%x, %i) : (!const.memref<?xf32>, index) -> f32
    %a = const.load %w[%c0] : !const.memref<2xf32>
    %b = const.load %w[%c1] : !const.memref<2xf32>
    %q = arith.divf %a, %b : f32
    %s = math.sqrt %q : f32
    %r = arith.mulf %v, %s : f32
    memref.store %r, %y[%i] : memref<?xf32>
  }
  return
}
