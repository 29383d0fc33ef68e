//! Prints a page with every kind of part, from simulated scores.
//!
//! `cargo run -p gaborface-report --example page > report.html`

use std::io::{self, Write};

use gaborface_eval::{Bootstrap, Comparisons};
use gaborface_report::{Axis, Bars, Cell, HeatMap, Picture, Plot, Report, Table};
use gaborface_tensor::{Image, Matrix, Size};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let gallery: Vec<usize> = (0..200).collect();
    let probes = gallery.repeat(5);
    let mut random = fastrand::Rng::with_seed(1);
    let mut table = Table::new("Accuracy, in per cent", ["Method", "Rank 1", "VR at 0.1%", "EER"]);
    let (mut rocs, mut cmcs, mut histograms) = (Vec::new(), Vec::new(), Vec::new());
    for (name, separation) in [("Strong", 0.36), ("Middling", 0.3), ("Weak", 0.22)] {
        let scores = Matrix::from_fn(probes.len(), gallery.len(), |row, col| {
            let noise = 0.1 * ((0..12).map(|_| random.f32()).sum::<f32>() - 6.0);
            if probes[row] == gallery[col] { noise + separation } else { noise }
        });
        let comparisons = Comparisons::new(scores.view(), &probes, &gallery)?;
        let (roc, cmc) = (comparisons.roc()?, comparisons.cmc()?);
        let interval = Bootstrap::default().share_interval(&cmc.hits(), &probes)?;
        let rank1 = Cell::percent(cmc.rank1()).interval(interval);
        let vr = Cell::percent(roc.at_far(0.001)?.rate)
            .interval(comparisons.vr_interval(0.001, Bootstrap::default())?);
        table.row([name.into(), rank1.strong(rocs.is_empty()), vr, Cell::percent(roc.eer())]);
        rocs.push((name, roc));
        cmcs.push((name, cmc));
        histograms.push(comparisons.histograms(60)?);
    }
    table.note("Ranges are 95% intervals, resampled by person.");
    write!(io::stderr(), "{table}")?;

    let sweep = (1..=8).map(|count| (f64::from(count), 0.9 - 0.3 / f64::from(count)));
    let sweep = Plot::new("A sweep", Axis::count("Classifiers"), Axis::percent("Rate"))
        .line("Held out", sweep);
    let grid = Matrix::from_fn(4, 5, |row, col| {
        0.3 + 0.05 * row as f64 - 0.02 * (col as f64 - 2.0).powi(2)
    });
    let grid = HeatMap::new(
        "A grid of rates",
        ["c = 0", "c = 0.05", "c = 0.1", "c = 0.2"],
        ["π/2", "π", "2π", "3π", "4π"],
        grid.view(),
    )?;
    let wave = Image::from_fn(Size::new(128, 160), |x, y| {
        let (x, y) = (x as f32 - 64.0, y as f32 - 80.0);
        (0.3 * (x + 0.01 * y * y)).cos() * (-(x * x + y * y) / 1500.0).exp()
    });
    let heat = Matrix::from_fn(5, 4, |_, _| random.f32());
    let pictures = [
        Picture::scaled("A curved wave", wave.view())?,
        Picture::overlay("Under random heat", wave.view(), heat.view(), 0.0..=1.0)?,
    ];

    let mut report = Report::new("An example report");
    report
        .notice("These scores are simulated. They say nothing about any method or any faces.")
        .paragraph("Each of 200 people has one gallery face and five probes.")
        .table(&table)
        .heading("Curves")
        .plot(&Plot::roc("Verification", rocs.iter().map(|(name, roc)| (*name, roc))))
        .plot(&Plot::cmc("Identification", cmcs.iter().map(|(name, cmc)| (*name, cmc))))
        .plot(&Plot::histograms("Scores of the strong method", &histograms[0]))
        .plot(&sweep)
        .heading("Other parts")
        .heat_map(&grid)
        .bars(&Bars::new(
            "Made-up times",
            "s",
            [("Reading", 1.2), ("Features", 4.75), ("Training", 12.0), ("Scoring", 0.31)],
        ))
        .pictures("Pictures", &pictures)
        .preformatted("[crop]\nwidth = 128\nheight = 160");
    Ok(write!(io::stdout(), "{report}")?)
}
