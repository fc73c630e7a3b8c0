//! Finds the markers of the effect that plays.

use egui::Color32;
use emberlane::Effect;
use emberlane::effect::{Formula, Function, Term, Variable};
use emberlane_document::{Document, Path};
use glam::{Affine3A, Quat, Vec3};

use super::marker::{Marker, Place, Turn};
use crate::viewer::scene::Scene;

const NODE_COLOR: Color32 = Color32::from_rgb(255, 214, 102);

pub struct Reader<'a> {
    scene: &'a Scene,
    pub effect: &'a Effect,
    /// The picture's height in the effect's own units, by which arrows and planes are sized.
    pub height: f32,
    /// The camera's right, in the world.
    right: Vec3,
}

impl<'a> Reader<'a> {
    pub fn new(scene: &'a Scene) -> Self {
        let (effect, right) = (scene.effect(), scene.orbit.lens(glam::UVec2::ONE).camera.right);
        Self { scene, effect, height: scene.orbit.height() / effect.authored_scale(), right }
    }

    /// The markers of the file's own rows. An emitter and its pool are opened together.
    pub fn markers(&self, document: &Document, selection: &Path) -> Vec<Marker> {
        let emitters = document.rows("emitters");
        let emitters = Vec::from_iter(emitters.iter().zip(&self.effect.emitters));
        let pool = match selection.as_row() {
            Some(("pools", index)) => Some(index),
            Some(("emitters", index)) => emitters.get(index).map(|(_, emitter)| emitter.pool),
            _ => None,
        };
        let mut markers = Vec::new();
        for (row, emitter) in emitters {
            let is_open = *selection == row.path || *selection == Path::row("pools", emitter.pool);
            markers.push(self.emitter(row, emitter, is_open));
        }
        if let Some(pool) = pool.filter(|&it| it < document.rows("pools").len().min(self.effect.pools.len()))
        {
            markers.extend(self.pool(pool));
        }
        for index in 0..document.rows("nodes").len().min(self.effect.nodes.len()) {
            markers.push(self.node(index, selection));
        }
        // The first that can be moved gets the transform gizmo.
        markers.sort_by_key(|marker| marker.row != *selection);
        markers.retain(|marker| marker.frame.inverse().is_finite());
        markers
    }

    /// From the effect's own coordinates in a node, or in the instance, to the world.
    pub fn frame(&self, node: Option<usize>) -> Affine3A {
        self.scene.timeline.simulation().frame(node)
    }

    /// The direction square to `axis` that is nearest to the left of the picture, in `frame`. A handle there is in
    /// plain view, even in 2D, and clear of the transform gizmo's first arrows.
    pub fn aside(&self, frame: Affine3A, axis: Vec3) -> Vec3 {
        let left = frame.inverse().transform_vector3(-self.right);
        let axis = axis.normalize_or_zero();
        (left - axis * left.dot(axis)).try_normalize().unwrap_or_else(|| axis.any_orthonormal_vector())
    }

    /// A typical value of an expression: with the parameters as they are now, and each draw in its middle. `None` if it
    /// depends on the particle. A number is in all three parts.
    pub fn value(&self, formula: &Formula) -> Option<Vec3> {
        self.value_at(formula, Vec3::ZERO)
    }

    /// Likewise, for a particle that starts at this `point` of its shape.
    pub fn value_at(&self, formula: &Formula, point: Vec3) -> Option<Vec3> {
        let known = Formula(Vec::from_iter(formula.0.iter().flat_map(|term| match *term {
            Term::Parameter(row) => vec![Term::Number(self.scene.timeline.parameter(row))],
            Term::Variable(Variable::ShapePoint) => vec![Term::Vector(point)],
            Term::Variable(Variable::Up) => vec![Term::Vector(self.effect.authored_axes().up)],
            Term::Variable(Variable::Time | Variable::Timeline) => vec![Term::Number(0.0)],
            Term::Chance(_) => vec![Term::Number(0.5)],
            Term::Between(_) => vec![Term::Number(0.5), Term::Call(Function::Mix)],
            Term::Call(Function::Placed) => Vec::new(),
            _ => vec![term.clone()],
        })));
        known.as_vector().or_else(|| Some(known.evaluate()?.1.truncate()))
    }

    fn node(&self, index: usize, selection: &Path) -> Marker {
        let (nodes, row) = (&self.effect.nodes, Path::row("nodes", index));
        let node = &nodes[index];
        let above = std::iter::successors(node.parent, |&parent| nodes[parent].parent);
        let scale = Affine3A::from_scale(Vec3::splat(above.map(|parent| nodes[parent].scale).product()));
        let (frame, own) = (self.frame(node.parent) * scale, self.frame(Some(index)));
        let mut marker = Marker::new(row.clone(), row.clone(), &node.name, NODE_COLOR, frame);
        let pose = frame.inverse() * own;
        marker.origin = pose.translation.into();
        (marker.is_open, marker.is_labelled) = (row == *selection, row == *selection || nodes.len() <= 8);

        // One that a clip or the camera has taken elsewhere would not follow the pointer.
        let is_bound = self.scene.version.input.playback.bindings.iter().any(|&(bound, _)| bound == index);
        if marker.origin.abs_diff_eq(node.position, 1e-3 * self.height) {
            (marker.origin, marker.place) = (node.position, Some(Place::Vector(row.key("position"))));
            let rotation =
                glam::Vec4::from(node.rotation).try_normalize().map_or(Quat::IDENTITY, Quat::from_vec4);
            marker.turn = Some(Turn::Rotation(row.key("rotation"), rotation));
        } else if is_bound && node.parent.is_none() {
            marker.place = Some(Place::Vector(row.key("position")));
        }
        let reach = self.height * if marker.is_open { 0.05 } else { 0.02 };
        marker.wires.extend(
            Vec3::AXES.map(|axis| Vec::from([-0.3, 1.0].map(|it| pose.transform_point3(axis * it * reach)))),
        );
        marker
    }
}
