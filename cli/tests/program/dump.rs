use std::io::{BufRead, BufReader};
use std::process::Stdio;

use emberlane::{CompileOptions, Program, SimdLevel, Spawn, World};
use glam::Vec3;
use serde_json::json;

use crate::support::{EFFECT, Folder, dot};

/// Enough particles for several jobs and runs, with links and a collider.
fn crowd() -> Folder {
    Folder::with(&dot(json!({
        "maxParticles": 40000, "emission": { "rateOverTime": 80000 }, "shape": { "type": "sphere" },
        "startLifetime": { "min": 0.1, "max": 0.6 }, "gravity": [0, -9, 0], "noise": { "strength": 2 },
        "collision": { "mode": "bounce", "bounce": 0.5, "shape": "plane" },
        "subEmitters": [{ "trigger": "death", "effect": EFFECT, "count": 1, "probability": 0.1 }],
    })))
}

#[track_caller]
fn assert_close(found: &[f32], expected: &[f32]) {
    assert_eq!(found.len(), expected.len());
    assert!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-4), "{found:?} is not {expected:?}");
}

#[test]
fn a_row_has_every_column_of_the_contract() {
    let folder = Folder::with(&dot(json!({
        "startColor": { "r": 3, "g": 0.001, "b": 0 }, "startOpacity": 0.5, "startRotation": { "min": 90, "max": 90 },
        "render": { "aspect": 2, "tilesX": 4 },
    })));
    let outcome = folder.expect(0, "dump FILE --time 1");
    assert!(outcome.stdout.starts_with("time,pool,x,y,z,vx,vy,vz,age,width,height,angle,r,g,b,a,frame\n"));
    let quarter_turn = std::f32::consts::FRAC_PI_2;
    let expected = [1., 0., 0., 2., 0., 0., 2., 0., 1., 1., 0.5, quarter_turn, 3., 0.001, 0., 0.5, 2.];
    assert_close(&outcome.rows().concat(), &expected);
    assert_eq!(outcome.stderr, "");
}

#[test]
fn times_come_in_any_order_and_round_to_whole_steps() {
    let rows = Folder::with(&dot(json!({}))).expect(0, "dump FILE --time 1.2,9,0.3,0.2,0.3 --dt 1/4").rows();
    let times_and_ages: Vec<_> = rows.iter().flat_map(|row| [row[0], row[8]]).collect();
    assert_close(&times_and_ages, &[0.2, 0.25, 0.3, 0.25, 1.2, 1.25]);
}

#[test]
fn time_and_motion_start_after_the_prewarm() {
    let folder = Folder::with(&dot(json!({ "prewarm": true, "worldSpace": false })));
    let rows = folder.expect(0, "dump FILE --time 0,0.25 --emitter-velocity -4,0,8").rows();
    assert_close(&[&rows[0][2..5], &rows[1][2..5]].concat(), &[0.0, 2.0, 0.0, -1.0, 2.5, 2.0]);
}

#[test]
fn the_space_can_be_overridden() {
    // In 2D a size is a factor on 64 pixels.
    let rows = Folder::with(&dot(json!({}))).expect(0, "dump FILE --time 1 --space 2d").rows();
    assert_eq!(rows[0][9], 32.0);
}

#[test]
fn floats_read_back_as_the_kernels_own() {
    let folder = crowd();
    let effect = emberlane_formats::load(folder.path(EFFECT), &Default::default()).unwrap().effect;
    let mut world = World::new();
    let program = Program::compile_with(&effect, &CompileOptions::default()).unwrap();
    world.spawn(&program, Spawn::at(Vec3::ZERO).seeded(7)).unwrap();
    (0..12).for_each(|_| world.step(1.0 / 60.0));

    let particles =
        world.view().items().flat_map(|item| item.particles().map(move |p| (item.pool(), p.position)));
    let rows = folder.expect(0, "dump FILE --time 0.2 --seed 7").rows();
    assert_eq!(rows.last().unwrap()[1], 1.0);
    assert!(particles.eq(rows.iter().map(|row| (row[1] as usize, Vec3::from_slice(&row[2..5])))));
}

