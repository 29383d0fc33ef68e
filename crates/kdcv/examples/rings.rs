//! Two concentric rings have no linear common vectors, but a Gaussian kernel finds them.

use std::io::{Write, stdout};

use gaborface_kdcv::{KdcvParams, Kernel, Labels, Matrix};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let on_ring = |radius: f32, angle: f32| [radius * angle.cos(), radius * angle.sin()];
    let samples =
        Matrix::from_rows((0..24).map(|i| on_ring(1.0 + (i % 2) as f32, 0.5 * i as f32)))?;
    let labels = Labels::new((0..24).map(|i| i % 2));
    if let Err(error) = KdcvParams::LINEAR.fit(samples.view(), &labels) {
        writeln!(stdout(), "linear: {error}")?;
    }
    let model = KdcvParams::new(Kernel::Gaussian { width: 1.0 }).fit(samples.view(), &labels)?;
    let probes = Matrix::from_rows([on_ring(1.0, 0.3), on_ring(1.0, 4.0), on_ring(2.0, 0.3)])?;
    writeln!(
        stdout(),
        "Gaussian: inner, inner, outer = {:.3?}",
        model.transform(probes.view())?.as_slice()
    )?;
    Ok(())
}
