// C = alpha * A * B + beta * C, with the contract of cblas_sgemm: A and B are
// const, and are not read if alpha is 0; C is not read if beta is 0. The
// strides stand for the leading dimensions and the transposition flags.
// gemm.c and gemm.rs call it.

!Matrix = memref<?x?xf32, strided<[?, ?], offset: ?>>
!ConstMatrix = !const.memref<?x?xf32, strided<[?, ?], offset: ?>>

func.func @sgemm(%alpha: f32, %a: !ConstMatrix, %b: !ConstMatrix, %beta: f32,
                 %c: !Matrix) attributes {llvm.emit_c_interface} {
  %ma = const.borrow %a : !ConstMatrix
  %mb = const.borrow %b : !ConstMatrix
  %zero = arith.constant 0.0 : f32
  %overwrite = arith.cmpf oeq, %beta, %zero : f32
  scf.if %overwrite {
    linalg.fill ins(%zero : f32) outs(%c : !Matrix)
  } else {
    linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>],
                    iterator_types = ["parallel", "parallel"]}
        outs(%c : !Matrix) {
    ^bb0(%old: f32):
      %scaled = arith.mulf %beta, %old : f32
      linalg.yield %scaled : f32
    }
  }
  %multiply = arith.cmpf une, %alpha, %zero : f32
  scf.if %multiply {
    linalg.generic {indexing_maps = [affine_map<(i, k, j) -> (i, k)>,
                                     affine_map<(i, k, j) -> (k, j)>,
                                     affine_map<(i, k, j) -> (i, j)>],
                    iterator_types = ["parallel", "reduction", "parallel"]}
        ins(%ma, %mb : !Matrix, !Matrix) outs(%c : !Matrix) {
    ^bb0(%x: f32, %y: f32, %sum: f32):
      %scaled = arith.mulf %alpha, %x : f32
      %product = arith.mulf %scaled, %y : f32
      %next = arith.addf %sum, %product : f32
      linalg.yield %next : f32
    }
  }
  return
}

memref.global "private" constant @a : memref<2x3xf32> =
    dense<[[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]>
memref.global "private" constant @b : memref<3x2xf32> =
    dense<[[7.0, 8.0], [9.0, 10.0], [11.0, 12.0]]>
memref.global "private" @c : memref<2x2xf32> = dense<[[1.0, 2.0], [3.0, 4.0]]>

// Prints ( ( 119, 134 ), ( 287, 320 ) ).
func.func @main() {
  %a0 = const.get_global @a : !const.memref<2x3xf32>
  %b0 = const.get_global @b : !const.memref<3x2xf32>
  %c0 = memref.get_global @c : memref<2x2xf32>
  %a = const.cast %a0 : !const.memref<2x3xf32> to !ConstMatrix
  %b = const.cast %b0 : !const.memref<3x2xf32> to !ConstMatrix
  %c = memref.cast %c0 : memref<2x2xf32> to !Matrix
  %alpha = arith.constant 2.0 : f32
  %beta = arith.constant 3.0 : f32
  call @sgemm(%alpha, %a, %b, %beta, %c)
      : (f32, !ConstMatrix, !ConstMatrix, f32, !Matrix) -> ()
  %i = arith.constant 0 : index
  %result = vector.transfer_read %c0[%i, %i], %beta
      : memref<2x2xf32>, vector<2x2xf32>
  vector.print %result : vector<2x2xf32>
  return
}
