//! Headless apps, driven as a game would drive them.

mod drawing;
mod loading;
mod playing;
mod stage;
