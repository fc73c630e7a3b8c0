//! The statements between `node` and `endnode`.

use emberlane_common::{Code, Quoted, Report, nearest};

use super::{controllers::split_key_suffix, emitter, lines::starts_with_number, mesh, values::Reader};
use crate::{
    document::{
        AnimatedNode, Controller, Emitter, Field, Mesh, MeshKind, Node, NodeKind, Owner, PointToPoint,
        Property, Reference,
    },
    parse::{
        checks::{Checks, Parsed},
        faces,
        track_set::{Section, TrackSet},
    },
};

const NODE_TYPES: [&str; 11] = [
    "dummy",
    "emitter",
    "reference",
    "light",
    "trimesh",
    "danglymesh",
    "skin",
    "animmesh",
    "aabb",
    "patch",
    "camera",
];

/// A node whose `endnode` has not come yet.
pub(super) struct OpenNode {
    pub name: Field<String>,
    /// Whether fields that an emitter lacks are worth a warning.
    pub is_emitter: bool,
    section: Section,
    /// Always a dummy in an animation, which sets no fixed fields.
    kind: NodeKind,
    parent: Option<Field<String>>,
    p2p_type: Option<Field<PointToPoint>>,
    properties: Vec<Property>,
}

impl OpenNode {
    /// Reads what follows the keyword `node`.
    pub fn start(section: Section, reader: &mut Reader<'_>) -> Parsed<Self> {
        let node_type = reader.name();
        let name = reader.name();
        reader.checks.reserve::<Node>(1, name.span)?;
        let is_emitter = *node_type == "emitter";
        let kind = match section {
            Section::Geometry => kind(node_type, &name, &mut reader.checks)?,
            Section::Animation => NodeKind::Dummy,
        };
        Ok(Self { name, is_emitter, section, kind, parent: None, p2p_type: None, properties: Vec::new() })
    }

    /// Reads the rest of a statement. `keyword` is in lower case.
    pub fn read_field(&mut self, keyword: &str, tracks: &mut TrackSet, reader: &mut Reader<'_>) -> Parsed {
        if self.read_controller(keyword, tracks, reader)? || self.read_fixed_field(keyword, reader)? {
            return Ok(());
        }
        if keyword == "parent" {
            self.parent = reader.optional_name();
        } else if keyword == "endlist" || starts_with_number(keyword.as_bytes()) {
            reader.warn(Code::LOOSE_SYNTAX, "is in no list; ignoring it");
            reader.skip_statement(keyword);
        } else if !self.is_emitter && mesh::is_bulk_list(keyword) {
            reader.skip_statement(keyword);
        } else {
            let property = reader.property(keyword)?;
            if self.is_emitter {
                emitter::warn_of_unused(&property, &mut reader.checks.report);
            } else {
                warn_if_misspelt(&property, &mut reader.checks.report);
            }
            self.properties.push(property);
        }
        Ok(())
    }

    fn read_controller(&self, keyword: &str, tracks: &mut TrackSet, reader: &mut Reader<'_>) -> Parsed<bool> {
        let (field, interpolation) = split_key_suffix(keyword);
        let Some(controller) = Controller::from_name(field) else { return Ok(false) };
        let applies = match self.section {
            Section::Geometry => self.kind.has(controller) && controller != Controller::Detonate,
            Section::Animation => controller != Controller::Detonate || interpolation.is_some(),
        };
        match interpolation {
            _ if !applies => {}
            None => tracks.insert(reader.constant(controller)),
            Some(interpolation) => {
                let list = reader.key_list(controller, interpolation)?;
                tracks.insert_keys(list, self.section, &mut reader.checks);
            }
        }
        Ok(applies)
    }

