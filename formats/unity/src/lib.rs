//! Reads the particle systems of Unity prefabs and scenes for emberlane.
