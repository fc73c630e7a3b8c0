//! The nesting of a model: its header, its geometry, its animations and their nodes.

use std::{collections::HashSet, mem};

use emberlane_common::{Code, Quoted, Span};

use super::{hierarchy, node::OpenNode, values::Reader};
use crate::{
    document::{Animation, Classification, Document, Event, Field, Node},
    parse::{
        checks::{Checks, Parsed},
        track_set::{Section, TrackSet},
    },
};

/// The statements outside a node, with which a misspelt one is compared.
const KEYWORDS: [&str; 15] = [
    "newmodel",
    "setsupermodel",
    "classification",
    "setanimationscale",
    "filedependancy",
    "beginmodelgeom",
    "node",
    "endmodelgeom",
    "newanim",
    "length",
    "transtime",
    "animroot",
    "event",
    "doneanim",
    "donemodel",
];

/// The block that nodes go into.
enum Block {
    None,
    /// The model's geometry, with the place where it starts.
    Geometry(Span),
    Animation(Box<Animation>),
}

/// A document in the making, and the blocks that are open.
pub(super) struct Blocks {
    document: Document,
    /// The name of the parent of each of the document's nodes.
    parent_names: Vec<Option<Field<String>>>,
    /// Animations often call an emitter a dummy.
    emitter_names: HashSet<String>,
    block: Block,
    node: Option<OpenNode>,
    tracks: TrackSet,
}

impl Blocks {
    pub fn new(document: Document) -> Self {
        Self {
            document,
            parent_names: Vec::new(),
            emitter_names: HashSet::new(),
            block: Block::None,
            node: None,
            tracks: TrackSet::new(),
        }
    }

    /// Reads the rest of a statement. `keyword` is in lower case.
    pub fn read_statement(&mut self, keyword: &str, reader: &mut Reader<'_>) -> Parsed {
        match (keyword, &mut self.node) {
            ("node", _) => self.start_node(reader)?,
            ("endnode", Some(_)) => self.end_node(&mut reader.checks)?,
            ("beginmodelgeom", _) => {
                self.force_end_of_block(&mut reader.checks)?;
                self.block = Block::Geometry(reader.keyword.span());
                reader.skip_words(1);
            }
            ("newanim", _) => {
                self.force_end_of_block(&mut reader.checks)?;
                reader.checks.reserve::<Animation>(1, reader.keyword.span())?;
                self.block = Block::Animation(Animation::new(reader.name()).into());
                reader.skip_words(1);
            }
            ("endmodelgeom" | "doneanim", _) => {
                reader.skip_words(if keyword == "doneanim" { 2 } else { 1 });
                self.force_end_of_node(&mut reader.checks)?;
                match (keyword, &self.block) {
                    ("endmodelgeom", Block::Geometry(_)) | ("doneanim", Block::Animation(_)) => {
                        self.end_block()
                    }
                    (_, Block::None) => reader.warn(Code::LOOSE_SYNTAX, "has nothing to close"),
                    _ => self.force_end_of_block(&mut reader.checks)?,
                }
            }
            ("endnode", None) => reader.warn(Code::LOOSE_SYNTAX, "has nothing to close"),
            (_, Some(node)) => node.read_field(keyword, &mut self.tracks, reader)?,
            (_, None) => self.read_header_field(keyword, reader)?,
        }
        Ok(())
    }

    pub fn finish(mut self, reader: &mut Reader<'_>) -> Parsed<Document> {
        let checks = &mut reader.checks;
        self.force_end_of_block(checks)?;
        if self.document.nodes.is_empty() {
            return Err(checks.fail(Code::SYNTAX, self.document.span(), "the model's geometry has no node"));
        }
        hierarchy::link(&mut self.document.nodes, &self.parent_names, &mut checks.report);
        Ok(self.document)
    }

