// Work counts as running until a wait is proved to cover it.
// REQUIRES: mlir-22
// RUN: not constmemref-opt %s --allow-unregistered-dialect --const-verify=strict 2>&1 | FileCheck %s --implicit-check-not=error: --implicit-check-not=warning:

!plain = memref<4xi32>
!shared = memref<4xf32, 3>

module attributes {gpu.container_module, const.effects = {"acme.fill" = ["write"]}} {

func.func private @read(%m: !plain {const.readonly, const.immutable}) { return }
func.func private @read_shared(%m: !shared {const.readonly, const.immutable}) { return }

func.func @across_blocks(%x: i32) {
  %early = memref.alloc() : !plain
  %late = memref.alloc() : !plain
  %t = async.execute {
    // CHECK: :[[@LINE+1]]:{{.*}} error: 'func.call' passes argument #0 of @read as immutable, but code that is still running may change it (rule C7)
    func.call @read(%early) : (!plain) -> ()
    func.call @read(%late) : (!plain) -> ()
    async.yield
  }
  cf.br ^next
^next:
  affine.store %x, %early[0] : !plain
  async.await %t : !async.token
  affine.store %x, %late[0] : !plain
  return
}

func.func @wait_on_one_path(%x: i32, %p: i1) {
  %m = memref.alloc() : !plain
  %t = async.execute {
    linalg.fill ins(%x : i32) outs(%m : !plain)
    async.yield
  }
  cf.cond_br %p, ^wait, ^join
^wait:
  async.await %t : !async.token
  call @read(%m) : (!plain) -> ()
  cf.br ^join
^join:
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'func.call' passes argument #0 of @read as immutable, but code that is still running may change it (rule C7)
  call @read(%m) : (!plain) -> ()
  return
}

func.func @next_iteration(%x: i32) {
  %awaited = memref.alloc() : !plain
  %left = memref.alloc() : !plain
  affine.for %i = 0 to 4 {
    func.call @read(%awaited) : (!plain) -> ()
    // CHECK: :[[@LINE+1]]:{{.*}} error: 'func.call' passes argument #0 of @read as immutable, but code that is still running may change it (rule C7)
    func.call @read(%left) : (!plain) -> ()
    %t = async.execute {
      linalg.fill ins(%x : i32) outs(%awaited : !plain)
      async.yield
    }
    %u = async.execute {
      linalg.fill ins(%x : i32) outs(%left : !plain)
      async.yield
    }
    async.await %t : !async.token
  }
  return
}

func.func @only_the_last_token_is_awaited(%x: i32, %p: i1) {
  %m = memref.alloc() : !plain
  cf.br ^loop
^loop:
  %t = async.execute {
    linalg.fill ins(%x : i32) outs(%m : !plain)
    async.yield
  }
  cf.cond_br %p, ^loop, ^exit
^exit:
  async.await %t : !async.token
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'func.call' passes argument #0 of @read as immutable, but code that is still running may change it (rule C7)
  call @read(%m) : (!plain) -> ()
  return
}

func.func @dependent_tasks(%x: i32) {
  %m = memref.alloc() : !plain
  %t = async.execute {
    linalg.fill ins(%x : i32) outs(%m : !plain)
    async.yield
  }
  %after = async.execute [%t] {
    func.call @read(%m) : (!plain) -> ()
    async.yield
  }
  %beside = async.execute {
    // CHECK: :[[@LINE+1]]:{{.*}} error: 'func.call' passes argument #0 of @read as immutable, but code that is still running may change it (rule C7)
    func.call @read(%m) : (!plain) -> ()
    async.yield
  }
  async.await %after : !async.token
  call @read(%m) : (!plain) -> ()
  return
}

func.func private @starts(%m: !plain, %x: i32) {
  %t = async.execute {
    linalg.fill ins(%x : i32) outs(%m : !plain)
    async.yield
  }
  return
}
func.func private @finishes(%m: !plain, %x: i32) {
  %t = async.execute {
    linalg.fill ins(%x : i32) outs(%m : !plain)
    async.yield
  }
  cf.br ^wait
^wait:
  async.await %t : !async.token
  return
}
func.func @left_by_a_callee(%x: i32) {
  %m = memref.alloc() : !plain
  call @finishes(%m, %x) : (!plain, i32) -> ()
  call @read(%m) : (!plain) -> ()
  call @starts(%m, %x) : (!plain, i32) -> ()
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'func.call' passes argument #0 of @read as immutable, but code that is still running may change it (rule C7)
  call @read(%m) : (!plain) -> ()
  return
}

func.func @pending_groups(%g: memref<4xf32>, %i: index) {
  %s = memref.alloc() : !shared
  %t = nvgpu.device_async_copy %g[%i], %s[%i], 4 : memref<4xf32> to !shared
  %group = nvgpu.device_async_create_group %t
  nvgpu.device_async_wait %group {numGroups = 1 : i32}
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'func.call' passes argument #0 of @read_shared as immutable, but code that is still running may change it (rule C7)
  call @read_shared(%s) : (!shared) -> ()
  nvgpu.device_async_wait %group {numGroups = 0 : i32}
  call @read_shared(%s) : (!shared) -> ()
  return
}

gpu.module @kernels {
  gpu.func @fill(%m: !plain, %x: i32) kernel {
    linalg.fill ins(%x : i32) outs(%m : !plain)
    gpu.return
  }
}
func.func @launches(%stream: !llvm.ptr, %n: index, %x: i32) {
  %m = memref.alloc() : !plain
  gpu.launch_func @kernels::@fill blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%m : !plain, %x : i32)
  call @read(%m) : (!plain) -> ()
  %t = gpu.launch_func async @kernels::@fill blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%m : !plain, %x : i32)
  gpu.wait [%t]
  call @read(%m) : (!plain) -> ()
  gpu.launch_func <%stream : !llvm.ptr> @kernels::@fill blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%m : !plain, %x : i32)
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'func.call' passes argument #0 of @read as immutable, but code that is still running may change it (rule C7)
  call @read(%m) : (!plain) -> ()
  return
}

