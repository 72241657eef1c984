// y += A * x. The signature says that only y is written.
func.func @matvec(%a: !const.memref<?x?xf32>, %x: !const.memref<?xf32>,
                  %y: memref<?xf32>) {
  %ma = const.borrow %a : !const.memref<?x?xf32>
  %mx = const.borrow %x : !const.memref<?xf32>
  linalg.matvec ins(%ma, %mx : memref<?x?xf32>, memref<?xf32>)
                outs(%y : memref<?xf32>)
  return
}

memref.global "private" constant @a : memref<2x3xf32> =
    dense<[[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]>
memref.global "private" constant @x : memref<3xf32> = dense<[1.0, 10.0, 100.0]>

// Prints ( 321, 654 ).
func.func @main() {
  %a0 = const.get_global @a : !const.memref<2x3xf32>
  %x0 = const.get_global @x : !const.memref<3xf32>
  %a = const.cast %a0 : !const.memref<2x3xf32> to !const.memref<?x?xf32>
  %x = const.cast %x0 : !const.memref<3xf32> to !const.memref<?xf32>
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %zero = arith.constant 0.0 : f32
  %y = memref.alloca(%c2) : memref<?xf32>
  linalg.fill ins(%zero : f32) outs(%y : memref<?xf32>)
  call @matvec(%a, %x, %y)
      : (!const.memref<?x?xf32>, !const.memref<?xf32>, memref<?xf32>) -> ()
  %result = vector.load %y[%c0] : memref<?xf32>, vector<2xf32>
  vector.print %result : vector<2xf32>
  return
}
