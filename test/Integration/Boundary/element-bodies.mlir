// REQUIRES: clang, valgrind
// RUN: %{python} %S/Inputs/check_boundary.py %s %t

// A body that runs once for each element sees a tensor from outside unchanged.
// prints: 2 2 2
// copies: 3
func.func private @ext_one() -> f32 attributes {llvm.emit_c_interface}

func.func private @double(%m: memref<4xf32>) -> f32 {
  %c0 = arith.constant 0 : index
  %x = memref.load %m[%c0] : memref<4xf32>
  %y = arith.addf %x, %x : f32
  memref.store %y, %m[%c0] : memref<4xf32>
  return %y : f32
}

func.func @clone_in_generic(%t: tensor<4xf32>) -> tensor<4xf32> {
  %empty = tensor.empty() : tensor<4xf32>
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      outs(%empty : tensor<4xf32>) {
  ^bb0(%unused: f32):
    %view = const.from_tensor %t : tensor<4xf32> to !const.memref<4xf32>
    %own = const.clone %view : !const.memref<4xf32> to memref<4xf32>
    %y = func.call @double(%own) : (memref<4xf32>) -> f32
    linalg.yield %y : f32
  } -> tensor<4xf32>
  return %r : tensor<4xf32>
}

func.func @clone_in_generate(%t: tensor<4xf32>) -> tensor<4xf32> {
  %r = tensor.generate {
  ^bb0(%i: index):
    %view = const.from_tensor %t : tensor<4xf32> to !const.memref<4xf32>
    %own = const.clone %view : !const.memref<4xf32> to memref<4xf32>
    %y = func.call @double(%own) : (memref<4xf32>) -> f32
    tensor.yield %y : f32
  } : tensor<4xf32>
  return %r : tensor<4xf32>
}

func.func @insert_in_generate(%t: tensor<4xf32>, %at: index) -> tensor<4xf32> {
  %c0 = arith.constant 0 : index
  %r = tensor.generate {
  ^bb0(%i: index):
    %x = tensor.extract %t[%c0] : tensor<4xf32>
    %y = arith.addf %x, %x : f32
    %new = tensor.insert %y into %t[%at] : tensor<4xf32>
    %z = tensor.extract %new[%c0] : tensor<4xf32>
    tensor.yield %z : f32
  } : tensor<4xf32>
  return %r : tensor<4xf32>
}

func.func @print_last(%t: tensor<4xf32>) {
  %c3 = arith.constant 3 : index
  %last = tensor.extract %t[%c3] : tensor<4xf32>
  vector.print %last : f32
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %one = call @ext_one() : () -> f32
  %t = tensor.splat %one : tensor<4xf32>
  %a = call @clone_in_generic(%t) : (tensor<4xf32>) -> tensor<4xf32>
  call @print_last(%a) : (tensor<4xf32>) -> ()
  %b = call @clone_in_generate(%t) : (tensor<4xf32>) -> tensor<4xf32>
  call @print_last(%b) : (tensor<4xf32>) -> ()
  %c = call @insert_in_generate(%t, %c0) : (tensor<4xf32>, index) -> tensor<4xf32>
  call @print_last(%c) : (tensor<4xf32>) -> ()
  return
}
