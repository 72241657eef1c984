// examples/matvec.mlir as it would be written without const.
func.func @matvec(%a: memref<?x?xf32>, %x: memref<?xf32>,
                  %y: memref<?xf32>) {
  linalg.matvec ins(%a, %x : memref<?x?xf32>, memref<?xf32>)
                outs(%y : memref<?xf32>)
  return
}

memref.global "private" constant @a : memref<2x3xf32> =
    dense<[[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]>
memref.global "private" constant @x : memref<3xf32> = dense<[1.0, 10.0, 100.0]>

func.func @main() {
  %a0 = memref.get_global @a : memref<2x3xf32>
  %x0 = memref.get_global @x : memref<3xf32>
  %a = memref.cast %a0 : memref<2x3xf32> to memref<?x?xf32>
  %x = memref.cast %x0 : memref<3xf32> to memref<?xf32>
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %zero = arith.constant 0.0 : f32
  %y = memref.alloca(%c2) : memref<?xf32>
  linalg.fill ins(%zero : f32) outs(%y : memref<?xf32>)
  call @matvec(%a, %x, %y)
      : (memref<?x?xf32>, memref<?xf32>, memref<?xf32>) -> ()
  %result = vector.load %y[%c0] : memref<?xf32>, vector<2xf32>
  vector.print %result : vector<2xf32>
  return
}
