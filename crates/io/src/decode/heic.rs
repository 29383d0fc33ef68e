//! HEIC. The decoder joins the tiles, and crops and turns the image as its container says.

use std::sync::atomic::{AtomicUsize, Ordering};

use gaborface_tensor::{Image, Size};
use heifer::heifer_isobmff::boxes::Property;
use heifer::heifer_isobmff::{self as container, BoxIter, HeifFile};
use heifer::{Error, Options, heifer_hevc_dec as hevc};

use super::colour::{Colour, collect};
use super::{Codec, Header, MAX_PIXELS, Orientation, checked_size};
use crate::Cause;

/// The file without any trailer, which the decoder would take for a damaged box.
fn whole_boxes(bytes: &[u8]) -> &[u8] {
    let last = BoxIter::new(bytes).map_while(Result::ok).last();
    let end = last.map(|last| last.offset + last.header.header_size as usize + last.content.len());
    &bytes[..end.unwrap_or(0)]
}

pub(super) fn header(bytes: &[u8]) -> Result<Header, Cause> {
    let file = HeifFile::parse(whole_boxes(bytes))?;
    let sides = file.image_size(file.primary_id)?;
    let mut size = checked_size(sides.ok_or_else(|| Cause::damaged("it states no size"))?)?;
    let mut orientation = Orientation::default();
    for property in file.item_properties(file.primary_id)? {
        match *property {
            Property::CleanAperture { width, height, .. } => {
                let whole = |(over, under)| (f64::from(over) / f64::from(under)).round() as u32;
                size = checked_size((whole(width), whole(height)))?;
            }
            Property::Rotation(quarters) => (0..quarters).for_each(|_| {
                size = Size::new(size.height, size.width);
                orientation = orientation.then_quarter_turn();
            }),
            Property::Mirror(top_and_bottom) => {
                orientation = orientation.then_mirror(top_and_bottom);
            }
            _ => {}
        }
    }
    Ok(Header { codec: Codec::Heic, size, orientation })
}

pub(super) fn xmp(bytes: &[u8]) -> Result<Option<Vec<u8>>, Cause> {
    let file = HeifFile::parse(whole_boxes(bytes))?;
    Ok(file.xmp(file.primary_id)?)
}

/// The upright image, which must have the `size` that the header gave.
pub(super) fn decode<P: Colour>(bytes: &[u8], size: Size) -> Result<Image<P>, Cause> {
    let share = ThreadShare::take();
    let options = Options { max_threads: share.0, max_pixels: MAX_PIXELS as u64 };
    let image = heifer::decode_rgba8(whole_boxes(bytes), &options)?;
    if checked_size((image.width, image.height))? != size {
        return Err(Cause::damaged("it is not of the size that it states"));
    }
    collect(image.data.as_chunks::<4>().0.iter().map(|&[rgb @ .., _]| P::from_rgb(rgb)), size)
}

static DECODING: AtomicUsize = AtomicUsize::new(0);

/// The decoder starts threads of its own, so photos that are decoded at once divide the number of
/// rayon's among them.
struct ThreadShare(usize);

impl ThreadShare {
    fn take() -> Self {
        let photos = DECODING.fetch_add(1, Ordering::Relaxed) + 1;
        Self(rayon::current_num_threads().div_ceil(photos))
    }
}

impl Drop for ThreadShare {
    fn drop(&mut self) {
        DECODING.fetch_sub(1, Ordering::Relaxed);
    }
}

impl From<Error> for Cause {
    fn from(error: Error) -> Self {
        match error {
            Error::Unsupported(detail) => Self::Unsupported(detail),
            Error::Container(container::Error::Unimplemented(detail))
            | Error::Hevc(hevc::Error::Unimplemented(detail)) => Self::Unsupported(detail.into()),
            other => Self::damaged(other),
        }
    }
}

impl From<container::Error> for Cause {
    fn from(error: container::Error) -> Self {
        Error::from(error).into()
    }
}
