//! Applying a prefab instance's modifications to a copy of an object.

use std::rc::Rc;

use super::node::{Content, Text};
use super::{Node, Value};

/// No field of Unity's lies deeper.
const MOST_LEVELS: usize = 16;
const LONGEST_PATH: usize = 256;

/// One part of a `propertyPath`.
#[derive(Clone, Copy)]
enum Step<'a> {
    Key(&'a str),
    /// `Array.data[N]`
    Item(usize),
    /// `Array.size`
    Size,
}

impl Node {
    /// A copy with these of an instance's `m_Modifications`. Those whose path leads nowhere are stale, and are skipped.
    pub fn modified(&self, modifications: &[Node]) -> Self {
        let (mut sizes, mut others) = (Vec::new(), Vec::new());
        for modification in modifications.iter().map(Node::value).take_while(|it| it.spend(1)) {
            if let Some(path) = steps(modification.get("propertyPath").text()) {
                if matches!(path.last(), Some(Step::Size)) { &mut sizes } else { &mut others }
                    .push((path, modification));
            }
        }
        // A list has to have its length before its items are set, and an outer list before an inner one.
        sizes.sort_by_key(|(path, _)| path.len());
        let mut node = self.clone();
        for (path, modification) in sizes.iter().chain(&others) {
            node.apply(path, *modification, false);
        }
        node
    }

    /// `is_new` is set within an item that the source does not have, whose members the modifications make.
    fn apply(&mut self, path: &[Step<'_>], modification: Value<'_>, is_new: bool) -> Option<()> {
        let Some((&step, rest)) = path.split_first() else { return self.replace(modification) };
        let at = modification.node;
        let blank =
            |key: &str| Node::new(&at.0.file, Text::Own(key.into()), at.0.body, Content::Map(Vec::new()));
        match (step, self.content()) {
            (Step::Key(key), Content::Map(members)) => {
                let index = members.iter().position(|member| member.key() == key);
                (index.is_some() || is_new).then_some(())?;
                let members = self.members_mut()?;
                if index.is_none() {
                    modification.spend(members.len() + 1).then(|| members.push(blank(key)))?;
                }
                let index = index.unwrap_or(members.len() - 1);
                members[index].apply(rest, modification, is_new)
            }
            (Step::Item(index), Content::List(items)) if index < items.len() => {
                let item = &mut self.members_mut()?[index];
                let is_new = matches!(item.0.key, Text::Own(_));
                item.apply(rest, modification, is_new)
            }
            (Step::Size, Content::List(items)) => {
                let size = usize::try_from(modification.get("value").integer()?).ok()?;
                // Unity fills a longer list with copies of its last item.
                let filler = items.last().cloned().unwrap_or_else(|| blank(""));
                modification.spend(size).then_some(())?;
                self.members_mut()?.resize(size, filler);
                Some(())
            }
            (Step::Size, Content::Map(members)) if is_new && members.is_empty() => {
                *self = Node::new(&self.0.file, self.0.key.clone(), self.0.body, Content::List(Vec::new()));
                self.apply(path, modification, is_new)
            }
            _ => None,
        }
    }

    /// Takes the modification's value or reference, if this is of that kind.
    fn replace(&mut self, modification: Value<'_>) -> Option<()> {
        let (value, reference) = (modification.get("value"), modification.get("objectReference"));
        let new = match self.content() {
            Content::Scalar(_) => value,
            Content::Map(members) if members.is_empty() && !value.text().is_empty() => value,
            Content::Map(members) if members.is_empty() || self.value().get("fileID").exists() => reference,
            _ => return None,
        };
        let new = new.to_node()?;
        *self = Node::new(&new.0.file, Text::Own(self.key().into()), new.0.body, new.content().clone());
        Some(())
    }

    /// The members or items, once no other node shares them.
    fn members_mut(&mut self) -> Option<&mut Vec<Node>> {
        if Rc::get_mut(&mut self.0).is_none() {
            let (Content::Map(members) | Content::List(members)) = self.content() else { return None };
            // A pointer is a small part of a value.
            self.value().spend(1 + members.len() / 8).then_some(())?;
            *self = Node::new(&self.0.file, self.0.key.clone(), self.0.body, self.content().clone());
        }
        match Rc::get_mut(&mut self.0)?.content.get_mut()? {
            Content::Map(members) | Content::List(members) => Some(members),
            Content::Scalar(_) => None,
        }
    }
}

fn steps(path: &str) -> Option<Vec<Step<'_>>> {
    let (mut parts, mut steps) = ((path.len() <= LONGEST_PATH).then_some(path)?.split('.'), Vec::new());
    while let Some(part) = parts.next() {
        steps.push(match part {
            "Array" => match parts.next()? {
                "size" => Step::Size,
                item => Step::Item(item.strip_prefix("data[")?.strip_suffix(']')?.parse().ok()?),
            },
            key => Step::Key(key),
        });
    }
    (steps.len() <= MOST_LEVELS).then_some(steps)
}
