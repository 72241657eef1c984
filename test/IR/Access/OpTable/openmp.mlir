// The table describes these ops by the positions of their operand groups. Each
// function puts a read-only variable into one clause after another, and last a
// mutable one into all.
// RUN: not constmemref-opt %s --const-verify 2>&1 | FileCheck %s --implicit-check-not=error: --implicit-check-not=warning:

!variable = memref<i32>

omp.private {type = private} @private : i32
omp.declare_reduction @sum : i32 init {
^bb0(%unused: i32):
  omp.yield(%unused : i32)
} combiner {
^bb0(%a: i32, %b: i32):
  omp.yield(%a : i32)
}
func.func private @assign(!variable, !variable)

func.func @distribute(%r: !variable {const.readonly}, %own: !variable, %n: i32) {
  omp.distribute allocate(%n : i32 -> %r : !variable) {
    omp.loop_nest (%i) : i32 = (%n) to (%n) step (%n) {
      omp.yield
    }
  }
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'omp.distribute' takes read-only memory and does not say what it does to it (rule C5)
  omp.distribute private(@private %r -> %private : !variable) {
    omp.loop_nest (%i) : i32 = (%n) to (%n) step (%n) {
      omp.yield
    }
  }
  omp.distribute allocate(%n : i32 -> %own : !variable) private(@private %own -> %private : !variable) {
    omp.loop_nest (%i) : i32 = (%n) to (%n) step (%n) {
      omp.yield
    }
  }
  return
}

func.func @loop(%r: !variable {const.readonly}, %own: !variable, %n: i32) {
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'omp.loop' takes read-only memory and does not say what it does to it (rule C5)
  omp.loop private(@private %r -> %private : !variable) {
    omp.loop_nest (%i) : i32 = (%n) to (%n) step (%n) {
      omp.yield
    }
  }
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'omp.loop' writes to read-only memory (rule C3)
  omp.loop reduction(@sum %r -> %sum : !variable) {
    omp.loop_nest (%i) : i32 = (%n) to (%n) step (%n) {
      omp.yield
    }
  }
  omp.loop private(@private %own -> %private : !variable) reduction(@sum %own -> %sum : !variable) {
    omp.loop_nest (%i) : i32 = (%n) to (%n) step (%n) {
      omp.yield
    }
  }
  return
}

func.func @parallel(%r: !variable {const.readonly}, %own: !variable, %n: i32) {
  omp.parallel allocate(%n : i32 -> %r : !variable) {
    omp.terminator
  }
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'omp.parallel' takes read-only memory and does not say what it does to it (rule C5)
  omp.parallel private(@private %r -> %private : !variable) {
    omp.terminator
  }
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'omp.parallel' writes to read-only memory (rule C3)
  omp.parallel reduction(@sum %r -> %sum : !variable) {
    omp.terminator
  }
  omp.parallel allocate(%n : i32 -> %own : !variable) private(@private %own -> %private : !variable) reduction(@sum %own -> %sum : !variable) {
    omp.terminator
  }
  return
}

func.func @sections(%r: !variable {const.readonly}, %own: !variable, %n: i32) {
  omp.sections allocate(%n : i32 -> %r : !variable) {
    omp.terminator
  }
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'omp.sections' takes read-only memory and does not say what it does to it (rule C5)
  omp.sections private(@private %r -> %private : !variable) {
    omp.terminator
  }
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'omp.sections' writes to read-only memory (rule C3)
  omp.sections reduction(@sum %r -> %sum : !variable) {
    omp.terminator
  }
  omp.sections allocate(%n : i32 -> %own : !variable) private(@private %own -> %private : !variable) reduction(@sum %own -> %sum : !variable) {
    omp.terminator
  }
  return
}

func.func @simd(%r: !variable {const.readonly}, %own: !variable, %n: i32) {
  omp.simd aligned(%r : !variable -> 4 : i64) {
    omp.loop_nest (%i) : i32 = (%n) to (%n) step (%n) {
      omp.yield
    }
  }
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'omp.simd' writes to read-only memory (rule C3)
  omp.simd linear(%r = %n : !variable) {
    omp.loop_nest (%i) : i32 = (%n) to (%n) step (%n) {
      omp.yield
    }
  } {linear_var_types = [i32]}
  omp.simd nontemporal(%r : !variable) {
    omp.loop_nest (%i) : i32 = (%n) to (%n) step (%n) {
      omp.yield
    }
  }
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'omp.simd' takes read-only memory and does not say what it does to it (rule C5)
  omp.simd private(@private %r -> %private : !variable) {
    omp.loop_nest (%i) : i32 = (%n) to (%n) step (%n) {
      omp.yield
    }
  }
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'omp.simd' writes to read-only memory (rule C3)
  omp.simd reduction(@sum %r -> %sum : !variable) {
    omp.loop_nest (%i) : i32 = (%n) to (%n) step (%n) {
      omp.yield
    }
  }
  omp.simd aligned(%own : !variable -> 4 : i64) linear(%own = %n : !variable) nontemporal(%own : !variable) private(@private %own -> %private : !variable) reduction(@sum %own -> %sum : !variable) {
    omp.loop_nest (%i) : i32 = (%n) to (%n) step (%n) {
      omp.yield
    }
  } {linear_var_types = [i32]}
  return
}

