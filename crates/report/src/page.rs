use std::fmt::{self, Display};

use crate::escape::Html;
use crate::{Bars, HeatMap, Picture, Plot, Table};

/// A page under construction. Parts appear in the order in which they are added; plots, bars and
/// heat maps stand two abreast on a wide screen. `Display` gives the whole HTML file.
#[derive(Debug, Clone)]
pub struct Report {
    title: String,
    body: String,
}

impl Report {
    /// An empty page under `title`.
    pub fn new(title: impl Into<String>) -> Self {
        Self { title: title.into(), body: String::new() }
    }

    /// Adds a warning that the reader must not miss.
    pub fn notice(&mut self, text: &str) -> &mut Self {
        self.push(format!("<p class=\"notice\">{}</p>", Html(text)))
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
        self.figure("wide", &table.title, &table.to_html())
    }

    /// Adds a line plot or a histogram.
    pub fn plot(&mut self, plot: &Plot) -> &mut Self {
        self.figure("half", &plot.title, &plot.to_html())
    }

    /// Adds horizontal bars.
    pub fn bars(&mut self, bars: &Bars) -> &mut Self {
        self.figure("half", &bars.title, &bars.to_html())
    }

    /// Adds a grid of shaded numbers.
    pub fn heat_map(&mut self, map: &HeatMap) -> &mut Self {
        self.figure("half", &map.title, &map.to_html())
    }

    /// Adds a row of pictures, which wraps where the screen is narrow.
    pub fn pictures(&mut self, title: &str, pictures: &[Picture]) -> &mut Self {
        let row: String = pictures.iter().map(Picture::to_html).collect();
        self.figure("wide", title, &format!("<div class=\"pictures\">{row}</div>"))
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
