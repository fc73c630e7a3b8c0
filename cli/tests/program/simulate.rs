//! `--simulate`, and effects that ask for the GPU.

use serde_json::{Value, json};

use crate::support::{Folder, Outcome, lit_pixels};

/// A swirling ball of 2000 particles that asks for the GPU, with `changes` replacing keys.
fn field(changes: Value) -> Folder {
    let mut effect = json!({
        "simulation": "gpu", "maxParticles": 2000, "emission": { "rateOverTime": 0, "fillPool": true },
        "shape": { "type": "sphere", "radius": 2 }, "noise": { "strength": 3 },
        "startLifetime": { "min": 0.5, "max": 1 }, "startSize": { "min": 0.2, "max": 0.4 },
    });
    effect.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    Folder::with(&effect.to_string())
}

#[test]
fn without_a_gpu_the_cpu_takes_over_and_check_says_why() {
    let folder = field(json!({}));
    let run = |line: &str| Outcome::of(folder.command(line).env("WGPU_BACKEND", "noop"));
    let why = if cfg!(feature = "gpu") {
        "there is no GPU"
    } else {
        "this program was built without the feature `gpu`"
    };
    let line = format!("pool 0 is simulated on the CPU, because {why}");
    assert!(run("check --strict FILE").stdout.contains(&line));
    let placements = run("check --json FILE").json()["files"][0]["simulation"].clone();
    assert_eq!(placements, json!([{ "pool": 0, "runs_on": "cpu", "reason": why }]));

    let [demanded, plain] =
        ["gpu", "cpu"].map(|choice| run(&format!("dump FILE --time 0.2 --simulate {choice}")));
    assert!(demanded.stderr.contains(&line) && plain.stderr.is_empty(), "{demanded:?}");
    assert!(demanded.stdout == plain.stdout && plain.rows().len() == 2000);

    let drawn = run("render FILE -o out.png --size 48 --time 0.5 --backend auto --simulate gpu");
    assert!(
        drawn.stderr.contains("simulated on the CPU") && drawn.stdout.contains("by the CPU"),
        "{drawn:?}"
    );
    assert!(lit_pixels(&folder.picture("out.png")) > 200);
}

#[test]
fn check_is_quiet_about_an_effect_that_does_not_ask_and_names_what_is_ineligible() {
    let folder = field(json!({ "simulation": "cpu", "trail": { "enabled": true } }));
    assert!(!folder.expect(0, "check FILE").stdout.contains("simulated"));
    assert!(
        folder.expect(0, "check FILE --simulate gpu").stdout.contains("on the CPU, because it has a trail")
    );
    folder.expect(2, "check FILE --simulate tpu");
}

#[cfg(feature = "gpu")]
mod on_a_device {
    use std::{env, fs, path::Path};

    use super::*;
    use crate::gpu::has_adapter;

    /// Whether the GPU simulated it, and the mean difference from the CPU's picture in 255ths.
    fn compare(folder: &Folder, file: &str, flags: &str) -> (bool, f64) {
        let [(outcome, ours), (_, theirs)] = [flags, "--backend cpu"].map(|flags| {
            let outcome = folder.expect(0, &format!("render {file} -o out.png --size 96 --time 1 {flags}"));
            (outcome, folder.picture("out.png"))
        });
        let lit = lit_pixels(&theirs);
        assert!(lit > 200, "{file}: {lit} pixels show");
        let sum: f64 = ours.iter().zip(theirs.iter()).map(|(a, b)| f64::from(a.abs_diff(*b))).sum();
        (outcome.stdout.contains("simulated and drawn by the GPU"), sum / (3 * lit) as f64)
    }

    #[test]
    fn render_uses_the_gpu_if_the_file_or_the_flag_asks_and_the_picture_is_the_same() {
        if !has_adapter() {
            return;
        }
        for (changes, flags, on_gpu) in [
            (json!({ "render": { "blend": "normal" } }), "--backend gpu", true),
            (json!({}), "--backend gpu --simulate cpu", false),
            (json!({ "simulation": "cpu" }), "--backend gpu", false),
            (json!({ "simulation": "cpu" }), "--backend auto --simulate gpu", true),
            (
                json!({ "simulation": "cpu", "trail": { "enabled": true } }),
                "--backend gpu --simulate gpu",
                false,
            ),
        ] {
            let (used, difference) = compare(&field(changes.clone()), "FILE", flags);
            assert!(used == on_gpu && difference < 2.0, "{changes} {flags}: {used}, {difference}");
        }
    }

    #[test]
    fn dump_reads_the_particles_back_only_when_told_to() {
        if !has_adapter() {
            return;
        }
        let folder = field(json!({}));
        assert!(
            folder.expect(0, "check FILE --simulate gpu").stdout.contains("pool 0 is simulated on the GPU")
        );
        let [gpu, auto, cpu] = ["gpu", "auto", "cpu"]
            .map(|choice| folder.expect(0, &format!("dump FILE --time 1.5 --simulate {choice}")));
        assert!(auto.stdout == cpu.stdout && gpu.stdout != cpu.stdout && !gpu.stderr.contains("on the CPU"));
        for column in 2..16 {
            let [ours, theirs] = [&gpu, &cpu].map(|dump| measure("mean", column, &dump.rows()));
            assert!((ours - theirs).abs() < 1e-2, "column {column}: {ours}, not {theirs}");
        }
    }

