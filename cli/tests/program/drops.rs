//! The commands say when a birth was dropped.

use crate::support::Folder;

const COMMANDS: [&str; 5] = [
    "dump a.ember --time 1",
    "render a.ember -o a.png --size 16",
    "render a.ember -o a.png --size 16 --sheet 2",
    "render a.ember -o a.gif --size 16 --fps 2",
    "profile a.ember --frames 2 --replays 1",
];

#[test]
fn each_command_names_the_full_pool_and_the_cure_once() {
    let folder = Folder::with("");
    for (capacity, times) in [(10, 1), (500, 0)] {
        let pools =
            format!("[{{ name = 'sparks', capacity = {capacity} }}, {{ name = 'roomy', capacity = 500 }}]");
        folder.write(
            "a.ember",
            format!("version = 1\nemitters = [{{ rate = 90 }}, {{ rate = 9, pool = 1 }}]\npools = {pools}"),
        );
        for command in COMMANDS {
            let stderr = folder.expect(0, command).stderr;
            let cure = "births were dropped for want of room; raise the `capacity` of `sparks`, or emit less";
            assert_eq!(
                (stderr.matches(cure).count(), stderr.lines().count()),
                (times, times),
                "{command}: {stderr}"
            );
        }
    }
}

#[test]
fn the_cure_has_the_formats_own_key() {
    let folder = Folder::with(
        r#"{ "maxParticles": 3, "emission": { "rateOverTime": 0, "bursts": [{ "time": 0, "count": 10 }] } }"#,
    );
    let stderr = folder.expect(0, "dump FILE --time 0.1").stderr;
    assert!(stderr.contains("7 of 10 births") && stderr.contains("`maxParticles`"), "{stderr}");
}
