//! Real files, which cannot ship with this crate. `EMBERLANE_CORPUS` names the folder whose `unity` subfolder holds
//! them, with a table of the counts that their rates, bursts and lifetimes give.

use std::{collections::HashMap, env, fs, path::PathBuf};

use emberlane::{Program, Spawn};
use emberlane_common::{
    FileSystem, Limits,
    testing::{Player, import},
};
use emberlane_unity::Unity;

#[test]
#[ignore = "needs the corpus: set EMBERLANE_CORPUS"]
fn counts_are_within_the_slack_of_their_table() {
    let corpus =
        PathBuf::from(env::var_os("EMBERLANE_CORPUS").expect("EMBERLANE_CORPUS should name the corpus"))
            .join("unity");
    let table = fs::read_to_string(corpus.join("expected.tsv")).unwrap();
    let mut lines = table.lines().map(|line| line.split('\t'));
    let header = lines.next().unwrap();
    let rows = Vec::from_iter(lines.map(|line| HashMap::<_, _>::from_iter(header.clone().zip(line))));

    let (mut compared, mut misses) = (0, Vec::new());
    for rows in rows.chunk_by(|a, b| a["file"] == b["file"]).filter(|rows| rows[0]["systems"] != "0") {
        let (file, (project, path)) = (rows[0]["file"], rows[0]["file"].split_once('/').unwrap());
        let (files, bytes) =
            (FileSystem::new(corpus.join(project)).unwrap(), fs::read(corpus.join(file)).unwrap());
        let outcome = import(&Unity, path, bytes, &files, Limits::default(), |_| {});
        let effect = outcome.value.unwrap_or_else(|| panic!("{file}: {:#?}", outcome.diagnostics)).effect;
        let program = Program::compile(&effect).unwrap();
        let Some(seconds) = rows.iter().find_map(|row| row["time"].parse().ok()) else { continue };
        for seed in 1..=3 {
            let mut player = Player::spawned(&program, Spawn::default().seeded(seed));
            player.at(seconds);
            let count = |name: &str| {
                effect.pools.iter().position(|it| it.name == name).map_or(0, |pool| player.pool(pool).len())
            };
            for row in rows {
                let (Ok(live), Ok(slack)) = (row["live"].parse::<f32>(), row["slack"].parse::<f32>()) else {
                    continue;
                };
                let found = if row["system"] == "*" {
                    let repeats = |name: &str| effect.property(&format!("{name}.repeats")).is_some();
                    effect.pools.iter().filter(|it| !repeats(&it.name)).map(|it| count(&it.name)).sum()
                } else {
                    count(row["system"])
                };
                compared += 1;
                if (found as f32 - live).abs() > slack {
                    misses.push(format!("{file}, {}: {found} is not {live} ± {slack}", row["system"]));
                }
            }
        }
    }
    assert!(misses.is_empty(), "{}", misses.join("\n"));
    assert_eq!(compared, 3 * rows.iter().filter(|row| row["live"] != "-").count());
}
