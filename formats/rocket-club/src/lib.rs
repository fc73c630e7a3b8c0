//! Imports Rocket Club particle INI files.
#![forbid(unsafe_code)]
