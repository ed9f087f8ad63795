fn main() {
    toolspec_codegen::Builder::new().rust_only().run();
}
