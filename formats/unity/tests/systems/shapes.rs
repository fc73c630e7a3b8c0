//! Where each shape puts particles, and which way it sends them.

use emberlane::glam::{Vec3, Vec3Swizzles};
use emberlane_common::testing::{Player, assert_near};

use crate::support::*;

/// The starting point and the direction of each particle, oldest first.
struct Births(Vec<(Vec3, Vec3)>);

impl Births {
    fn of(player: &Player) -> Self {
        Self(player.pool("a").iter().map(|it| (it.position - it.velocity * it.age, it.velocity)).collect())
    }

    fn range(&self, measure: impl Fn(Vec3, Vec3) -> f32) -> [f32; 2] {
        self.0
            .iter()
            .map(|&(at, way)| measure(at, way))
            .fold([f32::MAX, f32::MIN], |[a, b], it| [a.min(it), b.max(it)])
    }

    fn share(&self, test: impl Fn(Vec3, Vec3) -> bool) -> f32 {
        self.0.iter().filter(|&&(at, way)| test(at, way)).count() as f32 / self.0.len() as f32
    }

    #[track_caller]
    fn assert_ways(&self, expected: impl Fn(Vec3) -> Vec3) {
        self.0.iter().for_each(|&(at, way)| assert_near(way, expected(at).normalize(), 5e-3));
    }

    /// The degrees from +X toward +Y of each.
    fn bearings(&self) -> Vec<f32> {
        self.0.iter().map(|(at, _)| (at.y.atan2(at.x).to_degrees() + 0.5).rem_euclid(360.0) - 0.5).collect()
    }
}

fn shaped(keys: &str) -> System {
    system().burst(3000).main("startSpeed: 1").module("Shape", keys)
}

#[track_caller]
fn births(keys: &str) -> Births {
    Births::of(shaped(keys).play().at(0.05))
}

#[test]
fn a_sphere_fills_its_thickness_evenly_and_sends_particles_outward() {
    let ball = births("type: 0; radius: {value: 2}; radiusThickness: 0.5");
    assert_near(ball.range(|at, _| at.length()), [1.0, 2.0], 0.02);
    assert_near(ball.share(|at, _| at.length() < 1.5), (3.375 - 1.0) / 7.0, 0.03);
    ball.assert_ways(|at| at);
    let dome = births("type: 2; radius: {value: 2}; radiusThickness: 0");
    assert_near(dome.range(|at, _| at.z), [0.0, 2.0], 0.02);
    dome.assert_ways(|at| at);
}

#[test]
fn the_old_shell_types_have_no_thickness() {
    for kind in [1, 3, 7, 11] {
        assert_near(
            births(&format!("type: {kind}; radius: 2; arc: 360")).range(|at, _| at.length()),
            [2.0; 2],
            1e-3,
        );
    }
    assert_near(births("type: 9; radius: 2; angle: 0").range(|at, _| at.xy().length()), [2.0; 2], 1e-3);
}

#[test]
fn a_cone_leans_further_toward_its_rim_however_small_it_is() {
    let cone = births("type: 4; radius: {value: 2}; radiusThickness: 0.75; angle: 30");
    assert_near(cone.range(|at, _| at.length()), [1.0, 2.0], 0.02);
    cone.assert_ways(|at| at * 0.25 + Vec3::Z * 0.866);
    let tip = births("type: 4; radius: {value: 0}; angle: 45");
    assert_near(tip.range(|_, way| way.z), [0.707, 1.0], 0.01);
    assert_near(tip.share(|_, way| way.xy().length() < 0.5 * way.z), 0.25, 0.03);
}

#[test]
fn a_cones_volume_goes_on_along_each_direction() {
    let cone = births("type: 8; radius: {value: 0}; angle: 45; length: 3");
    assert_near(cone.range(|at, _| at.length()), [0.0, 3.0], 0.02);
    assert_near(cone.range(|at, way| at.cross(way).length()), [0.0; 2], 1e-3);
}

#[test]
fn a_box_has_a_volume_faces_and_edges() {
    let sides =
        |at: Vec3| (at.abs() / Vec3::new(1.0, 2.0, 3.0)).to_array().iter().filter(|&&it| it > 0.9999).count();
    for (kind, count) in [(5, 0), (15, 1), (16, 2)] {
        for size in ["m_Scale: {x: 2, y: 4, z: 6}", "boxX: 2; boxY: 4; boxZ: 6"] {
            let cube = births(&format!("type: {kind}; {size}"));
            assert_near(
                [cube.range(|at, _| at.x), cube.range(|at, _| at.z)].as_flattened(),
                [-1.0, 1.0, -3.0, 3.0],
                0.02,
            );
            assert_near(cube.share(|at, _| sides(at) == count), 1.0, 0.01);
            cube.assert_ways(|_| Vec3::Z);
        }
    }
    let thick = births("type: 15; m_Scale: {x: 2, y: 2, z: 2}; boxThickness: {x: 0.5, y: 0.5, z: 0.5}");
    assert_near(thick.range(|at, _| at.abs().max_element()), [0.5, 1.0], 0.02);
}

#[test]
fn a_circle_an_edge_and_a_rectangle_are_flat() {
    let circle = births("type: 10; radius: {value: 2}; radiusThickness: 1");
    assert_near(circle.share(|at, _| at.length() < 1.0 && at.z == 0.0), 0.25, 0.03);
    circle.assert_ways(|at| at);
    let edge = births("type: 12; radius: {value: 2}");
    assert_near(
        [edge.range(|at, _| at.x), edge.range(|at, _| at.yz().length())].as_flattened(),
        [-2.0, 2.0, 0.0, 0.0],
        0.02,
    );
    edge.assert_ways(|_| Vec3::Y);
    let sheet = births("type: 18; m_Scale: {x: 2, y: 4, z: 6}");
    assert_near(
        [sheet.range(|at, _| at.y), sheet.range(|at, _| at.z)].as_flattened(),
        [-2.0, 2.0, 0.0, 0.0],
        0.02,
    );
}

