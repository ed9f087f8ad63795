fn main() {
    println!("cargo::rerun-if-env-changed=IMPORTED");
    let folder = std::env::var("IMPORTED").expect("benches/run sets IMPORTED");
    toolspec_codegen::Builder::new()
        .specs(format!("{folder}/specs"))
        .generated(format!("{folder}/generated"))
        .run();
}
