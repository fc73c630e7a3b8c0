//! From expressions to values of a graph.

mod functions;
mod scope;
mod shapes;
mod triple;

pub(crate) use scope::*;
pub(crate) use triple::*;
