//! A progress bar that stays out of the way of short work.

use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};

/// Work that ends sooner than this shows no bar.
const SHOW_DELAY: Duration = Duration::from_millis(400);

/// Draws on stderr, if that is a terminal, and clears itself when it is dropped.
pub struct Progress {
    bar: ProgressBar,
    /// When the bar is to appear, or `None` once it has.
    reveal_at: Option<Instant>,
}

impl Progress {
    /// A hidden bar for `total` units of `activity`.
    pub fn new(activity: &'static str, total: u64) -> Self {
        let style = ProgressStyle::with_template("{msg} [{bar:32}] {pos}/{len}, {eta} left")
            .expect("the template is well formed")
            .progress_chars("=> ");
        let bar = ProgressBar::with_draw_target(Some(total), ProgressDrawTarget::hidden())
            .with_style(style)
            .with_message(activity)
            .with_finish(ProgressFinish::AndClear);
        Self { bar, reveal_at: Some(Instant::now() + SHOW_DELAY) }
    }

    /// Counts one unit as done.
    pub fn tick(&mut self) {
        if self.reveal_at.take_if(|at| *at <= Instant::now()).is_some() {
            self.bar.set_draw_target(ProgressDrawTarget::stderr());
        }
        self.bar.inc(1);
    }
}
