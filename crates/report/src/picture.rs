use std::ops::RangeInclusive;

use base64::prelude::{BASE64_STANDARD, Engine};
use gaborface_tensor::{Image, ImageView, MatrixView, Pixel, Size};
use image::codecs::png::PngEncoder;
use image::{ExtendedColorType, ImageEncoder};

use crate::ReportError;
use crate::axis::{extent, fraction};
use crate::cell::brief;
use crate::escape::Html;

/// The tints of the lowest and the highest heat, as in the style sheet's `.key`.
const COLD: [f64; 3] = [255.0, 128.0, 0.0];
const HOT: [f64; 3] = [0.0, 128.0, 255.0];
/// How much of the face the strongest tint hides.
const OPACITY: f64 = 0.6;

/// An image and its caption, embedded with all of its pixels.
#[derive(Debug, Clone, PartialEq)]
pub struct Picture {
    caption: String,
    /// The format, as in its media type, and the file.
    format: &'static str,
    bytes: Vec<u8>,
    key: Option<RangeInclusive<f32>>,
}

impl Picture {
    /// Grey values as they are.
    pub fn grey(caption: impl Into<String>, image: ImageView<'_, u8>) -> Result<Self, ReportError> {
        Self::encode(
            caption.into(),
            image.to_image().as_slice(),
            image.size(),
            ExtendedColorType::L8,
        )
    }

    /// The `bytes` of a JPEG file, as they are.
    pub fn jpeg(caption: impl Into<String>, bytes: Vec<u8>) -> Self {
        Self { caption: caption.into(), format: "jpeg", bytes, key: None }
    }

    /// Values stretched so that the least is black and the greatest white.
    pub fn scaled(
        caption: impl Into<String>,
        image: ImageView<'_, f32>,
    ) -> Result<Self, ReportError> {
        Self::grey(caption, stretched(image).view())
    }

    /// A face tinted by `heat`, a grid of any size that covers it: orange at the start of `range`,
    /// clear in its middle and blue at its end. A key to the colours stands below.
    pub fn overlay<P: Pixel>(
        caption: impl Into<String>,
        face: ImageView<'_, P>,
        heat: MatrixView<'_>,
        range: RangeInclusive<f32>,
    ) -> Result<Self, ReportError> {
        if heat.rows() == 0 || heat.cols() == 0 {
            return Err(ReportError::Empty);
        }
        let (size, face) = (face.size(), stretched(face));
        let (low, high) = (f64::from(*range.start()), f64::from(*range.end()));
        let tinted = Image::from_fn(size, |x, y| {
            let value = heat.row(y * heat.rows() / size.height)[x * heat.cols() / size.width];
            let lean = 2.0 * fraction(f64::from(value) - low, high - low) - 1.0;
            let (grey, cover) = (f64::from(face.view().at(x, y)), OPACITY * lean.abs());
            if lean < 0.0 { COLD } else { HOT }
                .map(|tint| (grey + cover * (tint - grey)).round() as u8)
        });
        let picture = Self::encode(
            caption.into(),
            tinted.as_slice().as_flattened(),
            size,
            ExtendedColorType::Rgb8,
        )?;
        Ok(Self { key: Some(range), ..picture })
    }

    fn encode(
        caption: String,
        bytes: &[u8],
        size: Size,
        colour: ExtendedColorType,
    ) -> Result<Self, ReportError> {
        let mut png = Vec::new();
        // Writing to memory fails only for a side of zero.
        PngEncoder::new(&mut png)
            .write_image(bytes, size.width as u32, size.height as u32, colour)
            .map_err(|_| ReportError::Empty)?;
        Ok(Self { caption, format: "png", bytes: png, key: None })
    }

    pub(crate) fn to_html(&self) -> String {
        let (caption, format) = (Html(&self.caption), self.format);
        let bytes = BASE64_STANDARD.encode(&self.bytes);
        let key = self.key.as_ref().map_or(String::new(), |range| {
            let [low, high] = [range.start(), range.end()].map(|&end| brief(end.into()));
            format!("<div class=\"key\">{low}<i></i>{high}</div>")
        });
        format!(
            "<figure><img alt=\"{caption}\" src=\"data:image/{format};base64,{bytes}\">{key}<figcaption>{caption}</figcaption></figure>\n"
        )
    }
}

fn stretched<P: Pixel>(image: ImageView<'_, P>) -> Image<u8> {
    let value = |pixel: P| f64::from(pixel.to_f32());
    let (low, high) = extent(image.rows().flatten().copied().map(value)).unwrap_or_default();
    image.map(|pixel| (255.0 * fraction(value(pixel) - low, high - low)).round() as u8)
}
