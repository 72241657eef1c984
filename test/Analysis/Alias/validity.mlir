// Inference calls an argument immutable only where the memory is proved valid too.
// Where only that is missing, the exported fact is "unchanged".
// RUN: constmemref-opt %s --const-infer --const-erase=keep-facts | FileCheck %s

!plain = memref<4xi32>

// CHECK: @allocated({{.*}}["immutable"]
func.func private @allocated(%m: !plain) { return }
// CHECK: @view({{.*}}["immutable"]
func.func private @view(%m: memref<2xi32, strided<[1]>>) { return }
// CHECK: @promised_by_caller({{.*}}["immutable"]
func.func private @promised_by_caller(%m: !plain) { return }
// CHECK: @public_argument({{.*}}["unchanged"]
func.func private @public_argument(%m: !plain) { return }
// CHECK: @external_result({{.*}}["unchanged"]
func.func private @external_result(%m: !plain) { return }
// CHECK: @loaded({{.*}}["unchanged"]
func.func private @loaded(%m: !plain) { return }
// CHECK: @base({{.*}}["unchanged"]
func.func private @base(%m: memref<i32>) { return }
// CHECK: @at_any_offset({{.*}}["unchanged"]
func.func private @at_any_offset(%m: !plain) { return }
// CHECK: @underaligned({{.*}}["unchanged"]
func.func private @underaligned(%m: !plain) { return }
// CHECK: @out_of_scope({{.*}}["unchanged"]
func.func private @out_of_scope(%m: !plain) { return }

