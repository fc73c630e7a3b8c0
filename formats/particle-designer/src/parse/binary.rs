//! Binary property lists.
//!
//! Any number of places in one can share an object, so a small file can stand for an enormous tree. It is
//! therefore read as a stream of events, which are counted, and no tree is built.

use std::cell::Cell;
use std::io::{self, Cursor, Read, Seek, SeekFrom};

use emberlane_common::{Code, Limits, Span};
use plist::stream::{BinaryReader, Event, OwnedEvent};

use super::entries::{Entries, Entry, Fault, Value};
use crate::document::Engine;

pub(super) const MAGIC: &[u8] = b"bplist";

pub(super) fn read(bytes: &[u8], limits: &Limits) -> Result<Entries, Fault> {
    let (root, position) = (Span::new(0, MAGIC.len()), &Cell::new(0));
    // The reader takes memory for each object that the trailer counts, and for each item of a list that it opens.
    let objects =
        bytes.last_chunk::<24>().and_then(|end| end.first_chunk()).map_or(0, |it| u64::from_be_bytes(*it));
    let is_counted = objects <= bytes.len() as u64;
    if bytes.len() as u64 > limits.text_bytes || (is_counted && objects > limits.values as u64) {
        return Err(too_large(root, limits));
    }
    let reader = BinaryReader::new(Watched { cursor: Cursor::new(bytes), position });
    let mut events = Events { reader, position, limits, values: 0, bytes: 0 };
    let mut list = Vec::new();
    if let Event::StartDictionary(_) = events.next()? {
        loop {
            let key = match events.next()? {
                Event::EndCollection => break,
                Event::String(key) => key.into_owned(),
                _ => return Err(Fault::new(Code::SYNTAX, events.last_bytes(0), "a key is not a string")),
            };
            // A value may be shared, so only its key has a place of its own.
            let span = events.last_bytes(key.len());
            list.push(Entry { key, key_span: span, value: events.value()?, span });
        }
    }
    Ok(Entries { engine: Engine::Cocos, root, list })
}

fn too_large(span: Span, Limits { values, text_bytes, .. }: &Limits) -> Fault {
    let message = format!("the list holds more than the limit of {values} values or {text_bytes} bytes");
    Fault::new(Code::OVER_LIMIT, span, message)
}

/// A list's events, for as long as they are within the limits.
struct Events<'a> {
    reader: BinaryReader<Watched<'a>>,
    position: &'a Cell<u64>,
    limits: &'a Limits,
    values: u64,
    bytes: u64,
}

impl Events<'_> {
    fn next(&mut self) -> Result<OwnedEvent, Fault> {
        let event = self.reader.next().transpose().map_err(|error| {
            let message = format!("the binary list is damaged or cut short: {error}");
            Fault::new(Code::SYNTAX, self.last_bytes(0), message)
        })?;
        match &event {
            Some(Event::StartArray(items) | Event::StartDictionary(items)) => {
                self.values += items.unwrap_or(0)
            }
            Some(Event::String(text)) => self.bytes += text.len() as u64,
            Some(Event::Data(data)) => self.bytes += data.len() as u64,
            _ => {}
        }
        if self.values > self.limits.values as u64 || self.bytes > self.limits.text_bytes {
            return Err(too_large(self.last_bytes(0), self.limits));
        }
        Ok(event.unwrap_or(Event::EndCollection))
    }

    /// The next value, with all that it holds skipped.
    fn value(&mut self) -> Result<Value, Fault> {
        Ok(match self.next()? {
            Event::Boolean(flag) => Value::Number(flag.into()),
            Event::Integer(whole) => Value::Number(whole.as_signed().map_or(u64::MAX as f64, |it| it as f64)),
            Event::Real(number) => Value::Number(number),
            Event::String(text) => Value::Text(text.trim().into()),
            Event::Data(data) => Value::Bytes(data.into_owned()),
            Event::StartArray(_) | Event::StartDictionary(_) => {
                let mut depth = 1_usize;
                while depth > 0 {
                    match self.next()? {
                        Event::StartArray(_) | Event::StartDictionary(_) => depth += 1,
                        Event::EndCollection => depth -= 1,
                        _ => {}
                    }
                }
                Value::Other
            }
            _ => Value::Other,
        })
    }

    /// The last `count` bytes that were read.
    fn last_bytes(&self, count: usize) -> Span {
        let end = self.position.get() as usize;
        Span::new(end.saturating_sub(count), end)
    }
}

/// A file that tells where its last read ended, which the reader that owns it does not.
struct Watched<'a> {
    cursor: Cursor<&'a [u8]>,
    position: &'a Cell<u64>,
}

impl Read for Watched<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.cursor.read(buffer)?;
        self.position.set(self.cursor.position().min(self.cursor.get_ref().len() as u64));
        Ok(count)
    }
}

impl Seek for Watched<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.cursor.seek(to)
    }
}
