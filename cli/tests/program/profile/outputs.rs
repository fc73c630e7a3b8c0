use serde_json::{Value, json};

use super::{number, puff, two_effects};
use crate::support::{EFFECT, Folder, Outcome};

fn events(folder: &Folder, name: &str) -> Vec<Value> {
    serde_json::from_slice::<Value>(&folder.read(name)).unwrap()["traceEvents"].as_array().unwrap().clone()
}

#[test]
fn a_trace_has_each_frames_work_inside_it_on_named_threads() {
    let folder = Folder::with(&puff(40_000, 40_000));
    folder.expect(0, "profile FILE --frames 4 --replays 1 --threads 2 --zoom 0.02 --trace t.json");
    let events = events(&folder, "t.json");
    let named = |name: &'static str| events.iter().filter(move |event| event["name"] == name);
    let range = |event: &Value| (number(&event["ts"]), number(&event["ts"]) + number(&event["dur"]));
    assert_eq!(Vec::from_iter(named("frame").map(|frame| &frame["args"]["frame"])), [0, 1, 2, 3]);
    for frame in named("frame") {
        let is_inside =
            |event: &&Value| range(frame).0 <= range(event).0 && range(event).1 <= range(frame).1 + 1e-4;
        let particles = named("job").filter(is_inside).map(|job| number(&job["args"]["particles"]));
        assert_eq!(particles.sum::<f64>(), 40_000.0);
        assert_eq!(Vec::from_iter(named("plan").filter(is_inside).map(|plan| &plan["tid"])), [&frame["tid"]]);
    }
    assert!(named("job").count() >= 16);
    assert!(named("job").all(|job| named("thread_name").any(|thread| thread["tid"] == job["tid"])));
    assert_eq!(named("particles").next().unwrap()["args"], json!({ "live": 40_000 }));
}

#[test]
fn several_effects_have_a_process_and_a_line_each() {
    let folder = two_effects();
    // The second time replaces the files of the first.
    (0..2).for_each(|_| _ = folder.expect(0, "profile FILE more --frames 5 --trace t.json --plot p.svg"));
    let processes = events(&folder, "t.json").into_iter().filter(|event| event["name"] == "process_name");
    assert_eq!(Vec::from_iter(processes.map(|process| process["pid"].clone())), [1, 2]);

    let plot = String::from_utf8(folder.read("p.svg")).unwrap();
    let heights = Vec::from_iter(plot.split("points=\"").skip(1).map(|rest| {
        let points = rest.split('"').next().unwrap().split(' ');
        Vec::from_iter(points.map(|point| point.split_once(',').unwrap().1.parse::<f64>().unwrap()))
    }));
    assert!(heights.len() == 6 && heights.iter().all(|line| line.len() == 5));
    // The live counts are 42, 30 and 12, and Y points down.
    let mut live = Vec::from_iter(heights[3..].iter().map(|line| line[0]));
    live.sort_by(f64::total_cmp);
    assert!(((live[2] - live[1]) / (live[1] - live[0]) - 18.0 / 12.0).abs() < 0.01, "{live:?}");
}

#[test]
fn no_output_replaces_an_input_and_a_failure_replaces_nothing() {
    let folder = two_effects();
    folder.write("base.json", folder.expect(0, "profile FILE --json --frames 1").stdout);
    folder.write("p.svg", "earlier");
    let state = || (folder.names(), [EFFECT, "base.json", "p.svg"].map(|name| folder.read(name)));
    let before = state();
    for (status, line, cause) in [
        (2, "profile --trace FILE more", "that is an effect"),
        (2, "profile FILE --baseline base.json --trace ./base.json", "that is the baseline"),
        (1, "profile FILE --plot p.svg --trace absent/t.json", "cannot write absent"),
        (1, "profile FILE absent.particle.json --plot p.svg", "absent.particle.json"),
        (2, "profile FILE --plot p.svg --instances 100000 --memory 1", "do not fit"),
    ] {
        assert!(folder.expect(status, line).stderr.contains(cause), "{line}");
        assert_eq!(state(), before);
    }
}

#[test]
#[cfg(unix)]
fn names_stay_plain_text_everywhere() {
    let (folder, file) = (Folder::with("{}"), "<b>&\u{1b}[31m\u{202e}\u{ffff}\n.ember");
    let pool =
        "[[pools]]\nname = \"\\u001b[2J\\u009b\\n\"\ncapacity = 1\n[[emitters]]\npool = 0\nrate = 600\n";
    folder.write(file, format!("version = 1\n{pool}"));
    let mut shown = String::new();
    for flags in ["--json", "--plot p.svg --trace t.json", "FILE --plot q.svg"] {
        let outcome = Outcome::of(
            folder.command(&format!("profile --frames 2 --budget-particles 0 {flags}")).arg(file),
        );
        assert!(outcome.status == 1 && outcome.stdout.contains("was full at 1"), "{outcome:?}");
        shown += &(outcome.stdout + &outcome.stderr);
    }
    let [one, two, trace] =
        ["p.svg", "q.svg", "t.json"].map(|name| String::from_utf8(folder.read(name)).unwrap());
    assert!([&one, &two].iter().all(|plot| plot.contains("&lt;b&gt;&amp;") && !plot.contains('\u{ffff}')));
    for text in [shown, one, two, trace] {
        assert!(!text.contains(['\u{1b}', '\u{9b}', '\u{202e}']) && !text.contains("\\u001b"), "{text:?}");
    }
}
