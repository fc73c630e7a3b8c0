//! The checks on how a pool's particles look.

use super::{Checked, Checker};
use crate::base::{MAX_CELLS, MAX_TRAIL_POINTS, MIN_SECONDS};
use crate::effect::{Draw, Facing, Geometry, Look, Mesh, Pace, Sprite};

impl Checker {
    pub fn look(self, look: &mut Look) -> Checked {
        self.numbers("look.size", &mut look.size)?;
        self.numbers("look.growth", &mut look.growth)?;
        self.curve("look.size_curve", &mut look.size_curve)?;
        if let Some(height) = &mut look.height {
            self.numbers("look.height.size", &mut height.size)?;
            self.numbers("look.height.growth", &mut height.growth)?;
            self.curve("look.height.curve", &mut height.curve)?;
        }
        if let Some(stretch) = &mut look.stretch {
            self.numbers("look.stretch.base", &mut stretch.base)?;
            self.numbers("look.stretch.per_speed", &mut stretch.per_speed)?;
        }
        self.numbers("look.angle", &mut look.angle)?;
        self.numbers("look.spin", &mut look.spin)?;
        self.value("look.turn_rate", &mut look.turn_rate)?;
        self.curve("look.turn_curve", &mut look.turn_curve)?;
        self.curve("look.angle_curve", &mut look.angle_curve)?;
        self.curve("look.color", &mut look.color)?;
        self.curve("look.alpha", &mut look.alpha)?;
        self.numbers("look.tints", &mut look.tints)?;
        if let Some(ramps) = &mut look.ramps {
            self.values("look.ramps.stops", &mut ramps.stops)?;
            self.numbers("look.ramps.sized_at", &mut ramps.sized_at)?;
            for ramp in [&mut ramps.width, &mut ramps.height].into_iter().chain(&mut ramps.color) {
                let values = [&mut ramp.first, &mut ramp.last].into_iter().chain(&mut ramp.middle);
                self.values("look.ramps", values)?;
            }
        }
        let Some(flipbook) = &mut look.flipbook else { return Ok(()) };
        self.value("look.flipbook.first", &mut flipbook.first)?;
        self.value("look.flipbook.last", &mut flipbook.last)?;
        match &mut flipbook.pace {
            Pace::PerLife(passes) => self.at_least("look.flipbook.pace", passes, 0.0),
            Pace::PerSecond(rate) => self.value_at_least("look.flipbook.pace", rate, 0.0),
            Pace::Keyed(curve) => self.curve("look.flipbook.pace", curve),
        }
    }

    pub fn draw(self, draw: &mut Draw) -> Checked {
        self.texture("draw.material.texture", draw.material.texture)?;
        self.at_least("draw.material.soft_depth", &mut draw.material.soft_depth, 0.0)?;
        self.numbers("draw.material.alpha_cutoff", &mut draw.material.alpha_cutoff)?;
        self.numbers("draw.rank", &mut draw.rank)?;
        self.numbers("draw.near_distance", &mut draw.near_distance)?;
        self.count("draw.cells", draw.cells.len(), 0, MAX_CELLS as usize)?;
        for cell in &mut draw.cells {
            for pair in [&mut cell.origin, &mut cell.size, &mut cell.extent] {
                self.numbers("draw.cells", pair)?;
            }
        }
        if let Some(trail) = &mut draw.trail {
            self.count("draw.trail.points", trail.points as usize, 2, MAX_TRAIL_POINTS as usize)?;
            self.at_least("draw.trail.span", &mut trail.span, MIN_SECONDS)?;
            self.at_least("draw.trail.pixel_width", &mut trail.pixel_width, 0.0)?;
        }
        match &mut draw.geometry {
            Geometry::Sprite(sprite) => self.sprite(sprite),
            Geometry::Model(model) => {
                self.index("draw.geometry.mesh", model.mesh, self.counts.meshes)?;
                self.numbers("draw.geometry.tumble", &mut model.tumble)
            }
            Geometry::Hidden => Ok(()),
        }
    }

    fn sprite(self, sprite: &mut Sprite) -> Checked {
        let cells = (sprite.columns as usize).saturating_mul(sprite.rows as usize);
        self.count("draw.geometry.columns × rows", cells, 1, MAX_CELLS as usize)?;
        self.numbers("draw.geometry.extent", &mut sprite.extent)?;
        self.numbers("draw.geometry.pivot", &mut sprite.pivot)?;
        self.numbers("draw.geometry.shift", &mut sprite.shift)?;
        self.numbers("draw.geometry.scroll", &mut sprite.scroll)?;
        let field = "draw.geometry.facing";
        match &mut sprite.facing {
            Facing::NodePlane(node) => self.nodes(field, [*node]),
            Facing::AlongLaunch { dead_angle } => self.numbers(field, dead_angle),
            Facing::Streak { lag } => self.value(field, lag),
            Facing::Chain { ends } => self.nodes(field, ends.iter().flatten().copied()),
            Facing::Camera | Facing::PlaneXy | Facing::Level | Facing::Upright => Ok(()),
        }
    }

    fn texture(self, field: &'static str, texture: Option<usize>) -> Checked {
        texture.map_or(Ok(()), |index| self.index(field, index, self.counts.textures))
    }

    pub fn mesh(self, mesh: &mut Mesh) -> Checked {
        let (vertices, triangles) = (mesh.positions.len(), mesh.triangles.len());
        self.count("normals", mesh.normals.len(), vertices, vertices)?;
        if !mesh.uvs.is_empty() {
            self.count("uvs", mesh.uvs.len(), vertices, vertices)?;
        }
        if !mesh.parts.is_empty() {
            let covered = mesh.parts.iter().fold(0, |sum: usize, part| sum.saturating_add(part.triangles));
            self.count("parts.triangles", covered, triangles, triangles)?;
        }
        for part in &mut mesh.parts {
            self.texture("parts.texture", part.texture)?;
            self.numbers("parts.color", &mut part.color)?;
        }
        self.numbers("positions", &mut mesh.positions)?;
        self.numbers("normals", &mut mesh.normals)?;
        self.numbers("uvs", &mut mesh.uvs)?;
        let corners = mesh.triangles.as_flattened();
        corners.iter().try_for_each(|&vertex| self.index("triangles", vertex as usize, vertices))
    }
}
