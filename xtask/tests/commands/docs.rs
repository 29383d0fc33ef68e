//! The examples and links of the README and the docs.

use std::fs;
use std::path::{Path, PathBuf};

use clap::Parser as _;
use gaborface::Recipe;
use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};
use toml::Table;

use crate::{files_in, root};

/// What these tests need of a Markdown file.
#[derive(Default)]
struct Page {
    path: PathBuf,
    anchors: Vec<String>,
    /// The target and the text of each link or image.
    links: Vec<(String, String)>,
    /// The language and the text of each block of code. A span within a line has no language.
    code: Vec<(String, String)>,
}

impl Page {
    fn read(path: &Path) -> Self {
        let markdown = fs::read_to_string(path).unwrap();
        let mut page = Self { path: path.to_owned(), ..Self::default() };
        // The text so far, and where each open element starts in it.
        let (mut text, mut open) = (String::new(), Vec::new());
        for event in Parser::new_ext(&markdown, Options::ENABLE_TABLES) {
            match event {
                Event::Start(tag) => open.push((tag, text.len())),
                Event::Text(part) => text += &part,
                Event::Code(span) => {
                    text += &format!("`{span}`");
                    page.code.push((String::new(), span.into_string()));
                }
                Event::End(TagEnd::Heading(_)) => {
                    page.anchors.push(anchor(&text[open.pop().unwrap().1..]));
                }
                Event::End(_) => {
                    let (tag, start) = open.pop().unwrap();
                    page.add(tag, text[start..].to_owned());
                }
                _ => {}
            }
        }
        page
    }

    fn add(&mut self, tag: Tag<'_>, text: String) {
        match tag {
            Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. } => {
                self.links.push((dest_url.into_string(), text));
            }
            Tag::CodeBlock(CodeBlockKind::Fenced(language)) => {
                self.code.push((language.into_string(), text));
            }
            _ => {}
        }
    }

    fn blocks(&self, language: &str) -> impl Iterator<Item = &str> {
        self.code.iter().filter(move |block| block.0.starts_with(language)).map(|block| &*block.1)
    }
}

/// A heading's anchor, as GitHub makes it.
fn anchor(heading: &str) -> String {
    let is_kept = |letter: &char| letter.is_alphanumeric() || " -_".contains(*letter);
    heading.to_lowercase().chars().filter(is_kept).collect::<String>().replace(' ', "-")
}

fn pages() -> Vec<Page> {
    let docs = files_in(&root().join("docs"), "md").into_iter();
    docs.chain([root().join("README.md")]).map(|path| Page::read(&path)).collect()
}

/// The words of each command line that starts with `program`.
fn commands(program: &str) -> Vec<Vec<String>> {
    let code = pages().into_iter().flat_map(|page| page.code).map(|(_, code)| code);
    let text = code.collect::<Vec<_>>().join("\n").replace("\\\n", " ");
    let lines = text.lines().filter(|line| line.starts_with(program));
    lines.map(|line| shlex::split(line).expect(line)).collect()
}

#[test]
fn relative_links_lead_to_a_file_its_heading_and_the_item_that_they_name() {
    let mut broken = Vec::new();
    for page in pages() {
        for (target, text) in page.links.iter().filter(|link| !link.0.contains("://")) {
            let (file, anchor) = target.split_once('#').unwrap_or((target, ""));
            let file =
                if file.is_empty() { page.path.clone() } else { page.path.with_file_name(file) };
            let has_heading = || Page::read(&file).anchors.iter().any(|found| found == anchor);
            let has_item = |item: &str| {
                let source = fs::read_to_string(&file).unwrap();
                let is_separator = |letter: char| !letter.is_alphanumeric() && letter != '_';
                item.split("::").all(|name| source.split(is_separator).any(|word| word == name))
            };
            let item = text.strip_prefix('`').and_then(|text| text.strip_suffix('`'));
            let item = item.filter(|item| target.ends_with(".rs") && !item.ends_with(".rs"));
            if !(file.exists() && (anchor.is_empty() || has_heading()) && item.is_none_or(has_item))
            {
                broken.push(format!("{}: [{text}]({target})", page.path.display()));
            }
        }
    }
    assert_eq!(broken, [""; 0]);
}

#[test]
fn xtask_takes_every_command_line_that_is_shown() {
    let lines = commands("cargo xtask ");
    assert!(lines.len() > 10);
    for words in lines {
        let filled = words[1..].iter().map(|word| if word == "PROTOCOL" { "orl" } else { word });
        if let Err(error) = xtask::cli::Cli::try_parse_from(filled) {
            assert!(!error.use_stderr(), "{}: {error}", words.join(" "));
        }
    }
}

#[test]
fn a_toml_block_is_a_recipe_or_depends_on_crates_and_features_that_exist() {
    let pages = pages();
    let blocks: Vec<&str> = pages.iter().flat_map(|page| page.blocks("toml")).collect();
    assert!(blocks.len() >= 2);
    for block in blocks {
        let table: Table = block.parse().unwrap();
        let Some(dependencies) = table.get("dependencies") else {
            let with_vectors = |_| Recipe::from_toml_with(block, &[("hog", 8100)]);
            Recipe::from_toml(block).or_else(with_vectors).expect(block);
            continue;
        };
        for (package, settings) in dependencies.as_table().unwrap() {
            let folder = root().join("crates").join(package.trim_start_matches("gaborface-"));
            let manifest: Table =
                fs::read_to_string(folder.join("Cargo.toml")).expect(package).parse().unwrap();
            for feature in
                settings.get("features").into_iter().flat_map(|all| all.as_array()).flatten()
            {
                assert!(manifest["features"].get(feature.as_str().unwrap()).is_some(), "{feature}");
            }
        }
    }
}

#[test]
fn every_page_with_rust_is_some_crates_doctest() {
    let sources =
        [files_in(&root().join("crates"), "rs"), files_in(&root().join("xtask/src"), "rs")];
    let code: String =
        sources.iter().flatten().map(|file| fs::read_to_string(file).unwrap()).collect();
    for page in pages().iter().filter(|page| page.blocks("rust").next().is_some()) {
        let name = page.path.file_name().unwrap().to_string_lossy();
        let includes = |line: &str| line.contains("doc = include_str!") && line.contains(&*name);
        assert!(code.lines().any(includes), "{name}");
    }
}
