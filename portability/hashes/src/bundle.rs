//! All that one platform hands to the next, as one run of bytes.

use std::collections::BTreeMap;

use emberlane::Effect;

use crate::Result;

/// Each table goes by the path under the folder.
#[derive(Default)]
pub struct Bundle {
    files: BTreeMap<String, Vec<u8>>,
    /// One for each file that is an effect.
    baked: BTreeMap<String, Vec<u8>>,
    /// Half way through each effect's scene, from the platform that played it last.
    pub saves: BTreeMap<String, Vec<u8>>,
}

impl Bundle {
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        for table in [&self.files, &self.baked, &self.saves] {
            bytes.extend((table.len() as u32).to_le_bytes());
            for field in table.iter().flat_map(|(path, content)| [path.as_bytes(), content]) {
                bytes.extend((field.len() as u32).to_le_bytes());
                bytes.extend_from_slice(field);
            }
        }
        bytes
    }

    pub fn from_bytes(mut bytes: &[u8]) -> Result<Self> {
        let mut bundle = Self::default();
        for table in [&mut bundle.files, &mut bundle.baked, &mut bundle.saves] {
            for _ in 0..take_count(&mut bytes)? {
                table.insert(String::from_utf8(take_field(&mut bytes)?)?, take_field(&mut bytes)?);
            }
        }
        Ok(bundle)
    }

    /// The effects, as the platform that packed them imported them.
    #[cfg(not(feature = "importers"))]
    pub fn effects(&self) -> Result<Vec<(String, Effect)>> {
        self.baked.iter().map(|(path, bytes)| Ok((path.clone(), emberlane_native::unbake(bytes)?))).collect()
    }

    /// The effects, imported here from their own files.
    #[cfg(feature = "importers")]
    pub fn effects(&self) -> Result<Vec<(String, Effect)>> {
        use emberlane_formats::{LoadOptions, MemorySource, load_from};

        let files = self.files.iter();
        let source =
            files.fold(MemorySource::default(), |source, (path, bytes)| source.with(path, &bytes[..]));
        let import =
            |path: &String| Ok((path.clone(), load_from(&source, path, &LoadOptions::default())?.effect));
        self.baked.keys().map(import).collect()
    }

    #[cfg(all(feature = "importers", not(target_family = "wasm")))]
    pub fn of_folder(root: &std::path::Path) -> Result<Self> {
        let (mut bundle, mut pending) = (Self::default(), vec![root.to_owned()]);
        while let Some(path) = pending.pop() {
            if path.is_dir() {
                for entry in path.read_dir()? {
                    pending.push(entry?.path());
                }
                continue;
            }
            let name = path.strip_prefix(root)?.to_string_lossy().replace('\\', "/");
            if emberlane_formats::format_of_file(&path)?.is_some() {
                bundle.baked.insert(name.clone(), Vec::new());
            }
            bundle.files.insert(name, std::fs::read(path)?);
        }
        let effects = bundle.effects()?.into_iter();
        bundle.baked = effects.map(|(path, effect)| (path, emberlane_native::bake(&effect))).collect();
        Ok(bundle)
    }
}

const CUT_SHORT: &str = "the bundle is cut short";

fn take_count(bytes: &mut &[u8]) -> Result<usize> {
    Ok(u32::from_le_bytes(bytes.split_off(..4).ok_or(CUT_SHORT)?.try_into()?) as usize)
}

fn take_field(bytes: &mut &[u8]) -> Result<Vec<u8>> {
    let len = take_count(bytes)?;
    Ok(bytes.split_off(..len).ok_or(CUT_SHORT)?.to_vec())
}
