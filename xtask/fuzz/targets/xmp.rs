//! XMP is refused, or takes a new face and keeps those that it had.

#![no_main]

use gaborface::Size;
use gaborface_io::Orientation;
use gaborface_xmp::{Frame, Packet, Region};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let orientation = Orientation::from_exif(1 + (text.len() % 8) as u8).unwrap();
    let frame = Frame { size: Size::new(200, 100), orientation };
    let Ok(mut packet) = Packet::parse(text) else { return };
    let Ok(before) = packet.faces(frame).map(Option::unwrap_or_default) else { return };
    assert!(before.iter().flat_map(|face| face.bounds).all(f32::is_finite));

    let new = [Region { name: "<A & B>".into(), bounds: [90.0, 40.0, 20.0, 20.0] }];
    let added = packet.add_faces(&new, frame).unwrap().count;
    let mut saved = Packet::parse(packet.as_str()).unwrap();
    let after = saved.faces(frame).unwrap().unwrap();
    assert!(before.iter().all(|face| after.contains(face)));
    assert_eq!(after.len(), before.len() + added);
    assert_eq!(saved.add_faces(&new, frame).unwrap().count, 0);
});
