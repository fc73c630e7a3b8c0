use std::ops::Range;

use emberlane::glam::{Vec3, Vec4};

/// What a target holds, with 1 for full. The bytes of an sRGB one are not decoded.
#[derive(PartialEq)]
pub struct Picture {
    pub side: u32,
    pub pixels: Vec<Vec4>,
}

impl Picture {
    pub fn at(&self, x: u32, y: u32) -> Vec3 {
        self.pixels[(y * self.side + x) as usize].truncate()
    }

    pub fn middle(&self) -> Vec3 {
        self.at(self.side / 2, self.side / 2)
    }

    #[track_caller]
    pub fn expect(&self, x: u32, y: u32, color: [f32; 3]) {
        let found = self.at(x, y);
        assert!(found.abs_diff_eq(color.into(), 0.005), "({x}, {y}) is {found}, not {color:?}");
    }

    #[track_caller]
    pub fn expect_middle(&self, color: [f32; 3]) {
        self.expect(self.side / 2, self.side / 2, color);
    }

    /// The pixels that are not black.
    pub fn lit(&self) -> impl Iterator<Item = (u32, u32)> + Clone {
        (0..self.side * self.side)
            .map(|at| (at % self.side, at / self.side))
            .filter(|&(x, y)| self.at(x, y) != Vec3::ZERO)
    }

    /// The columns and rows of the box around those.
    pub fn extent(&self) -> Option<[Range<u32>; 2]> {
        let (xs, ys) = (self.lit().map(|(x, _)| x), self.lit().map(|(_, y)| y));
        Some([xs.clone().min()?..xs.max()? + 1, ys.clone().min()?..ys.max()? + 1])
    }

    pub fn sum(&self) -> Vec3 {
        self.pixels.iter().sum::<Vec4>().truncate()
    }

    /// Rounding may move an edge across a pixel's centre, so one lit pixel in 200 may differ.
    #[track_caller]
    pub fn expect_like(&self, other: &Self, what: &str) {
        let differs = |(a, b): &(&Vec4, &Vec4)| {
            !a.truncate().abs_diff_eq(b.truncate(), 0.01 * b.max_element().max(1.0))
        };
        let (wrong, lit) =
            (self.pixels.iter().zip(&other.pixels).filter(differs).count(), other.lit().count());
        assert!(lit >= 50, "{what}: only {lit} pixels show anything");
        assert!(wrong * 200 <= lit, "{what}: {wrong} of {lit} pixels differ");
    }
}