func.func @single(%r: !variable {const.readonly}, %own: !variable, %n: i32) {
  omp.single allocate(%n : i32 -> %r : !variable) {
    omp.terminator
  }
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'omp.single' writes to read-only memory (rule C3)
  omp.single copyprivate(%r -> @assign : !variable) {
    omp.terminator
  }
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'omp.single' takes read-only memory and does not say what it does to it (rule C5)
  omp.single private(@private %r -> %private : !variable) {
    omp.terminator
  }
  omp.single allocate(%n : i32 -> %own : !variable) copyprivate(%own -> @assign : !variable) private(@private %own -> %private : !variable) {
    omp.terminator
  }
  return
}

func.func @task(%r: !variable {const.readonly}, %own: !variable, %other: !variable, %n: i32) {
  omp.task allocate(%n : i32 -> %r : !variable) {
    omp.terminator
  }
  omp.task depend(taskdependin -> %r : !variable) {
    omp.terminator
  }
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'omp.task' writes to read-only memory (rule C3)
  omp.task detach(%r : !variable) {
    omp.terminator
  }
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'omp.task' writes to read-only memory (rule C3)
  omp.task in_reduction(@sum %r -> %part : !variable) {
    omp.terminator
  }
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'omp.task' takes read-only memory and does not say what it does to it (rule C5)
  omp.task private(@private %r -> %private : !variable) {
    omp.terminator
  }
  omp.task allocate(%n : i32 -> %own : !variable) depend(taskdependin -> %own : !variable) detach(%own : !variable) in_reduction(@sum %other -> %part : !variable) private(@private %own -> %private : !variable) {
    omp.terminator
  }
  return
}

func.func @taskgroup(%r: !variable {const.readonly}, %own: !variable, %n: i32) {
  omp.taskgroup allocate(%n : i32 -> %r : !variable) {
    omp.terminator
  }
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'omp.taskgroup' writes to read-only memory (rule C3)
  omp.taskgroup task_reduction(@sum %r -> %sum : !variable) {
    omp.terminator
  }
  omp.taskgroup allocate(%n : i32 -> %own : !variable) task_reduction(@sum %own -> %sum : !variable) {
    omp.terminator
  }
  return
}

func.func @taskloop(%r: !variable {const.readonly}, %own: !variable, %other: !variable, %n: i32) {
  omp.taskloop allocate(%n : i32 -> %r : !variable) {
    omp.loop_nest (%i) : i32 = (%n) to (%n) step (%n) {
      omp.yield
    }
  }
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'omp.taskloop' writes to read-only memory (rule C3)
  omp.taskloop in_reduction(@sum %r -> %part : !variable) {
    omp.loop_nest (%i) : i32 = (%n) to (%n) step (%n) {
      omp.yield
    }
  }
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'omp.taskloop' takes read-only memory and does not say what it does to it (rule C5)
  omp.taskloop private(@private %r -> %private : !variable) {
    omp.loop_nest (%i) : i32 = (%n) to (%n) step (%n) {
      omp.yield
    }
  }
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'omp.taskloop' writes to read-only memory (rule C3)
  omp.taskloop reduction(@sum %r -> %sum : !variable) {
    omp.loop_nest (%i) : i32 = (%n) to (%n) step (%n) {
      omp.yield
    }
  }
  omp.taskloop allocate(%n : i32 -> %own : !variable) in_reduction(@sum %other -> %part : !variable) private(@private %own -> %private : !variable) reduction(@sum %own -> %sum : !variable) {
    omp.loop_nest (%i) : i32 = (%n) to (%n) step (%n) {
      omp.yield
    }
  }
  return
}

func.func @teams(%r: !variable {const.readonly}, %own: !variable, %n: i32) {
  omp.teams allocate(%n : i32 -> %r : !variable) {
    omp.terminator
  }
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'omp.teams' takes read-only memory and does not say what it does to it (rule C5)
  omp.teams private(@private %r -> %private : !variable) {
    omp.terminator
  }
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'omp.teams' writes to read-only memory (rule C3)
  omp.teams reduction(@sum %r -> %sum : !variable) {
    omp.terminator
  }
  omp.teams allocate(%n : i32 -> %own : !variable) private(@private %own -> %private : !variable) reduction(@sum %own -> %sum : !variable) {
    omp.terminator
  }
  return
}

