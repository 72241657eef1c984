// Calls the functions of names.mlir.
include!(env!("BINDINGS"));

fn main() {
    let results = unsafe {
        [
            mlir_while(&1),
            mlir_a_2Eb_20c_(),
            mlir_a_2Eb_20c(),
            mlir__22_29_3B_20_2A_2F_0A_23error_20_5C_3F_3F_2F(),
            mlir_1_C3_A9(),
            mlir_MemRef1D_i32(),
            mlir__22_3B_5C_2C_23(),
        ]
    };
    println!("{}", results.map(|x| x.to_string()).join(" "));
}
