//! What a test does on a machine that cannot run it.

use std::io::{Write, stderr};
use std::{env, thread};

/// Says that the test is skipped, or fails it if `EMBERLANE_REQUIRE_GPU` is set.
pub fn for_lack_of<T>(what: &str) -> Option<T> {
    assert!(
        env::var_os("EMBERLANE_REQUIRE_GPU").is_none(),
        "EMBERLANE_REQUIRE_GPU is set, and this needs {what}"
    );
    // The harness would swallow `eprintln!`.
    _ = writeln!(stderr(), "SKIPPED: {} needs {what}", thread::current().name().unwrap_or("a test"));
    None
}
