use gaborface_tensor::MatrixView;

use crate::axis::{extent, fraction};
use crate::cell::number;
use crate::escape::Html;
use crate::{Cell, ReportError, Table};

/// A grid of rates in per cent, shaded from the lowest (pale) to the highest (deep).
#[derive(Debug, Clone, PartialEq)]
pub struct HeatMap {
    pub(crate) title: String,
    columns: Vec<String>,
    rows: Vec<(String, Vec<f64>)>,
}

impl HeatMap {
    /// `rates` are fractions, with a name for each row and each column. NaN leaves a cell blank.
    pub fn new(
        title: impl Into<String>,
        rows: impl IntoIterator<Item = impl Into<String>>,
        columns: impl IntoIterator<Item = impl Into<String>>,
        rates: MatrixView<'_, f64>,
    ) -> Result<Self, ReportError> {
        let rows: Vec<String> = rows.into_iter().map(Into::into).collect();
        let columns: Vec<String> = columns.into_iter().map(Into::into).collect();
        let (names, grid) = ((rows.len(), columns.len()), (rates.rows(), rates.cols()));
        if names != grid {
            return Err(ReportError::Names { names, grid });
        }
        let rows = rows.into_iter().zip(rates.iter_rows().map(<[f64]>::to_vec)).collect();
        Ok(Self { title: title.into(), columns, rows })
    }

    /// The same rates without their shading.
    pub(crate) fn to_table(&self) -> Table {
        let header = [""].into_iter().chain(self.columns.iter().map(String::as_str));
        let mut table = Table::new(&self.title, header);
        for (name, rates) in &self.rows {
            let cells = rates.iter().map(|&rate| Cell::percent(rate));
            table.row([name.as_str().into()].into_iter().chain(cells));
        }
        table
    }

    pub(crate) fn to_html(&self) -> String {
        let (low, high) =
            extent(self.rows.iter().flat_map(|row| &row.1).copied()).unwrap_or_default();
        let mut html = String::from("<div class=\"scroll\"><table class=\"heat\"><tr><th></th>");
        html.extend(self.columns.iter().map(|name| format!("<th>{}</th>", Html(name))));
        for (name, rates) in &self.rows {
            html += &format!("</tr>\n<tr><th>{}</th>", Html(name));
            for &rate in rates {
                let heat = if rate.is_finite() { fraction(rate - low, high - low) } else { 0.0 };
                html += &format!("<td style=\"--heat:{heat:.2}\">{}</td>", number(100.0 * rate, 1));
            }
        }
        html + "</tr></table></div>"
    }
}
