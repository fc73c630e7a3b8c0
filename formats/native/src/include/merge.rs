//! Puts an included effect's rows after those of another.

use std::collections::{HashMap, HashSet};

use emberlane::Effect;
use emberlane::effect::{
    Action, Facing, Formula, Function, Geometry, Guide, Node, Obstruction, Pool, Ribbon, RibbonPath, Shape,
    Term, Texture, Track, Type,
};
use emberlane::glam::Vec3;
use emberlane::limits::{MAX_ANIMATED, MAX_ROWS};
use emberlane_common::{AssetPath, Code, Quoted, Report};

use super::entry::Setting;
use super::fit::on_outer_clock;
use super::{CONFLICT, Include, Whole, too_large};
use crate::text::Error;

pub(super) struct Merger<'a> {
    pub whole: Whole,
    /// The folder that textures are named from.
    folder: &'a AssetPath,
    /// The row of each texture, by [`identity`].
    textures: HashMap<String, usize>,
    /// The numbers of the file's own families, and the last that has been given out.
    families: (HashSet<u32>, u32),
}

/// Where the included effect's rows have gone.
struct Shift {
    pools: usize,
    emitters: usize,
    nodes: usize,
    signals: usize,
    clips: usize,
    meshes: usize,
    textures: Vec<usize>,
    /// The node that stands for the included effect's instance.
    anchor: Option<usize>,
}

impl<'a> Merger<'a> {
    pub fn new(whole: Whole, folder: &'a AssetPath) -> Self {
        let textures =
            whole.effect.textures.iter().zip(0..).map(|(it, row)| (identity(it, folder), row)).collect();
        let families = (whole.effect.pools.iter().filter_map(|pool| pool.family).collect(), 0);
        Self { whole, folder, textures, families }
    }

