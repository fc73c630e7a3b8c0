//! Imports Fission particle files.
#![forbid(unsafe_code)]