func.func @wsloop(%r: !variable {const.readonly}, %own: !variable, %n: i32) {
  omp.wsloop allocate(%n : i32 -> %r : !variable) {
    omp.loop_nest (%i) : i32 = (%n) to (%n) step (%n) {
      omp.yield
    }
  }
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'omp.wsloop' writes to read-only memory (rule C3)
  omp.wsloop linear(%r = %n : !variable) {
    omp.loop_nest (%i) : i32 = (%n) to (%n) step (%n) {
      omp.yield
    }
  } {linear_var_types = [i32]}
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'omp.wsloop' takes read-only memory and does not say what it does to it (rule C5)
  omp.wsloop private(@private %r -> %private : !variable) {
    omp.loop_nest (%i) : i32 = (%n) to (%n) step (%n) {
      omp.yield
    }
  }
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'omp.wsloop' writes to read-only memory (rule C3)
  omp.wsloop reduction(@sum %r -> %sum : !variable) {
    omp.loop_nest (%i) : i32 = (%n) to (%n) step (%n) {
      omp.yield
    }
  }
  omp.wsloop allocate(%n : i32 -> %own : !variable) linear(%own = %n : !variable) private(@private %own -> %private : !variable) reduction(@sum %own -> %sum : !variable) {
    omp.loop_nest (%i) : i32 = (%n) to (%n) step (%n) {
      omp.yield
    }
  } {linear_var_types = [i32]}
  return
}

func.func @target(%r: !variable {const.readonly}, %own: !variable, %other: !variable, %n: i32) {
  omp.target allocate(%n : i32 -> %r : !variable) {
    omp.terminator
  }
  omp.target depend(taskdependin -> %r : !variable) {
    omp.terminator
  }
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'omp.target' takes read-only memory and does not say what it does to it (rule C5)
  omp.target is_device_ptr(%r : !variable) {
    omp.terminator
  }
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'omp.target' writes to read-only memory (rule C3)
  omp.target in_reduction(@sum %r -> %part : !variable) {
    omp.terminator
  }
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'omp.target' takes read-only memory and does not say what it does to it (rule C5)
  omp.target private(@private %r -> %private : !variable) {
    omp.terminator
  }
  omp.target allocate(%n : i32 -> %own : !variable) depend(taskdependin -> %own : !variable) is_device_ptr(%own : !variable) in_reduction(@sum %other -> %part : !variable) private(@private %own -> %private : !variable) {
    omp.terminator
  }
  return
}

func.func @mapped(%r: !variable {const.readonly}, %own: !variable, %n: i32) {
  %in = omp.map.info var_ptr(%r : !variable, i32) map_clauses(to) capture(ByRef) -> !variable
  %out = omp.map.info var_ptr(%own : !variable, i32) map_clauses(from) capture(ByRef) -> !variable
  omp.target has_device_addr(%in -> %a : !variable) host_eval(%n -> %b : i32) map_entries(%out -> %c, %in -> %d : !variable, !variable) {
    %x = memref.load %a[] : !variable
    // CHECK: :[[@LINE+1]]:{{.*}} error: 'memref.store' writes to read-only memory (rule C3)
    memref.store %x, %a[] : !variable
    memref.store %x, %c[] : !variable
    // CHECK: :[[@LINE+1]]:{{.*}} error: 'memref.store' writes to read-only memory (rule C3)
    memref.store %x, %d[] : !variable
    omp.terminator
  }
  omp.target_data use_device_addr(%in -> %a, %out -> %b : !variable, !variable) use_device_ptr(%out -> %c, %in -> %d : !variable, !variable) {
    // CHECK: :[[@LINE+1]]:{{.*}} error: 'memref.store' writes to read-only memory (rule C3)
    memref.store %n, %a[] : !variable
    memref.store %n, %b[] : !variable
    memref.store %n, %c[] : !variable
    // CHECK: :[[@LINE+1]]:{{.*}} error: 'memref.store' writes to read-only memory (rule C3)
    memref.store %n, %d[] : !variable
    omp.terminator
  }
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'omp.map.info' writes to read-only memory (rule C3)
  %back = omp.map.info var_ptr(%r : !variable, i32) map_clauses(from) capture(ByRef) -> !variable
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'omp.target_exit_data' writes to read-only memory (rule C3)
  omp.target_exit_data map_entries(%back : !variable)
  omp.target_enter_data map_entries(%in : !variable)
  return
}
