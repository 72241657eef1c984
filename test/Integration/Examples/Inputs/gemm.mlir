// examples/gemm.mlir as it would be written without const.
!Matrix = memref<?x?xf32, strided<[?, ?], offset: ?>>

func.func @sgemm(%alpha: f32, %a: !Matrix, %b: !Matrix, %beta: f32,
                 %c: !Matrix) attributes {llvm.emit_c_interface} {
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
        ins(%a, %b : !Matrix, !Matrix) outs(%c : !Matrix) {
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

func.func @main() {
  %a0 = memref.get_global @a : memref<2x3xf32>
  %b0 = memref.get_global @b : memref<3x2xf32>
  %c0 = memref.get_global @c : memref<2x2xf32>
  %a = memref.cast %a0 : memref<2x3xf32> to !Matrix
  %b = memref.cast %b0 : memref<3x2xf32> to !Matrix
  %c = memref.cast %c0 : memref<2x2xf32> to !Matrix
  %alpha = arith.constant 2.0 : f32
  %beta = arith.constant 3.0 : f32
  call @sgemm(%alpha, %a, %b, %beta, %c)
      : (f32, !Matrix, !Matrix, f32, !Matrix) -> ()
  %i = arith.constant 0 : index
  %result = vector.transfer_read %c0[%i, %i], %beta
      : memref<2x2xf32>, vector<2x2xf32>
  vector.print %result : vector<2x2xf32>
  return
}
