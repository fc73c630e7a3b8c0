//! What each of Unity's modules does once it is played, on files that the tests write, and on real ones.

mod children;
mod corpus;
mod curves;
mod drawing;
mod emission;
mod look;
mod main_module;
mod motion;
mod odd_values;
mod shapes;
mod support;
mod trails;
