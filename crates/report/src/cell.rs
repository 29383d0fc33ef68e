use gaborface_eval::Interval;

/// What stands in place of a value that does not exist.
const MISSING: &str = "–";

/// One entry of a [`Table`](crate::Table). Strings and counts convert into cells.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Cell {
    pub(crate) text: String,
    pub(crate) interval: Option<Interval>,
    pub(crate) remarks: Vec<String>,
    pub(crate) numeric: bool,
    pub(crate) strong: bool,
}

impl Cell {
    /// A fraction shown in per cent, without the sign. `None` and NaN show as a dash.
    pub fn percent(rate: impl Into<Option<f64>>) -> Self {
        Self::figure(percent(rate.into().unwrap_or(f64::NAN)))
    }

    /// A number with so many decimals. `None` and NaN show as a dash.
    pub fn number(value: impl Into<Option<f64>>, decimals: usize) -> Self {
        Self::figure(number(value.into().unwrap_or(f64::NAN), decimals))
    }

    /// Text that is aligned like a number, such as `3.2 s` or `< 0.001`.
    pub fn figure(text: impl Into<String>) -> Self {
        Self { text: text.into(), numeric: true, ..Self::default() }
    }

    /// Adds the interval of a rate, in per cent.
    pub fn interval(self, interval: Interval) -> Self {
        Self { interval: Some(interval), ..self }
    }

    /// Puts an asterisk before the entry if `starred`. A note of the table should say what it means.
    pub fn starred(self, starred: bool) -> Self {
        Self { text: format!("{}{}", if starred { "*" } else { "" }, self.text), ..self }
    }

    /// The interval and the remarks.
    pub(crate) fn small_print(&self) -> Vec<String> {
        let range = self.interval.map(|at| format!("{}–{}", percent(at.low), percent(at.high)));
        range.into_iter().chain(self.remarks.iter().cloned()).collect()
    }

    pub(crate) fn is_missing(&self) -> bool {
        self.numeric && self.text == MISSING
    }

    /// Adds a few words in small print.
    pub fn remark(mut self, text: impl Into<String>) -> Self {
        self.remarks.push(text.into());
        self
    }

    /// Makes the entry bold if `strong`, as for the best of a column.
    pub fn strong(self, strong: bool) -> Self {
        Self { strong, ..self }
    }
}

impl From<String> for Cell {
    fn from(text: String) -> Self {
        Self { text, ..Self::default() }
    }
}

impl From<&str> for Cell {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl From<usize> for Cell {
    fn from(count: usize) -> Self {
        Self::figure(count.to_string())
    }
}

pub(crate) fn number(value: f64, decimals: usize) -> String {
    if value.is_finite() { format!("{value:.decimals$}") } else { MISSING.into() }
}

/// One decimal, or more where that would pass off a rate as none or all.
pub(crate) fn percent(rate: f64) -> String {
    let margin = 100.0 * rate.min(1.0 - rate);
    let decimals =
        if margin > 0.0 { (-(2.0 * margin).log10()).ceil().clamp(1.0, 6.0) } else { 1.0 };
    number(100.0 * rate, decimals as usize)
}

/// A number with three significant digits, or all of its whole part.
pub(crate) fn brief(value: f64) -> String {
    let decimals = if value == 0.0 { 0.0 } else { 2.0 - value.abs().log10().floor() };
    number(value, decimals.clamp(0.0, 6.0) as usize)
}
