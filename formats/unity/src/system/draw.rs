//! The renderer: what stands at each particle, which way it faces, and the order of drawing.

use std::f32::consts::{FRAC_1_SQRT_2, FRAC_PI_2};

use emberlane::{
    Effect,
    effect::{Blend, Draw, Erosion, Expr, Facing, Geometry, Look, Model, Node, Order, Sprite},
    glam::{Quat, Vec2, Vec3, Vec4},
};

use super::{
    builder::Builder,
    frame::{is_unturned, node_at, turned},
    look::{Rotation, paint},
    min_max::{Color, chance, happens},
    tidy::{folded, rounded, snapped},
};
use crate::{Material, Project, Value};

/// The values of `m_RenderMode`.
const STRETCHED: i64 = 1;
const LEVEL: i64 = 2;
const UPRIGHT: i64 = 3;
const MESH: i64 = 4;
const TRAILS_ONLY: i64 = 5;

/// The `fileID` of Unity's own quad, which is drawn as a sprite since that can show a sheet.
const QUAD: i64 = 10210;

/// An alpha up to this is as good as 1.
const FULL: f32 = 1.1;

/// The axes that a particle is turned from.
#[derive(Clone, Copy, PartialEq)]
enum Alignment {
    View,
    World,
    System,
    /// The pool's, with Z then turned along the velocity.
    Velocity,
    /// The pool's, with Z then turned along the launch.
    Launch,
}

/// The Euler angles that turn +Z along `way`, added to a particle's own.
fn aim(rotation: &mut Rotation, way: Expr<Vec3>) {
    let level = (way.clone() * Vec3::new(1.0, 0.0, 1.0)).length();
    let [pitch, yaw, _] = &mut rotation.angles;
    *pitch = pitch.clone() - way.clone().y().atan2(level);
    *yaw = yaw.clone() + way.clone().x().atan2(way.z());
}