func.func @unknown_timing(%x: i32) {
  %a = memref.alloc() : !plain
  "acme.fill"(%a) : (!plain) -> ()
  call @read(%a) : (!plain) -> ()
  %event = "acme.fill"(%a) : (!plain) -> !acme.event
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'func.call' passes argument #0 of @read as immutable, but code that is still running may change it (rule C7)
  call @read(%a) : (!plain) -> ()

  %b = memref.alloc() : !plain
  "acme.spawn"() ({
    linalg.fill ins(%x : i32) outs(%b : !plain)
    "acme.end"() : () -> ()
  }) : () -> ()
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'func.call' passes argument #0 of @read as immutable, but code that is still running may change it (rule C7)
  call @read(%b) : (!plain) -> ()
  return
}

func.func @directives(%x: i32) {
  %a = memref.alloc() : !plain
  acc.parallel {
    linalg.fill ins(%x : i32) outs(%a : !plain)
    acc.yield
  }
  call @read(%a) : (!plain) -> ()
  acc.parallel async {
    linalg.fill ins(%x : i32) outs(%a : !plain)
    acc.yield
  }
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'func.call' passes argument #0 of @read as immutable, but code that is still running may change it (rule C7)
  call @read(%a) : (!plain) -> ()

  %b = memref.alloc() : !plain
  %map = omp.map.info var_ptr(%b : !plain, tensor<4xi32>) map_clauses(from) capture(ByRef) -> !plain
  omp.target_update map_entries(%map : !plain)
  call @read(%b) : (!plain) -> ()
  omp.target_update map_entries(%map : !plain) nowait
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'func.call' passes argument #0 of @read as immutable, but code that is still running may change it (rule C7)
  call @read(%b) : (!plain) -> ()
  return
}

// An atomic may let another thread at the memory, if that thread can name it.
func.func private @spawn(!plain)
func.func private @atomic(%m: !plain {const.readonly, const.immutable}, %flag: memref<i32>, %x: i32) {
  %0 = memref.atomic_rmw assign %x, %flag[] : (i32, memref<i32>) -> i32
  return
}
func.func private @acquire(%m: !plain {const.readonly, const.immutable}, %flag: !llvm.ptr) {
  %0 = llvm.load %flag atomic acquire {alignment = 4 : i64} : !llvm.ptr -> i32
  return
}
func.func private @plain_load(%m: !plain {const.readonly, const.immutable}, %flag: !llvm.ptr) {
  %0 = llvm.load %flag : !llvm.ptr -> i32
  return
}
func.func @atomics(%pointer: !llvm.ptr, %x: i32) {
  %exposed = memref.alloc() : !plain
  %own = memref.alloc() : !plain
  %flag = memref.alloc() : memref<i32>
  call @spawn(%exposed) : (!plain) -> ()
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'func.call' passes argument #0 of @atomic as immutable, but the callee may change it through a global or an escaped reference (rule C7)
  call @atomic(%exposed, %flag, %x) : (!plain, memref<i32>, i32) -> ()
  call @atomic(%own, %flag, %x) : (!plain, memref<i32>, i32) -> ()
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'func.call' passes argument #0 of @acquire as immutable, but the callee may change it through a global or an escaped reference (rule C7)
  call @acquire(%exposed, %pointer) : (!plain, !llvm.ptr) -> ()
  call @plain_load(%exposed, %pointer) : (!plain, !llvm.ptr) -> ()
  return
}

// Nor does a wait for the callee's own work let another thread in.
func.func private @own_work(%m: !plain {const.readonly, const.immutable}) {
  %t = async.execute {
    async.yield
  }
  async.await %t : !async.token
  omp.parallel {
    omp.barrier
    omp.terminator
  }
  return
}
func.func private @other_work(%m: !plain {const.readonly, const.immutable}, %t: !async.token) {
  async.await %t : !async.token
  return
}
func.func @waits(%m: !plain, %t: !async.token) {
  call @own_work(%m) : (!plain) -> ()
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'func.call' passes argument #0 of @other_work as immutable, but the callee may change it through a global or an escaped reference (rule C7)
  call @other_work(%m, %t) : (!plain, !async.token) -> ()
  return
}

func.func private @returns_while_filling(%x: i32) -> !plain {
  %m = memref.alloc() : !plain
  %t = async.execute {
    linalg.fill ins(%x : i32) outs(%m : !plain)
    async.yield
  }
  return %m : !plain
}
func.func private @returns_while_reading() -> !plain {
  %returned = memref.alloc() : !plain
  %kept = memref.alloc() : !plain
  %t = async.execute {
    // CHECK: :[[@LINE+1]]:{{.*}} error: 'func.call' passes argument #0 of @read as immutable, but code that is still running may change it (rule C7)
    func.call @read(%returned) : (!plain) -> ()
    func.call @read(%kept) : (!plain) -> ()
    async.yield
  }
  return %returned : !plain
}
func.func @result_of_running_work(%x: i32) {
  %m = call @returns_while_filling(%x) : (i32) -> !plain
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'func.call' passes argument #0 of @read as immutable, but code that is still running may change it (rule C7)
  call @read(%m) : (!plain) -> ()
  return
}

}
