//! Changing an image in place. The `image` crate would take a second copy, which the limits do not allow for.

use crate::Image;

impl Image {
    /// Turns the image upside down.
    pub fn flip(&mut self) {
        let mut rows = self.pixels.chunks_exact_mut(4 * self.width as usize);
        while let (Some(top), Some(bottom)) = (rows.next(), rows.next_back()) {
            top.swap_with_slice(bottom);
        }
    }

    /// Makes it at most `width` by `height` pixels. Each is the mean of the area that it covers, with colours
    /// weighted by alpha, so that those of clear pixels do not show.
    pub fn shrink(&mut self, width: u32, height: u32) {
        let (width, height) = (width.clamp(1, self.width), height.clamp(1, self.height));
        let area = u64::from(self.width) * u64::from(self.height);
        let pixels = self.pixels.as_chunks_mut::<4>().0;
        // No pixel is read from before the one that is written.
        for (index, (x, y)) in (0..height).flat_map(|y| (0..width).map(move |x| (x, y))).enumerate() {
            let (mut colors, mut shown, mut alpha) = ([0; 3], 0, 0);
            for (row, tall) in covered(y, height, self.height) {
                for (column, wide) in covered(x, width, self.width) {
                    let [r, g, b, a] = pixels[row * self.width as usize + column];
                    // Where all is clear, the colours still count for filtering.
                    let weight = wide * tall * (u64::from(a) * 256 + 1);
                    colors = [
                        colors[0] + u64::from(r) * weight,
                        colors[1] + u64::from(g) * weight,
                        colors[2] + u64::from(b) * weight,
                    ];
                    (shown, alpha) = (shown + weight, alpha + wide * tall * u64::from(a));
                }
            }
            let [r, g, b] = colors.map(|sum| ((sum + shown / 2) / shown) as u8);
            pixels[index] = [r, g, b, ((alpha + area / 2) / area) as u8];
        }
        self.pixels.truncate(4 * width as usize * height as usize);
        self.pixels.shrink_to_fit();
        (self.width, self.height) = (width, height);
    }
}

/// The pixels of a side of `old` that lie under pixel `index` of `new`, with shares that add up to `old`.
fn covered(index: u32, new: u32, old: u32) -> impl Iterator<Item = (usize, u64)> {
    let (new, old) = (u64::from(new), u64::from(old));
    let (start, end) = (u64::from(index) * old, u64::from(index + 1) * old);
    (start / new..end.div_ceil(new))
        .map(move |at| (at as usize, end.min((at + 1) * new) - start.max(at * new)))
}
