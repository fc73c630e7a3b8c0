//! Each column of the tables, worked out from a document.

use emberlane_aurora::{
    Document,
    document::{Binder, Controller, Emitter, Field, NodeKind, Owner, Spawn, Track},
};

use super::pose;

#[derive(Debug)]
pub enum Cell {
    Text(String),
    /// The tables go on to name the compiler, which a file does not state.
    Encoding(&'static str),
    /// Given to six digits. None is `-`.
    Numbers(Vec<f32>),
    /// Given to four decimals.
    Vector([f32; 3]),
    /// In any order.
    Set(Vec<&'static str>),
}

impl Cell {
    pub fn matches(&self, expected: &str) -> bool {
        let words: Vec<_> = expected.split([' ', ',']).filter(|&word| word != "-").collect();
        let are_near = |numbers: &[f32], tolerance: fn(f32) -> f32| {
            let is_near = |(number, word): (&f32, &&str)| {
                word.parse().is_ok_and(|stated: f32| (number - stated).abs() <= tolerance(stated))
            };
            numbers.len() == words.len() && numbers.iter().zip(&words).all(is_near)
        };
        match self {
            Self::Text(text) => text == expected,
            Self::Encoding(name) => expected.split('-').next() == Some(name),
            Self::Numbers(numbers) => are_near(numbers, |stated| stated.abs() * 6e-6),
            Self::Vector(vector) => are_near(vector, |_| 6e-5),
            Self::Set(names) => names.len() == words.len() && names.iter().all(|name| words.contains(name)),
        }
    }
}

fn text(text: &str) -> Cell {
    Cell::Text(text.to_lowercase())
}

fn name(name: Option<&Field<String>>) -> Cell {
    Cell::Text(name.map_or("-", |name| name).into())
}

fn number(number: f32) -> Cell {
    Cell::Numbers(vec![number])
}

fn count(count: usize) -> Cell {
    Cell::Text(count.to_string())
}

/// Each emitter, with its node's index.
pub fn emitters(document: &Document) -> impl Iterator<Item = (usize, &Emitter)> {
    document.nodes.iter().enumerate().filter_map(|(index, node)| Some((index, node.emitter()?)))
}

pub fn of_file(document: &Document, column: &str) -> Cell {
    match column {
        "encoding" => Cell::Encoding(if document.file().text().is_some() { "ascii" } else { "binary" }),
        "model" => name(Some(&document.name)),
        "supermodel" => name(document.supermodel.as_ref()),
        "nodes" => count(document.nodes.len()),
        "emitters" => count(emitters(document).count()),
        "animations" => count(document.animations.len()),
        "trimesh_faces" => {
            count(document.nodes.iter().filter_map(|node| Some(node.mesh()?.faces.len())).sum())
        }
        _ => panic!("there is no rule for the column {column}"),
    }
}

pub fn of_emitter(document: &Document, row: usize, column: &str) -> Cell {
    let (index, emitter) = emitters(document).nth(row).unwrap();
    let node = &document.nodes[index];
    match column {
        "emitter" => name(Some(&node.name)),
        "parent" => name(node.parent.map(|parent| &document.nodes[parent].name)),
        "update" => text(emitter.update.name()),
        "render" => text(emitter.render.name()),
        "blend" => text(emitter.blend.name()),
        "texture" => name(emitter.texture.as_ref()),
        "chunk" => name(emitter.chunk.as_ref()),
        "xgrid" => number(*emitter.x_grid as f32),
        "ygrid" => number(*emitter.y_grid as f32),
        "spawntype" => count(usize::from(*emitter.spawn == Spawn::PerMetre)),
        "renderorder" => number(*emitter.render_order as f32),
        "blastRadius" => number(*emitter.blast_radius),
        "blastLength" => number(*emitter.blast_length),
        "deadspace" => number(*emitter.dead_space),
        "flags" => flags(emitter),
        "p2p_kind" => text(if *emitter.p2p { emitter.p2p_kind.name() } else { "-" }),
        "model_pos" => Cell::Vector(pose::position(document, index)),
        "model_z" => Cell::Vector(pose::z_axis(document, index)),
        "reference_pos" => {
            let mut nodes = document.nodes.iter();
            let target = nodes
                .position(|node| node.parent == Some(index) && matches!(node.kind, NodeKind::Reference(_)));
            target.map_or(text("-"), |target| Cell::Vector(pose::position(document, target)))
        }
        _ => {
            let controller = Controller::ALL.iter().find(|known| known.name().eq_ignore_ascii_case(column));
            let controller =
                *controller.unwrap_or_else(|| panic!("there is no rule for the column {column}"));
            Cell::Numbers(node.rest(controller)[..controller.width()].to_vec())
        }
    }
}

fn flags(emitter: &Emitter) -> Cell {
    let flags = [
        ("p2p", emitter.p2p),
        ("affectedByWind", emitter.affected_by_wind),
        ("m_isTinted", emitter.tinted),
        ("bounce", emitter.bounce),
        ("splat", emitter.splat),
        ("random", emitter.random_frame),
        ("inherit", emitter.inherit),
        ("inheritvel", emitter.inherit_velocity),
        ("inherit_local", emitter.inherit_local),
        ("inherit_part", emitter.inherit_part),
        ("twosidedtex", emitter.two_sided),
        ("loop", emitter.looping),
    ];
    Cell::Set(flags.into_iter().filter(|(_, flag)| **flag).map(|(name, _)| name).collect())
}

pub fn of_animation(document: &Document, row: usize, column: &str) -> Cell {
    let animation = &document.animations[row];
    let targets = Binder::new(&document.nodes).bind(animation);
    let tracks = (animation.nodes.iter().zip(targets))
        .filter(|(_, target)| target.is_some_and(|index| document.nodes[index].emitter().is_some()))
        .flat_map(|(node, _)| node.tracks.iter().filter(is_counted));
    match column {
        "animation" => name(Some(&animation.name)),
        "length" => number(*animation.length),
        "detonate_times" => {
            let detonations = animation.events.iter().filter(|event| *event.name == "detonate");
            Cell::Numbers(detonations.map(|event| event.time).collect())
        }
        "emitter_tracks" => count(tracks.count()),
        "emitter_key_rows" => count(tracks.map(|track| track.keys().len()).sum()),
        "birthrate_key_sum" => {
            let keys = tracks.filter(|track| track.controller == Controller::Birthrate).flat_map(Track::keys);
            number(keys.map(|key| key.value[0]).sum())
        }
        _ => panic!("there is no rule for the column {column}"),
    }
}

/// The tables count the controllers whose binary ids are 80 to 216.
fn is_counted(track: &&Track) -> bool {
    use Controller::{
        AlphaMid, ColorMid, Detonate, LightningSubDiv, PercentEnd, PercentMid, PercentStart, SizeMid,
        SizeMidY,
    };
    let later = [
        LightningSubDiv,
        Detonate,
        AlphaMid,
        ColorMid,
        PercentStart,
        PercentMid,
        PercentEnd,
        SizeMid,
        SizeMidY,
    ];
    track.controller.owner() == Owner::Emitter && !later.contains(&track.controller)
}
