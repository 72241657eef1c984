// y += A * x with A in CSR form, accumulating in memory.
func.func @spmv(%pos: !const.memref<?xi32> {const.immutable},
                %col: !const.memref<?xi32> {const.immutable},
                %val: !const.memref<?xf32> {const.immutable},
                %x: !const.memref<?xf32> {const.immutable},
                %y: memref<?xf32>) attributes {llvm.emit_c_interface} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %m = memref.dim %y, %c0 : memref<?xf32>
  scf.for %i = %c0 to %m step %c1 {
    %i1 = arith.addi %i, %c1 : index
    %lo32 = const.load %pos[%i] : !const.memref<?xi32>
    %hi32 = const.load %pos[%i1] : !const.memref<?xi32>
    %lo = arith.index_cast %lo32 : i32 to index
    %hi = arith.index_cast %hi32 : i32 to index
    scf.for %k = %lo to %hi step %c1 {
      %j32 = const.load %col[%k] : !const.memref<?xi32>
      %j = arith.index_cast %j32 : i32 to index
      %a = const.load %val[%k] : !const.memref<?xf32>
      %b = const.load %x[%j] : !const.memref<?xf32>
      %s = memref.load %y[%i] : memref<?xf32>
      %p = arith.mulf %a, %b : f32
      %t = arith.addf %s, %p : f32
      memref.store %t, %y[%i] : memref<?xf32>
    }
  }
  return
}
