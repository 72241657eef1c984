// examples/saxpy-kernel.mlir as it would be written without const.
module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @saxpy(%x: memref<64xf32>, %y: memref<64xf32>,
                    %out: memref<64xf32>) kernel
        attributes {known_block_size = array<i32: 1, 1, 1>} {
      %i = gpu.block_id x
      %two = arith.constant 2.0 : f32
      %a = memref.load %x[%i] : memref<64xf32>
      %b = memref.load %y[%i] : memref<64xf32>
      %scaled = arith.mulf %two, %a : f32
      %sum = arith.addf %scaled, %b : f32
      memref.store %sum, %out[%i] : memref<64xf32>
      gpu.return
    }
  }
}
