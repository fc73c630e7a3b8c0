//! The defaults and repairs of Modoki's own loader, as readers for the tables in [`crate::document`].
//!
//! A reader reports a bad value and returns a placeholder, so that one pass finds all of a file's errors.

mod keys;
mod repairs;
mod values;

pub(crate) use self::{keys::*, repairs::*, values::*};