    fn read_fixed_field(&mut self, keyword: &str, reader: &mut Reader<'_>) -> Parsed<bool> {
        match (&mut self.kind, keyword) {
            (NodeKind::Emitter(fields), _) => {
                return Ok(emitter::read_field(keyword, fields, &mut self.p2p_type, reader));
            }
            (NodeKind::Mesh(fields), _) => return mesh::read_field(keyword, fields, reader),
            (NodeKind::Reference(reference), "refmodel") => reference.model = reader.file_name(),
            (NodeKind::Reference(reference), "reattachable") => reference.reattachable = *reader.flag(),
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// The node, and the name of its parent.
    pub fn into_geometry(
        mut self,
        tracks: &mut TrackSet,
        checks: &mut Checks<'_>,
    ) -> Parsed<(Node, Option<Field<String>>)> {
        match &mut self.kind {
            NodeKind::Emitter(emitter) => {
                emitter.p2p_kind = self.p2p_type.unwrap_or(emitter.p2p_kind);
                emitter.name_fields();
            }
            NodeKind::Mesh(mesh) => faces::repair(mesh, self.name.span, &mut checks.report),
            _ => {}
        }
        let tracks = tracks.take(self.name.span, checks)?;
        let properties = last_of_each_name(self.properties);
        Ok((Node { name: self.name, parent: None, kind: self.kind, tracks, properties }, self.parent))
    }

    pub fn into_animated(self, tracks: &mut TrackSet, checks: &mut Checks<'_>) -> Parsed<AnimatedNode> {
        let tracks = tracks.take(self.name.span, checks)?;
        Ok(AnimatedNode { name: self.name, tracks, properties: last_of_each_name(self.properties) })
    }
}

fn kind(node_type: Field<String>, name: &Field<String>, checks: &mut Checks<'_>) -> Parsed<NodeKind> {
    let mesh = |kind| NodeKind::Mesh(Box::new(Mesh::new(kind)));
    let kind = match node_type.as_str() {
        "dummy" => NodeKind::Dummy,
        "emitter" => NodeKind::Emitter(Box::new(Emitter::new(name.span))),
        "reference" => NodeKind::Reference(Reference::default()),
        "light" => NodeKind::Light,
        "trimesh" => mesh(MeshKind::Rigid),
        "danglymesh" => mesh(MeshKind::Dangly),
        "skin" => mesh(MeshKind::Skin),
        "animmesh" => mesh(MeshKind::Animated),
        "aabb" => mesh(MeshKind::Walk),
        other => {
            if !NODE_TYPES.contains(&other) {
                let message = format_args!("there is no node type {}; treating it as a dummy", Quoted(other));
                checks.report.warn(Code::UNKNOWN_VALUE, node_type.span, message).suggest(other, &NODE_TYPES);
            }
            NodeKind::Other(node_type.value)
        }
    };
    match kind.owner() {
        Owner::Emitter => checks.reserve::<Emitter>(1, name.span)?,
        Owner::Mesh => checks.reserve::<Mesh>(1, name.span)?,
        Owner::Light | Owner::Any => {}
    }
    Ok(kind)
}

/// Tools give other nodes many fields of their own, so only a near miss of one that places a node warns.
fn warn_if_misspelt(property: &Property, report: &mut Report<'_>) {
    const FIELDS: [&str; 6] = ["parent", "position", "orientation", "scale", "refmodel", "reattachable"];
    warn_of_swallowed(property, &FIELDS, report);
    let (field, _) = split_key_suffix(&property.name);
    // Every mesh has a dozen such fields, and comparing them all in full would slow the parser.
    let is_alike = |known: &&str| {
        *known != field && known.len().abs_diff(field.len()) <= 1 && field.starts_with(&known[..1])
    };
    if FIELDS.into_iter().filter(is_alike).any(|known| nearest(field, &[known]).is_some()) {
        let message = format_args!("a node has no field {}", Quoted(field));
        report.warn(Code::UNKNOWN_KEY, property.name.span, message).suggest(field, &FIELDS);
    }
}

/// Warns if one of `fields` shares a line with a property, whose value is the whole rest of that line.
pub(super) fn warn_of_swallowed(property: &Property, fields: &[&str], report: &mut Report<'_>) {
    let is_field = |word: &&str| fields.iter().any(|field| field.eq_ignore_ascii_case(word));
    if let Some(field) = property.value.split(' ').skip(1).find(is_field) {
        let message = format_args!("{} is ignored, since it is on this field's line", Quoted(field));
        report.warn(Code::NO_EFFECT, property.name.span, message).help("put each field on a line of its own");
    }
}

fn last_of_each_name(mut properties: Vec<Property>) -> Vec<Property> {
    // The sort is stable, and `dedup` keeps the first of a run.
    properties.reverse();
    properties.sort_by(|a, b| a.name.cmp(&b.name));
    properties.dedup_by(|a, b| a.name == b.name);
    properties.shrink_to_fit();
    properties
}
