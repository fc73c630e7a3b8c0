//! Both native forms, through the public API.

mod arbitrary;
mod baked;
mod errors;
mod fingerprint;
mod guide;
mod layout;
mod round_trip;
mod samples;
mod saves;
mod support;
mod text;
mod warnings;
