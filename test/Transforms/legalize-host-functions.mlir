// Legalization types a host's own functions and calls, or says why it cannot.
// RUN: constmemref-test-opt %s --allow-unregistered-dialect --const-legalize-casts \
// RUN:   --verify-diagnostics | FileCheck %s

// CHECK: function_type = (!const.memref<f32>) -> !const.memref<f32>, sym_name = "typed"
"acme.func"() <{sym_name = "typed", function_type = (memref<f32>) -> memref<f32>,
                arg_attrs = [{const.readonly}], res_attrs = [{const.readonly}]}> ({
^bb0(%m: memref<f32>):
  "acme.return"(%m) : (memref<f32>) -> ()
}) : () -> ()

// CHECK: func.func private @kept(memref<f32> {const.readonly})
// expected-remark @below {{@kept keeps 'const.readonly', because 'acme.plain_call' does not take a const type}}
func.func private @kept(memref<f32> {const.readonly})

// expected-remark @below {{@named keeps 'const.readonly', because it may be used other than by a call that this pass sees}}
func.func private @named(memref<f32> {const.readonly})

// expected-remark @below {{@foreign keeps 'const.readonly', because its op is not registered}}
"other.func"() <{sym_name = "foreign", function_type = (memref<f32>) -> (), arg_attrs = [{const.readonly}]}> ({
^bb0(%m: memref<f32>):
  "other.return"() : () -> ()
}) : () -> ()

// CHECK-LABEL: @caller(
func.func @caller(%m: memref<f32>) -> f32 {
  // CHECK: "acme.call"({{.*}}) <{callee = @typed}> : (!const.memref<f32>) -> !const.memref<f32>
  %view = "acme.call"(%m) <{callee = @typed}> : (memref<f32>) -> memref<f32>
  // CHECK: "acme.plain_call"(%arg0)
  // expected-note @below {{let it take one, such as with 'AnyConstOrPlainMemRef'}}
  "acme.plain_call"(%m) <{callee = @kept}> : (memref<f32>) -> ()
  "other.register"() {handler = @named} : () -> ()
  %x = memref.load %view[] : memref<f32>
  return %x : f32
}