func.func private @optional() -> !plain
func.func @sources(%promised: !plain {const.readonly, const.immutable}, %any: !plain, %i: index) {
  %m = memref.alloc() : !plain
  call @allocated(%m) : (!plain) -> ()
  %half = memref.subview %m[0] [2] [1] : !plain to memref<2xi32, strided<[1]>>
  call @view(%half) : (memref<2xi32, strided<[1]>>) -> ()
  call @promised_by_caller(%promised) : (!plain) -> ()
  call @public_argument(%any) : (!plain) -> ()
  %optional = call @optional() : () -> !plain
  call @external_result(%optional) : (!plain) -> ()
  %slot = memref.alloca() : memref<!plain>
  %loaded = memref.load %slot[] : memref<!plain>
  call @loaded(%loaded) : (!plain) -> ()
  %empty = memref.alloc(%i) : memref<?xi32>
  %base:4 = memref.extract_strided_metadata %empty : memref<?xi32> -> memref<i32>, index, index, index
  call @base(%base#0) : (memref<i32>) -> ()
  %bytes = memref.alloc() : memref<32xi8>
  %field = memref.view %bytes[%i][] : memref<32xi8> to !plain
  call @at_any_offset(%field) : (!plain) -> ()
  %packed = memref.alloca() {alignment = 1} : !plain
  call @underaligned(%packed) : (!plain) -> ()
  %gone = memref.alloca_scope -> !plain {
    %inner = memref.alloca() : !plain
    memref.alloca_scope.return %inner : !plain
  }
  call @out_of_scope(%gone) : (!plain) -> ()
  return
}

// CHECK: @freed_later({{.*}}["immutable"]
func.func private @freed_later(%m: !plain) { return }
// CHECK: @new_in_each_iteration({{.*}}["immutable"]
func.func private @new_in_each_iteration(%m: !plain) { return }
// CHECK: @freed_by_callee({{.*}}["unchanged"]
func.func private @freed_by_callee(%m: !plain) { return }
// CHECK: @freed_in_loop({{.*}}["unchanged"]
func.func private @freed_in_loop(%m: !plain) { return }
// CHECK: @freed_and_returned({{.*}}["unchanged"]
func.func private @freed_and_returned(%m: !plain) { return }
// CHECK: @given_away({{.*}}["unchanged"]
func.func private @given_away(%m: !plain) { return }

func.func private @external(!plain)
func.func private @release(%m: !plain) {
  memref.dealloc %m : !plain
  return
}
func.func private @dangling() -> !plain {
  %m = memref.alloc() : !plain
  memref.dealloc %m : !plain
  return %m : !plain
}
func.func @frees(%p: i1) {
  %a = memref.alloc() : !plain
  call @freed_later(%a) : (!plain) -> ()
  call @release(%a) : (!plain) -> ()
  call @freed_by_callee(%a) : (!plain) -> ()
  %b = memref.alloc() : !plain
  affine.for %i = 0 to 2 {
    %new = memref.alloc() : !plain
    func.call @new_in_each_iteration(%new) : (!plain) -> ()
    memref.dealloc %new : !plain
    func.call @freed_in_loop(%b) : (!plain) -> ()
    scf.if %p {
      memref.dealloc %b : !plain
    }
  }
  %c = call @dangling() : () -> !plain
  call @freed_and_returned(%c) : (!plain) -> ()
  %d = memref.alloc() : !plain
  call @external(%d) : (!plain) -> ()
  call @given_away(%d) : (!plain) -> ()
  return
}

// A promise stands where the memory is merely unknown, and falls where the program
// shows that it may be false.
// CHECK: @promise_kept({{.*}}["immutable"]
func.func private @promise_kept(%m: !plain {const.readonly, const.immutable}) { return }
// CHECK: @promise_in_doubt({{.*}}["unchanged"]
func.func private @promise_in_doubt(%m: !plain {const.readonly, const.immutable}) { return }
func.func @promises(%any: !plain) {
  call @promise_kept(%any) : (!plain) -> ()
  memref.dealloc %any : !plain
  call @promise_in_doubt(%any) : (!plain) -> ()
  return
}

// Others may call these two, with anything.
// CHECK: @c_wrapper({{.*}}["readonly"]
func.func private @c_wrapper(%m: !plain) attributes {llvm.emit_c_interface} { return }
// CHECK: @exported({{.*}}["readonly"]
func.func private @exported(%m: !plain) attributes {llvm.linkage = #llvm.linkage<external>} { return }
// CHECK: @internal({{.*}}["immutable"]
func.func private @internal(%m: !plain) attributes {llvm.linkage = #llvm.linkage<internal>} { return }
// CHECK: @weak(%arg0: memref<4xi32>) attributes {llvm.linkage = #llvm.linkage<weak>}
func.func private @weak(%m: !plain) attributes {llvm.linkage = #llvm.linkage<weak>} { return }
func.func @linkage() {
  %m = memref.alloc() : !plain
  call @c_wrapper(%m) : (!plain) -> ()
  call @exported(%m) : (!plain) -> ()
  call @internal(%m) : (!plain) -> ()
  call @weak(%m) : (!plain) -> ()
  return
}

// CHECK: @library({{.*}}["readonly"]
func.func private @library(%m: !plain) { return }
// CHECK: @on_a_device({{.*}}["unchanged"]
func.func private @on_a_device(%m: !plain) { return }
// CHECK: @made_static({{.*}}["unchanged"]
func.func private @made_static(%m: !plain) { return }
func.func @more_doubts(%n: index, %x: i32) {
  %m = memref.alloc() : !plain
  call @library(%m) : (!plain) -> ()
  linalg.fill {library_call = "library"} ins(%x : i32) outs(%m : !plain)
  %device = gpu.alloc() : !plain
  call @on_a_device(%device) : (!plain) -> ()
  %any = memref.alloc(%n) : memref<?xi32>
  %four = memref.cast %any : memref<?xi32> to !plain
  call @made_static(%four) : (!plain) -> ()
  return
}

// CHECK: @awaited({{.*}}["immutable"]
func.func private @awaited(%m: !plain) { return }
// CHECK: @outlives_the_stack({{.*}}["unchanged"]
func.func private @outlives_the_stack(%m: !plain) { return }
func.func @tasks() {
  %m = memref.alloca() : !plain
  %t = async.execute {
    func.call @awaited(%m) : (!plain) -> ()
    async.yield
  }
  %u = async.execute {
    func.call @outlives_the_stack(%m) : (!plain) -> ()
    async.yield
  }
  async.await %t : !async.token
  return
}

// The stack ends at the return, not with the block of the allocation.
// CHECK: @awaited_later({{.*}}["immutable"]
func.func private @awaited_later(%m: !plain) { return }
// CHECK: @started_later({{.*}}["unchanged"]
func.func private @started_later(%m: !plain) { return }
func.func @tasks_in_later_block() {
  %m = memref.alloca() : !plain
  cf.br ^later
^later:
  %t = async.execute {
    func.call @awaited_later(%m) : (!plain) -> ()
    async.yield
  }
  %u = async.execute {
    func.call @started_later(%m) : (!plain) -> ()
    async.yield
  }
  async.await %t : !async.token
  return
}