    /// The length of each table that an error can be about.
    pub fn rows(&self) -> [(&'static str, usize); 6] {
        let Effect { pools, emitters, links, clips, nodes, parameters, .. } = &self.whole.effect;
        let rows = [pools.len(), emitters.len(), links.len(), clips.len(), nodes.len(), parameters.len()];
        std::array::from_fn(|at| {
            (["pools", "emitters", "links", "clips", "nodes", "parameters"][at], rows[at])
        })
    }

    /// Adds an effect that compiles. Its parameters' values take memory out of `bytes_left`.
    pub fn add(
        &mut self,
        Whole { effect: mut inner, textures, meshes }: Whole,
        include: &Include<'_>,
        bytes_left: &mut u64,
        report: &mut Report<'_>,
    ) -> Result<(), Error> {
        let outer = &mut self.whole.effect;
        include.agree(&mut inner, outer, report)?;
        include.keep_time(&mut inner, outer)?;
        include.move_fixtures(&mut inner)?;

        let mut anchor = include.node;
        if include.position != Vec3::ZERO {
            let mut node = Node::new(&*include.name, anchor.replace(outer.nodes.len()));
            node.position = include.position;
            outer.nodes.push(node);
        }
        let share = |(texture, origin): (Texture, _)| {
            *self.textures.entry(identity(&texture, self.folder)).or_insert_with(|| {
                outer.textures.push(texture);
                self.whole.textures.push(origin);
                outer.textures.len() - 1
            })
        };
        let shift = Shift {
            textures: std::mem::take(&mut inner.textures).into_iter().zip(textures).map(share).collect(),
            pools: outer.pools.len(),
            emitters: outer.emitters.len(),
            nodes: outer.nodes.len(),
            signals: outer.signals.len(),
            clips: outer.clips.len(),
            meshes: outer.meshes.len(),
            anchor,
        };
        self.whole.meshes.extend(meshes);
        set_parameters(&mut inner, include, outer, bytes_left)?;
        shift.apply(&mut inner);
        prefix_names(&mut inner, &include.name);
        let ((own, last), mut numbers) = (&mut self.families, HashMap::new());
        for family in inner.pools.iter_mut().filter_map(|pool| pool.family.as_mut()) {
            *family = *numbers.entry(*family).or_insert_with(|| {
                *last = (*last + 1..u32::MAX).find(|number| !own.contains(number)).unwrap_or_default();
                *last
            });
        }

        outer.closing = outer.closing.or(inner.closing);
        macro_rules! append {
            ($($table:ident $most:expr),*) => {$(
                outer.$table.append(&mut inner.$table);
                if outer.$table.len() > $most {
                    let message = format_args!("with this, the effect has more than {} {}", $most, stringify!($table));
                    return Err(Error::new(Code::OVER_LIMIT, message));
                }
            )*};
        }
        append!(pools MAX_ROWS, emitters MAX_ROWS, links MAX_ROWS, clips MAX_ROWS, opening MAX_ROWS, meshes MAX_ANIMATED);
        append!(nodes MAX_ANIMATED, parameters MAX_ANIMATED, signals MAX_ANIMATED, properties MAX_ANIMATED);
        Ok(())
    }
}

/// What two textures have in common if one row can serve for both.
fn identity(texture: &Texture, folder: &AssetPath) -> String {
    let mut texture = texture.clone();
    texture.name = folder.join(&texture.name).map_or(texture.name, |path| path.to_string());
    format!("{texture:?}")
}

fn prefix_names(effect: &mut Effect, prefix: &str) {
    let names = (effect.pools.iter_mut().map(|pool| &mut pool.name))
        .chain(effect.nodes.iter_mut().map(|node| &mut node.name))
        .chain(effect.parameters.iter_mut().map(|parameter| &mut parameter.name))
        .chain(effect.clips.iter_mut().map(|clip| &mut clip.name))
        .chain(effect.properties.iter_mut().map(|(name, _)| name))
        .chain(&mut effect.signals);
    names.for_each(|name| *name = if name.is_empty() { prefix.into() } else { format!("{prefix}.{name}") });
}

/// Replaces the parameters that `include` sets with their values. The others, and the nodes that expressions read, get
/// the indices that they have after those of the `outer` effect.
fn set_parameters(
    inner: &mut Effect,
    include: &Include<'_>,
    outer: &Effect,
    bytes_left: &mut u64,
) -> Result<(), Error> {
    let (parameters, nodes) = (outer.parameters.len(), outer.nodes.len());
    let timeline = outer.looping.then_some(outer.duration);
    let mut values = vec![None; inner.parameters.len()];
    for setting in &include.parameters {
        let Setting { entry, value, kind } = setting;
        let parts = inner.parameter_parts(&entry.key).ok_or_else(|| unknown(setting, inner, include))?;
        let wanted = [Type::Number, Type::Number, Type::Vector, Type::Color][parts.len() - 1];
        if !wanted.accepts(*kind) {
            let message = format_args!("{} takes {wanted}, not {kind}", Quoted(&entry.key));
            return Err(Error::new(Code::WRONG_TYPE, message).at(entry.item.span));
        }
        for (index, part) in parts.zip([Function::X, Function::Y, Function::Z, Function::Alpha]) {
            let part = if wanted == Type::Number {
                value.clone()
            } else {
                Formula::new(Term::Call(part), [value.clone()])
            };
            let part = part.evaluate().map_or(part, |(_, constant)| Formula(vec![Term::Number(constant.x)]));
            values[index] = Some((part, entry));
        }
    }
    let number = |next: &mut usize, value: &Option<_>| {
        Some(std::mem::replace(next, *next + usize::from(value.is_none())))
    };
    let indices = Vec::from_iter(values.iter().scan(parameters, number));

    for track in inner.clips.iter_mut().flat_map(|clip| &mut clip.tracks) {
        if let Track::Parameter(index, _) = track {
            if let Some((_, entry)) = values[*index] {
                let message = format_args!(
                    "{} cannot be set, since a clip of the included file keys it",
                    Quoted(&entry.key)
                );
                return Err(Error::new(CONFLICT, message).at(entry.key_span));
            }
            *index = indices[*index];
        }
    }
    let mut left = Some(*bytes_left);
    let scales = inner.time_scales();
    inner.visit_formulas(|site, formula| {
        formula.substitute(|term| match *term {
            Term::Node(index) => Some(Formula(vec![Term::Node(index + nodes)])),
            Term::Parameter(index) => match &values[index] {
                Some((value, _)) => {
                    left = left?.checked_sub(bytes_of(value));
                    left.map(|_| on_outer_clock(value.clone(), scales[site.pool], timeline))
                }
                None => Some(Formula(vec![Term::Parameter(indices[index])])),
            },
            _ => None,
        });
        // Vectors of constants become plain, as they would be in a text.
        *formula = formula
            .fold(|term, arguments| Formula::new(term.clone(), arguments))
            .unwrap_or_else(|| formula.clone());
    });
    *bytes_left = left.ok_or_else(too_large)?;
    let mut is_set = values.iter().map(Option::is_some);
    inner.parameters.retain(|_| is_set.next() == Some(false));
    Ok(())
}

fn unknown(Setting { entry, .. }: &Setting, inner: &Effect, include: &Include<'_>) -> Error {
    let stem =
        |name| [".x", ".y", ".z", ".r", ".g", ".b", ".a"].iter().find_map(|end| str::strip_suffix(name, end));
    let mut known =
        Vec::from_iter(inner.parameters.iter().take(MAX_ROWS).map(|it| stem(&it.name).unwrap_or(&it.name)));
    known.dedup();
    let message = format_args!("{} has no parameter named {}", Quoted(include.file), Quoted(&entry.key));
    Error::new(Code::UNKNOWN_VALUE, message).at(entry.key_span).suggest(&entry.key, &known)
}

/// About the memory that a copy takes.
fn bytes_of(formula: &Formula) -> u64 {
    let keys = |term: &Term| match term {
        Term::Curve(curve) => curve.keys.len(),
        Term::Gradient(curve) => curve.keys.len(),
        _ => 0,
    };
    formula.0.iter().map(|term| (1 + keys(term)) * size_of::<Term>()).sum::<usize>() as u64
}

impl Shift {
    /// Shifts every index but those of parameters and those in expressions.
    fn apply(&self, effect: &mut Effect) {
        effect.pools.iter_mut().for_each(|pool| self.pool(pool));
        for emitter in &mut effect.emitters {
            emitter.pool += self.pools;
            self.frame(&mut emitter.node);
            emitter.waits_for.iter_mut().for_each(|node| *node += self.nodes);
            emitter
                .on_signal
                .iter_mut()
                .flat_map(|it| &mut it.signals)
                .for_each(|signal| *signal += self.signals);
            if let Shape::Mesh(mesh) = &mut emitter.shape {
                *mesh += self.meshes;
            }
        }
        for link in &mut effect.links {
            link.pool += self.pools;
            match &mut link.action {
                Action::Emit { emitter, .. } | Action::Carry { emitter, .. } => *emitter += self.emitters,
                Action::Move { pool, .. } => *pool += self.pools,
                Action::Notify { signal, .. } => *signal += self.signals,
                _ => {}
            }
        }
        effect.nodes.iter_mut().for_each(|node| self.frame(&mut node.parent));
        for clip in &mut effect.clips {
            clip.cues.iter_mut().for_each(|cue| cue.signal += self.signals);
            for track in &mut clip.tracks {
                if let Track::Position(node, _) | Track::Rotation(node, _) | Track::Scale(node, _) = track {
                    *node += self.nodes;
                }
            }
        }
        effect.opening.iter_mut().chain(&mut effect.closing).for_each(|clip| *clip += self.clips);
        effect
            .meshes
            .iter_mut()
            .flat_map(|mesh| &mut mesh.parts)
            .for_each(|part| self.texture(&mut part.texture));
    }