    fn read_header_field(&mut self, keyword: &str, reader: &mut Reader<'_>) -> Parsed {
        match (keyword, &mut self.block) {
            ("setsupermodel", _) => {
                let _own_name = reader.lines.word();
                self.document.supermodel = reader.optional_name();
            }
            ("classification", _) => self.document.classification = classification(&reader.name()),
            ("setanimationscale", _) => self.document.animation_scale = reader.float(),
            // The editor's own scene file.
            ("filedependancy" | "filedependency", _) => _ = reader.lines.peek_line(),
            ("length", Block::Animation(animation)) => animation.length = reader.float().under("length"),
            ("transtime", Block::Animation(animation)) => {
                animation.transition_time = reader.float().under("transtime")
            }
            ("animroot", Block::Animation(animation)) => animation.root = reader.optional_name(),
            ("event", Block::Animation(animation)) => {
                reader.checks.reserve::<Event>(1, reader.keyword.span())?;
                animation.events.push(Event { time: *reader.float(), name: reader.name() });
            }
            _ => {
                let message = format_args!("{} means nothing here; ignoring it", Quoted(reader.keyword.text));
                let warning = reader.checks.report.warn(Code::UNKNOWN_KEY, reader.keyword.span(), message);
                if !KEYWORDS.contains(&keyword) {
                    warning.suggest(keyword, &KEYWORDS);
                }
                reader.skip_statement(keyword);
            }
        }
        Ok(())
    }

    fn start_node(&mut self, reader: &mut Reader<'_>) -> Parsed {
        self.force_end_of_node(&mut reader.checks)?;
        let section = match self.block {
            Block::Animation(_) => Section::Animation,
            Block::Geometry(_) => Section::Geometry,
            Block::None => {
                reader.warn(Code::LOOSE_SYNTAX, "is outside any block; adding it to the geometry");
                self.block = Block::Geometry(reader.keyword.span());
                Section::Geometry
            }
        };
        let mut node = OpenNode::start(section, reader)?;
        match section {
            Section::Geometry if node.is_emitter => _ = self.emitter_names.insert(node.name.value.clone()),
            Section::Geometry => {}
            Section::Animation => node.is_emitter |= self.emitter_names.contains(&node.name.value),
        }
        self.node = Some(node);
        Ok(())
    }

    fn end_node(&mut self, checks: &mut Checks<'_>) -> Parsed {
        let Some(node) = self.node.take() else { return Ok(()) };
        if let Block::Animation(animation) = &mut self.block {
            animation.nodes.push(node.into_animated(&mut self.tracks, checks)?);
        } else {
            let (node, parent_name) = node.into_geometry(&mut self.tracks, checks)?;
            // Its entries here and in the index of names take about as much again as the node.
            checks.reserve::<Node>(1, node.span())?;
            self.document.nodes.push(node);
            self.parent_names.push(parent_name);
        }
        Ok(())
    }

    fn end_block(&mut self) {
        if let Block::Animation(mut animation) = mem::replace(&mut self.block, Block::None) {
            animation.sort_events();
            animation.events.shrink_to_fit();
            animation.nodes.shrink_to_fit();
            self.document.animations.push(*animation);
        }
    }

    fn force_end_of_node(&mut self, checks: &mut Checks<'_>) -> Parsed {
        if let Some(OpenNode { name, .. }) = &self.node {
            let message = format_args!("the node {} has no `endnode`", Quoted(name));
            checks.report.warn(Code::LOOSE_SYNTAX, name.span, message);
        }
        self.end_node(checks)
    }

    fn force_end_of_block(&mut self, checks: &mut Checks<'_>) -> Parsed {
        self.force_end_of_node(checks)?;
        match &self.block {
            Block::None => {}
            Block::Geometry(start) => {
                checks.report.warn(Code::LOOSE_SYNTAX, *start, "the geometry has no `endmodelgeom`");
            }
            Block::Animation(animation) => {
                let name = &animation.name;
                let message = format_args!("the animation {} has no `doneanim`", Quoted(name));
                checks.report.warn(Code::LOOSE_SYNTAX, name.span, message);
            }
        }
        self.end_block();
        Ok(())
    }
}

fn classification(name: &str) -> Classification {
    match name {
        "effect" | "effects" => Classification::Effect,
        "tile" => Classification::Tile,
        "character" => Classification::Character,
        "door" => Classification::Door,
        _ => Classification::Other,
    }
}
