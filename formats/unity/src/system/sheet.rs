//! The texture sheet module: which frame of a grid, or of a list of sprites, a particle shows.

use emberlane::{
    effect::{Cell, Draw, Expr, FirstFrame, Flipbook, FrameRate, Playback, Sprite},
    glam::Vec2,
};

use super::{
    builder::Builder,
    min_max::{MinMax, between},
    tidy::folded,
};
use crate::{Material, Project, Value};

/// The most cells across or down, so that a grid's stay within the kernel's limit.
const MOST_TILES: i64 = 256;
/// The most frames that get a cell each, so that a material's tiling can act on them.
const MOST_LISTED: u32 = 256;

impl Builder<'_> {
    /// The columns and rows of the system's sheet.
    pub fn grid(&self) -> [u32; 2] {
        let module = self.system.module("UVModule").filter(|module| module.get("mode").integer_or(0) == 0);
        ["tilesX", "tilesY"]
            .map(|key| module.map_or(1, |it| it.get(key).integer_or(1).clamp(1, MOST_TILES) as u32))
    }

    /// Gives a sprite its frames, and returns what plays them.
    pub fn frames(
        &self,
        (sprite, draw): (&mut Sprite, &mut Draw),
        material: &Material,
        project: &mut Project<'_, '_>,
    ) -> Option<Flipbook> {
        let (module, [columns, rows]) = (self.system.module("UVModule"), self.grid());
        if let Some(module) = module.filter(|module| module.get("mode").integer() == Some(1)) {
            let listed =
                module.get("sprites").items().map(|item| item.get("sprite")).filter(|it| it.is_set());
            let listed = Vec::from_iter(listed);
            if let Some(sprites) = (!listed.is_empty()).then(|| project.sprites(&listed)).flatten() {
                let frames = sprites.cells.len() as u32;
                draw.material.texture = Some(sprites.texture);
                draw.cells = sprites.cells;
                if draw.cells == [Cell::new(Vec2::ZERO, Vec2::ONE)] {
                    draw.cells.clear();
                }
                return (frames > 1).then(|| self.flipbook(module, frames));
            }
        }
        draw.material.texture?;
        if (material.tiling, material.offset) != (Vec2::ONE, Vec2::ZERO) && columns * rows <= MOST_LISTED {
            let size = material.tiling / Vec2::new(columns as f32, rows as f32);
            let corners =
                (0..columns * rows).map(|it| Vec2::new((it % columns) as f32, (it / columns) as f32));
            draw.cells = corners.map(|corner| Cell::new(material.offset + corner * size, size)).collect();
        } else {
            (sprite.columns, sprite.rows) = (columns, rows);
        }
        let module = module.filter(|_| columns * rows > 1)?;
        if module.get("animationType").integer() != Some(1) {
            return Some(self.flipbook(module, columns * rows));
        }
        let row = match module.get("rowMode").or(module.get("randomRow")).integer_or(1) {
            1 if rows > 1 => between(0.0, rows as f32, "row").floor(),
            0 => (module.get("rowIndex").integer_or(0).clamp(0, i64::from(rows) - 1) as f32).into(),
            _ => 0.0.into(),
        };
        let mut flipbook = self.flipbook(module, columns);
        flipbook.first = row * columns as f32;
        flipbook.last = flipbook.first.clone() + flipbook.last;
        Some(flipbook)
    }

    /// Plays this many frames, from the first.
    fn flipbook(&self, module: Value<'_>, frames: u32) -> Flipbook {
        let (mut flipbook, count) = (Flipbook::new(frames, Playback::Loop), frames as f32);
        // Both are stored as shares of all the frames, which Unity's editor keeps just below 1.
        let (start, shares) =
            (MinMax::read(module.get("startFrame"), 0.0), MinMax::read(module.get("frameOverTime"), 0.0));
        let [earliest, latest] = start.bounds();
        let mut first = start.at(&0.0.into(), "first_frame");
        if earliest == 0.0 && latest >= 0.999 {
            (flipbook.start, first) = (FirstFrame::Random, 0.0.into());
        }
        // The editor's scale of 0.9999 would put a whole frame's number just below itself.
        let frame = |share: Expr| match folded(share * count) {
            frame if frame.as_constant().is_some() => {
                frame.as_constant().map_or(frame, |it| (it + 0.01).floor().min(count - 1.0).into())
            }
            frame => frame,
        };
        let (cycles, fps) =
            (module.get("cycles").number_or(1.0).max(0.0), module.get("fps").number_or(30.0).max(0.0));
        flipbook.rate = match module.get("timeMode").integer_or(0) {
            1 => FrameRate::Played(
                frame(first) + self.share_of_speed(module.get("speedRange")) * (count * 0.9999),
            ),
            2 if first == 0.0 => FrameRate::PerSecond(fps.into()),
            2 => FrameRate::Played(frame(first) + Expr::age() * fps),
            _ if first == 0.0 && shares.is_ramp() && self.t == Expr::t() => {
                if cycles <= 1.0 {
                    flipbook.playback = Playback::Once;
                }
                FrameRate::PerLife(cycles.into())
            }
            _ => {
                let x = if cycles == 1.0 { self.t.clone() } else { (self.t.clone() * cycles).fract() };
                FrameRate::Played(frame(first) + frame(shares.at(&x, "frame_over_life")))
            }
        };
        flipbook
    }
}
