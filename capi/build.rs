//! Names the shared library. Without a name of its own, a program that links it by its path looks for it only there.

use std::env::var;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    // The name has no version, since a program works with any later library.
    if var("CARGO_CFG_TARGET_VENDOR").is_ok_and(|vendor| vendor == "apple") {
        println!("cargo::rustc-link-arg-cdylib=-Wl,-install_name,@rpath/libemberlane_capi.dylib");
    } else if var("CARGO_CFG_TARGET_FAMILY").is_ok_and(|family| family == "unix") {
        println!("cargo::rustc-link-arg-cdylib=-Wl,-soname,libemberlane_capi.so");
    }
}
