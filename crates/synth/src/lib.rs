//! Seeded rendered faces with known eyes, for demos and tests.
//!
//! A [`Person`] is a height field and an albedo over the *face plane*, in which the eyes lie at
//! (∓½, 0) and v points down. A [`Shot`] turns the head a little, moves the mouth, brows and lids,
//! and lights it from one direction with cast shadows; then come blur and noise. The same seeds
//! always give the same pixels. Rates measured on these images say nothing about real faces.
//!
//! ```
//! use gaborface_synth::{Person, Shot};
//! use gaborface_tensor::{Eyes, Point, Size};
//!
//! let ada = Person::new(1);
//! let crop = ada.crop(&Shot::new(7, Shot::DEFAULT_DIFFICULTY));
//! assert_eq!(crop.size(), Size::new(128, 128));
//!
//! let eyes = Eyes::new(Point::new(95.0, 170.0), Point::new(160.0, 174.0));
//! let photo = ada.render(&Shot::new(8, 0.2), Size::new(256, 384), eyes);
//! assert!(!photo.view().is_flat());
//! ```

mod camera;
mod degrade;
mod person;
mod render;
mod shapes;
mod shot;
mod surface;

pub use degrade::Degradation;
pub use person::Person;
pub use render::{CROP_EYES, CROP_SIZE};
pub use shot::Shot;
