//! The vector code. An [`Operation`] is a few constants, which `compile` makes from an effect, and one tight loop over a
//! [`Block`](crate::storage::Block). `operation.rs` lists them all.

mod curl;
mod curve;
mod custom;
mod drift;
mod force;
mod frame;
mod function;
mod guide;
mod history;
mod input;
mod integrate;
mod launch;
mod look;
mod noise;
mod operation;
mod place;
mod shape;
mod steer;
mod sweep;
mod tiling;
mod trail;
mod vector;

pub(crate) use curl::*;
pub(crate) use curve::*;
pub use custom::*;
pub(crate) use drift::*;
pub(crate) use force::*;
pub(crate) use frame::*;
pub(crate) use function::*;
pub(crate) use guide::*;
pub(crate) use history::*;
pub(crate) use input::*;
pub(crate) use integrate::*;
pub(crate) use launch::*;
pub(crate) use look::*;
pub(crate) use noise::*;
pub(crate) use operation::*;
pub(crate) use place::*;
pub(crate) use shape::*;
pub(crate) use steer::*;
pub(crate) use sweep::*;
pub(crate) use tiling::*;
pub(crate) use trail::*;
pub(crate) use vector::*;
