// RUN: constmemref-opt %s --const-erase --allow-unregistered-dialect --split-input-file --verify-diagnostics

func.func @from_tensor(%t: tensor<f32>) {
  // expected-error @+2 {{cannot erase 'const.from_tensor': no stock op keeps its meaning}}
  // expected-note @+1 {{run '--const-bufferize' first}}
  %c = const.from_tensor %t : tensor<f32> to !const.memref<f32>
  return
}

// -----

func.func @to_tensor(%c: !const.memref<f32>) {
  // expected-error @+2 {{cannot erase 'const.to_tensor': no stock op keeps its meaning}}
  // expected-note @+1 {{run '--const-bufferize' first}}
  %t = const.to_tensor %c : !const.memref<f32> to tensor<f32>
  return
}

// -----

// expected-error @+1 {{type 'tensor<2x!const.memref<f32>>' would be invalid without const}}
func.func @tensor_of_views(%t: tensor<2x!const.memref<f32>>) {
  return
}

// -----

// expected-error @+1 {{an attribute of 'func.func' would be invalid without const}}
func.func private @tensor_of_views(tensor<2x!const.memref<f32>>)

// -----

// expected-error @+1 {{cannot erase a view of itself}}
%c = const.cast %c : !const.memref<f32> to !const.memref<f32>

// -----

// expected-error @+1 {{cannot check 'const.readonly' on 'util.func': an unregistered function needs}}
"util.func"() <{sym_name = "f", arg_attrs = [{const.readonly}]}> ({
^bb0(%m: memref<f32>):
  "util.return"() : () -> ()
}) : () -> ()
