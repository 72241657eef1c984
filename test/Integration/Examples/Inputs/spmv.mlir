// examples/spmv.mlir as it would be written without const.
func.func @spmv(%pos: memref<?xindex>, %col: memref<?xindex>,
                %val: memref<?xf32>, %x: memref<?xf32>,
                %y: memref<?xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0.0 : f32
  %rows = memref.dim %y, %c0 : memref<?xf32>
  scf.for %i = %c0 to %rows step %c1 {
    %next = arith.addi %i, %c1 : index
    %begin = memref.load %pos[%i] : memref<?xindex>
    %end = memref.load %pos[%next] : memref<?xindex>
    %dot = scf.for %k = %begin to %end step %c1 iter_args(%sum = %zero) -> f32 {
      %j = memref.load %col[%k] : memref<?xindex>
      %a = memref.load %val[%k] : memref<?xf32>
      %b = memref.load %x[%j] : memref<?xf32>
      %product = arith.mulf %a, %b : f32
      %new = arith.addf %sum, %product : f32
      scf.yield %new : f32
    }
    memref.store %dot, %y[%i] : memref<?xf32>
  }
  return
}

memref.global "private" constant @pos : memref<4xindex> = dense<[0, 2, 2, 5]>
memref.global "private" constant @col : memref<5xindex> = dense<[0, 2, 1, 2, 3]>
memref.global "private" constant @val : memref<5xf32> =
    dense<[1.0, 2.0, 3.0, 4.0, 5.0]>
memref.global "private" constant @x : memref<4xf32> =
    dense<[1.0, 10.0, 100.0, 1000.0]>

func.func @main() {
  %pos0 = memref.get_global @pos : memref<4xindex>
  %col0 = memref.get_global @col : memref<5xindex>
  %val0 = memref.get_global @val : memref<5xf32>
  %x0 = memref.get_global @x : memref<4xf32>
  %pos = memref.cast %pos0 : memref<4xindex> to memref<?xindex>
  %col = memref.cast %col0 : memref<5xindex> to memref<?xindex>
  %val = memref.cast %val0 : memref<5xf32> to memref<?xf32>
  %x = memref.cast %x0 : memref<4xf32> to memref<?xf32>
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %y = memref.alloca(%c3) : memref<?xf32>
  call @spmv(%pos, %col, %val, %x, %y)
      : (memref<?xindex>, memref<?xindex>, memref<?xf32>,
         memref<?xf32>, memref<?xf32>) -> ()
  %result = vector.load %y[%c0] : memref<?xf32>, vector<3xf32>
  vector.print %result : vector<3xf32>
  return
}
