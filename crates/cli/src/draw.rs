//! Boxes, eyes and names on a colour image.

use std::ops::RangeInclusive;

use ab_glyph::{Font, FontRef, ScaleFont, point};
use gaborface::{Image, Point};
use gaborface_io::Rgb;
use gaborface_photos::Bounds;

/// These differ for colour-blind readers too, and white text is legible on both.
pub const BLUE: Rgb = [0, 94, 184];
pub const ORANGE: Rgb = [190, 80, 0];
pub const WHITE: Rgb = [255; 3];

/// The height of text, in pixels, below which it is hard to read.
const SMALLEST_TEXT: f32 = 13.0;

/// The scripts that run from left to right and need no shaping: Latin, Greek, Cyrillic, Armenian and
/// Georgian, with their punctuation.
const SIMPLE_SCRIPTS: [RangeInclusive<char>; 4] =
    [' '..='\u{58f}', '\u{10a0}'..='\u{10ff}', '\u{1d00}'..='\u{1fff}', '\u{2010}'..='\u{2027}'];

fn font() -> FontRef<'static> {
    FontRef::try_from_slice(dejavu::sans::regular()).expect("the font is built in")
}

/// Whether a [label](Canvas::label) shows `text` legibly.
pub fn can_write(text: &str) -> bool {
    let (font, is_simple) =
        (font(), |letter| SIMPLE_SCRIPTS.iter().any(|all| all.contains(&letter)));
    text.chars().all(|letter| is_simple(letter) && font.glyph_id(letter).0 != 0)
}

pub struct Canvas(pub Image<Rgb>);

impl Canvas {
    pub fn outline(&mut self, Bounds { x, y, width, height }: Bounds, colour: Rgb) {
        let line = (width / 50.0).max(2.0).round();
        for (x, y) in [(x, y), (x, y + height - line)] {
            self.fill(Bounds { x, y, width, height: line }, colour);
        }
        for (x, y) in [(x, y), (x + width - line, y)] {
            self.fill(Bounds { x, y, width: line, height }, colour);
        }
    }

    pub fn dot(&mut self, Point { x, y }: Point, colour: Rgb) {
        self.fill(Bounds { x: x - 2.0, y: y - 2.0, width: 5.0, height: 5.0 }, colour);
    }

    /// Writes `text` on a band below `face`, or as near there as the image allows.
    pub fn label(&mut self, face: Bounds, text: &str, colour: Rgb) {
        let font = font();
        let glyphs = || text.chars().map(|letter| font.glyph_id(letter));
        let (room, depth) = (self.0.size().width as f32, self.0.size().height as f32);
        // In heights of the text, with a margin of a quarter at each end.
        let length = glyphs().map(|id| font.as_scaled(1.0).h_advance(id)).sum::<f32>() + 0.5;
        let wanted = (face.width / 6.0).max(room.max(depth) / 80.0);
        let height = wanted.min(room / length).max(SMALLEST_TEXT).round();
        let (width, scaled) = (length * height, font.as_scaled(height));
        let x = face.x.min(room - width).max(0.0).round();
        let y = (face.y + face.height).min(depth - height).max(0.0).round();
        self.fill(Bounds { x, y, width, height }, colour);

        let mut pen = point(x + height / 4.0, (y + scaled.ascent()).round());
        for id in glyphs() {
            if let Some(outline) = font.outline_glyph(id.with_scale_and_position(height, pen)) {
                let corner = outline.px_bounds().min;
                outline.draw(|x, y, cover| {
                    self.whiten(corner.x + x as f32, corner.y + y as f32, cover.min(1.0));
                });
            }
            pen.x += scaled.h_advance(id);
        }
    }

    fn fill(&mut self, Bounds { x, y, width, height }: Bounds, colour: Rgb) {
        let size = self.0.size();
        let span = |start: f32, length: f32, end: usize| {
            (start.round() as usize).min(end)..((start + length).round() as usize).min(end)
        };
        for row in span(y, height, size.height) {
            self.0.row_mut(row)[span(x, width, size.width)].fill(colour);
        }
    }

    fn whiten(&mut self, x: f32, y: f32, share: f32) {
        let size = self.0.size();
        if (0.0..size.width as f32).contains(&x) && (0.0..size.height as f32).contains(&y) {
            for value in &mut self.0.row_mut(y as usize)[x as usize] {
                *value += (f32::from(255 - *value) * share) as u8;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use gaborface::Size;

    use super::*;

    #[test]
    fn names_that_need_shaping_or_other_glyphs_cannot_be_written() {
        assert!(["Zoë O’Brien", "Nguyễn", "Ωμέγα Яна"].into_iter().all(can_write));
        assert!(!["李", "민준", "अनु", "ليلى", "Ada שרה"].into_iter().any(can_write));
    }

    #[test]
    fn a_label_stays_in_sight_wherever_its_face_is() {
        for (x, y) in [(20.0, 20.0), (-90.0, -90.0), (150.0, 95.0)] {
            let mut canvas = Canvas(Image::filled(Size::new(160, 100), [0; 3]));
            let face = Bounds { x, y, width: 60.0, height: 70.0 };
            canvas.outline(face, BLUE);
            canvas.label(face, "Zoë Ωμέγα Яна", BLUE);
            let ink = canvas.0.as_slice().iter().filter(|pixel| pixel[0] > 128).count();
            assert!((100..500).contains(&ink), "{ink}");
        }
    }
}
