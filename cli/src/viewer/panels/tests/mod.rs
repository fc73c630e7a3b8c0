//! The panels, driven by pointer and key events without a display.
