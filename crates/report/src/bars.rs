use crate::axis::fraction;
use crate::cell::brief;
use crate::escape::Html;

/// Horizontal bars from zero, each with its name and value: the times of stages, say.
#[derive(Debug, Clone, PartialEq)]
pub struct Bars {
    pub(crate) title: String,
    unit: String,
    bars: Vec<(String, f64)>,
}

impl Bars {
    /// One bar for each name and value. `unit` follows each value.
    pub fn new(
        title: impl Into<String>,
        unit: impl Into<String>,
        bars: impl IntoIterator<Item = (impl Into<String>, f64)>,
    ) -> Self {
        let bars = bars.into_iter().map(|(name, value)| (name.into(), value)).collect();
        Self { title: title.into(), unit: unit.into(), bars }
    }

    pub(crate) fn to_html(&self) -> String {
        let finite = self.bars.iter().map(|bar| bar.1).filter(|value| value.is_finite());
        let longest = finite.fold(f64::MIN_POSITIVE, f64::max);
        let bar = |(name, value): &(String, f64)| {
            let width = 100.0 * fraction(value.max(0.0), longest);
            let (name, value, unit) = (Html(name), brief(*value), Html(&self.unit));
            format!(
                "<span>{name}</span><i style=\"width:{width:.1}%\"></i><span class=\"number\">{value} {unit}</span>\n"
            )
        };
        format!("<div class=\"bars\">{}</div>", self.bars.iter().map(bar).collect::<String>())
    }
}
