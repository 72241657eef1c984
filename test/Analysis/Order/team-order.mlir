// RUN: constmemref-opt %s --const-verify 2>&1 | FileCheck %s --implicit-check-not=error: --implicit-check-not=warning:

// OpenMP's waits and barriers end a task, and keep the threads of a team apart.

!M = memref<i32>

func.func private @read(%m: !M {const.readonly, const.immutable}) {
  return
}

func.func @taskwait(%x: i32) {
  %m = memref.alloc() : !M
  omp.task {
    memref.store %x, %m[] : !M
    omp.terminator
  }
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'func.call' passes argument #0 of @read as immutable, but code that is still running may change it (rule C7)
  func.call @read(%m) : (!M) -> ()
  omp.taskwait
  func.call @read(%m) : (!M) -> ()
  return
}

// A taskwait covers children only. A taskgroup covers their children too.
func.func @grandchild(%x: i32) {
  %m = memref.alloc() : !M
  omp.taskgroup {
    omp.task {
      omp.task {
        memref.store %x, %m[] : !M
        omp.terminator
      }
      omp.terminator
    }
    omp.taskwait
    // CHECK: :[[@LINE+1]]:{{.*}} warning: 'func.call' passes argument #0 of @read as immutable, but code that is still running may change it (rule C7)
    func.call @read(%m) : (!M) -> ()
    omp.terminator
  }
  func.call @read(%m) : (!M) -> ()
  return
}

func.func @barrier(%x: i32) {
  %m = memref.alloc() : !M
  omp.parallel {
    memref.store %x, %m[] : !M
    // CHECK: :[[@LINE+1]]:{{.*}} warning: 'func.call' passes argument #0 of @read as immutable, but code that is still running may change it (rule C7)
    func.call @read(%m) : (!M) -> ()
    omp.barrier
    func.call @read(%m) : (!M) -> ()
    omp.terminator
  }
  return
}

func.func @implicit_barrier(%x: i32) {
  %m = memref.alloc() : !M
  omp.parallel {
    omp.single {
      memref.store %x, %m[] : !M
      func.call @read(%m) : (!M) -> ()
      omp.terminator
    }
    func.call @read(%m) : (!M) -> ()
    omp.terminator
  }
  omp.parallel {
    omp.single nowait {
      memref.store %x, %m[] : !M
      omp.terminator
    }
    // CHECK: :[[@LINE+1]]:{{.*}} warning: 'func.call' passes argument #0 of @read as immutable, but code that is still running may change it (rule C7)
    func.call @read(%m) : (!M) -> ()
    omp.terminator
  }
  return
}

// Without a second barrier, a fast thread writes the next round's value.
func.func @phases(%x: i32) {
  %m = memref.alloc() : !M
  omp.parallel {
    affine.for %i = 0 to 9 {
      memref.store %x, %m[] : !M
      omp.barrier
      func.call @read(%m) : (!M) -> ()
      omp.barrier
    }
    omp.terminator
  }
  omp.parallel {
    affine.for %i = 0 to 9 {
      memref.store %x, %m[] : !M
      omp.barrier
      // CHECK: :[[@LINE+1]]:{{.*}} warning: 'func.call' passes argument #0 of @read as immutable, but code that is still running may change it (rule C7)
      func.call @read(%m) : (!M) -> ()
    }
    omp.terminator
  }
  return
}
