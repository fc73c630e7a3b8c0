//! Ready-made emitters, so that an effect can begin from flames or smoke and not from white squares.

use std::sync::LazyLock;

use emberlane_document::{Document, Error, Path, Value};

use super::pool_of;

/// An emitter with its pool.
pub struct Start {
    pub name: String,
    pub meaning: String,
    keys: Value,
}

pub fn all() -> &'static [Start] {
    static ALL: LazyLock<Vec<Start>> = LazyLock::new(|| {
        let list = include_str!("starts.toml").split_once("starts =").and_then(|(_, list)| list.parse().ok());
        let list: Value = list.expect("`starts` is a list in TOML");
        let text = |keys: &Value, key| keys.get(key).and_then(Value::as_text).unwrap_or_default().to_owned();
        let start =
            |keys| Start { name: text(keys, "name"), meaning: text(keys, "meaning"), keys: keys.clone() };
        list.items().iter().map(start).collect()
    });
    &ALL
}

/// Whether the effect is in the axes and units that the starts are made for.
pub fn suit(document: &Document) -> bool {
    let is_default = |key: &str| document.field(&key.into()).is_some_and(|it| it.value() == it.default());
    is_default("axes") && is_default("authored")
}

impl Start {
    /// Gives the emitter's path.
    pub fn add_to(&self, document: &mut Document) -> Result<Path, Error> {
        let emitter = document.add("emitters")?;
        let pool = Path::row("pools", pool_of(document, &emitter).unwrap_or_default());
        let taken = document.rows("pools");
        let mut names =
            [self.name.clone()].into_iter().chain((2..).map(|number| format!("{} {number}", self.name)));
        document.rename(
            &pool,
            &names.find(|name| taken.iter().all(|row| row.name != *name)).unwrap_or_default(),
        )?;
        for (row, key) in [(&emitter, "emitter"), (&pool, "pool")] {
            for (key, value) in self.keys.get(key).into_iter().flat_map(Value::entries) {
                document.set(&row.join(key), value.clone())?;
            }
        }
        let wanted = self.keys.get("picture").and_then(Value::as_text);
        if let Some(picture) =
            document.pictures().into_iter().rfind(|picture| Some(&*picture.label) == wanted)
        {
            document.use_picture(&pool.join("draw.material.texture"), &picture)?;
        }
        Ok(emitter)
    }
}
