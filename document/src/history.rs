//! The texts that undo and redo lead to.

use std::{collections::VecDeque, sync::Arc};

/// The oldest steps are forgotten when all of them take more than this.
const MOST_BYTES: usize = 128 << 20;

#[derive(Default)]
pub(crate) struct History {
    past: VecDeque<Step>,
    future: Vec<Step>,
    /// The step that edits still join. Until it is finished, it may come to nothing, and then leaves `future` alone.
    open: Option<Step>,
}

/// The text on the other side of a step.
struct Step {
    text: Arc<str>,
    label: String,
}

impl History {
    /// Notes that the text has been `before` until now. A step has the label of its first edit.
    pub fn record(&mut self, before: &Arc<str>, label: String) {
        self.open.get_or_insert_with(|| Step { text: before.clone(), label });
    }

    pub fn is_open(&self) -> bool {
        self.open.is_some()
    }

    pub fn finish(&mut self, present: &str) {
        let Some(step) = self.open.take().filter(|step| *step.text != *present) else { return };
        self.future.clear();
        self.past.push_back(step);
        let mut bytes: usize = self.past.iter().map(|step| step.text.len()).sum();
        while let Some(oldest) = self.past.pop_front_if(|_| bytes > MOST_BYTES) {
            bytes -= oldest.text.len();
        }
    }

    pub fn undo(&mut self, present: &Arc<str>) -> Option<Arc<str>> {
        let Step { text, label } = self.past.pop_back()?;
        self.future.push(Step { text: present.clone(), label });
        Some(text)
    }

    pub fn redo(&mut self, present: &Arc<str>) -> Option<Arc<str>> {
        let Step { text, label } = self.future.pop()?;
        self.past.push_back(Step { text: present.clone(), label });
        Some(text)
    }

    pub fn undo_label(&self) -> Option<&str> {
        self.open.as_ref().or(self.past.back()).map(|step| &*step.label)
    }

    pub fn redo_label(&self) -> Option<&str> {
        self.future.last().filter(|_| !self.is_open()).map(|step| &*step.label)
    }

    pub fn texts_mut(&mut self) -> impl Iterator<Item = &mut Arc<str>> {
        self.past.iter_mut().chain(&mut self.future).map(|step| &mut step.text)
    }
}
