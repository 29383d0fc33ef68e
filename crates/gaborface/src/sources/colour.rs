//! Log-opponent colour, measured against the skin.
//!
//! Each pixel of the crop's colour gives log R − log G, log G − log B and the mean of the three
//! logarithms. The light's colour and strength add a constant to each, so those of the middle of the
//! face are subtracted: all of the brightness, but only a share of the chroma, which is also the
//! complexion.

use gaborface_tensor::{ImageView, Size};
use serde::{Deserialize, Serialize};

use super::source::{Input, Source, Worker};
use crate::crop::COLOUR_PIXEL;
use crate::error::{Result, require, require_within};
use crate::face::{Face, Rgb};

/// Added to each level, so that noise in the dark has no colour.
const FLOOR: f32 = 10.0;

/// Settings of colour features.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ColourFeatures {
    /// The share of the skin's chroma that is put down to the light, from 0 to 1.
    pub white_balance: f32,
    /// The weight of the brightness, where that of the chroma is 1.
    pub brightness: f32,
    /// A constant channel of this value keeps the strength of the colours, when a block of cells is
    /// scaled to unit length.
    pub anchor: f32,
}

impl Default for ColourFeatures {
    fn default() -> Self {
        Self { white_balance: 0.5, brightness: 0.3, anchor: 0.5 }
    }
}

#[derive(Debug)]
pub(super) struct Colour {
    settings: ColourFeatures,
    grid: Size,
    /// Colour pixels along a side of a cell.
    side: usize,
    mirror_channels: Vec<usize>,
    logarithms: [f32; 256],
}

impl Colour {
    pub fn new(settings: ColourFeatures, Input { size, cell, .. }: Input) -> Result<Self> {
        require_within("white_balance", settings.white_balance, 0.0..=1.0)?;
        require_within("brightness", settings.brightness, 0.0..=100.0)?;
        require_within("anchor", settings.anchor, 0.001..=100.0)?;
        let tiles = size.width.is_multiple_of(cell) && size.height.is_multiple_of(cell);
        require(
            tiles && cell.is_multiple_of(COLOUR_PIXEL),
            "for colour, `cell` must be a multiple of 4 that divides both sides of the crop's `size`",
        )?;
        let side = cell / COLOUR_PIXEL;
        let mirrored = |k: usize| {
            let (pixel, channel) = (k / 3, k % 3);
            3 * (pixel / side * side + side - 1 - pixel % side) + channel
        };
        let anchor = 3 * side * side;
        Ok(Self {
            settings,
            grid: Size::new(size.width / cell, size.height / cell),
            side,
            mirror_channels: (0..anchor).map(mirrored).chain([anchor]).collect(),
            logarithms: std::array::from_fn(|level| (level as f32 + FLOOR).ln()),
        })
    }

    fn describe(&self, colour: ImageView<'_, Rgb>, out: &mut [f32]) {
        let ColourFeatures { white_balance, brightness, anchor } = self.settings;
        let opponents = colour.map(|pixel| {
            let [r, g, b] = pixel.map(|level| self.logarithms[usize::from(level)]);
            [r - g, g - b, brightness * (r + g + b) / 3.0]
        });
        let Size { width, height } = colour.size();
        let (columns, rows) = (width / 3..width - width / 3, height * 7 / 16..height - height / 3);
        let mut light = [0.0; 3];
        for pixel in rows.clone().flat_map(|y| &opponents.view().row(y)[columns.clone()]) {
            for ((sum, value), share) in
                light.iter_mut().zip(pixel).zip([white_balance, white_balance, 1.0])
            {
                *sum += share * value / (rows.len() * columns.len()) as f32;
            }
        }
        for (index, cell) in out.chunks_exact_mut(self.mirror_channels.len()).enumerate() {
            let (left, top) = (index % self.grid.width, index / self.grid.width);
            let (pixels, last) = cell.as_chunks_mut::<3>();
            for (k, values) in pixels.iter_mut().enumerate() {
                let (x, y) = (left * self.side + k % self.side, top * self.side + k / self.side);
                *values = std::array::from_fn(|c| opponents.view().at(x, y)[c] - light[c]);
            }
            last.fill(anchor * self.side as f32);
        }
    }
}

impl Source for Colour {
    fn name(&self) -> String {
        "Colour".into()
    }

    fn output_len(&self) -> usize {
        self.grid.area() * self.mirror_channels.len()
    }

    fn regions(&self) -> Size {
        self.grid
    }

    fn mirror_channels(&self) -> Option<&[usize]> {
        Some(&self.mirror_channels)
    }

    fn applies_to(&self, face: Face<'_>) -> bool {
        face.colour.is_some()
    }

    fn worker(&self) -> Worker<'_> {
        let size = Size::new(self.grid.width * self.side, self.grid.height * self.side);
        Box::new(move |face, out| {
            match face.colour {
                Some(colour) if colour.size() == size => self.describe(colour, out),
                Some(_) => return Err(format!("give its colour as {size} pixels").into()),
                None => out.fill(0.0),
            }
            Ok(())
        })
    }
}
