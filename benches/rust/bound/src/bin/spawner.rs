//! For each line `COUNT FILE`, runs `cat FILE` that many times, and prints its last output.

use std::process::Command;

fn main() {
    for line in std::io::stdin().lines() {
        let line = line.expect("the harness writes text");
        let (count, file) = line.split_once(' ').expect("the line has two parts");
        let mut printed = Vec::new();
        for _ in 0..count.parse().expect("the count is a number") {
            let output = Command::new("cat").arg(file).output();
            printed = output.expect("cat runs").stdout;
        }
        println!("{}", String::from_utf8_lossy(&printed));
    }
}
