// y = A * x, with A in compressed sparse row form. Row i holds the entries from
// pos[i] up to pos[i + 1].
func.func @spmv(%pos: !const.memref<?xindex>, %col: !const.memref<?xindex>,
                %val: !const.memref<?xf32>, %x: !const.memref<?xf32>,
                %y: memref<?xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0.0 : f32
  %rows = memref.dim %y, %c0 : memref<?xf32>
  scf.for %i = %c0 to %rows step %c1 {
    %next = arith.addi %i, %c1 : index
    %begin = const.load %pos[%i] : !const.memref<?xindex>
    %end = const.load %pos[%next] : !const.memref<?xindex>
    %dot = scf.for %k = %begin to %end step %c1 iter_args(%sum = %zero) -> f32 {
      %j = const.load %col[%k] : !const.memref<?xindex>
      %a = const.load %val[%k] : !const.memref<?xf32>
      %b = const.load %x[%j] : !const.memref<?xf32>
      %product = arith.mulf %a, %b : f32
      %new = arith.addf %sum, %product : f32
      scf.yield %new : f32
    }
    memref.store %dot, %y[%i] : memref<?xf32>
  }
  return
}

// 1 . 2 .
// . . . .
// . 3 4 5
memref.global "private" constant @pos : memref<4xindex> = dense<[0, 2, 2, 5]>
memref.global "private" constant @col : memref<5xindex> = dense<[0, 2, 1, 2, 3]>
memref.global "private" constant @val : memref<5xf32> =
    dense<[1.0, 2.0, 3.0, 4.0, 5.0]>
memref.global "private" constant @x : memref<4xf32> =
    dense<[1.0, 10.0, 100.0, 1000.0]>

// Prints ( 201, 0, 5430 ).
func.func @main() {
  %pos0 = const.get_global @pos : !const.memref<4xindex>
  %col0 = const.get_global @col : !const.memref<5xindex>
  %val0 = const.get_global @val : !const.memref<5xf32>
  %x0 = const.get_global @x : !const.memref<4xf32>
  %pos = const.cast %pos0 : !const.memref<4xindex> to !const.memref<?xindex>
  %col = const.cast %col0 : !const.memref<5xindex> to !const.memref<?xindex>
  %val = const.cast %val0 : !const.memref<5xf32> to !const.memref<?xf32>
  %x = const.cast %x0 : !const.memref<4xf32> to !const.memref<?xf32>
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %y = memref.alloca(%c3) : memref<?xf32>
  call @spmv(%pos, %col, %val, %x, %y)
      : (!const.memref<?xindex>, !const.memref<?xindex>, !const.memref<?xf32>,
         !const.memref<?xf32>, memref<?xf32>) -> ()
  %result = vector.load %y[%c0] : memref<?xf32>, vector<3xf32>
  vector.print %result : vector<3xf32>
  return
}
