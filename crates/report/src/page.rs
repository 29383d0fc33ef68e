use std::collections::HashSet;
use std::fmt::{self, Display};

use crate::escape::Html;
use crate::{Bars, HeatMap, Picture, Plot, Table};

/// The warnings that a long list shows before it is unfolded.
const OPEN_WARNINGS: usize = 3;
/// The most letters that a figure's file takes from its title.
const LONGEST_NAME: usize = 60;

/// A page under construction. Parts appear in the order in which they are added; plots, bars and
/// heat maps stand two abreast on a wide screen. `Display` gives the whole HTML file.
#[derive(Debug, Clone)]
pub struct Report {
    title: String,
    body: String,
    plots: Vec<Plot>,
    tables: Vec<Table>,
}

impl Report {
    /// An empty page under `title`.
    pub fn new(title: impl Into<String>) -> Self {
        Self { title: title.into(), body: String::new(), plots: Vec::new(), tables: Vec::new() }
    }

    /// Adds a warning that the reader must not miss.
    pub fn notice(&mut self, text: &str) -> &mut Self {
        self.push(format!("<p class=\"notice\">{}</p>", Html(text)))
    }

    /// Adds one banner that lists `warnings`, if there are any. Of a long list, the end is folded.
    pub fn warnings(&mut self, warnings: &[String]) -> &mut Self {
        let list = |texts: &[String]| {
            let items: String =
                texts.iter().map(|text| format!("<li>{}</li>", Html(text))).collect();
            format!("<ul>{items}</ul>")
        };
        let content = match warnings.split_at_checked(OPEN_WARNINGS) {
            _ if warnings.is_empty() => return self,
            Some((first, rest @ [_, _, ..])) => {
                let (first, count, rest) = (list(first), rest.len(), list(rest));
                format!("{first}<details><summary>{count} more warnings</summary>{rest}</details>")
            }
            _ => list(warnings),
        };
        self.push(format!("<div class=\"notice\">{content}</div>"))
    }

    /// Adds preformatted `text` that stays folded under its `title` until it is clicked.
    pub fn folded(&mut self, title: &str, text: &str) -> &mut Self {
        let (title, text) = (Html(title), Html(text));
        self.push(format!("<details><summary>{title}</summary><pre>\n{text}</pre></details>"))
    }

    /// The name and the content of the files for a paper: each plot as `.svg` and `.csv`, and each
    /// table or heat map as `.csv` and `.tex`. Names come from titles, and hold only ASCII letters,
    /// digits and hyphens.
    pub fn figures(&self) -> Vec<(String, String)> {
        let plots = self
            .plots
            .iter()
            .map(|plot| (&plot.title, [("svg", plot.to_svg()), ("csv", plot.to_csv())]));
        let tables = self
            .tables
            .iter()
            .map(|table| (&table.title, [("tex", table.to_latex()), ("csv", table.to_csv())]));
        let (mut files, mut taken) = (Vec::new(), HashSet::new());
        for (title, contents) in tables.chain(plots) {
            let words = title.split(|letter: char| !letter.is_ascii_alphanumeric());
            let mut stem =
                Vec::from_iter(words.filter(|word| !word.is_empty())).join("-").to_lowercase();
            stem.truncate(LONGEST_NAME);
            let stem = if stem.is_empty() { "figure".into() } else { stem };
            let mut name = stem.clone();
            for number in 2.. {
                if taken.insert(name.clone()) {
                    break;
                }
                name = format!("{stem}-{number}");
            }
            files.extend(contents.map(|(extension, text)| (format!("{name}.{extension}"), text)));
        }
        files
    }

    /// Starts a section.
    pub fn heading(&mut self, text: &str) -> &mut Self {
        self.push(format!("<h2>{}</h2>", Html(text)))
    }

    /// Adds a paragraph of plain text.
    pub fn paragraph(&mut self, text: &str) -> &mut Self {
        self.push(format!("<p>{}</p>", Html(text)))
    }

    /// Adds text whose lines and spaces are kept, such as a recipe.
    pub fn preformatted(&mut self, text: &str) -> &mut Self {
        self.push(format!("<pre>\n{}</pre>", Html(text)))
    }

    /// Adds a table.
    pub fn table(&mut self, table: &Table) -> &mut Self {
        self.tables.push(table.clone());
        self.figure("wide", &table.title, &table.to_html())
    }

    /// Adds a line plot or a histogram.
    pub fn plot(&mut self, plot: &Plot) -> &mut Self {
        self.plots.push(plot.clone());
        self.figure("half", &plot.title, &plot.to_html())
    }

    /// Adds horizontal bars.
    pub fn bars(&mut self, bars: &Bars) -> &mut Self {
        self.figure("half", &bars.title, &bars.to_html())
    }

    /// Adds a grid of shaded numbers.
    pub fn heat_map(&mut self, map: &HeatMap) -> &mut Self {
        self.tables.push(map.to_table());
        self.figure("half", &map.title, &map.to_html())
    }

    /// Adds a row of pictures, which wraps where the screen is narrow.
    pub fn pictures(&mut self, title: &str, pictures: &[Picture]) -> &mut Self {
        self.row("pictures", title, pictures)
    }

    /// The same in small squares, as on a contact sheet.
    pub fn thumbnails(&mut self, title: &str, pictures: &[Picture]) -> &mut Self {
        self.row("pictures thumbnails", title, pictures)
    }

    fn row(&mut self, class: &str, title: &str, pictures: &[Picture]) -> &mut Self {
        let row: String = pictures.iter().map(Picture::to_html).collect();
        self.figure("wide", title, &format!("<div class=\"{class}\">{row}</div>"))
    }

    fn figure(&mut self, width: &str, title: &str, content: &str) -> &mut Self {
        let title = Html(title);
        self.push(format!(
            "<figure class=\"{width}\"><figcaption>{title}</figcaption>\n{content}</figure>"
        ))
    }

    fn push(&mut self, html: String) -> &mut Self {
        self.body.extend([&html, "\n"]);
        self
    }
}

impl Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (title, body, style) = (Html(&self.title), &self.body, include_str!("style.css"));
        write!(
            out,
            r#"<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<link rel="icon" href="data:,">
<title>{title}</title>
<style>
{style}</style>
</head>
<body><main>
<h1>{title}</h1>
{body}</main></body>
</html>
"#
        )
    }
}
