// A view has the layout that its type says, whatever buffer the tensor gets.
// RUN: constmemref-opt %s --const-to-llvm | %{run} | FileCheck %s

func.func private @printMemrefF32(!const.memref<*xf32>)

func.func private @dense(%t: tensor<?x?xf32>) {
  %view = const.from_tensor %t : tensor<?x?xf32> to !const.memref<?x?xf32>
  %c1 = arith.constant 1 : index
  %x = const.load %view[%c1, %c1] : !const.memref<?x?xf32>
  vector.print %x : f32
  return
}

func.func private @by_columns(%t: tensor<2x?xf32>) {
  %view = const.from_tensor %t : tensor<2x?xf32> to !const.memref<2x?xf32, strided<[1, ?], offset: 5>>
  %any = const.cast %view : !const.memref<2x?xf32, strided<[1, ?], offset: 5>> to !const.memref<*xf32>
  call @printMemrefF32(%any) : (!const.memref<*xf32>) -> ()
  return
}

func.func @main() {
  %t = arith.constant dense<[[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]> : tensor<2x3xf32>

  // CHECK: 5
  %whole = tensor.cast %t : tensor<2x3xf32> to tensor<?x?xf32>
  call @dense(%whole) : (tensor<?x?xf32>) -> ()

  // The offset is zero and the inner stride one, but the rows are apart.
  // CHECK-NEXT: 5
  %left = tensor.extract_slice %t[0, 0] [2, 2] [1, 1] : tensor<2x3xf32> to tensor<2x2xf32>
  %narrow = tensor.cast %left : tensor<2x2xf32> to tensor<?x?xf32>
  call @dense(%narrow) : (tensor<?x?xf32>) -> ()

  // CHECK-NEXT: 6
  %right = tensor.extract_slice %t[0, 1] [2, 2] [1, 1] : tensor<2x3xf32> to tensor<2x2xf32>
  %shifted = tensor.cast %right : tensor<2x2xf32> to tensor<?x?xf32>
  call @dense(%shifted) : (tensor<?x?xf32>) -> ()

  // CHECK-NEXT: offset = 5 sizes = [2, 3] strides = [1,
  // CHECK-NEXT: [1, 2, 3]
  // CHECK-NEXT: [4, 5, 6]
  %rows = tensor.cast %t : tensor<2x3xf32> to tensor<2x?xf32>
  call @by_columns(%rows) : (tensor<2x?xf32>) -> ()
  return
}
