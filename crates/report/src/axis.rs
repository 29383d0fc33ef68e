/// One side of a [`Plot`](crate::Plot). It spans the data, out to round numbers.
#[derive(Debug, Clone, PartialEq)]
pub struct Axis {
    pub(crate) label: String,
    spacing: Spacing,
    unit: Unit,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Spacing {
    Even,
    Logarithmic,
    Probit,
}

/// The rates that a probit axis may mark.
const PROBIT_MARKS: [f64; 11] = [1e-5, 1e-4, 1e-3, 0.01, 0.05, 0.2, 0.5, 0.8, 0.95, 0.99, 0.999];

#[derive(Debug, Clone, Copy, PartialEq)]
enum Unit {
    Plain,
    Percent,
    Count,
}

impl Axis {
    /// An axis of plain numbers.
    pub fn linear(label: impl Into<String>) -> Self {
        Self { label: label.into(), spacing: Spacing::Even, unit: Unit::Plain }
    }

    /// An axis of fractions, shown in per cent.
    pub fn percent(label: impl Into<String>) -> Self {
        Self { unit: Unit::Percent, ..Self::linear(label) }
    }

    /// An axis marked only at whole numbers.
    pub fn count(label: impl Into<String>) -> Self {
        Self { unit: Unit::Count, ..Self::linear(label) }
    }

    /// The same axis with each power of ten equally wide. Values that are not positive are left out.
    pub fn log(self) -> Self {
        Self { spacing: Spacing::Logarithmic, ..self }
    }

    /// An axis of rates on the normal deviate scale, as in a DET plot. 0 and 1 are left out.
    pub fn probit(label: impl Into<String>) -> Self {
        Self { spacing: Spacing::Probit, ..Self::percent(label) }
    }

    /// `value` in the units in which the axis is even; not finite if it has no place.
    pub(crate) fn transform(&self, value: f64) -> f64 {
        match self.spacing {
            Spacing::Even => value,
            Spacing::Logarithmic => value.log10(),
            Spacing::Probit => probit(value),
        }
    }

    /// Fits the axis to finite, transformed values.
    pub(crate) fn fit(&self, values: impl Iterator<Item = f64>) -> Scale {
        let (mut low, mut high) = extent(values).unwrap_or((0.0, 1.0));
        if self.spacing == Spacing::Probit {
            return Scale::probit(low, high);
        }
        let is_from_one = self.unit == Unit::Count && self.spacing == Spacing::Even && low == 1.0;
        if high - low <= 1e-9 * high.abs() {
            let margin = if low == 0.0 { 1.0 } else { 0.05 * low.abs() };
            // A constant 0% or 100% must not suggest rates beyond it.
            (low, high) = (
                if low == 0.0 { 0.0 } else { low - margin },
                if high == 1.0 { 1.0 } else { high + margin },
            );
        }
        let rough = (high - low) / 5.0;
        let decade = 10f64.powf(rough.log10().floor());
        let mut round = [1.0, 2.0, 5.0].into_iter().map(|multiple| multiple * decade);
        let step = match round.find(|&step| step >= 0.999 * rough).unwrap_or(10.0 * decade) {
            _ if self.spacing == Spacing::Logarithmic => ((high - low) / 6.0).ceil(),
            step if self.unit == Unit::Count => step.max(1.0),
            step => step,
        };
        // The slack keeps 0.3 / 0.1 from gaining a step.
        let (first, last) = ((low / step + 1e-6).floor(), (high / step - 1e-6).ceil());
        let steps = (last - first).clamp(1.0, 10.0);
        // There is no rank 0.
        let start = if is_from_one { (first * step).max(1.0) } else { first * step };
        let span = (first + steps) * step - start;
        let tick = |at: usize| {
            let value = ((first + at as f64) * step).max(start);
            (fraction(value - start, span), self.format(value, step))
        };
        let mut ticks: Vec<_> = (0..=steps as usize).map(tick).collect();
        ticks.dedup();
        Scale { low: start, span, ticks }
    }

    fn format(&self, position: f64, step: f64) -> String {
        let (value, step) = if self.spacing == Spacing::Logarithmic {
            (10f64.powf(position), 10f64.powf(position))
        } else {
            (position, step)
        };
        let (factor, sign) = if self.unit == Unit::Percent { (100.0, "%") } else { (1.0, "") };
        let (value, decimals) =
            (value * factor + 0.0, (-(step * factor).log10() - 1e-6).ceil().max(0.0) as usize);
        let text = if value.abs() >= 1e6 || (decimals > 5 && value.abs() < 1e-3) {
            format!("{:e}", value as f32)
        } else {
            format!("{value:.decimals$}")
        };
        text.replace('-', "−") + sign
    }
}

/// An axis fitted to data.
pub(crate) struct Scale {
    low: f64,
    span: f64,
    /// The place, from 0 to 1, and the text of each mark.
    pub ticks: Vec<(f64, String)>,
}

impl Scale {
    /// The marks that enclose the deviates from `low` to `high`.
    fn probit(low: f64, high: f64) -> Self {
        let (marks, end) = (PROBIT_MARKS.map(probit), PROBIT_MARKS.len() - 1);
        let first = marks.partition_point(|&mark| mark <= low).saturating_sub(1).min(end - 1);
        let last = marks.partition_point(|&mark| mark < high).clamp(first + 1, end);
        let (low, span) = (marks[first], marks[last] - marks[first]);
        let tick = |at: usize| {
            (fraction(marks[at] - low, span), format!("{}%", (100.0 * PROBIT_MARKS[at]) as f32))
        };
        Self { low, span, ticks: (first..=last).map(tick).collect() }
    }

    /// The place of a transformed value, from 0 to 1.
    pub fn place(&self, value: f64) -> f64 {
        fraction(value - self.low, self.span)
    }
}

/// The normal quantile of `rate`, to within 0.0005: formula 26.2.23 of Abramowitz and Stegun.
fn probit(rate: f64) -> f64 {
    let t = (-2.0 * rate.min(1.0 - rate).ln()).sqrt();
    let above = 2.515_517 + t * (0.802_853 + t * 0.010_328);
    let below = 1.0 + t * (1.432_788 + t * (0.189_269 + t * 0.001_308));
    (t - above / below).copysign(rate - 0.5)
}

/// The least and the greatest of the finite values.
pub(crate) fn extent(values: impl Iterator<Item = f64>) -> Option<(f64, f64)> {
    let finite = values.filter(|value| value.is_finite());
    finite.map(|value| (value, value)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
}

/// `part / whole`, kept within 0 to 1; one half where that is undefined.
pub(crate) fn fraction(part: f64, whole: f64) -> f64 {
    let ratio = part / whole;
    if ratio.is_nan() { 0.5 } else { ratio.clamp(0.0, 1.0) }
}
