//! Decoded images, kept from one load to the next.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};
use std::{fmt, io};

use crate::Image;

/// The images that loads have decoded lately. It knows each by its file's content, so it is never out of date.
///
/// It holds no more than one load may take, which is [`Limits::asset_bytes`](crate::Limits::asset_bytes). Clones
/// share their content, also between threads.
#[derive(Clone, Default)]
pub struct ImageCache(Arc<Mutex<VecDeque<Decoded>>>);

struct Decoded {
    file: Vec<u8>,
    image: Image,
}

impl ImageCache {
    /// The image in `file`. To stay within `most_bytes`, it forgets those that have been unused the longest.
    pub(crate) fn get_or(
        &self,
        file: &[u8],
        most_bytes: u64,
        decode: impl FnOnce() -> io::Result<Image>,
    ) -> io::Result<Image> {
        let mut all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let known = all.iter().position(|known| known.file == file).and_then(|index| all.remove(index));
        let found = known.map_or_else(|| decode().map(|image| Decoded { file: file.into(), image }), Ok)?;
        let (image, mut bytes) = (found.image.clone(), 0);
        all.push_front(found);
        all.retain(|known| {
            bytes += (known.file.len() + known.image.pixels.len()) as u64;
            bytes <= most_bytes
        });
        Ok(image)
    }
}

impl fmt::Debug for ImageCache {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ImageCache").finish_non_exhaustive()
    }
}
