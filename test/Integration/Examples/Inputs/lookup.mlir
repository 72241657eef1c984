// examples/lookup.mlir as it would be written without const.
memref.global "private" constant @bits : memref<16xi32> =
    dense<[0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4]>

func.func @table() -> memref<16xi32> {
  %table = memref.get_global @bits : memref<16xi32>
  return %table : memref<16xi32>
}

func.func @popcount(%word: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %c15 = arith.constant 15 : index
  %c32 = arith.constant 32 : index
  %zero = arith.constant 0 : i32
  %table = call @table() : () -> memref<16xi32>
  %count = scf.for %at = %c0 to %c32 step %c4 iter_args(%sum = %zero) -> i32 {
    %shifted = arith.shrui %word, %at : index
    %nibble = arith.andi %shifted, %c15 : index
    %bits = memref.load %table[%nibble] : memref<16xi32>
    %next = arith.addi %sum, %bits : i32
    scf.yield %next : i32
  }
  return %count : i32
}

func.func @main() {
  %word = arith.constant 0xDEADBEEF : index
  %count = call @popcount(%word) : (index) -> i32
  vector.print %count : i32
  return
}
