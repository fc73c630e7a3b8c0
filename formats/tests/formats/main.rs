//! Loads files as a host would, and holds every format to the same promises.
#![cfg(all(
    feature = "aurora",
    feature = "fission",
    feature = "modoki",
    feature = "native",
    feature = "particle-designer",
    feature = "rocket-club",
    feature = "talesmith",
    feature = "unity"
))]

mod damage;
mod detect;
mod gallery;
mod limits;
mod load;
mod references;
mod saves;
mod searches;
mod support;
mod unity;
mod variants;