#[test]
fn only_the_seed_changes_the_particles() {
    let folder = crowd();
    let dump = |flags: &str| folder.expect(0, &format!("dump FILE --time 0.4 {flags}")).stdout;
    let expected = dump("--simd auto");
    assert!(expected.lines().count() > 20_000);
    for (level, threads) in SimdLevel::available().flat_map(|level| [(level, 1), (level, 3)]) {
        assert!(
            dump(&format!("--simd {level} --threads {threads}")) == expected,
            "{level}, {threads} threads"
        );
    }
    assert!(dump("--seed -5") != expected);
}

#[test]
fn a_closed_pipe_is_a_quiet_exit() {
    let folder = crowd();
    let mut command = folder.command("dump FILE --time 0.4");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    BufReader::new(child.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

/// Two pools of one particle each, which share the attribute `goal`.
fn declaring() -> Folder {
    let folder = Folder::with("");
    folder.write(
        "a.ember",
        r#"version = 2
        parameters = [
            { name = "gain", initial = 0.5 }, { name = "target", initial = [0, 3, 0] }, { name = "tint", initial = [1, 1, 1, 0.25] },
        ]
        emitters = [{ pool = 0, bursts = [{ count = 1 }] }, { pool = 1, bursts = [{ count = 1 }] }]
        pools = [
            { birth.heat = "gain * 4", birth.goal = "target" },
            { birth.hue = "tint", birth.goal = "-target", birth.is_hot = "gain > 0" },
        ]"#,
    );
    folder
}

#[test]
fn attributes_follow_the_usual_columns_and_are_empty_where_a_pool_lacks_them() {
    let folder = declaring();
    let usual = folder.expect(0, "dump a.ember --time 0.1").stdout;
    let flags = "--set target=1,2,3 --set tint=0.5,0,2 --set target.z=4";
    let all = folder.expect(0, &format!("dump a.ember --time 0.1 --attributes {flags}")).stdout;
    assert_eq!(
        Vec::from_iter(all.lines().zip(usual.lines()).map(|(line, usual)| line.strip_prefix(usual).unwrap())),
        [
            ",heat,goal.x,goal.y,goal.z,hue.r,hue.g,hue.b,hue.a,is_hot",
            ",2.0,1.0,2.0,4.0,,,,,",
            ",,-1.0,-2.0,-4.0,0.5,0.0,2.0,0.25,1.0"
        ]
    );
}

#[test]
fn a_parameter_takes_as_many_numbers_as_it_has() {
    let folder = declaring();
    for (status, value, cause) in [
        (1, "target=1", "`target`: it takes 3 numbers, not 1"),
        (1, "gain=1,2,3", "`gain`: it takes 1 number, not 3"),
        (1, "goal=1,2,3", "are `gain`, `target`, `tint`"),
        (2, "target=1,2", "one, three or four"),
    ] {
        let stderr = folder.expect(status, &format!("dump a.ember --time 0 --set {value}")).stderr;
        assert!(stderr.contains(cause), "{stderr}");
    }
}

#[test]
fn check_names_whole_parameters_and_attributes() {
    let folder = declaring();
    let text = folder.expect(0, "check a.ember --explain").stdout;
    assert!(
        text.contains("parameter target=0,3,0\n") && text.contains("heat (number), goal (vector)\n"),
        "{text}"
    );
    let file = &folder.expect(0, "check a.ember --explain --json").json()["files"][0];
    assert_eq!(file["parameters"][2], json!({ "name": "tint", "initial": [1.0, 1.0, 1.0, 0.25] }));
    assert_eq!(file["explain"][1]["attributes"][2], json!({ "name": "is_hot", "type": "flag" }));
}

#[test]
fn a_pool_that_only_repeats_another_is_printed_on_request() {
    let folder = Folder::with("");
    let text = r#"version = 2
properties = [["tail.repeats", "head"]]
pools = [{ name = "head" }, { name = "tail" }]
emitters = [{ pool = "head", bursts = [{ count = 3 }] }, { pool = "tail", bursts = [{ count = 2 }] }]"#;
    folder.write("a.ember", text);
    assert_eq!(folder.expect(0, "dump a.ember --time 0.1").rows().len(), 3);
    assert_eq!(folder.expect(0, "dump a.ember --time 0.1 --all-pools").rows().len(), 5);
}
