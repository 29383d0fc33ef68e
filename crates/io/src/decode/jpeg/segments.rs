//! The parts of a JPEG file.

pub(super) const SEQUENTIAL_FRAMES: [u8; 2] = [0xC0, 0xC1];
pub(super) const HUFFMAN_TABLES: u8 = 0xC4;
pub(super) const START_OF_SCAN: u8 = 0xDA;
pub(super) const RESTART_INTERVAL: u8 = 0xDD;
const END_OF_IMAGE: u8 = 0xD9;

pub(super) const COEFFICIENTS: usize = 64;

#[derive(Clone, Copy)]
pub(super) struct Segment<'a> {
    pub marker: u8,
    pub content: &'a [u8],
    /// The bytes up to the next segment: after a scan's header, its coded blocks.
    pub data: &'a [u8],
}

/// The segments of the first image in `file`.
pub(super) fn segments(file: &[u8]) -> impl Iterator<Item = Segment<'_>> {
    // A coded 0xFF, a restart, the start of the image and filling start no segment.
    let split = |bytes| {
        let starts = |pair: &[u8]| pair[0] == 0xFF && !matches!(pair[1], 0 | 0xD0..=0xD8 | 0xFF);
        <[u8]>::split_at(bytes, bytes.windows(2).position(starts).unwrap_or(bytes.len()))
    };
    let mut rest = split(file).1;
    std::iter::from_fn(move || {
        let (&[_, marker, high, low], after) = rest.split_first_chunk()?;
        let length = usize::from(u16::from_be_bytes([high, low])).checked_sub(2)?;
        let (content, after) = after.split_at_checked(length).filter(|_| marker != END_OF_IMAGE)?;
        let data;
        (data, rest) = split(after);
        Some(Segment { marker, content, data })
    })
}

/// Whether progressive scans go on to the last bit of every coefficient of so many `components`.
///
/// Recovery tools put an end marker on a file that was cut short, and the decoder then fills in
/// what is missing, with grey if need be.
pub(super) fn has_every_scan(file: &[u8], components: usize) -> bool {
    let finished = |scan: Segment<'_>| match *scan.content {
        [components, .., first, last, bits] if bits & 0x0F == 0 => {
            usize::from(components) * (first..=last).len()
        }
        _ => 0,
    };
    let scans = segments(file).filter(|segment| segment.marker == START_OF_SCAN);
    scans.map(finished).sum::<usize>() >= COEFFICIENTS * components
}
