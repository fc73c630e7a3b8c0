// What `pipeline.rs` sets for each pipeline, which then keeps only the steps that it needs.

// Whether `order` names each sprite, and not only the first of each group.
override IS_SORTED: bool;
override IS_MODEL: bool;
// One draw can hold mirrored models and plain ones, so the pipeline cannot cull their backs.
override HIDES_BACKS: bool;
override SHOWS_CELLS: bool;
// Of the first texture and of the normal map, if they have cells. GLSL ES cannot ask a texture.
override HAS_MIPMAPS: bool;
override NORMALS_HAVE_MIPMAPS: bool;

// False only for the opaque mode, which shows the colour of what is clear.
override PREMULTIPLIES: bool;
// True for the premultiplied mode, whose texels can have colour and no alpha.
override CAN_GLOW: bool;
// True for that and for the alpha mode.
override COVERS: bool;
override REPLACES: bool;
override MULTIPLIES: bool;
override SCREENS: bool;
// Whether less alpha means less of an effect on the picture, in proportion.
override CAN_FADE: bool;
override HAS_CUTOFF: bool;
// What cannot be seen must not write depth.
override DISCARDS_CLEAR: bool;
override IS_SOFT: bool;

// Only `rich.wgsl` has these steps.
override HAS_DETAIL: bool;
override BLENDS_FRAMES: bool;
override HAS_NORMAL_MAP: bool;
override IS_LIT: bool;
override ERODES: bool;
override HAS_RIM: bool;
override REFRACTS: bool;

// From an sRGB effect to a linear target, and the other way round.
override DECODES: bool;
override ENCODES: bool;
// Whether it is one of a pair of draws that add and then multiply, and whether it is the second.
override IS_PAIRED: bool;
override IS_GAIN: bool;
override SHOWS_OVERDRAW: bool;
