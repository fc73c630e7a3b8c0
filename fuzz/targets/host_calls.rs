//! The `host_calls` target.
#![no_main]

emberlane_fuzz::libfuzzer_target!(HOST_CALLS);
