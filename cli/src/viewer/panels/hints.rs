//! How keys are grouped and worded. A key that is not named here still gets its control, under "more".

use emberlane_document::{Path, Step};
use emberlane_native::keys::Key;

/// One of the effect's lists of rows.
pub struct Table {
    pub name: &'static str,
    /// What one row is called.
    pub noun: &'static str,
    pub icon: &'static str,
}

/// In the outline's order.
pub const TABLES: [Table; 10] = [
    Table { name: "emitters", noun: "Emitter", icon: "☀" },
    Table { name: "pools", noun: "Pool", icon: "💧" },
    Table { name: "links", noun: "Link", icon: "🔗" },
    Table { name: "parameters", noun: "Parameter", icon: "⚙" },
    Table { name: "nodes", noun: "Node", icon: "◎" },
    Table { name: "clips", noun: "Clip", icon: "🎬" },
    Table { name: "signals", noun: "Signal", icon: "⚡" },
    Table { name: "textures", noun: "Texture", icon: "🖼" },
    Table { name: "meshes", noun: "Mesh", icon: "⛶" },
    Table { name: "includes", noun: "Include", icon: "📋" },
];

pub const EFFECT: Table = Table { name: "", noun: "Effect", icon: "🔥" };

pub fn table(name: &str) -> Option<&'static Table> {
    TABLES.iter().find(|table| table.name == name)
}

/// The table and the index of the row that `path` lies in.
pub fn row_of(path: &Path) -> Option<(&str, usize)> {
    path.as_row().filter(|row| table(row.0).is_some())
}

/// Keys of one table that are shown together.
pub struct Group {
    /// The table's path, without indices.
    pub table: &'static str,
    /// The heading of its section. With none, the keys stand under their table's own line.
    pub title: &'static str,
    /// The keys that are always shown, in this order.
    pub common: &'static [&'static str],
    /// Keys that are shown once they are set. The first group of a table also takes all that are not named.
    pub others: &'static [&'static str],
}

const fn group(table: &'static str, title: &'static str, common: &'static [&'static str]) -> Group {
    Group { table, title, common, others: &[] }
}

/// In the inspector's order.
pub const GROUPS: &[Group] = &[
    group("", "Playback", &["name", "duration", "looping", "prewarm", "speed"]),
    group("curves", "Curves", &[]),
    group("emitters", "Spawn", &["pool", "rate", "bursts"]),
    Group {
        others: &["position", "node", "velocity", "inherit_velocity", "scales_velocity"],
        ..group("emitters", "Launch", &["shape", "direction", "speed"])
    },
    group("pools", "Particles", &["name", "life"]),
    group("pools.look", "Look", &["size", "color", "alpha", "angle", "spin", "flipbook"]),
    group("pools.draw.material", "Material", &["texture", "blend"]),
    group("pools.draw", "Draw", &["geometry"]),
    Group {
        others: &[
            "node",
            "wind",
            "offset",
            "drift",
            "wrap",
            "guide",
            "surfaces",
            "hits_per_beat",
            "sink",
            "custom",
            "drags_last",
            "starts_unforced",
        ],
        ..group("pools", "Motion", &["gravity", "drag", "space", "colliders"])
    },
    group("pools.step", "Forces and each step", &["force"]),
    group("pools.birth", "Attributes, set at birth", &[]),
    group("emitters.bursts", "", &["time", "count"]),
    group("pools.draw.geometry.sprite", "", &["facing", "columns", "rows"]),
    group("pools.draw.geometry.ribbon", "", &["path", "width", "color", "alpha"]),
    group("meshes", "", &["name", "file"]),
];

/// The groups of the table at `path`.
pub fn groups(path: &Path) -> Vec<&'static Group> {
    let keys =
        path.steps().iter().filter_map(|step| if let Step::Key(key) = step { Some(&**key) } else { None });
    let table = Vec::from_iter(keys).join(".");
    GROUPS.iter().filter(|group| group.table == table).collect()
}

/// A path from its row on, such as `look.size`.
pub fn within_row(path: &Path) -> String {
    let whole = path.to_string();
    match row_of(path) {
        Some(_) => whole.splitn(3, '.').nth(2).unwrap_or("name").to_owned(),
        None => whole,
    }
}

/// A key's name as a label: `half_extents` is "Half extents".
pub fn title(name: &str) -> String {
    let word = |word: &str| {
        if matches!(word, "x" | "y" | "z" | "xy" | "gpu") { word.to_uppercase() } else { word.into() }
    };
    let words = Vec::from_iter(name.split('_').map(word)).join(" ");
    let mut letters = words.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// What it means that an optional key is off.
pub fn off(key: &Key) -> &'static str {
    match key.path.as_str() {
        "pools.life" => "for ever",
        "pools.capacity" | "seed" => "automatic",
        _ => "off",
    }
}

pub fn first_sentence(meaning: &str) -> &str {
    meaning.split_inclusive(". ").next().unwrap_or_default().trim()
}
