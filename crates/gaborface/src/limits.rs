//! Fixed bounds. A model's file carries a recipe, so those on recipes also bound what a file from
//! elsewhere can make us do.

/// The version of the model file that this build writes. It reads this and all earlier ones.
pub const FORMAT_VERSION: u32 = 2;

/// The fewest training people with whom [`TrainOptions::calibrate`](crate::TrainOptions) has an
/// effect. With fewer, not even two are held out.
pub const FEWEST_PEOPLE_TO_CALIBRATE: usize = 8;

/// The longest side of a crop, in pixels.
pub(crate) const LONGEST_SIDE: usize = 1024;

/// A ready-made crop with a shorter side is refused.
pub(crate) const SHORTEST_SIDE: usize = 16;

/// The longest name of a recipe, in bytes. It may name a folder.
pub(crate) const LONGEST_NAME: usize = 100;

/// The most sets of features in a recipe.
pub(crate) const MOST_SETS: usize = 16;

/// The most values in one set of features: 16 MB a face.
pub(crate) const MOST_VALUES: usize = 1 << 22;

/// The most Gabor filters times pixels.
pub(crate) const MOST_RESPONSES: usize = 1 << 26;
