// out = 2 * x + y, by way of the ops that SPIR-V lacks. Each changes the result
// if it is expanded wrongly.
!In = !const.memref<64xf32>

module attributes {gpu.container_module} {
  gpu.module @kernels {
    memref.global "private" constant @weights : memref<2x2xf32> = dense<[[7.0, 2.0], [1.0, 9.0]]>

    // x[i] is i, so this is x[i] + x[i + 1] - (i + 1), with 64 past the end.
    func.func private @readX(%x: !In, %i: index, %next: f32) -> f32 {
      %pad = arith.constant 64.0 : f32
      %m = const.borrow %x : !In
      %pair = vector.transfer_read %m[%i], %pad : memref<64xf32>, vector<2xf32>
      %minus = arith.negf %next : f32
      %sum = vector.multi_reduction <add>, %pair, %minus [0] : vector<2xf32> to f32
      return %sum : f32
    }

    // y[i], out of its row of eight.
    func.func private @readY(%y: !In, %i: index) -> f32 {
      %c0 = arith.constant 0 : index
      %c8 = arith.constant 8 : index
      %m = const.borrow %y : !In
      %aligned = memref.assume_alignment %m, 4 : memref<64xf32>
      %rows = memref.expand_shape %aligned [[0, 1]] output_shape [8, 8] : memref<64xf32> into memref<8x8xf32>
      %row = arith.floordivsi %i, %c8 : index
      %column = arith.remui %i, %c8 : index
      %one = vector.load %rows[%row, %column] : memref<8x8xf32>, vector<1xf32>
      %all = vector.load %rows[%row, %c0] : memref<8x8xf32>, vector<8xf32>
      %twice = arith.addf %all, %all : vector<8xf32>
      %c7 = arith.constant 7 : index
      %last = arith.cmpi eq, %column, %c7 : index
      cf.cond_br %last, ^halve, ^take
    ^halve:
      %half = arith.constant 0.5 : f32
      %double = vector.extract %twice[7] : f32 from vector<8xf32>
      %halved = arith.mulf %double, %half : f32
      return %halved : f32
    ^take:
      %value = vector.extract %one[0] : f32 from vector<1xf32>
      return %value : f32
    }

    gpu.func @saxpy(%x: !In, %y: !In, %out: memref<64xf32>) kernel
        attributes {known_block_size = array<i32: 1, 1, 1>} {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c2 = arith.constant 2 : index
      %zero = arith.constant 0.0 : f32
      %i = gpu.block_id x
      %j = arith.addi %i, %c1 : index
      %word = arith.index_cast %j : index to i32
      %next = arith.sitofp %word : i32 to f32
      %weights = const.get_global @weights : !const.memref<2x2xf32>
      %mx = const.borrow %x : !In
      %my = const.borrow %y : !In

      // Half of the result, from the functions and the table.
      %a = scf.parallel (%k) = (%c0) to (%c2) step (%c1) init (%zero) -> f32 {
        %other = arith.subi %c1, %k : index
        %weight = const.load %weights[%k, %other] : !const.memref<2x2xf32>
        %value = scf.index_switch %k -> f32
        case 0 {
          %v = func.call @readX(%x, %i, %next) : (!In, index, f32) -> f32
          scf.yield %v : f32
        }
        case 1 {
          %v = func.call @readY(%y, %i) : (!In, index) -> f32
          scf.yield %v : f32
        }
        default {
          scf.yield %next : f32
        }
        %term = arith.mulf %weight, %value : f32
        scf.reduce(%term : f32) {
        ^bb0(%l: f32, %r: f32):
          %s = arith.addf %l, %r : f32
          scf.reduce.return %s : f32
        }
      }
      %vector = vector.broadcast %a : f32 to vector<2xf32>
      %mask = vector.create_mask %c1 : vector<2xi1>
      vector.transfer_write %vector, %out[%i], %mask : vector<2xf32>, memref<64xf32>

      // The other half, as x + x + y from a chosen buffer.
      scf.forall (%k) in (3) {
        %isX = arith.cmpi ult, %k, %c2 : index
        %chosen = arith.select %isX, %mx, %my : memref<64xf32>
        %v = memref.load %chosen[%i] : memref<64xf32>
        %old = memref.load %out[%i] : memref<64xf32>
        %new = arith.addf %old, %v : f32
        memref.store %new, %out[%i] : memref<64xf32>
      }

      // Halved twice and doubled, in a loop of branches.
      %both = memref.load %out[%i] : memref<64xf32>
      cf.br ^loop(%c0, %both : index, f32)
    ^loop(%n: index, %rest: f32):
      %more = arith.cmpi ult, %n, %c2 : index
      cf.cond_br %more, ^step, ^done
    ^step:
      %half = arith.constant 0.5 : f32
      %less = arith.mulf %rest, %half : f32
      %n1 = arith.addi %n, %c1 : index
      cf.br ^loop(%n1, %less : index, f32)
    ^done:
      %result = arith.addf %rest, %rest : f32
      memref.store %result, %out[%i] : memref<64xf32>
      gpu.return
    }
  }
}
