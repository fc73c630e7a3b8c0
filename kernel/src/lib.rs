//! A particle kernel that gives the same bits on every platform.
#![no_std]

extern crate alloc;

pub mod effect;
pub mod limits;

pub use effect::Effect;
pub use glam;
