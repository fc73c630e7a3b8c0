//! An .ember file that is being edited: its edits, undo and safe saving.
