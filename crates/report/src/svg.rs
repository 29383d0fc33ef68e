//! A plot as a file of its own. Every style is an attribute, which any converter understands.

use unicode_width::UnicodeWidthStr;

use crate::Plot;
use crate::escape::{Html, xml};
use crate::plot::{COLOURS, Paths, SIDE, Style};

/// Those of the style sheet, on white.
const INKS: [&str; COLOURS] =
    ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#1b2129", "#e69f00", "#56b4e9"];

/// The frame's left edge, top edge and side, the height of a line of text and a letter's width.
const LEFT: f64 = 76.0;
const TOP: f64 = 40.0;
const FRAME: f64 = 360.0;
const LINE: f64 = 20.0;
const LETTER: f64 = 8.5;

impl Plot {
    /// A standalone SVG document, with the title, both axes' titles and the legend.
    pub fn to_svg(&self) -> String {
        let (x_scale, y_scale, paths) = self.layout();
        let (right, bottom, middle) = (LEFT + FRAME, TOP + FRAME, LEFT + FRAME / 2.0);
        let text = |x: f64, y: f64, anchor: &str, words: &str| {
            format!(
                "<text x=\"{x:.1}\" y=\"{y:.1}\" text-anchor=\"{anchor}\">{}</text>\n",
                Html(&xml(words))
            )
        };
        let rule = |path: String| format!("<path d=\"{path}\" stroke=\"#ddd\"/>\n");
        let mut body = text(LEFT, TOP - 16.0, "start", &self.title);
        for (place, mark) in &x_scale.ticks {
            let x = LEFT + FRAME * place;
            body += &rule(format!("M{x:.1} {TOP}V{bottom}"));
            body += &text(x, bottom + LINE, "middle", mark);
        }
        for (place, mark) in &y_scale.ticks {
            let y = bottom - FRAME * place;
            body += &rule(format!("M{LEFT} {y:.1}H{right}"));
            body += &text(LEFT - 6.0, y + 4.0, "end", mark);
        }
        body += &text(middle, bottom + 2.2 * LINE, "middle", &self.x.label);
        let upright = text(-(TOP + FRAME / 2.0), 18.0, "middle", &self.y.label);
        body += &format!("<g transform=\"rotate(-90)\">{upright}</g>\n");
        body += &format!(
            "<path d=\"M{LEFT} {TOP}H{right}V{bottom}H{LEFT}z\" fill=\"none\" stroke=\"#555\"/>\n"
        );

        // Paths are in the units of their square, so pens are enlarged to match.
        let zoom = SIDE / FRAME;
        let mut lines = String::new();
        for (at, (series, Paths { band, line, dots, dashes })) in
            self.series.iter().zip(paths).enumerate()
        {
            let ink = INKS[at % COLOURS];
            let pen = |zoom: f64| {
                let lengths = dashes.split(' ').map(|length| match length.parse::<f64>() {
                    Ok(length) => format!("{:.0}", length * zoom),
                    Err(_) => length.to_owned(),
                });
                let dashes = Vec::from_iter(lengths).join(" ");
                format!(
                    r#"stroke="{ink}" stroke-width="{:.1}" stroke-dasharray="{dashes}""#,
                    1.8 * zoom
                )
            };
            let shade = format!(r#"fill="{ink}" fill-opacity="0.14""#);
            let fill = if series.style == Style::Filled { &shade } else { r#"fill="none""# };
            let stroke = format!(r#"{fill} {} stroke-linejoin="round""#, pen(zoom));
            let mark = format!(
                r#"stroke="{ink}" stroke-width="{:.0}" stroke-linecap="round""#,
                5.0 * zoom
            );
            for (style, path) in [(&shade, band), (&stroke, line), (&mark, dots)] {
                if !path.is_empty() {
                    lines += &format!("<path {style} d=\"{path}\"/>\n");
                }
            }
            let y = TOP + LINE * (at as f64 + 0.5);
            body += &format!("<path {} d=\"M{} {y}h28\"/>\n", pen(1.0), right + 20.0);
            body += &text(right + 54.0, y + 4.0, "start", &series.name);
        }
        let longest = self.series.iter().map(|series| series.name.width()).max().unwrap_or(0);
        let width = (right + 64.0 + LETTER * longest as f64)
            .max(LEFT + LETTER * self.title.width() as f64)
            .ceil();
        let height = (bottom + 3.0 * LINE).max(TOP + LINE * (self.series.len() + 1) as f64);
        format!(
            r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="Helvetica, Arial, sans-serif" font-size="13">
<rect width="{width}" height="{height}" fill="#fff"/>
{body}<g transform="translate({LEFT} {TOP}) scale({})">
{lines}</g>
</svg>
"##,
            1.0 / zoom
        )
    }
}
