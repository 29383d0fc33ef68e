//! Changes to XML that leave the rest of its text as it is, so that nothing unknown is lost.

use std::ops::Range;

use roxmltree::Node;

use crate::rdf::{Field, Namespace};

#[derive(Debug, Default)]
pub(crate) struct Edits(Vec<(Range<usize>, String)>);

impl Edits {
    pub fn remove(&mut self, field: Option<Field<'_>>) {
        self.0.extend(field.map(|field| (field.range(), String::new())));
    }

    /// Adds `lines` as the last children of `parent`. At most one call may be made for a parent.
    pub fn append(&mut self, parent: Node<'_, '_>, lines: &str) {
        let (range, depth) = (parent.range(), parent.ancestors().count().saturating_sub(2));
        let source = &parent.document().input_text()[range.clone()];
        let margin = " ".repeat(depth.min(16));
        let children: String = lines.lines().map(|line| format!("\n {margin}{line}")).collect();
        self.0.push(match source.rfind("</").filter(|_| !source.ends_with("/>")) {
            Some(end_tag) => {
                let end = range.start + source[..end_tag].trim_end().len();
                (end..end, children)
            }
            None => {
                let name =
                    source[1..].split(['/', ' ', '\t', '\r', '\n']).next().unwrap_or_default();
                (range.end - 2..range.end, format!(">{children}\n{margin}</{name}>"))
            }
        });
    }

    pub fn applied_to(mut self, text: &str) -> String {
        self.0.sort_by_key(|(range, _)| (range.start, range.end));
        let (mut edited, mut done) = (String::new(), 0);
        for (range, replacement) in self.0 {
            edited.extend([&text[done..range.start], &replacement]);
            done = range.end;
        }
        edited + &text[done..]
    }
}

/// The attributes that a child of `parent` needs so as to use the usual prefixes of `namespaces`.
pub(crate) fn declarations(parent: Node<'_, '_>, namespaces: &[Namespace]) -> String {
    let is_unbound =
        |one: &&Namespace| parent.lookup_namespace_uri(Some(one.prefix)) != Some(one.uri);
    let declare = |Namespace { prefix, uri }: &Namespace| format!(" xmlns:{prefix}=\"{uri}\"");
    namespaces.iter().filter(is_unbound).map(declare).collect()
}

/// `lines`, one level deeper.
pub(crate) fn indented(lines: &str) -> String {
    lines.lines().map(|line| format!(" {line}\n")).collect()
}
