//! Between a marker's frame and the window.

use egui::{Pos2, Rect, vec2};
use glam::{Affine3A, Vec3};

use crate::preview::Lens;

/// The camera, and where its picture is in the window.
pub struct Sight {
    /// With a pixel for each point of the picture's height, whatever the screen's density.
    lens: Lens,
    pub area: Rect,
}

impl Sight {
    pub fn new(mut lens: Lens, area: Rect) -> Self {
        lens.camera.pixel_size *= lens.size.y as f32 / area.height();
        Self { lens, area }
    }

    /// Where a point of `frame` is in the window, unless it is behind the camera.
    pub fn project(&self, frame: Affine3A, point: Vec3) -> Option<Pos2> {
        let seen = self.lens.project(frame.transform_point3(point));
        let at = self.area.center() + vec2(seen.x, seen.y) / seen.w;
        (seen.z >= self.lens.near && at.is_finite()).then_some(at)
    }

    /// The unit vector of `frame` along which the camera sees one of its points.
    pub fn toward(&self, frame: Affine3A, point: Vec3) -> Vec3 {
        let camera = &self.lens.camera;
        let way = if camera.orthographic {
            camera.forward
        } else {
            frame.transform_point3(point) - camera.position
        };
        frame.inverse().transform_vector3(way).normalize_or_zero()
    }

    /// The parts of a wire that are before the camera.
    pub fn visible_runs(&self, frame: Affine3A, wire: &[Vec3]) -> Vec<Vec<Pos2>> {
        let mut points = Vec::from_iter(wire.iter().map(|&point| self.project(frame, point)));
        points.dedup();
        points.split(Option::is_none).map(|run| run.iter().flatten().copied().collect()).collect()
    }

    /// The point of `frame` that `pointer` means: on the `line` through `at`, or else as deep as `at`.
    pub fn reach(&self, frame: Affine3A, pointer: Pos2, at: Vec3, line: Option<Vec3>) -> Option<Vec3> {
        let (camera, back) = (&self.lens.camera, frame.inverse());
        let offset = (pointer - self.area.center()) * camera.pixel_size;
        let aside = camera.right * offset.x - camera.up * offset.y;
        let (eye, way) = match camera.orthographic {
            true => (camera.position + aside, camera.forward),
            false => (camera.position, camera.forward + aside),
        };
        let (eye, way) = (back.transform_point3(eye), back.transform_vector3(way));
        // A line is met on the plane through it that faces the camera best.
        let forward = back.transform_vector3(camera.forward).normalize_or_zero();
        let normal = line.map_or(forward, |line| forward.reject_from(line));
        let met = eye + way * ((at - eye).dot(normal) / way.dot(normal));
        let met = line.map_or(met, |line| at + (met - at).project_onto(line));
        (normal.length() > 0.05 && met.is_finite()).then_some(met)
    }

    /// The decimals with which a drag at `point` can still be told from the next.
    pub fn decimals(&self, frame: Affine3A, point: Vec3) -> usize {
        let step = self.lens.camera.pixel_size_at(frame.transform_point3(point)) / frame.x_axis.length();
        (-step.log10()).round().clamp(0.0, 6.0) as usize
    }

    /// The rows of the view and projection matrices for `frame`, with depths from −1 to 1. The view is a rigid
    /// motion, as the transform gizmo needs, so any mirroring is in the projection.
    pub fn matrices(&self, frame: Affine3A) -> [[[f64; 4]; 4]; 2] {
        let (camera, back, scale) = (&self.lens.camera, frame.inverse(), frame.x_axis.length());
        let [right, up, forward] = [camera.right, camera.up, camera.forward]
            .map(|it| back.transform_vector3(it).normalize_or_zero());
        let (eye, third) = (back.transform_point3(camera.position), right.cross(up));
        let [x, y, z] = [right, up, third].map(|axis| axis.extend(-axis.dot(eye)).to_array());

        let (sign, near, far) = (third.dot(forward).signum(), self.lens.near / scale, self.lens.far / scale);
        let half = self.area.size() / 2.0 * camera.pixel_size / if camera.orthographic { scale } else { 1.0 };
        let [depth, w] = match camera.orthographic {
            true => [[2.0 * sign / (far - near), (far + near) / (near - far)], [0.0, 1.0]],
            false => [[sign * (far + near) / (far - near), 2.0 * far * near / (near - far)], [sign, 0.0]],
        };
        let projection = [
            [1.0 / half.x, 0.0, 0.0, 0.0],
            [0.0, 1.0 / half.y, 0.0, 0.0],
            [0.0, 0.0, depth[0], depth[1]],
            [0.0, 0.0, w[0], w[1]],
        ];
        [[x, y, z, [0.0, 0.0, 0.0, 1.0]], projection].map(|rows| rows.map(|row| row.map(f64::from)))
    }
}
