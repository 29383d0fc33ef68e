//! Lines are drawn in a square that stretches to the page, and text outside it, placed in per cent,
//! so that text keeps its size on a narrow screen.

use gaborface_eval::Interval;

use crate::Axis;
use crate::axis::Scale;
use crate::escape::Html;

/// The side of the square; points are rounded to whole numbers in it.
pub(crate) const SIDE: f64 = 2000.0;
/// A point this near the last one drawn adds nothing visible.
const NEAR: f64 = 4.0;
/// Lines of up to this many points have them marked.
const MOST_MARKS: usize = 25;
/// The colours in the style sheet. Dashes come round after 5, so 35 lines all differ.
pub(crate) const COLOURS: usize = 7;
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
pub(crate) struct Series {
    pub name: String,
    pub style: Style,
    /// As they were given, and finite.
    pub points: Vec<(f64, f64)>,
    /// The interval of y at some values of x.
    pub band: Vec<(f64, Interval)>,
}

/// The paths of one series in the square. Those that it lacks are empty.
pub(crate) struct Paths {
    pub band: String,
    pub line: String,
    pub dots: String,
    pub dashes: &'static str,
}

/// Named lines on two axes. Lines differ in dashes as well as in colour.
#[derive(Debug, Clone, PartialEq)]
pub struct Plot {
    pub(crate) title: String,
    pub(crate) x: Axis,
    pub(crate) y: Axis,
    pub(crate) series: Vec<Series>,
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
        let points = points.into_iter().filter(|(x, y)| x.is_finite() && y.is_finite()).collect();
        self.series.push(Series { name: name.into(), style, points, band: Vec::new() });
        self
    }

    /// Shades a confidence band around the last line, from the interval at each of some x.
    pub fn band(mut self, intervals: impl IntoIterator<Item = (f64, Interval)>) -> Self {
        if let Some(series) = self.series.last_mut() {
            let is_finite = |(x, at): &(f64, Interval)| (x + at.low + at.high).is_finite();
            series.band = intervals.into_iter().filter(is_finite).collect();
        }
        self
    }

    /// The points of a series that have a place, in the units in which the axes are even.
    fn transformed<'a>(&'a self, series: &'a Series) -> impl Iterator<Item = (f64, f64)> + Clone {
        let points = series.points.iter().map(|&(x, y)| (self.x.transform(x), self.y.transform(y)));
        points.filter(|(x, y)| x.is_finite() && y.is_finite())
    }

    /// The scales of x and y, and the paths of each series.
    pub(crate) fn layout(&self) -> (Scale, Scale, Vec<Paths>) {
        let points = self.series.iter().flat_map(|series| self.transformed(series));
        let x_scale = self.x.fit(points.clone().map(|point| point.0));
        let bands = self.series.iter().flat_map(|series| &series.band);
        let edges = bands.flat_map(|(_, at)| [at.low, at.high]).map(|y| self.y.transform(y));
        let y_scale = self.y.fit(points.map(|point| point.1).chain(edges));
        let place = |(x, y)| (SIDE * x_scale.place(x), SIDE * (1.0 - y_scale.place(y)));
        // An edge that is beyond its axis, as 0 is on a probit axis, runs along the frame.
        let on_band = |(x, y): (f64, f64)| {
            let within = |value: f64| value.clamp(f64::MIN_POSITIVE, 1f64.next_down());
            let on = |axis: &Axis, value| match axis.transform(value) {
                even if even.is_finite() => even,
                _ => axis.transform(within(value)),
            };
            place((on(&self.x, x), on(&self.y, y)))
        };
        let path = |places: &[String], joint: &str, end: &str| match places {
            [] => String::new(),
            _ => format!("M{}{end}", places.join(joint)),
        };
        let paths = |(at, series): (usize, &Series)| {
            let line = thinned(self.transformed(series).map(place).collect());
            let highs = series.band.iter().map(|&(x, at)| (x, at.high));
            let outline = highs.chain(series.band.iter().rev().map(|&(x, at)| (x, at.low)));
            let is_marked = series.style == Style::Measured && series.points.len() <= MOST_MARKS;
            Paths {
                band: path(&thinned(outline.map(on_band).collect()), " ", "z"),
                line: path(&line, " ", ""),
                dots: path(if is_marked { &line } else { &[] }, "h0M", "h0"),
                dashes: DASHES[at % DASHES.len()],
            }
        };
        let paths = self.series.iter().enumerate().map(paths).collect();
        (x_scale, y_scale, paths)
    }

    pub(crate) fn to_html(&self) -> String {
        let (x_scale, y_scale, paths) = self.layout();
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
        for (at, (series, Paths { band, line, dots, dashes })) in
            self.series.iter().zip(paths).enumerate()
        {
            let colour = format!("s{}", at % COLOURS);
            let fill = if series.style == Style::Filled { " filled" } else { "" };
            let pen = format!(r#"class="{colour}{fill}" stroke-dasharray="{dashes}""#);
            let [shade, mark] = ["band", "dots"].map(|kind| format!(r#"class="{colour} {kind}""#));
            for (style, path) in [(&shade, band), (&pen, line), (&mark, dots)] {
                if !path.is_empty() {
                    lines += &format!("<path {style} d=\"{path}\"/>\n");
                }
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
fn thinned(places: Vec<(f64, f64)>) -> Vec<String> {
    let (count, mut kept, mut last) = (places.len(), Vec::new(), (f64::INFINITY, 0.0));
    for (at, (x, y)) in places.into_iter().enumerate() {
        if at + 1 == count || (x - last.0).hypot(y - last.1) >= NEAR {
            kept.push(format!("{x:.0},{y:.0}"));
            last = (x, y);
        }
    }
    kept
}
