fn main() {
    toolspec_codegen::build()
}
