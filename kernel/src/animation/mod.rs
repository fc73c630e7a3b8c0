//! Clips, nodes and parameters as they play: scalar work, once for each instance and sub-step.
//!
//! What comes of it reaches the vector code as inputs, and as the paths along which emitters move.

mod bends;
mod keys;
mod player;
mod rig;
mod score;

pub(crate) use player::{Cued, Firing, Player};
pub(crate) use rig::Rig;
pub(crate) use score::Score;
