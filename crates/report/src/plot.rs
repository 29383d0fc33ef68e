//! Lines are drawn in a square that stretches to the page, and text outside it, placed in per cent,
//! so that text keeps its size on a narrow screen.

use crate::Axis;
use crate::escape::Html;

/// The side of the square; points are rounded to whole numbers in it.
const SIDE: f64 = 2000.0;
/// A point this near the last one drawn adds nothing visible.
const NEAR: f64 = 4.0;
/// Lines of up to this many points have them marked.
const MOST_MARKS: usize = 25;
/// The colours in the style sheet. Dashes come round after 5, so 35 lines all differ.
const COLOURS: usize = 7;
const DASHES: [&str; 5] = ["none", "8 4", "2 4", "10 4 2 4", "4 3"];

/// How a series is drawn.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Style {
    /// Straight lines between measurements, which are marked if few.
    Measured,
    Curve,
    Filled,
}

#[derive(Debug, Clone, PartialEq)]
struct Series {
    name: String,
    style: Style,
    /// Transformed by the axes, and finite.
    points: Vec<(f64, f64)>,
}

/// Named lines on two axes. Lines differ in dashes as well as in colour.
#[derive(Debug, Clone, PartialEq)]
pub struct Plot {
    pub(crate) title: String,
    x: Axis,
    y: Axis,
    series: Vec<Series>,
}

impl Plot {
    /// A plot with no lines yet.
    pub fn new(title: impl Into<String>, x: Axis, y: Axis) -> Self {
        Self { title: title.into(), x, y, series: Vec::new() }
    }

    /// Adds a line through (x, y) `points`, leaving out any that are not finite.
    pub fn line(
        self,
        name: impl Into<String>,
        points: impl IntoIterator<Item = (f64, f64)>,
    ) -> Self {
        self.series(name, Style::Measured, points)
    }

    pub(crate) fn series(
        mut self,
        name: impl Into<String>,
        style: Style,
        points: impl IntoIterator<Item = (f64, f64)>,
    ) -> Self {
        let points = points.into_iter().map(|(x, y)| (self.x.transform(x), self.y.transform(y)));
        let points = points.filter(|(x, y)| x.is_finite() && y.is_finite()).collect();
        self.series.push(Series { name: name.into(), style, points });
        self
    }

    pub(crate) fn to_html(&self) -> String {
        let points = self.series.iter().flat_map(|series| &series.points);
        let x_scale = self.x.fit(points.clone().map(|point| point.0));
        let y_scale = self.y.fit(points.map(|point| point.1));
        let (mut marks, mut lines, mut legend) = (String::new(), String::new(), String::new());
        for (place, text) in &x_scale.ticks {
            let x = format!("{:.2}%", 100.0 * place);
            marks += &format!(
                r#"<line x1="{x}" x2="{x}" y2="100%"/><text class="x" x="{x}" y="100%" dy="18">{text}</text>"#
            );
        }
        for (place, text) in &y_scale.ticks {
            let y = format!("{:.2}%", 100.0 * (1.0 - place));
            marks += &format!(
                r#"<line y1="{y}" y2="{y}" x2="100%"/><text class="y" x="-7" y="{y}" dy="4">{text}</text>"#
            );
        }
        for (at, series) in self.series.iter().enumerate() {
            let place =
                |&(x, y): &(f64, f64)| (SIDE * x_scale.place(x), SIDE * (1.0 - y_scale.place(y)));
            let places = thinned(series.points.iter().map(place));
            let class = format!(
                "s{}{}",
                at % COLOURS,
                if series.style == Style::Filled { " filled" } else { "" }
            );
            let pen =
                format!(r#"class="{class}" stroke-dasharray="{}""#, DASHES[at % DASHES.len()]);
            if !places.is_empty() {
                lines += &format!("<path {pen} d=\"M{}\"/>\n", places.join(" "));
            }
            if series.style == Style::Measured && (1..=MOST_MARKS).contains(&series.points.len()) {
                lines +=
                    &format!("<path class=\"{class} dots\" d=\"M{}h0\"/>\n", places.join("h0M"));
            }
            let name = Html(&series.name);
            legend += &format!(
                r#"<li><svg width="30" height="10"><path {pen} d="M1 5h28"/></svg>{name}</li>"#
            );
        }
        let (title, x_label, y_label) =
            (Html(&self.title), Html(&self.x.label), Html(&self.y.label));
        format!(
            r#"<div class="axis">{y_label}</div><div class="plot"><svg role="img" aria-label="{title}">{marks}
<svg viewBox="0 0 {SIDE} {SIDE}" preserveAspectRatio="none">{lines}</svg></svg></div>
<div class="axis x">{x_label}</div><ul class="legend">{legend}</ul>"#
        )
    }
}

/// The coordinates of the first and last places, and of those not too near the one kept before.
fn thinned(places: impl ExactSizeIterator<Item = (f64, f64)>) -> Vec<String> {
    let (count, mut kept, mut last) = (places.len(), Vec::new(), (f64::INFINITY, 0.0));
    for (at, (x, y)) in places.enumerate() {
        if at + 1 == count || (x - last.0).hypot(y - last.1) >= NEAR {
            kept.push(format!("{x:.0},{y:.0}"));
            last = (x, y);
        }
    }
    kept
}
