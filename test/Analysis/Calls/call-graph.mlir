// Where the call graph's knowledge ends.
// RUN: not constmemref-opt %s --allow-unregistered-dialect --const-verify 2>&1 | FileCheck %s --implicit-check-not=error: --implicit-check-not=warning:

!plain = memref<4xi32>
!function = (!plain) -> ()

func.func @weak(%m: !plain) attributes {llvm.linkage = #llvm.linkage<weak>} { return }
func.func @linkonce(%m: !plain) attributes {llvm.linkage = #llvm.linkage<linkonce>} { return }
func.func @weak_odr(%m: !plain) attributes {llvm.linkage = #llvm.linkage<weak_odr>} { return }
func.func @weak_reader(%m: !plain {const.readonly}) attributes {llvm.linkage = #llvm.linkage<weak>} { return }

func.func @replaceable_bodies(%r: !plain {const.readonly}) {
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'func.call' passes read-only memory to @weak, which the linker may replace by a function that changes it (rule C5)
  call @weak(%r) : !function
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'func.call' passes read-only memory to @linkonce, which the linker may replace by a function that changes it (rule C5)
  call @linkonce(%r) : !function
  call @weak_odr(%r) : !function
  call @weak_reader(%r) : !function
  return
}

memref.global "private" constant @table : !plain = dense<1>
func.func private @wrapped() -> !plain attributes {llvm.emit_c_interface} {
  %g = memref.get_global @table : !plain
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'func.return' returns read-only memory as a mutable memref, which the callers of @wrapped may write (rule C5)
  return %g : !plain
}
func.func private @not_wrapped() -> !plain {
  %g = memref.get_global @table : !plain
  return %g : !plain
}

func.func private @reader(%m: !plain) { return }

func.func @unknown_branch(%r: !plain {const.readonly}, %other: !function, %p: i1) {
  %f = constant @reader : !function
  cf.cond_br %p, ^join(%f : !function), ^jump
^jump:
  "acme.jump"(%other)[^join] : (!function) -> ()
^join(%g: !function):
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'func.call_indirect' passes read-only memory to an unknown callee (rule C5)
  call_indirect %g(%r) : !function
  return
}

func.func @known_branch(%r: !plain {const.readonly}, %p: i1) {
  %f = constant @reader : !function
  cf.cond_br %p, ^join(%f : !function), ^jump
^jump:
  cf.br ^join(%f : !function)
^join(%g: !function):
  call_indirect %g(%r) : !function
  return
}

func.func @unknown_terminator(%r: !plain {const.readonly}, %other: !function, %p: i1) {
  %f = constant @reader : !function
  %g = scf.execute_region -> !function {
    cf.cond_br %p, ^known, ^unknown
  ^known:
    scf.yield %f : !function
  ^unknown:
    "acme.yield"(%other) : (!function) -> ()
  }
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'func.call_indirect' passes read-only memory to an unknown callee (rule C5)
  call_indirect %g(%r) : !function
  return
}

// An unknown callee may be one of our functions whose address went out of sight.
func.func private @step(%from: !const.memref<4xi32> {const.immutable}, %to: !plain) { return }
func.func @publish() -> ((!const.memref<4xi32>, !plain) -> ()) {
  %f = constant @step : (!const.memref<4xi32>, !plain) -> ()
  return %f : (!const.memref<4xi32>, !plain) -> ()
}
func.func @may_call_step(%f: (!const.memref<4xi32>, !plain) -> ()) {
  %a = memref.alloc() : !plain
  %b = memref.alloc() : !plain
  %c = const.cast %a : !plain to !const.memref<4xi32>
  call_indirect %f(%c, %b) : (!const.memref<4xi32>, !plain) -> ()
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'func.call_indirect' passes argument #0 of @step as immutable, but it overlaps argument #1, which the callee may change (rule C7)
  call_indirect %f(%c, %a) : (!const.memref<4xi32>, !plain) -> ()
  return
}
