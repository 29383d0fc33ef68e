//! Which files of a crate use which others.
//!
//! A path counts for the file that defines its item, however many re-exports lie between. Neither a
//! `mod` declaration nor a re-export is a use, and tests are left out.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use syn::visit::{self, Visit};
use syn::{ItemMod, ItemUse, UseTree, Visibility};

use crate::files_in;

type Segments = Vec<String>;

/// What one file says of others.
#[derive(Default)]
struct Module {
    /// The path behind each name that `use` brings in.
    names: BTreeMap<String, Segments>,
    uses: Vec<Segments>,
}

impl Module {
    fn import(&mut self, mut path: Segments, tree: &UseTree, is_reexport: bool) {
        let (item, name) = match tree {
            UseTree::Path(step) => {
                path.push(step.ident.to_string());
                return self.import(path, &step.tree, is_reexport);
            }
            UseTree::Group(group) => {
                return group
                    .items
                    .iter()
                    .for_each(|one| self.import(path.clone(), one, is_reexport));
            }
            UseTree::Glob(_) => return self.uses.push(path),
            UseTree::Name(one) => (&one.ident, &one.ident),
            UseTree::Rename(one) => (&one.ident, &one.rename),
        };
        path.extend((item != "self").then(|| item.to_string()));
        let name = if name == "self" { path[path.len() - 1].clone() } else { name.to_string() };
        self.uses.extend((!is_reexport).then(|| path.clone()));
        self.names.insert(name, path);
    }
}

impl Visit<'_> for Module {
    fn visit_item_use(&mut self, item: &ItemUse) {
        self.import(Vec::new(), &item.tree, !matches!(item.vis, Visibility::Inherited));
    }

    fn visit_item_mod(&mut self, _: &ItemMod) {}

    fn visit_visibility(&mut self, _: &Visibility) {}

    fn visit_path(&mut self, path: &syn::Path) {
        let segments = Vec::from_iter(path.segments.iter().map(|step| step.ident.to_string()));
        // A single lower-case word is a variable more often than not.
        if segments.len() > 1 || segments[0].starts_with(char::is_uppercase) {
            self.uses.push(segments);
        }
        visit::visit_path(self, path);
    }
}

/// The files of a crate's library, by the path of their module.
pub struct Modules(BTreeMap<Segments, Module>);

impl Modules {
    pub fn read(sources: &Path) -> Self {
        let read = |file: std::path::PathBuf| {
            let name = file.strip_prefix(sources).unwrap().with_extension("");
            let steps = name.iter().map(|step| step.to_string_lossy().into_owned());
            let path = Vec::from_iter(steps.filter(|step| step != "mod" && step != "lib"));
            (path, fs::read_to_string(file).unwrap())
        };
        let files = files_in(sources, "rs").into_iter().map(read);
        Self::parse(files.filter(|(path, _)| !path.iter().any(|step| step == "tests")))
    }

    fn parse(files: impl IntoIterator<Item = (Segments, String)>) -> Self {
        let parse = |(path, text): (Segments, String)| {
            let mut module = Module::default();
            module.visit_file(&syn::parse_file(&text).unwrap());
            (path, module)
        };
        Self(files.into_iter().map(parse).collect())
    }

    /// The module that defines what `path` names within `module`; for outside items, the last one
    /// on the way.
    fn resolve(&self, module: &[String], path: &[String]) -> Segments {
        let Some((first, rest)) = path.split_first() else { return module.to_vec() };
        let child = [module, &path[..1]].concat();
        match (first.as_str(), self.0[module].names.get(first)) {
            ("crate", _) => self.resolve(&[], rest),
            ("self", _) => self.resolve(module, rest),
            ("super", _) => self.resolve(&module[..module.len() - 1], rest),
            _ if self.0.contains_key(&child) => self.resolve(&child, rest),
            (_, Some(named)) if named[0] != *first => self.resolve(module, &[named, rest].concat()),
            _ => module.to_vec(),
        }
    }

    /// Some modules of which each uses the next, and the last the first.
    pub fn circle(&self) -> Option<Vec<String>> {
        let used_by = |(path, module): (&Segments, &Module)| {
            let used = module.uses.iter().map(|used| self.resolve(path, used));
            (
                path.join("::"),
                used.filter(|used| used != path).map(|used| used.join("::")).collect(),
            )
        };
        let mut graph: BTreeMap<String, BTreeSet<String>> = self.0.iter().map(used_by).collect();
        // Once modules that use nothing have been peeled away, every walk ends in a circle.
        while let Some(leaf) =
            graph.iter().find(|(_, used)| used.is_empty()).map(|one| one.0.clone())
        {
            graph.remove(&leaf);
            graph.values_mut().for_each(|used| _ = used.remove(&leaf));
        }
        let mut walk = vec![graph.keys().next()?.clone()];
        loop {
            let next = graph[walk.last()?].first()?;
            match walk.iter().position(|earlier| earlier == next) {
                Some(start) => return Some(walk.split_off(start)),
                None => walk.push(next.clone()),
            }
        }
    }
}

#[test]
fn a_circle_is_found_through_reexports_and_inline_paths() {
    let circle = |last: &str| {
        let files = [
            ("", "mod a; mod b; pub use a::A; pub use b::C;"),
            ("a", "use crate::{C, other}; pub struct A(C);"),
            ("b", "mod c; pub use self::c::C;"),
            ("b c", last),
        ];
        let path = |name: &str| name.split_whitespace().map(String::from).collect();
        Modules::parse(files.map(|(name, text)| (path(name), text.to_owned()))).circle()
    };
    assert_eq!(circle("pub struct C; mod tests { use crate::A; }"), None);
    for last in ["pub struct C(Box<crate::A>);", "use super::super::a::{self, A as B};"] {
        assert_eq!(circle(last).unwrap(), ["a", "b::c"], "{last}");
    }
}
