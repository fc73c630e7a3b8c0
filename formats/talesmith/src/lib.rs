//! Imports Talesmith particle presets.
#![forbid(unsafe_code)]
