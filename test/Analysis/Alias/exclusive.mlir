// RUN: not constmemref-opt %s --const-verify 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=error: --implicit-check-not=warning:

!M = memref<4xf32>
memref.global "private" @state : !M = dense<0.0>

func.func private @add(%a: !M {const.exclusive}, %b: !M, %out: !M {const.exclusive}) {
  linalg.add ins(%a, %b : !M, !M) outs(%out : !M)
  return
}
func.func private @fetch(%out: !M {const.exclusive}) {
  %state = memref.get_global @state : !M
  memref.copy %state, %out : !M to !M
  return
}
func.func private @external(!M {const.exclusive}, !M {const.exclusive})

func.func @calls(%x: !M, %y: !M, %own: !M {const.exclusive}, %fixed: !M {const.readonly, const.immutable}) {
  %a = memref.alloc() : !M
  %b = memref.alloc() : !M
  call @add(%a, %a, %b) : (!M, !M, !M) -> ()
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'func.call' passes argument #2 of @add as exclusive, but it overlaps argument #1, which the callee may read (rule C7)
  call @add(%a, %b, %b) : (!M, !M, !M) -> ()
  // CHECK: :[[@LINE+2]]:{{.*}} error: 'func.call' passes argument #0 of @add as exclusive, but it overlaps argument #2, which the callee may change (rule C7)
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'func.call' passes argument #2 of @add as exclusive, but it overlaps argument #0, which the callee may read (rule C7)
  call @add(%b, %a, %b) : (!M, !M, !M) -> ()

  call @add(%x, %y, %own) : (!M, !M, !M) -> ()
  call @add(%fixed, %fixed, %y) : (!M, !M, !M) -> ()
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'func.call' passes argument #2 of @add as exclusive, but it may overlap argument #1, which the callee may read (rule C7)
  call @add(%a, %x, %y) : (!M, !M, !M) -> ()
  call @add(%a, %x, %y) {const.disjoint} : (!M, !M, !M) -> ()

  call @fetch(%a) : (!M) -> ()
  %state = memref.get_global @state : !M
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'func.call' passes argument #0 of @fetch as exclusive, but the callee reads that global (rule C7)
  call @fetch(%state) : (!M) -> ()

  %c = memref.alloc() : !M
  %d = memref.alloc() : !M
  call @external(%c, %d) : (!M, !M) -> ()
  // CHECK: :[[@LINE+2]]:{{.*}} error: 'func.call' passes argument #0 of @external as exclusive, but it overlaps argument #1, which the callee may change (rule C7)
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'func.call' passes argument #1 of @external as exclusive, but it overlaps argument #0, which the callee may change (rule C7)
  call @external(%c, %c) : (!M, !M) -> ()
  return
}

// CHECK: :[[@LINE+1]]:{{.*}} error: 'func.func' takes argument #0 of @frees as exclusive, but 'memref.dealloc' frees it (rule C7)
func.func @frees(%a: !M {const.exclusive}) {
  memref.dealloc %a : !M
  return
}

func.func private @fill(%out: !M {const.exclusive}, %x: f32) {
  affine.store %x, %out[0] : !M
  return
}
func.func private @fill_and_wait(%out: !M {const.exclusive}, %x: f32) {
  affine.store %x, %out[0] : !M
  omp.barrier
  return
}

func.func @threads(%x: f32) {
  %shared = memref.alloc() : !M
  omp.parallel {
    func.call @fill(%shared, %x) : (!M, f32) -> ()
    omp.terminator
  }
  omp.parallel {
    %own = memref.alloca() : !M
    func.call @fill_and_wait(%own, %x) : (!M, f32) -> ()
    // CHECK: :[[@LINE+1]]:{{.*}} warning: 'func.call' passes argument #0 of @fill_and_wait as exclusive, but code that is still running may change it (rule C7)
    func.call @fill_and_wait(%shared, %x) : (!M, f32) -> ()
    omp.terminator
  }
  return
}

// CHECK: :[[@LINE+1]]:{{.*}} warning: 'func.func' takes argument #0 of @shares_work as exclusive, but 'omp.loop' may synchronize threads that share it (rule C7)
func.func @shares_work(%out: !M {const.exclusive}, %i: index, %x: f32) {
  omp.loop bind(parallel) {
    omp.loop_nest (%j) : index = (%i) to (%i) step (%i) {
      memref.store %x, %out[%j] : !M
      omp.yield
    }
  }
  return
}

func.func @task(%x: f32) {
  %m = memref.alloc() : !M
  %token = async.execute {
    %seen = affine.load %m[0] : !M
    async.yield
  }
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'func.call' passes argument #0 of @fill as exclusive, but code that is still running may read it (rule C7)
  call @fill(%m, %x) : (!M, f32) -> ()
  async.await %token : !async.token
  call @fill(%m, %x) : (!M, f32) -> ()
  return
}

gpu.module @kernels {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'gpu.func' takes argument #1 of @barrier as exclusive, but 'gpu.barrier' may synchronize threads that share it (rule C7)
  gpu.func @barrier(%in: !M {const.exclusive}, %out: !M {const.exclusive}) kernel {
    memref.copy %in, %out : !M to !M
    gpu.barrier
    gpu.return
  }
  gpu.func @apart(%in: !M {const.exclusive}, %out: !M {const.exclusive}) kernel {
    memref.copy %in, %out : !M to !M
    gpu.return
  }
}

// CHECK: :[[@LINE+1]]:{{.*}} warning: 'func.func' takes argument #0 of @two_phases as exclusive, but 'omp.single' may synchronize threads that share it (rule C7)
func.func @two_phases(%out: !M {const.exclusive}, %x: f32) {
  omp.parallel {
    omp.single {
      affine.store %x, %out[0] : !M
      omp.terminator
    }
    %seen = affine.load %out[0] : !M
    omp.terminator
  }
  return
}
func.func @one_phase(%out: !M {const.exclusive}, %x: f32) {
  omp.parallel {
    omp.single {
      affine.store %x, %out[0] : !M
      omp.terminator
    }
    omp.terminator
  }
  return
}
// CHECK: :[[@LINE+1]]:{{.*}} warning: 'func.func' takes argument #0 of @after_loop as exclusive, but 'omp.loop' may synchronize threads that share it (rule C7)
func.func @after_loop(%out: !M {const.exclusive}, %x: f32, %from: index, %to: index, %step: index) {
  omp.parallel {
    omp.loop {
      omp.loop_nest (%i) : index = (%from) to (%to) step (%step) {
        memref.store %x, %out[%i] : !M
        omp.yield
      }
    }
    %seen = affine.load %out[0] : !M
    omp.terminator
  }
  return
}
