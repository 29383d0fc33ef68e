//! Prints the named faces of each photo: `list_names PHOTO...`

use gaborface_io::ImageFile;

fn main() -> Result<(), gaborface_xmp::Error> {
    for path in std::env::args_os().skip(1) {
        for face in gaborface_xmp::read_faces(&ImageFile::open(&path)?)? {
            let [x, y, width, height] = face.bounds;
            println!("{}: {} {width:.0}x{height:.0}+{x:.0}+{y:.0}", path.display(), face.name);
        }
    }
    Ok(())
}
