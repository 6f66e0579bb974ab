fn main() {
    // The migrations are compiled in, and cargo would not notice a new one by itself.
    println!("cargo:rerun-if-changed=migrations");
}
