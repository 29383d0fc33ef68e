//! The wavelet study's heat maps, plot and pictures.

use std::f64::consts::PI;

use gaborface::curvature::Selection;
use gaborface::{Image, Matrix, Size};
use gaborface_gabor::Wavelet;
use gaborface_report::{Axis, Cell, HeatMap, Picture, Plot, Table};

use crate::{Part, Result};

/// A curvature, and σ / π.
pub(super) type Shape = (f64, f64);

/// The side of a kernel's picture, in pixels.
const KERNEL_SIDE: usize = 65;

pub(super) fn name((curvature, sigma): Shape) -> String {
    format!("({curvature}, {sigma}π)")
}

pub(super) fn wavelet_grid(title: &str, shapes: &[Shape], rates: &[Vec<f64>]) -> Result<Part> {
    let axis = |of: fn(&Shape) -> f64| {
        let mut values: Vec<f64> = shapes.iter().map(of).collect();
        values.sort_by(f64::total_cmp);
        values.dedup();
        values
    };
    let (curvatures, sigmas) = (axis(|shape| shape.0), axis(|shape| shape.1));
    let grid = Matrix::from_fn(curvatures.len(), sigmas.len(), |row, col| {
        let place = shapes.iter().position(|&shape| shape == (curvatures[row], sigmas[col]));
        place.map_or(f64::NAN, |place| rates[place][0])
    });
    let rows = curvatures.iter().map(|curvature| format!("c = {curvature}"));
    let columns = sigmas.iter().map(|sigma| format!("σ = {sigma}π"));
    Ok(Part::HeatMap(HeatMap::new(title, rows, columns, grid.view())?))
}

pub(super) fn block_map(title: String, rates: &Matrix<f64>) -> Result<Part> {
    let numbers = |count: usize| (1..=count).map(|number| number.to_string());
    Ok(Part::HeatMap(HeatMap::new(
        title,
        numbers(rates.rows()),
        numbers(rates.cols()),
        rates.view(),
    )?))
}

pub(super) fn path(selection: &Selection, shapes: &[Shape]) -> [Part; 2] {
    let title = "The path of SFFS";
    let mut table = Table::new(title, ["Move", "VR at 0.1%", "Wavelets"]);
    for (number, step) in (1usize..).zip(&selection.path) {
        let names: Vec<_> = step.wavelets.iter().map(|&index| name(shapes[index])).collect();
        table.row([number.into(), Cell::percent(step.rate), names.join(" ").into()]);
    }
    table.note(
        "On held-out training people of the first trial. SFFS maximised these rates, so they \
         flatter.",
    );
    let points = (1..).zip(&selection.path).map(|(number, step)| (f64::from(number), step.rate));
    let plot = Plot::new(title, Axis::count("Move"), Axis::percent("VR at 0.1%"));
    [Part::Plot(plot.line("Held-out training people", points)), Part::Table(table)]
}

/// The middle scale at the first orientation. All pictures share one scale of length.
pub(super) fn kernel(shape: Shape) -> Result<Picture> {
    let wavelet = Wavelet::new(shape.1 * PI, shape.0);
    let kernel = wavelet.kernel(wavelet.scales / 2, 0)?;
    let (side, peak) =
        (kernel.size().width, kernel.as_slice().iter().map(|z| z.re.abs()).fold(0.0, f32::max));
    let within = |at: usize| (at + side / 2).checked_sub(KERNEL_SIDE / 2).filter(|&at| at < side);
    let picture = Image::from_fn(Size::new(KERNEL_SIDE, KERNEL_SIDE), |x, y| {
        let value = within(x).zip(within(y)).map_or(0.0, |(x, y)| kernel.view().at(x, y).re);
        (128.0 + 127.0 * value / peak) as u8
    });
    Ok(Picture::grey(name(shape), picture.view())?)
}