#[test]
fn a_donut_sends_particles_away_from_its_ring() {
    let donut = births("type: 17; radius: {value: 3}; donutRadius: 1; radiusThickness: 0.5");
    let from_ring = |at: Vec3| at - at.with_z(0.0).normalize() * 3.0;
    assert_near(donut.range(|at, _| from_ring(at).length()), [0.5, 1.0], 0.01);
    donut.assert_ways(from_ring);
}

#[test]
fn a_mesh_emits_from_its_vertices_or_faces_along_its_normals() {
    let cube = "type: 6; m_Mesh: {fileID: 10202, guid: 0000000000000000e000000000000000}";
    let faces = births(&format!("{cube}; placementMode: 2; m_MeshNormalOffset: 0.5"));
    assert_near(faces.range(|at, way| at.dot(way)), [1.0; 2], 1e-3);
    let corners = births(&format!("{cube}; placementMode: 0; m_Scale: {{x: 2, y: 2, z: 2}}"));
    assert_near(corners.range(|at, _| at.abs().min_element()), [1.0; 2], 0.01);
    assert_near(corners.range(|at, way| at.dot(way)), [1.0; 2], 0.01);
    assert_eq!(shaped(&format!("{cube}; placementMode: 1")).warned("edges").at(0.1).count(), 3000);
    assert_near(
        Births::of(shaped("type: 14").warned("no mesh").at(0.1)).range(|at, _| at.length()),
        [0.0; 2],
        1e-5,
    );
}

#[test]
fn an_arc_runs_from_x_toward_y_on_every_round_shape() {
    for kind in [0, 2, 4, 10, 17] {
        let bearings = births(&format!("type: {kind}; radiusThickness: 0; arc: {{value: 100}}")).bearings();
        assert_near(
            [bearings.iter().copied().fold(360.0, f32::min), bearings.iter().copied().fold(0.0, f32::max)],
            [0.0, 100.0],
            1.0,
        );
    }
}

#[test]
fn an_arc_can_be_taken_in_order() {
    let ordered = |arc: &str, system: fn(System) -> System| {
        let mut bearings = Births::of(
            system(shaped(&format!("type: 10; radiusThickness: 0; arc: {{{arc}}}"))).play().at(1.3),
        )
        .bearings();
        if arc.contains("mode: 3") {
            bearings.sort_by(f32::total_cmp);
        }
        bearings
    };
    let steady = |system: System| system.rate(4.0);
    assert_near(&ordered("value: 360, mode: 1, speed: 0.9", steady), [81.0, 162.0, 243.0, 324.0, 45.0], 0.5);
    assert_near(&ordered("value: 180, mode: 2, speed: 0.9", steady), [81.0, 162.0, 117.0, 36.0, 45.0], 0.5);
    assert_near(
        &ordered("value: 360, mode: 1, speed: 0.9, spread: 0.25", steady),
        [0.0, 90.0, 180.0, 270.0, 0.0],
        0.5,
    );
    assert_near(&ordered("value: 360, mode: 3", |it| it.burst(4)), [0.0, 90.0, 180.0, 270.0], 0.5);
    assert_near(&ordered("value: 90, mode: 3", |it| it.burst(4)), [0.0, 30.0, 60.0, 90.0], 0.5);
    let stepped = births("type: 12; radius: {value: 2, spread: 0.5}");
    assert_near([-2.0, 0.0].map(|x| stepped.share(|at, _| (at.x - x).abs() < 1e-3)), [0.5; 2], 0.04);
}

#[test]
fn directions_and_points_can_be_made_random_or_spherical() {
    for keys in ["type: 5; randomDirectionAmount: 1", "type: 5; randomDirection: 1"] {
        assert_near(births(keys).range(|_, way| way.z), [-1.0, 1.0], 0.01);
    }
    let cone = births("type: 4; angle: 30; randomDirectionAmount: 1");
    assert_near(cone.range(|_, way| way.z), [0.866, 1.0], 0.01);
    assert_near(cone.share(|at, way| at.dot(way) < 0.0), 0.5, 0.04);
    births("type: 5; sphericalDirectionAmount: 1").assert_ways(|at| at);
    assert_near(
        births("type: 0; radius: 0; randomPositionAmount: 2").range(|at, _| at.length()),
        [2.0; 2],
        1e-3,
    );
}

#[test]
fn a_shape_is_scaled_then_turned_about_z_x_and_y_and_then_moved() {
    let edge = births(
        "type: 12; m_Scale: {x: 3, y: 1, z: 1}; m_Rotation: {x: 90, y: 90, z: 90}; m_Position: {x: 0, y: 5, z: 0}",
    );
    assert_near(
        [edge.range(|at, _| at.x), edge.range(|at, _| at.y)].as_flattened(),
        [-3.0, 3.0, 5.0, 5.0],
        0.02,
    );
    edge.assert_ways(|_| Vec3::Z);
    births("type: 0; radiusThickness: 0; m_Scale: {x: 3, y: 1, z: 1}").assert_ways(|at| at);
}

#[test]
fn particles_can_be_aligned_to_their_direction_even_at_rest() {
    for speed in [0, 2] {
        let mut player = shaped("type: 0; radiusThickness: 0; alignToDirection: 1")
            .burst(1)
            .main(&format!("startSpeed: {speed}"))
            .play();
        let at = player.at(0.5).single().position;
        assert_near(player.normal("a"), at.normalize(), 5e-3);
    }
}