    fn pool(&self, pool: &mut Pool) {
        self.frame(&mut pool.node);
        let material = &mut pool.draw.material;
        self.texture(&mut material.texture);
        self.texture(&mut material.normal_map);
        material.detail.iter_mut().for_each(|detail| detail.texture = self.textures[detail.texture]);
        for surface in &mut pool.surfaces {
            if let Obstruction::Plane { node, .. } = &mut surface.obstruction {
                self.frame(node);
            }
        }
        let mut nodes = Vec::from_iter(pool.sink.as_mut().map(|sink| &mut sink.node));
        match &mut pool.guide {
            Some(Guide::Bezier(arc)) => nodes.extend([&mut arc.from, &mut arc.to]),
            Some(Guide::Bolt(bolt)) => nodes.extend([&mut bolt.from, &mut bolt.to]),
            _ => {}
        }
        match &mut pool.draw.geometry {
            Geometry::Model(model) => model.mesh += self.meshes,
            Geometry::Ribbon(Ribbon { path: RibbonPath::Between(ends), .. }) => nodes.extend(ends),
            Geometry::Sprite(sprite) => match &mut sprite.facing {
                Facing::NodePlane(node) => nodes.push(node),
                Facing::Chain { ends, .. } => nodes.extend(ends.iter_mut().flatten()),
                _ => {}
            },
            _ => {}
        }
        nodes.into_iter().for_each(|node| *node += self.nodes);
    }

    /// A node, where `None` is the instance.
    fn frame(&self, node: &mut Option<usize>) {
        *node = node.map(|node| node + self.nodes).or(self.anchor);
    }

    fn texture(&self, texture: &mut Option<usize>) {
        *texture = texture.map(|row| self.textures[row]);
    }
}