    #[test]
    fn profile_says_what_runs_each_pool_and_counts_its_particles() {
        if !has_adapter() {
            return;
        }
        let (folder, line) =
            (field(json!({})), "profile FILE --frames 3 --warm-up 0 --replays 1 --instances 2");
        for choice in ["gpu", "cpu"] {
            let report = folder.expect(0, &format!("{line} --json --simulate {choice}")).json();
            assert_eq!(report["effects"][0]["simulation"][0]["runs_on"], choice);
            assert_eq!((&report["live_peak"], &report["capacity"]), (&json!(4000), &json!(4000)));
            assert!(report["effects"][0]["overdraw"]["screens_peak"].as_f64() > Some(0.0));
        }
        let text = folder.expect(0, &format!("{line} --simulate gpu")).stdout;
        assert!(text.contains("pool 0 is simulated on the GPU"), "{text}");
    }

    #[test]
    fn a_pool_with_a_rate_and_a_burst_has_the_same_counts_as_on_the_cpu() {
        if !has_adapter() {
            return;
        }
        let emission = json!({ "rateOverTime": 100, "bursts": [{ "time": 0, "count": 300 }] });
        let folder = field(json!({ "emission": emission, "looping": false, "duration": 1 }));
        // The peak is in the warm-up.
        let line = "profile FILE --json --frames 20 --warm-up 0.8 --replays 1 --instances 2 --simulate";
        let [gpu, cpu] = ["gpu", "cpu"].map(|choice| folder.expect(0, &format!("{line} {choice}")).json());
        assert_eq!(gpu["effects"][0]["simulation"][0]["runs_on"], "gpu");
        for figure in [
            "/live_mean",
            "/live_peak",
            "/capacity",
            "/effects/0/pools/0/live_peak",
            "/effects/0/pools/0/fullest",
        ] {
            assert_eq!(gpu.pointer(figure).unwrap(), cpu.pointer(figure).unwrap(), "{figure}");
        }
        let [gpu, cpu] = ["gpu", "cpu"].map(|choice| {
            folder.expect(0, &format!("dump FILE --time 0.8 --simulate {choice}")).rows().len()
        });
        assert!(gpu == cpu && (100..400).contains(&gpu), "{gpu}, not {cpu}");
    }

    #[test]
    fn a_pool_on_the_gpu_takes_none_of_the_worlds_memory() {
        if !has_adapter() {
            return;
        }
        let (folder, line) = (field(json!({ "maxParticles": 40_000 })), "dump FILE --time 0 --memory 1");
        folder.expect(0, &format!("{line} --simulate gpu"));
        assert!(folder.expect(1, line).stderr.contains("does not fit"));
    }

    /// A statistic of one column of a dump.
    fn measure(kind: &str, column: usize, rows: &[Vec<f32>]) -> f64 {
        let mean_of = |value: &dyn Fn(f64) -> f64| {
            rows.iter().map(|row| value(row[column].into())).sum::<f64>() / rows.len() as f64
        };
        let mean = mean_of(&|value| value);
        match kind {
            "count" => rows.len() as f64,
            "mean" => mean,
            _ => mean_of(&|value| (value - mean).powi(2)).sqrt(),
        }
    }

    /// A row of the table has a file, flags, a time, a statistic, its mean and deviation over 30 seeds, and a slack.
    #[test]
    #[ignore = "needs the corpus: set EMBERLANE_CORPUS"]
    fn the_corpus_meets_its_statistics_and_looks_the_same() {
        let corpus =
            Path::new(&env::var_os("EMBERLANE_CORPUS").expect("EMBERLANE_CORPUS should name the corpus"))
                .join("modoki");
        if !has_adapter() {
            return;
        }
        let (folder, table) = (Folder::with("{}"), fs::read_to_string(corpus.join("stats.tsv")).unwrap());
        let rows: Vec<Vec<_>> = table.lines().skip(1).map(|line| line.split('\t').collect()).collect();
        let (mut checked, mut files) = (0, 0);
        for rows in rows.chunk_by(|a, b| a[..2] == b[..2]) {
            let (file, flags) = (corpus.join(rows[0][0]).to_str().unwrap().to_owned(), rows[0][1]);
            if serde_json::from_slice::<Value>(&fs::read(&file).unwrap())
                .is_ok_and(|it| it["simulation"] == "gpu")
            {
                checked += rows
                    .chunk_by(|a, b| a[2] == b[2])
                    .map(|rows| meet(&folder, &file, flags, rows))
                    .sum::<usize>();
                let (used, difference) = compare(&folder, &file, "--backend gpu");
                println!("{file}: the pictures differ by {difference:.3}");
                assert!(used && difference < 2.0, "{file}");
                files += 1;
            }
        }
        println!("{checked} rows of {files} files hold");
        assert!(checked > 0);
    }

    /// Checks the rows of one moment, and returns their number.
    fn meet(folder: &Folder, file: &str, flags: &str, rows: &[Vec<&str>]) -> usize {
        let (time, flags) = (rows[0][2], if flags == "-" { String::new() } else { format!(" {flags}") });
        let dumps = [1, 2].map(|seed| {
            folder.expect(0, &format!("dump {file} --time {time} --seed {seed} --simulate gpu{flags}"))
        });
        assert!(dumps.iter().all(|dump| !dump.stderr.contains("on the CPU")), "{file}");
        let (header, runs) = (dumps[0].stdout.lines().next().unwrap(), dumps.each_ref().map(Outcome::rows));
        for row in rows {
            let (kind, name) = row[3].split_once(':').unwrap_or((row[3], "x"));
            let column = header.split(',').position(|other| other == name).unwrap();
            let found = runs.iter().map(|run| measure(kind, column, run)).sum::<f64>() / 2.0;
            let [mean, deviation, slack] = [4, 5, 6].map(|at| row[at].parse::<f64>().unwrap());
            let allowed =
                slack + 4.5 * deviation * (1.0 / 2.0 + 1.0 / 30.0_f64).sqrt() + 1e-5 * mean.abs().max(1.0);
            assert!((found - mean).abs() <= allowed, "{row:?}: {found}");
        }
        rows.len()
    }
}
