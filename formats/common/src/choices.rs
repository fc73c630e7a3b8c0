//! What a file leaves to the host that loads it.

use emberlane::glam::Vec2;

/// The host's decisions about a file. Each format ignores those that do not name it.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Choices {
    /// Modoki: plays the effect in 2D or in 3D whatever the file says.
    pub dimensions: Option<Dimensions>,
    /// Aurora: point-to-point gravity pulls toward the reference node's mirror image through the emitter.
    pub mirrored_targets: bool,
    /// Aurora: point-to-point gravity pulls toward the reference node itself, as by default, whatever
    /// `mirrored_targets` says.
    pub unmirrored_targets: bool,
    /// Talesmith: gravity in pixels a second squared, with Y down. By default it is the scene's, or (0, 980).
    pub gravity: Option<Vec2>,
    /// Rocket Club: an image's brightness becomes its alpha.
    pub brightness_as_alpha: bool,
    /// Fission: the points at which particles are born.
    pub cloud: Option<Cloud>,
    /// Fission: a cloud's points are used in order, not at random.
    pub cloud_in_order: bool,
}

/// Whether an effect plays on a screen or in a scene.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Dimensions {
    /// Flat, in pixels.
    Two,
    /// In world units, seen through a camera.
    Three,
}

/// Where the points of a spawn cloud come from.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Cloud {
    /// The opaque pixels of the image at this path.
    Image(String),
    /// The opaque pixels of the image that is named after an entity.
    Entity {
        /// The entity's name.
        name: String,
        /// The folders to try first, under the asset root: the level's localized layers, then its others.
        folders: Vec<String>,
    },
    /// A list of points, in pixels from the emitter.
    Points(Vec<Vec2>),
}
