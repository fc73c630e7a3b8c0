//! Reads Particle Designer's .plist and .pex files for emberlane.