impl Builder<'_> {
    pub fn add_drawing(&mut self, nodes: &mut Vec<Node>, project: &mut Project<'_, '_>) {
        let renderer = self.system.renderer();
        let (is_on, mode) = (
            renderer.exists() && renderer.get("m_Enabled").flag_or(true),
            renderer.get("m_RenderMode").integer_or(0),
        );
        let mut copies = Vec::new();
        self.pool.draw.geometry = Geometry::Hidden;
        if mode == MESH && is_on {
            copies = self.add_meshes(nodes, project);
        } else if mode != TRAILS_ONLY && is_on && renderer.get("m_MaxParticleSize").number() != Some(0.0) {
            self.add_sprite(mode, nodes, project);
            let least = renderer.get("m_MinParticleSize");
            if least.number_or(0.0) > 0.0 {
                self.lose(project, least, "particles have no least size on the screen");
            }
        }
        if self.pool.draw.geometry == Geometry::Hidden && self.system.module("SubModule").is_some() {
            // Its children may read these.
            paint(&mut self.pool.look, self.color.clone());
            self.rotation(true, true);
        }
        for (number, (draw, condition)) in copies.into_iter().enumerate() {
            let mut twin = self.twin(&format!("mesh {}", number + 2), self.pool.look.clone(), draw);
            twin.condition = condition;
            self.twins.push(twin);
        }
        if let Some(first) = self.twins.iter().map(|twin| !twin.condition.clone()).reduce(|a, b| a & b) {
            self.pool.look.size = Expr::select(first, self.pool.look.size.clone(), 0.0);
        }
        self.add_lights(project);
        if is_on {
            self.add_trails(project);
        }
    }

    /// The material in this slot of the renderer.
    pub fn material(&self, slot: usize, grid: [u32; 2], project: &mut Project<'_, '_>) -> Material {
        let list = self.system.renderer().get("m_Materials");
        project.material(list.items().nth(slot).unwrap_or(list.absent()), grid)
    }

    /// How a `material` shows a `color`, in the renderer's order. The geometry is left to the caller.
    pub fn shaded(&self, material: &Material, color: Color) -> (Look, Draw) {
        let (renderer, mut look, mut draw) = (self.system.renderer(), Look::default(), Draw::default());
        let color = if material.takes_color { color } else { Color::constant(Vec4::ONE) };
        let Color { rgb, alpha } = color.times(Color::constant(material.tint));
        let ignores_alpha = material.shading.blend == Blend::Opaque && material.shading.alpha_cutoff <= 0.0;
        draw.material = material.shading.clone();
        // Unity cuts alpha off at 1 after the texture, and the kernel before. An erosion's softness scales the
        // texture's.
        if material.tint.w > FULL
            && draw.material.texture.is_some()
            && !ignores_alpha
            && alpha.range(&Effect::default()).max > FULL
        {
            let mut gain = Erosion::default();
            (gain.amount, gain.softness) = (0.0.into(), Expr::from(1.0) / alpha.clone().max(1.0));
            draw.material.erosion = Some(gain);
        }
        paint(
            &mut look,
            Color { rgb: rgb + material.glow, alpha: if ignores_alpha { 1.0.into() } else { alpha } },
        );
        draw.layer = renderer.get("m_SortingLayer").number_or(0.0) as i32;
        draw.rank = renderer.get("m_SortingOrder").number_or(0.0);
        (look, draw)
    }

    /// Sets the pool's material, colour and order.
    fn shade(&mut self, grid: [u32; 2], project: &mut Project<'_, '_>) -> Material {
        let material = self.material(0, grid, project);
        (self.pool.look, self.pool.draw) = self.shaded(&material, self.color.clone());
        (self.tint, self.queue) = (material.tint, material.queue);
        let sorting = self.system.renderer().get("m_SortMode");
        self.pool.draw.order = match sorting.integer_or(0) {
            // These look the same in any order, and sorting takes time.
            _ if !matches!(material.shading.blend, Blend::Alpha | Blend::Premultiplied) => Order::Unsorted,
            1 | 4 => Order::BackToFront,
            2 => Order::LeastSpentFirst,
            3 => Order::OldestFirst,
            5 | 6 => {
                self.lose(project, sorting, "particles are not sorted with the furthest in front");
                Order::Unsorted
            }
            _ => Order::Unsorted,
        };
        material
    }

    fn alignment(&self, is_mesh: bool) -> Alignment {
        let renderer = self.system.renderer();
        match renderer.get("m_RenderAlignment").integer_or(0) {
            4 => Alignment::Velocity,
            _ if self.is_aligned() => Alignment::Launch,
            // Before Unity 2017.1 a mesh had the axes of its simulation space.
            _ if is_mesh && renderer.get("serializedVersion").integer_or(1) < 4 => {
                if self.frame.is_local {
                    Alignment::System
                } else {
                    Alignment::World
                }
            }
            1 => Alignment::World,
            2 => Alignment::System,
            _ => Alignment::View,
        }
    }

    /// The particle's rotation from the axes of its `alignment`.
    fn aligned_rotation(&mut self, alignment: Alignment, may_spin: bool) -> Rotation {
        let way = match alignment {
            Alignment::Velocity => Some(Expr::velocity()),
            Alignment::Launch => Some(Expr::attribute("aim")),
            _ => None,
        };
        let mut rotation = self.rotation(false, may_spin && way.is_none());
        way.into_iter().for_each(|way| aim(&mut rotation, way));
        rotation
    }

    /// Whether a particle is mirrored along an axis, if any is.
    fn flip(&self, axis: usize) -> Option<Expr<bool>> {
        let old = self
            .system
            .module("UVModule")
            .zip(["flipU", "flipV"].get(axis))
            .map(|(sheet, key)| sheet.get(key));
        let share = self.system.renderer().get("m_Flip").vec3_or(Vec3::ZERO)[axis];
        let share = share.max(old.map_or(0.0, |old| old.number_or(0.0)));
        (share > 0.0).then(|| happens(share, ["flip_x", "flip_y", "flip_z"][axis]))
    }

    fn add_sprite(&mut self, mode: i64, nodes: &mut Vec<Node>, project: &mut Project<'_, '_>) {
        let (renderer, material) = (self.system.renderer(), self.shade(self.grid(), project));
        let (mut sprite, mut draw) = (Sprite::default(), std::mem::take(&mut self.pool.draw));
        self.pool.look.flipbook = self.frames((&mut sprite, &mut draw), &material, project);
        draw.material.blends_frames &= self.pool.look.flipbook.is_some();
        // Unity mirrors an image without turning its back to the camera.
        draw.material.one_sided = false;
        let ((scale, host_scale), pivot) = (self.size_scale(), renderer.get("m_Pivot").vec3_or(Vec3::ZERO));
        let [mut width, mut height] = [0, 1].map(|axis| folded(self.size[axis].clone() * scale[axis]));
        (self.pool.look.flip_x, self.pool.look.flip_y) = (self.flip(0), self.flip(1));
        sprite.pivot = Vec2::ZERO - pivot.truncate();
        let mut by_speed = Expr::from(0.0);
        match mode {
            STRETCHED => {
                // The image lies on its side, with its left edge at the particle.
                let stretch = renderer.get("m_LengthScale").number_or(2.0);
                let sizes =
                    [self.size[0].clone() * scale.x.abs(), self.size[1].clone() * (scale.y.abs() * stretch)];
                [height, width] = sizes;
                by_speed = Expr::speed() * renderer.get("m_VelocityScale").number_or(0.0);
                let ahead = if stretch == 0.0 { 0.0 } else { pivot.y / stretch };
                (sprite.facing, sprite.pivot) = (Facing::Velocity, Vec2::new(ahead - 0.5, -pivot.x));
                // A mirror image about the pivot would lie ahead of the particle.
                if self.pool.look.flip_x.take() == Some(true.into()) {
                    (sprite.extent.x, sprite.pivot.x) = (-1.0, -sprite.pivot.x);
                }
                self.pool.look.angle = (-FRAC_PI_2).into();
            }
            LEVEL | UPRIGHT => {
                sprite.facing = if mode == LEVEL { Facing::Level } else { Facing::Upright };
                sprite.extent = Vec2::splat(rounded(FRAC_1_SQRT_2));
                let rotation = self.rotation(true, true);
                self.turn_sprite(rotation, -1.0);
            }
            _ => {
                let (alignment, placement) = (self.alignment(mode == MESH), self.system.placement);
                sprite.facing = match (alignment, self.frame.is_local) {
                    (Alignment::View, _) => Facing::Camera,
                    (Alignment::World, true) if self.frame.node.is_some() => {
                        Facing::NodePlane(node_at(nodes, "origin", Vec3::ZERO, Quat::IDENTITY))
                    }
                    (Alignment::System, false) => Facing::NodePlane(node_at(
                        nodes,
                        &self.system.name,
                        placement.position,
                        placement.rotation,
                    )),
                    _ => Facing::PlaneXy,
                };
                let rotation = self.aligned_rotation(alignment, true);
                self.turn_sprite(rotation, if mode == MESH { 1.0 } else { -1.0 });
            }
        }
        sprite.pivot = sprite.pivot.map(rounded);
        let [width, height] = [width * host_scale.clone() + by_speed, height * host_scale].map(folded);
        self.pool.look.size = if width == height { width.into() } else { Expr::vec(width, height, 1.0) };
        draw.geometry = Geometry::Sprite(sprite);
        self.pool.draw = draw;
    }

    /// `sense` is −1 for a billboard, which turns the other way about Z than a mesh does.
    fn turn_sprite(&mut self, Rotation { angles: [x, y, z], spin }: Rotation, sense: f32) {
        let (look, z) = (&mut self.pool.look, z * sense);
        // A sprite's third axis is toward the viewer, and Unity's away, so the turns about the other two are reversed.
        match (x == 0.0, y == 0.0) {
            (true, true) => (look.angle, look.spin) = (z, spin * sense),
            // The kernel turns about Y before X. Between two quarter turns, those two change places.
            (false, false) => {
                (look.angle, look.rotation) = (FRAC_PI_2.into(), Expr::vec(-y, x, z - FRAC_PI_2))
            }
            _ => look.rotation = Expr::vec(-x, -y, z),
        }
    }

    /// Draws the renderer's first mesh. Returns how each other one is drawn, and for which particles.
    fn add_meshes(
        &mut self,
        nodes: &mut Vec<Node>,
        project: &mut Project<'_, '_>,
    ) -> Vec<(Draw, Expr<bool>)> {
        let renderer = self.system.renderer();
        let is_weighted = renderer.get("m_MeshDistribution").integer() == Some(1);
        let slots = ["", "1", "2", "3"].map(|slot| {
            let weight = renderer.get(&format!("m_MeshWeighting{slot}")).number_or(1.0);
            (renderer.get(&format!("m_Mesh{slot}")), if is_weighted { weight } else { 1.0 })
        });
        let slots = Vec::from_iter(slots.into_iter().filter(|(mesh, weight)| mesh.is_set() && *weight > 0.0));
        let is_quad = |mesh: Value<'_>| {
            mesh.reference().is_some_and(|it| it.id == QUAD && it.guid.is_some_and(|guid| guid.is_built_in()))
        };
        if !slots.is_empty() && slots.iter().all(|(mesh, _)| is_quad(*mesh)) {
            self.add_sprite(MESH, nodes, project);
            return Vec::new();
        }
        let mut meshes = Vec::<(usize, f32)>::new();
        let pivot = renderer.get("m_Pivot").vec3_or(Vec3::ZERO);
        for (reference, weight) in slots {
            let Some(mesh) = project.mesh(reference).map(|mesh| project.moved_mesh(mesh, pivot)) else {
                continue;
            };
            match meshes.iter_mut().find(|known| known.0 == mesh) {
                Some(known) => known.1 += weight,
                None => meshes.push((mesh, weight)),
            }
        }
        let Some(&(first, mut before)) = meshes.first() else { return Vec::new() };
        self.add_model(first, project);

        let total: f32 = meshes.iter().map(|(_, weight)| weight).sum();
        Vec::from_iter(meshes[1..].iter().map(|&(mesh, weight)| {
            let mut draw = self.pool.draw.clone();
            if let Geometry::Model(model) = &mut draw.geometry {
                model.mesh = mesh;
            }
            let is_picked = chance("mesh").greater_or_equal(before / total)
                & chance("mesh").less((before + weight) / total);
            before += weight;
            (draw, is_picked)
        }))
    }

    fn add_model(&mut self, mesh: usize, project: &mut Project<'_, '_>) {
        self.shade([1, 1], project);
        if let Some(sheet) = self.system.module("UVModule").filter(|_| self.grid() != [1, 1]) {
            self.lose(project, sheet, "a mesh shows its whole texture, and not one frame of the sheet");
        }
        let alignment = self.alignment(true);
        let mut rotation = self.aligned_rotation(alignment, false);
        let base = match alignment {
            Alignment::View | Alignment::World => self.frame.turn_to_pool(true),
            Alignment::System => self.frame.turn_to_pool(false),
            Alignment::Velocity | Alignment::Launch => Quat::IDENTITY,
        };
        if alignment == Alignment::View {
            aim(&mut rotation, turned(self.frame.origin() - Expr::camera(), base.conjugate()));
        }
        let (mut model, [x, mut y, z]) = (Model::new(mesh), rotation.angles);
        if !is_unturned(base) {
            // Any turn is one about Y and then the shortest from up to a normal.
            let up = (base * Vec3::Y).map(snapped);
            let tilt = if up.y < -0.999_999 {
                Quat::from_xyzw(1.0, 0.0, 0.0, 0.0)
            } else {
                Quat::from_rotation_arc(Vec3::Y, up.normalize())
            };
            let twist = tilt.conjugate() * base;
            self.pool.look.normal = Some(up.into());
            y = folded(y + 2.0 * libm::atan2f(twist.y, twist.w));
        }
        if y != 0.0 {
            (model.tumble, self.pool.look.angle) = (Vec3::Y, y);
        }
        self.pool.look.rotation = Expr::vec(x, 0.0, z);

        let (scale, host_scale) = self.size_scale();
        let [width, height, depth] = [0, 1, 2].map(|axis| {
            let sign = self.flip(axis).map_or(1.0.into(), |flips| Expr::<f32>::select(flips, -1.0, 1.0));
            folded(self.size[axis].clone() * scale[axis] * sign * host_scale.clone())
        });
        self.pool.look.size =
            if width == height && width == depth { width.into() } else { Expr::vec(width, height, depth) };
        let material = &mut self.pool.draw.material;
        (model.two_sided, material.blends_frames) = (!std::mem::take(&mut material.one_sided), false);
        self.pool.draw.geometry = Geometry::Model(model);
    }
}
